// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"iter"
	"slices"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// This file reads every kind of list into slices and arrays.

// span is the items of one list, as rows of the list's child.
type span = columnar.Extent

// spansOf returns the span of each row, in a kept slice. An absent row's is empty.
func spansOf(kept *[]span, c wire.Column, rows []int) ([]span, *Error) {
	spans := resize(kept, len(rows))
	return spans, fromColumnar(columnar.Column(c).Items(rows, spans))
}

// itemsOf yields the items of the rows from from up to to. Those that list views share come
// again for each row, as each row gets its own copy. Any that are out of range are left to read.
func itemsOf(c wire.Column, from, to int) iter.Seq[span] {
	return columnar.Column(c.Slice(from, to)).Used(0)
}

func (p *decodePlan) listReader(s *shape, f *wire.Field, at position) (reader, *Error) {
	item, err := p.columnReader(s.item, &f.Children[0], at)
	if s.isArray() {
		return &arrayReader{shape: s, item: item}, err
	}
	return &sliceReader{item: item, pool: p.memory.pool(s.item.typ)}, err
}

type sliceReader struct {
	spans []span
	item  *columnReader
	pool  *pool
}

func (r *sliceReader) measure(c wire.Column, from, to int) *Error {
	for s := range itemsOf(c, from, to) {
		if err := r.pool.reserve(int64(s.Len())); err != nil {
			return err
		}
		if err := r.item.measure(c.Child(0), s.From, s.To); err != nil {
			return err
		}
	}
	return nil
}

func (r *sliceReader) read(c wire.Column, rows []int, dst strided) *Error {
	spans, err := spansOf(&r.spans, c, rows)
	if err != nil {
		return err
	}
	for first := 0; first < len(rows); {
		n, all := adjacent(spans[first:])
		if err := r.readAdjacent(c, rows[first:first+n], spans[first:first+n], all, dst.from(first)); err != nil {
			return err.after(first)
		}
		first += n
	}
	return nil
}

// adjacent returns how many spans follow each other in the child, and their sum.
func adjacent(spans []span) (n int, all span) {
	all = spans[0]
	for n = 1; n < len(spans); n++ {
		if next := spans[n]; next.From == all.To {
			all.To = next.To
		} else if next.Len() > 0 {
			break
		}
	}
	return n, all
}

func (r *sliceReader) readAdjacent(c wire.Column, rows []int, spans []span, all span, dst strided) *Error {
	if all.Len() > r.pool.left() {
		return errUnmeasured(0)
	}
	items := r.pool.take(all.Len())
	for i, s := range spans {
		if rows[i] != absent {
			setSlice(dst.address(i), items.part(s.From-all.From, s.Len()))
		}
	}
	if all.Len() == 0 {
		return nil
	}
	if err := r.item.readRange(c.Child(0), all.From, items); err != nil {
		item := all.From + err.Row
		return err.at(slices.IndexFunc(spans, func(s span) bool { return s.From <= item && item < s.To }))
	}
	return nil
}

type arrayReader struct {
	spans []span
	shape *shape
	item  *columnReader
}

func (r *arrayReader) measure(c wire.Column, from, to int) *Error {
	for s := range itemsOf(c, from, to) {
		// Lists that are too long are refused unread, and may claim any length.
		n := min(int64(s.Len()), int64(r.shape.typ.Len())*int64(to-from))
		if err := r.item.measure(c.Child(0), s.From, s.From+int(n)); err != nil {
			return err
		}
	}
	return nil
}

func (r *arrayReader) read(c wire.Column, rows []int, dst strided) *Error {
	spans, err := spansOf(&r.spans, c, rows)
	if err != nil {
		return err
	}
	size, itemSize := r.shape.typ.Len(), r.shape.item.typ.Size()
	child := c.Child(0)
	for i, s := range spans {
		if rows[i] == absent {
			continue
		}
		if s.Len() != size {
			return invalid(i, "a list of %d does not fit %v", s.Len(), r.shape.typ)
		}
		if size == 0 {
			continue
		}
		if err := r.item.readRange(child, s.From, arrayAt(dst.address(i), size, itemSize)); err != nil {
			return err.at(i)
		}
	}
	return nil
}
