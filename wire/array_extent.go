// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/mem"
)

// extent is the part of a child, or of the data buffer, that some rows use.
// Writing a slice and appending a delta both keep just that part, and move the
// offsets to match.
type extent struct{ from, to int }

func (e extent) len() int { return e.to - e.from }

func (e extent) of(child *array) Column { return Column{child, child.offset + e.from, e.len()} }

// cover widens e, which may be empty, to take in from up to to.
func (e *extent) cover(from, to int) {
	if e.len() == 0 {
		*e = extent{from, to}
	}
	*e = extent{min(e.from, from), max(e.to, to)}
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
		return extent{}, invalid("offsets run from %d to %d, and there are %d values", first, last, limit).in(c.a.step)
	}
	return extent{int(first), int(last)}, nil
}

func (c Column) listViewExtent() (extent, *Error) {
	var used extent
	for i := c.offset; i < c.offset+c.n; i++ {
		start, size, ok := c.a.listView(i)
		if !ok {
			return used, c.a.errListView(i).in(c.a.step)
		}
		if size > 0 {
			used.cover(int(start), int(start+size))
		}
	}
	return used, nil
}

func (c Column) fixedListExtent() extent {
	size := int(c.a.step.field.Size)
	return extent{c.offset * size, (c.offset + c.n) * size}
}

// unionExtents fills in one extent for each child of a dense union.
func (c Column) unionExtents(used *[128]extent) *Error {
	for i := c.offset; i < c.offset+c.n; i++ {
		child, row, ok := c.a.member(i)
		if !ok {
			return c.a.errMember(i).in(c.a.step)
		}
		used[child].cover(row, row+1)
	}
	return nil
}

func (c Column) runExtent() (extent, *Error) {
	if c.n == 0 {
		return extent{}, nil
	}
	first, last := c.a.runOf(c.offset), c.a.runOf(c.offset+c.n-1)
	if runs := c.a.children[0].length; last >= runs || first > last {
		return extent{}, errShortRuns(c.a.runEnd(runs-1), c.offset+c.n).in(c.a.step)
	}
	return extent{first, last + 1}, nil
}

// shiftOffsets fills dst with the offsets in src, each moved by shift.
func shiftOffsets(dst, src []byte, width, shift int) {
	if width == 4 {
		shiftEach(mem.Cast[int32](dst), mem.Cast[int32](src), int32(shift))
	} else {
		shiftEach(mem.Cast[int64](dst), mem.Cast[int64](src), int64(shift))
	}
}

func shiftEach[T int32 | int64](dst, src []T, shift T) {
	for i, offset := range src[:len(dst)] {
		dst[i] = offset + shift
	}
}

// shiftListViews fills dst with the rows' offsets, each moved by shift. An empty
// list may point anywhere, so it gets zero.
func (c Column) shiftListViews(dst []byte, shift int) {
	for i := range c.n {
		start, size, _ := c.a.listView(c.offset + i)
		if start += int64(shift); size == 0 {
			start = 0
		}
		putInteger(dst, c.a.step.width, i, start)
	}
}

// shiftMembers fills dst with a dense union's offsets, so that each child's
// extent starts at base(child).
func (c Column) shiftMembers(dst []byte, used *[128]extent, base func(child int) int) {
	for i := range c.n {
		child, row, _ := c.a.member(c.offset + i)
		putInteger(dst, 4, i, int64(row-used[child].from+base(child)))
	}
}

// shiftRuns fills dst with the ends of the used runs, for rows that start at base.
func (c Column) shiftRuns(dst []byte, used extent, base int) {
	for i := range used.len() {
		end := min(c.a.runEnd(used.from+i)-int64(c.offset), int64(c.n))
		putInteger(dst, c.a.children[0].step.width, i, end+int64(base))
	}
}
