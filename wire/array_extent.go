// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// extent is some rows that lie side by side, or the part of a child or of the data
// buffer that they use. A slice is written with just that part, and offsets to match.
type extent struct{ from, to int }

func (e extent) len() int { return e.to - e.from }

func (e extent) of(child *array) Column {
	return Column{a: child, offset: child.offset + e.from, n: e.len()}
}

// Nothing here trusts that bounds have been checked.

// offsetExtent is for binary and list layouts, whose offsets go up to limit.
func (c Column) offsetExtent(limit int) (extent, *Error) {
	if c.n == 0 {
		return extent{}, nil
	}
	width := c.a.step.width
	first, last := integer(c.a.values, width, c.offset), integer(c.a.values, width, c.offset+c.n)
	if first < 0 || first > last || last > int64(limit) {
		return extent{}, errOffsets(first, last, limit).in(c.a.step)
	}
	return extent{from: int(first), to: int(last)}, nil
}

func errOffsets(first, last int64, limit int) *Error {
	return invalid("offsets run from %d to %d, and there are %d values", first, last, limit)
}

// offsets returns the n+1 offsets of a binary or list column that has rows.
func (c Column) offsets() []byte {
	width := c.a.step.width
	return c.a.values[c.offset*width : (c.offset+c.n+1)*width]
}

func (c Column) fixedListExtent() extent {
	size := int(c.a.step.field.Size)
	return extent{from: c.offset * size, to: (c.offset + c.n) * size}
}

// usedMembers has, for each tag of a dense union, the rows of its child that are used.
type usedMembers [256]struct{ from, to int32 }

func (u *usedMembers) extent(tag int8) extent {
	return extent{from: int(u[tag].from), to: int(u[tag].to)}
}

// shiftOrdered fills u, and fills out with the offsets that the rows of c have in those parts of
// its children. It fails if the rows leave gaps in a child, are out of order or are out of range.
func (u *usedMembers) shiftOrdered(out []byte, c Column) bool {
	tags := c.slots()
	rows := mem.Cast[int32](c.entries(c.a.data, 4))[:len(tags)]
	shifted := mem.Cast[int32](out)[:len(tags)]
	for i, tag := range tags {
		row, used := rows[i], &u[tag]
		switch {
		case row == used.to:
			used.to = row + 1
		case used.from == used.to:
			used.from = row
			used.to = row + 1
		case row < used.from || row > used.to:
			return false
		}
		shifted[i] = row - used.from
	}
	for tag, used := range u[:int(scan.Max8(tags))+1] {
		if used.from == used.to {
			continue
		}
		child := c.a.step.childOfTag[tag]
		if child == noChild || used.from < 0 || used.from > used.to || int(used.to) > c.a.children[child].length {
			return false
		}
	}
	return true
}

// take widens e, which may be empty, by the items from from up to to, unless they start
// before it or leave a gap.
func (e *extent) take(from, to int) bool {
	if e.len() == 0 {
		*e = extent{from: from, to: to}
		return true
	}
	joins := e.from <= from && from <= e.to
	e.to = max(e.to, to)
	return joins
}

func (c Column) runExtent() (extent, *Error) {
	if c.n == 0 {
		return extent{}, nil
	}
	first, last := c.a.runOf(c.offset), c.a.runOf(c.offset+c.n-1)
	if runs := c.a.children[0].length; last >= runs || first > last {
		return extent{}, errShortRuns(c.a.runEnd(runs-1), c.offset+c.n).in(c.a.step)
	}
	return extent{from: first, to: last + 1}, nil
}

// shiftOffsets fills dst with the offsets or run ends in src, each moved by shift.
func shiftOffsets(dst, src []byte, width, shift int) {
	switch {
	case shift == 0:
		mem.Copy(dst, src[:len(dst)])
	case width == 2:
		shiftEach(mem.Cast[int16](dst), mem.Cast[int16](src), int16(shift))
	case width == 4:
		shiftEach(mem.Cast[int32](dst), mem.Cast[int32](src), int32(shift))
	default:
		shiftEach(mem.Cast[int64](dst), mem.Cast[int64](src), int64(shift))
	}
}

func shiftEach[T int16 | int32 | int64](dst, src []T, shift T) {
	for i, offset := range src[:len(dst)] {
		dst[i] = offset + shift
	}
}

// shiftOrderedListViews fills out with the offsets that the rows have in the items that
// they use, and returns those. It fails unless the lists lie in order, with no gap and no
// items under a null. An empty list may point anywhere, so it gets zero.
func shiftOrderedListViews[T int32 | int64](out []byte, c Column) (used extent, ok bool) {
	dst, limit := mem.Cast[T](out), int64(c.a.children[0].length)
	starts, sizes := mem.Cast[T](c.slots()), mem.Cast[T](c.entries(c.a.data, c.a.step.width))
	for i, size := range sizes {
		if size == 0 {
			dst[i] = 0
			continue
		}
		start := int64(starts[i])
		if start < 0 || size < 0 || int64(size) > limit-start || c.IsNull(i) || !used.take(int(start), int(start)+int(size)) {
			return extent{}, false
		}
		dst[i] = T(start - int64(used.from))
	}
	return used, true
}

// shiftRuns fills dst with the ends of the used runs, for rows that start at base.
func (c Column) shiftRuns(dst []byte, used extent, base int) {
	if used.len() == 0 {
		return
	}
	width := c.a.children[0].step.width
	shiftOffsets(dst[:used.len()*width], used.of(&c.a.children[0]).slots(), width, base-c.offset)
	putInteger(dst, width, used.len()-1, int64(base+c.n)) // the last run may go on past the rows
}
