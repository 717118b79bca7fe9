// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"iter"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// These find where the values of some rows lie, for a reader that converts a column at a time.
// They check all that they follow, as the table may have had only its shape checked. Their cost
// follows the rows, and never a dictionary.

// Absent stands in a list of rows for one that is null, or lies under a null.
const Absent = -1

// Locate follows dictionaries and runs to the column that holds the values of the listed rows. It
// also returns where each lies in that, with the nulls absent. That is rows itself, or else in out.
func (c Column) Locate(rows, out []int) (values Column, located []int, err *Error) {
	out = out[:len(rows)]
	for err == nil {
		rows = c.dropNulls(rows, out)
		switch c.a.Step.Layout {
		case LayoutDictionary:
			values = c.Dictionary()
			err = c.followIndexes(rows, out, values.n)
		case LayoutRunEnd:
			values = c.Child(1)
			err = c.followRuns(rows, out)
		default:
			return c, rows, nil
		}
		c, rows = values, out
	}
	return Column{}, nil, err
}

// dropNulls returns rows with the null ones absent, in out if c has any.
func (c Column) dropNulls(rows, out []int) []int {
	if c.a.Nulls == 0 {
		return rows
	}
	validity, out := c.a.Validity, out[:len(rows)]
	if c.a.Step.Layout == LayoutNull {
		for i := range out {
			out[i] = Absent
		}
		return out
	}
	for i, row := range rows {
		if row != Absent {
			// Nulls fall at random, so a branch would often be mispredicted.
			row |= bitmap.At(validity, c.offset+row) - 1
		}
		out[i] = row
	}
	return out
}

// Items sets out[i] to the items of rows[i], in the child of any kind of list. An absent row has none.
func (c Column) Items(rows []int, out []Extent) *Error {
	var usual []int32 // offsets, which are worth sparing a call for each row
	if s := c.a.Step; s.Layout == LayoutList && s.Width == 4 {
		usual = mem.Cast[int32](c.Offsets())
	}
	limit := c.a.Children[0].Length
	for i, row := range rows {
		var from, to int64
		switch {
		case row == Absent:
		case usual != nil:
			from, to = int64(usual[row]), int64(usual[row+1])
		default:
			from, to = c.items(row)
		}
		if !inOrder(from, to, limit) {
			return errOffsets(from, to, limit).at(i)
		}
		out[i] = Extent{From: int(from), To: int(to)}
	}
	return nil
}

// Used yields the rows of child k that the rows of c use, null or not. Those that several share
// may come again for each. It leaves out what is out of range.
func (c Column) Used(k int) iter.Seq[Extent] {
	return func(yield func(Extent) bool) { c.eachUsed(k, yield) }
}

func (c Column) eachUsed(k int, yield func(Extent) bool) {
	var all Extent
	switch s := c.a.Step; s.Layout {
	case LayoutStruct:
		all = Extent{From: c.offset, To: c.offset + c.n}
	case LayoutFixedList:
		all = Extent{From: c.offset * s.Size, To: (c.offset + c.n) * s.Size}
	case LayoutList:
		all, _ = c.offsetExtent()
	case LayoutRunEnd:
		all, _ = c.runExtent()
	case LayoutListView:
		every(c.n, func(i int) bool {
			start, size, ok := c.a.listView(c.offset + i)
			return !ok || size == 0 || yield(Extent{From: int(start), To: int(start + size)})
		})
	default:
		every(c.n, func(i int) bool {
			child, row, ok := c.a.member(c.offset + i)
			return !ok || child != k || yield(Extent{From: row, To: row + 1})
		})
	}
	if all.Len() > 0 {
		yield(all)
	}
}

// ByteSize returns the bytes that the rows of a binary, view or fixed-width column hold, null or
// not. It leaves out what is out of range.
func (c Column) ByteSize() (size int64) {
	switch s := c.a.Step; s.Layout {
	case LayoutFixed:
		return int64(s.Width) * int64(c.n)
	case LayoutBinary:
		text, _ := c.offsetExtent()
		return int64(text.Len())
	}
	for i := range c.n {
		size += int64(len(c.Bytes(i)))
	}
	return size
}

// CheckedBytes returns row i of a view or fixed-width column, if it is in range.
func (c Column) CheckedBytes(i int) ([]byte, bool) {
	if c.a.Step.Layout == LayoutView {
		return c.a.viewed(c.a.viewAt(c.slot(i)))
	}
	return c.Bytes(i), true
}
