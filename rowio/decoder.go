// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// DecodeConfig configures a [Decoder]. The zero value is the defaults.
type DecodeConfig struct {
	// Borrow makes strings and byte slices point into the batch, and other slices
	// and pointers into memory that the decoder reuses. Decode then allocates only
	// for maps and text methods. Values are valid while the batch is and until the
	// next Decode, and their bytes must not be modified.
	Borrow bool

	// Lenient leaves a field zero if its column is missing, or has a null that the
	// field cannot hold. Both are errors otherwise.
	Lenient bool

	// MemoryLimit bounds the bytes of one batch's rows and all that they point to.
	// Zero selects 1 GiB, and a negative value lifts the limit.
	MemoryLimit int64
}

// Decoder turns batches into values of T, which is a struct or a pointer to one.
// Batches may differ in schema. It is not safe for concurrent use.
type Decoder[T any] struct{ plan decodePlan }

// NewDecoder returns a decoder, or an [*Error] if T cannot be mapped.
func NewDecoder[T any](cfg DecodeConfig) (*Decoder[T], error) {
	s, err := rowShape(reflect.TypeFor[T](), unmarshalerType)
	if err != nil {
		return nil, err
	}
	return &Decoder[T]{plan: decodePlan{shape: s, cfg: cfg}}, nil
}

// Decode appends the rows of b to dst. On an [*Error] it appends none, and the
// decoder can go on to another batch.
//
// Unless the decoder borrows, the values share no memory with b or with the
// decoder. Those of one call lie in a few allocations, so that keeping one value
// keeps the others' memory too.
func (d *Decoder[T]) Decode(dst []T, b *wire.Batch) ([]T, error) {
	rows, err := d.decode(dst, b)
	if err != nil {
		return dst, err
	}
	return rows, nil
}

func (d *Decoder[T]) decode(dst []T, b *wire.Batch) ([]T, *Error) {
	if b == nil {
		return nil, invalid(noRow, "there is no batch to decode")
	}
	if b.Schema() == nil {
		return dst, nil
	}
	p := &d.plan
	defer p.release()
	if err := p.measure(b, resolveLimit(p.cfg.MemoryLimit)); err != nil {
		return nil, err
	}
	p.memory.allocate()
	all := slices.Grow(dst, b.Len())[:len(dst)+b.Len()]
	added := all[len(dst):]
	for from := 0; from < len(added); from += blockRows {
		block := added[from:min(from+blockRows, len(added))]
		clear(block)
		if err := p.read(from, len(block), stridedOf(block)); err != nil {
			clear(added[:from+len(block)])
			return nil, err
		}
	}
	return all, nil
}
