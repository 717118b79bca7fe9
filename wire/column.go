// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"fmt"
	"sort"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Column is one field's rows in a batch. It, and every slice and string taken
// from it, is valid for as long as its [Batch] is, and must not be modified.
//
// An accessor panics if the column is of a kind that it does not cover. Rows
// count from 0 up to Len. What a null row holds is arbitrary, but safe to read.
type Column struct {
	a         *array
	offset, n int // the rows, counted from the start of the buffers
}

// Number is a Go type that a column's values can be stored as.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// holds reports whether T is how the step's values are stored.
func holds[T Number](s *step) bool {
	family, one := unsignedNumber, T(1)
	if one/2 != 0 {
		family = floatNumber
	} else if -one < 0 {
		family = signedNumber
	}
	return s.number == family && s.width == mem.SizeOf[T]()
}

// Values returns the column's values in place. T is the type that stores them:
// int32 or int64 for dates, times, durations, year-month intervals and narrow
// decimals, and uint16 for the bits of a Float16. For a dictionary-encoded
// column it gives the indexes, and for a union the tags.
func Values[T Number](c Column) []T {
	if !holds[T](c.a.step) {
		panic(c.misuse(fmt.Sprintf("Values[%T]", T(0))))
	}
	return mem.Cast[T](c.slots())
}

// Offsets returns the Len+1 offsets of a binary, string, list or map column in
// place, or none if it has no rows. They point into Buffer(2), or into the
// child. T is int64 for the large kinds.
func Offsets[T int32 | int64](c Column) []T {
	if s := c.a.step; s.layout != layoutBinary && s.layout != layoutList || s.width != mem.SizeOf[T]() {
		panic(c.misuse(fmt.Sprintf("Offsets[%T]", T(0))))
	}
	if c.n == 0 {
		return nil
	}
	return mem.Cast[T](c.a.values)[c.offset : c.offset+c.n+1]
}

// slots returns the rows' entries of the values buffer.
func (c Column) slots() []byte { return c.entries(c.a.values, c.a.step.width) }

// entries returns the rows' part of a buffer, which may be absent if they are none.
func (c Column) entries(buffer []byte, width int) []byte {
	if c.n == 0 {
		return nil
	}
	return buffer[c.offset*width : (c.offset+c.n)*width]
}

func (c Column) misuse(method string) string {
	s := c.a.step
	if s.layout == layoutDictionary {
		return fmt.Sprintf("wire: %s called on column %q of %v indexes into %v", method, s.field.Name, s.kind, s.field.Kind)
	}
	return fmt.Sprintf("wire: %s called on column %q of kind %v", method, s.field.Name, s.kind)
}

// slot returns where row i lies in the buffers.
func (c Column) slot(i int) int {
	if uint(i) >= uint(c.n) {
		panic("wire: row out of range")
	}
	return c.offset + i
}

// Field returns the column's field, which outlives it. A dictionary's values
// have the field of a column that they encode.
func (c Column) Field() *Field { return c.a.step.field }

// Len returns the number of rows.
func (c Column) Len() int { return c.n }

// NullCount returns the number of rows for which IsNull is true.
func (c Column) NullCount() int {
	if c.n == c.a.length {
		return c.a.nulls
	}
	return c.countNulls()
}

func (c Column) countNulls() int {
	if c.a.nulls == 0 {
		return 0
	}
	if c.a.step.layout == layoutNull {
		return c.n
	}
	return c.n - bitmap.Count(c.a.validity, c.offset, c.n)
}

// IsNull reports whether row i is null. The nulls of a union, of run-end
// encoding and among a dictionary's values show only after [Column.Resolve].
func (c Column) IsNull(i int) bool {
	return c.a.nulls != 0 && (len(c.a.validity) == 0 || !bitmap.Get(c.a.validity, c.offset+i))
}

// Bool returns row i of a Bool column.
func (c Column) Bool(i int) bool {
	if c.a.step.layout != layoutBool {
		panic("wire: Bool called on a column of another kind")
	}
	return bitmap.Get(c.a.values, c.slot(i))
}

// Bytes returns row i of a binary or string column of any layout, or the
// little-endian bytes of any other fixed-width value, such as a Decimal128. It
// looks through dictionary and run-end encoding.
func (c Column) Bytes(i int) []byte {
	a, slot := c.a, c.slot(i)
	switch s := a.step; s.layout {
	case layoutBinary:
		start, end := integer(a.values, s.width, slot), integer(a.values, s.width, slot+1)
		return a.data[start:end:end]
	case layoutView:
		value, _ := a.viewed(a.viewAt(slot))
		return value
	case layoutFixed:
		return a.values[slot*s.width : (slot+1)*s.width : (slot+1)*s.width]
	case layoutDictionary, layoutRunEnd:
		if c.IsNull(i) {
			return nil
		}
		values, row := c.follow(i)
		return values.Bytes(row)
	}
	panic(c.misuse("Bytes"))
}

