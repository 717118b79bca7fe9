// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// This file reads every kind of list into slices and arrays.

// span is the items of one list, as rows of the list's child.
type span struct{ from, to int }

func (s span) size() int { return s.to - s.from }

// lists finds the items of any kind of list. It checks each offset itself, as a
// batch may have skipped [wire.CheckBounds].
type lists struct {
	field *wire.Field
	spans []span
}

// spansOf returns the span of each row, until the next call. An absent row's is empty.
func (l *lists) spansOf(c wire.Column, rows []int) ([]span, *Error) {
	spans := resize(&l.spans, len(rows))
	switch l.field.Kind {
	case wire.FixedSizeList:
		for i, row := range rows {
			spans[i] = span{}
			if row != absent {
				spans[i], _ = l.extent(c, row, row+1)
			}
		}
		return spans, nil
	case wire.ListView:
		return spans, viewSpans[int32](c, rows, spans)
	case wire.LargeListView:
		return spans, viewSpans[int64](c, rows, spans)
	case wire.LargeList:
		return spans, offsetSpans[int64](c, rows, spans)
	}
	return spans, offsetSpans[int32](c, rows, spans)
}

func offsetSpans[T int32 | int64](c wire.Column, rows []int, spans []span) *Error {
	offsets, items := wire.Offsets[T](c), c.Child(0).Len()
	for i, row := range rows {
		var from, to T
		if row != absent {
			from, to = offsets[row], offsets[row+1]
		}
		if !inOrder(from, to, items) {
			return errOffsets(i, from, to, items)
		}
		spans[i] = span{from: int(from), to: int(to)}
	}
	return nil
}

func viewSpans[T int32 | int64](c wire.Column, rows []int, spans []span) *Error {
	offsets, sizes := mem.Cast[T](c.Buffer(1)), mem.Cast[T](c.Buffer(2))
	items := c.Child(0).Len()
	for i, row := range rows {
		var from, to int64
		if row != absent {
			from = int64(offsets[c.Offset()+row])
			to = from + int64(sizes[c.Offset()+row])
		}
		if !inOrder(from, to, items) {
			return errOffsets(i, from, to, items)
		}
		spans[i] = span{from: int(from), to: int(to)}
	}
	return nil
}

// inOrder reports whether 0 ≤ from ≤ to ≤ size.
func inOrder[T int32 | int64](from, to T, size int) bool {
	return uint64(from) <= uint64(to) && uint64(to) <= uint64(size)
}

func errOffsets[T int32 | int64](row int, from, to T, size int) *Error {
	return invalid(row, "offsets %d to %d are not within 0 to %d", from, to, size)
}

// extent returns all the items of some adjacent rows, unless their offsets are
// wrong. In a list view, there must be just one row.
func (l *lists) extent(c wire.Column, from, to int) (s span, ok bool) {
	switch l.field.Kind {
	case wire.FixedSizeList:
		size := int(l.field.Size)
		return span{from: (c.Offset() + from) * size, to: (c.Offset() + to) * size}, true
	case wire.ListView, wire.LargeListView:
		spans, err := l.spansOf(c, []int{from})
		return spans[0], err == nil
	case wire.LargeList:
		return offsetExtent[int64](c, from, to, c.Child(0).Len())
	}
	return offsetExtent[int32](c, from, to, c.Child(0).Len())
}

func offsetExtent[T int32 | int64](c wire.Column, from, to, size int) (s span, ok bool) {
	offsets := wire.Offsets[T](c)
	return span{from: int(offsets[from]), to: int(offsets[to])}, inOrder(offsets[from], offsets[to], size)
}

// measure calls each for the items of the rows from from up to to. Those that list
// views share are passed again for each row, as each row gets its own copy.
func (l *lists) measure(c wire.Column, from, to int, each func(span) *Error) *Error {
	step := to - from
	if isListView(l.field.Kind) {
		step = 1
	}
	for ; from < to; from += step {
		if s, ok := l.extent(c, from, from+step); ok {
			if err := each(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *decodePlan) listReader(s *shape, f *wire.Field, at position) (reader, *Error) {
	item, err := p.columnReader(s.item, &f.Children[0], at)
	if s.isArray() {
		return &arrayReader{lists: lists{field: f}, shape: s, item: item}, err
	}
	return &sliceReader{lists: lists{field: f}, item: item, pool: p.memory.pool(s.item.typ)}, err
}

type sliceReader struct {
	lists lists
	item  *columnReader
	pool  *pool
}

func (r *sliceReader) measure(c wire.Column, from, to int) *Error {
	return r.lists.measure(c, from, to, func(s span) *Error {
		if err := r.pool.reserve(int64(s.size())); err != nil {
			return err
		}
		return r.item.measure(c.Child(0), s.from, s.to)
	})
}

func (r *sliceReader) read(c wire.Column, rows []int, dst strided) *Error {
	spans, err := r.lists.spansOf(c, rows)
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
		if next := spans[n]; next.from == all.to {
			all.to = next.to
		} else if next.size() > 0 {
			break
		}
	}
	return n, all
}

func (r *sliceReader) readAdjacent(c wire.Column, rows []int, spans []span, all span, dst strided) *Error {
	if all.size() > r.pool.left() {
		return errUnmeasured(0)
	}
	items := r.pool.take(all.size())
	for i, s := range spans {
		if rows[i] != absent {
			setSlice(dst.address(i), items.part(s.from-all.from, s.size()))
		}
	}
	if all.size() == 0 {
		return nil
	}
	if err := r.item.readRange(c.Child(0), all.from, items); err != nil {
		item := all.from + err.Row
		return err.at(slices.IndexFunc(spans, func(s span) bool { return s.from <= item && item < s.to }))
	}
	return nil
}

type arrayReader struct {
	lists lists
	shape *shape
	item  *columnReader
}

func (r *arrayReader) measure(c wire.Column, from, to int) *Error {
	size := int64(r.shape.typ.Len())
	return r.lists.measure(c, from, to, func(s span) *Error {
		// Lists that are too long are refused unread, and may claim any length.
		n := min(int64(s.size()), size*int64(to-from))
		return r.item.measure(c.Child(0), s.from, s.from+int(n))
	})
}

func (r *arrayReader) read(c wire.Column, rows []int, dst strided) *Error {
	spans, err := r.lists.spansOf(c, rows)
	if err != nil {
		return err
	}
	size, itemSize := r.shape.typ.Len(), r.shape.item.typ.Size()
	child := c.Child(0)
	for i, s := range spans {
		if rows[i] == absent {
			continue
		}
		if s.size() != size {
			return invalid(i, "a list of %d does not fit %v", s.size(), r.shape.typ)
		}
		if size == 0 {
			continue
		}
		if err := r.item.readRange(child, s.from, arrayAt(dst.address(i), size, itemSize)); err != nil {
			return err.at(i)
		}
	}
	return nil
}
