// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"time"

	"github.com/arrowwire/arrowwire/wire"
)

// EncodeConfig configures an [Encoder] or a [Writer]. The zero value is the defaults.
type EncodeConfig struct {
	// Schema, unless nil, is written in place of the inferred one. Its columns match
	// the struct's fields by name, in any order, and neither may have one too many.
	// A type that holds an any needs it.
	Schema *wire.Schema

	// Tag is the tag to read where a field has no arrow tag, such as "json" or "db".
	// Only its name and "-" count.
	Tag string

	// SQLTypes writes a struct that is a [driver.Valuer], such as pgx's, as one nullable
	// column. Its type is that of the value beside its Valid field, where Arrow has one,
	// and otherwise a string. Schema overrides that.
	SQLTypes bool

	// TimePrecision is the unit of the times whose tag gives none, which are rounded down
	// to it: a second, a millisecond, a microsecond or, by default, a nanosecond. Only
	// nanoseconds cannot hold the zero [time.Time].
	TimePrecision time.Duration
}

// Encoder turns values of T into batches. T is a struct, a pointer to one, a []any or a
// map[string]any. It is not safe for concurrent use.
//
// An encoder serves one stream at a time. Its dictionaries only grow, so that a writer with
// [wire.WriteConfig.DictionaryDeltas] sends each value once, and each batch has the values
// of those before it. Call [Encoder.Reset] before another stream.
type Encoder[T any] struct{ plan *encodePlan }

// NewEncoder returns an encoder, or an [*Error] if T cannot be mapped or does not
// suit the schema.
func NewEncoder[T any](cfg EncodeConfig) (*Encoder[T], error) {
	plan, err := newEncodePlan(reflect.TypeFor[T](), cfg)
	if err != nil {
		return nil, err
	}
	return &Encoder[T]{plan: plan}, nil
}

// Schema returns the schema of the batches.
func (e *Encoder[T]) Schema() *wire.Schema { return e.plan.builder.Schema() }

// Encode returns rows as one batch, which is valid until the next call to Encode, Reset or
// ResetDictionaries. It shares no memory with rows. An [*Error] leaves the
// dictionaries as they were, and the encoder can go on to other rows.
func (e *Encoder[T]) Encode(rows []T) (*wire.Batch, error) {
	e.plan.top.clear()
	e.plan.markDictionaries()
	if err := e.plan.write(stridedOf(rows)); err != nil {
		e.plan.rewindDictionaries()
		return nil, err
	}
	return e.plan.batch()
}

// Reset readies the encoder for another stream. It forgets every value, and keeps its memory.
func (e *Encoder[T]) Reset() { e.plan.clearDictionaries() }

// ResetDictionaries empties the dictionaries, and lets go of their memory. A stream
// then replaces them with the next batch's, which a file cannot do.
func (e *Encoder[T]) ResetDictionaries() { e.plan.freeDictionaries() }