// String returns [Column.Bytes] as a string, without a copy. Its content changes
// when the batch ends, so keep it only through [strings.Clone].
func (c Column) String(i int) string { return mem.String(c.Bytes(i)) }

// NumChildren returns the number of children. A dictionary-encoded column has
// none; its dictionary may.
func (c Column) NumChildren() int { return len(c.a.children) }

// Child returns child i. That of a struct or a sparse union has the same rows
// as c; any other is whole, as offsets count into all of it.
func (c Column) Child(i int) Column {
	child := &c.a.children[i]
	if l := c.a.step.layout; l == layoutStruct || l == layoutSparseUnion {
		return Column{a: child, offset: child.offset + c.offset, n: c.n}
	}
	return child.column()
}

// List returns the items of row i of any kind of list, or the entries of a map.
func (c Column) List(i int) Column {
	a, slot := c.a, c.slot(i)
	var start, size int64
	switch s := a.step; s.layout {
	case layoutList:
		start = integer(a.values, s.width, slot)
		size = integer(a.values, s.width, slot+1) - start
	case layoutListView:
		start, size, _ = a.listView(slot)
	case layoutFixedList:
		start, size = int64(slot)*int64(s.field.Size), int64(s.field.Size)
	default:
		panic(c.misuse("List"))
	}
	return a.children[0].column().Slice(int(start), int(start+size))
}

// Slice returns the rows from from up to to, without a copy.
func (c Column) Slice(from, to int) Column {
	if from < 0 || from > to || to > c.n {
		panic("wire: slice out of range")
	}
	return Column{a: c.a, offset: c.offset + from, n: to - from}
}

// Dictionary returns the values that a dictionary-encoded column's indexes
// point to. It is empty if the column is all null and none has been sent yet.
func (c Column) Dictionary() Column {
	if c.a.dictionary == nil {
		panic(c.misuse("Dictionary"))
	}
	return c.a.dictionary.arrays[0].column()
}

// Index returns the dictionary index of row i, or -1 if the row is null.
func (c Column) Index(i int) int {
	if c.a.dictionary == nil {
		panic(c.misuse("Index"))
	}
	if slot := c.slot(i); !c.IsNull(i) {
		return int(c.a.index(slot))
	}
	return -1
}

// Resolve follows dictionaries, runs and unions from row i to the column and row
// that hold its value, or that say that it is null.
func (c Column) Resolve(i int) (Column, int) {
	for c.leadsOn(i) {
		c, i = c.follow(i)
	}
	return c, i
}

// leadsOn reports whether row i has its value in another column.
func (c Column) leadsOn(i int) bool {
	switch c.a.step.layout {
	case layoutSparseUnion, layoutDenseUnion, layoutRunEnd:
		return true
	case layoutDictionary:
		return !c.IsNull(i)
	}
	return false
}

// follow takes one step of Resolve.
func (c Column) follow(i int) (Column, int) {
	a, slot := c.a, c.slot(i)
	switch a.step.layout {
	case layoutDictionary:
		return c.Dictionary(), int(a.index(slot))
	case layoutRunEnd:
		return a.children[1].column(), a.runOf(slot)
	}
	child, row, _ := a.member(slot)
	return a.children[child].column(), row
}

// runOf returns the run that holds a slot, or the number of runs if none does.
func (a *array) runOf(slot int) int {
	return sort.Search(a.children[0].length, func(run int) bool { return a.runEnd(run) > int64(slot) })
}

// NumBuffers returns how many buffers the column has, counting one for validity
// in every layout.
func (c Column) NumBuffers() int { return 1 + int(c.a.step.buffers) + len(c.a.variadic) }

// Buffer returns buffer i whole, in the order of the Arrow specification. Buffer
// 0 is the validity bitmap, or nil if no row is null.
func (c Column) Buffer(i int) []byte {
	switch a := c.a; {
	case i == 0 && a.nulls == 0:
		return nil
	case i == 0:
		return a.validity
	case i == 1:
		return a.values
	case a.step.layout == layoutView:
		return a.variadic[i-2]
	default:
		return a.data
	}
}

// Offset returns how many rows the buffers hold before row 0.
func (c Column) Offset() int { return c.offset }
