// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// DecodeConfig configures a [Decoder] or a [Reader]. The zero value is the defaults.
type DecodeConfig struct {
	// Tag is the tag to read where a field has no arrow tag, such as "json" or "db".
	// Only its name and "-" count.
	Tag string

	// FoldNames lets a field that no column matches exactly take the one whose name differs
	// only in case and underscores, at every depth. Two such matches are an error.
	FoldNames bool

	// Borrow makes strings and byte slices point into the batch, and other slices
	// and pointers into memory that the decoder reuses. Decode then allocates only
	// for maps, for an any, and in a type's own methods. Values are valid while the batch
	// is and until the next Decode, or for one turn of a Reader's loop. Their bytes must
	// not be modified.
	Borrow bool

	// Lenient leaves a field zero if its column is missing, or has a null that the
	// field cannot hold. Both are errors otherwise. Without FoldNames, a column that
	// it would have matched is an error all the same.
	Lenient bool

	// MemoryLimit bounds the bytes of one batch's rows and all that they point to.
	// A negative value lifts the limit. Zero selects 1 GiB. A Reader then allows a
	// large batch 160 times its own bytes, and the rows that it decodes at once twice.
	MemoryLimit int64
}

// Decoder turns batches into values of T, which is a struct, a pointer to one, a []any or
// a map[string]any. Batches may differ in schema. It is not safe for concurrent use.
type Decoder[T any] struct{ plan *decodePlan }

// NewDecoder returns a decoder, or an [*Error] if T cannot be mapped.
func NewDecoder[T any](cfg DecodeConfig) (*Decoder[T], error) {
	plan, err := newDecodePlan(reflect.TypeFor[T](), cfg)
	if err != nil {
		return nil, err
	}
	return &Decoder[T]{plan: plan}, nil
}

// Decode appends the rows of b to dst. On an [*Error] it appends none, and the
// decoder can go on to another batch.
//
// Unless the decoder borrows, the values share no memory with b or with the
// decoder. Those of one call lie in a few allocations, so that keeping one value
// keeps the others' memory too.
func (d *Decoder[T]) Decode(dst []T, b *wire.Batch) ([]T, error) {
	if b == nil {
		return dst, invalid(noRow, "there is no batch to decode")
	}
	if b.Schema() == nil {
		return dst, nil
	}
	p := d.plan
	if err := p.begin(b); err != nil {
		return dst, err
	}
	defer p.clear()
	if err := p.measure(0, b.Len(), resolveLimit(p.cfg.MemoryLimit)); err != nil {
		return dst, err
	}
	all := slices.Grow(dst, b.Len())[:len(dst)+b.Len()]
	if err := readRows(p, 0, all[len(dst):]); err != nil {
		return dst, err
	}
	return all, nil
}
