// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"fmt"

	"github.com/arrowwire/arrowwire/internal/bitmap"
)

// These are the accessors behind wire.Column, whose comments say what each returns. Most must
// inline into callers in other modules, with little budget to spare, which a test in wire pins.

// Column is some rows of an array.
type Column struct {
	a         *Array
	offset, n int // the rows, counted from the start of the buffers
}

// Array returns all that c is a part of.
func (c Column) Array() *Array { return c.a }

// Offset returns how many rows the buffers hold before the first.
func (c Column) Offset() int { return c.offset }

// Len returns the number of rows.
func (c Column) Len() int { return c.n }

// Misuse returns what to panic with, for a method that does not suit the column.
func (c Column) Misuse(method string) string {
	s := c.a.Step
	if d := c.a.Dictionary; d != nil {
		return fmt.Sprintf("wire: %s called on column %q of %s indexes into %s", method, s.Origin.Label(), s.Kind, d.Plan.Steps[0].Kind)
	}
	return fmt.Sprintf("wire: %s called on column %q of kind %s", method, s.Origin.Label(), s.Kind)
}

// Slots returns the rows' entries of the values buffer.
func (c Column) Slots() []byte { return c.entries(c.a.Values, c.a.Step.Width) }

// dataEntries returns the sizes of list views, or the offsets of a dense union.
func (c Column) dataEntries() []byte { return c.entries(c.a.Data, int(c.a.Step.DataWidth)) }

// entries returns the rows' part of a buffer, which may be absent if they are none.
func (c Column) entries(buffer []byte, width int) []byte {
	if c.n == 0 {
		return nil
	}
	return buffer[c.offset*width : (c.offset+c.n)*width]
}

// slot returns where row i lies in the buffers.
func (c Column) slot(i int) int {
	if uint(i) >= uint(c.n) {
		panic("wire: row out of range")
	}
	return c.offset + i
}

func (c Column) countNulls() int {
	if c.a.Nulls == 0 {
		return 0
	}
	if c.a.Step.Layout == LayoutNull {
		return c.n
	}
	return c.n - bitmap.Count(c.a.Validity, c.offset, c.n)
}

// leadsOn reports whether row i has its value in another column.
func (c Column) leadsOn(i int) bool {
	l := c.a.Step.Layout
	return l.DefersToChildren() || l == LayoutDictionary && !c.IsNull(i)
}

// Follow takes one step of Resolve.
func (c Column) Follow(i int) (Column, int) {
	a, slot := c.a, c.slot(i)
	switch a.Step.Layout {
	case LayoutDictionary:
		return c.Dictionary(), int(a.index(slot))
	case LayoutRunEnd:
		return a.Children[1].Column(), a.runOf(slot)
	}
	child, row, _ := a.member(slot)
	return a.Children[child].Column(), row
}

// NullCount counts the rows for which IsNull is true.
func (c Column) NullCount() int {
	if c.n == c.a.Length {
		return c.a.Nulls
	}
	return c.countNulls()
}

// IsNull reports whether row i is null itself, without Resolve.
func (c Column) IsNull(i int) bool {
	return c.a.Nulls != 0 && (len(c.a.Validity) == 0 || !bitmap.Get(c.a.Validity, c.offset+i))
}

// Bool returns bit i.
func (c Column) Bool(i int) bool {
	if c.a.Step.Layout != LayoutBool {
		panic("wire: Bool called on a column of another kind")
	}
	return bitmap.Get(c.a.Values, c.slot(i))
}

// Bytes returns the bytes of row i, through any dictionary or runs.
func (c Column) Bytes(i int) []byte {
	a, slot := c.a, c.slot(i)
	switch s := a.Step; s.Layout {
	case LayoutBinary:
		start, end := Integer(a.Values, s.Width, slot), Integer(a.Values, s.Width, slot+1)
		return a.Data[start:end:end]
	case LayoutView:
		value, _ := a.viewed(a.viewAt(slot))
		return value
	case LayoutFixed:
		return a.Values[slot*s.Width : (slot+1)*s.Width : (slot+1)*s.Width]
	case LayoutDictionary, LayoutRunEnd:
		if c.IsNull(i) {
			return nil
		}
		values, row := c.Follow(i)
		return values.Bytes(row)
	}
	panic(c.Misuse("Bytes"))
}

// Child returns child i, with the rows of c if it lies beside them.
func (c Column) Child(i int) Column {
	child := &c.a.Children[i]
	if l := c.a.Step.Layout; l == LayoutStruct || l == LayoutSparseUnion {
		return Column{a: child, offset: child.Offset + c.offset, n: c.n}
	}
	return child.Column()
}

// List returns the items of row i.
func (c Column) List(i int) Column {
	from, to := c.items(i)
	return c.a.Children[0].Column().Slice(int(from), int(to))
}

// items returns where those lie in the child, unchecked.
func (c Column) items(i int) (from, to int64) {
	a, slot := c.a, c.slot(i)
	switch s := a.Step; s.Layout {
	case LayoutList:
		return Integer(a.Values, s.Width, slot), Integer(a.Values, s.Width, slot+1)
	case LayoutListView:
		start, size, _ := a.listView(slot)
		return start, start + size
	case LayoutFixedList:
		return int64(slot) * int64(s.Size), int64(slot+1) * int64(s.Size)
	}
	panic(c.Misuse("List"))
}

// Slice returns the rows from from up to to.
func (c Column) Slice(from, to int) Column {
	if from < 0 || from > to || to > c.n {
		panic("wire: slice out of range")
	}
	return Column{a: c.a, offset: c.offset + from, n: to - from}
}

// Dictionary returns the values that the indexes point to.
func (c Column) Dictionary() Column {
	if c.a.Dictionary == nil {
		panic(c.Misuse("Dictionary"))
	}
	return c.a.Dictionary.Values()
}

// Index returns the dictionary index of row i, or -1 for a null.
func (c Column) Index(i int) int {
	if c.a.Dictionary == nil {
		panic(c.Misuse("Index"))
	}
	if slot := c.slot(i); !c.IsNull(i) {
		return int(c.a.index(slot))
	}
	return -1
}

// Resolve follows dictionaries, runs and unions to where the value of row i is.
func (c Column) Resolve(i int) (Column, int) {
	for c.leadsOn(i) {
		c, i = c.Follow(i)
	}
	return c, i
}

// validStretches yields each stretch of rows that are not null.
func (c Column) validStretches(yield func(Extent) bool) {
	for from, to := 0, 0; from < c.n; from = to + 1 {
		to = from
		if c.a.Nulls == 0 {
			to = c.n
		}
		for to < c.n && !c.IsNull(to) {
			to++
		}
		if to > from && !yield(Extent{From: from, To: to}) {
			return
		}
	}
}
