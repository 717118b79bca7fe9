// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// EncodeConfig configures an [Encoder]. The zero value is the defaults.
type EncodeConfig struct {
	// Schema, unless nil, is written in place of the inferred one. Its columns match
	// the struct's fields by name, in any order, and neither may have one too many.
	Schema *wire.Schema
}

// Encoder turns values of T, which is a struct or a pointer to one, into batches.
// It is not safe for concurrent use.
//
// Its dictionaries only grow, so that a writer with [wire.WriteConfig.DictionaryDeltas]
// sends each value once.
type Encoder[T any] struct{ plan encodePlan }

// NewEncoder returns an encoder, or an [*Error] if T cannot be mapped or does not
// suit the schema.
func NewEncoder[T any](cfg EncodeConfig) (*Encoder[T], error) {
	s, err := rowShape(reflect.TypeFor[T](), marshalerType)
	if err != nil {
		return nil, err
	}
	e := new(Encoder[T])
	if err := e.plan.compile(s, cfg.Schema); err != nil {
		return nil, err
	}
	return e, nil
}

// Schema returns the schema of the batches.
func (e *Encoder[T]) Schema() *wire.Schema { return e.plan.builder.Schema() }

// Encode returns rows as one batch, which is valid until the next call to Encode or
// ResetDictionaries. It shares no memory with rows. An [*Error] leaves the
// dictionaries as they were, and the encoder can go on to other rows.
func (e *Encoder[T]) Encode(rows []T) (*wire.Batch, error) {
	e.plan.begin()
	if err := e.plan.write(stridedOf(rows), len(rows)); err != nil {
		e.plan.abandon()
		return nil, err
	}
	return e.plan.batch()
}

// ResetDictionaries empties the dictionaries, and lets go of their memory. A stream
// then replaces them with the next batch's, which a file cannot do.
func (e *Encoder[T]) ResetDictionaries() { e.plan.resetDictionaries() }
