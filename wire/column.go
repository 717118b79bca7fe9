// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"fmt"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Column is one field's rows in a batch. It, and every slice and string taken
// from it, is valid for as long as its [Batch] is, and must not be modified.
//
// An accessor panics if the column is of a kind that it does not cover. Rows
// count from 0 up to Len. What a null row holds is arbitrary, but safe to read.
type Column columnar.Column

// Number is a Go type that a column's values can be stored as.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// holds reports whether T is how the step's values are stored.
func holds[T Number](s *columnar.Step) bool {
	family, one := columnar.Unsigned, T(1)
	if one/2 != 0 {
		family = columnar.Float
	} else if -one < 0 {
		family = columnar.Signed
	}
	return s.Storage == family && s.Width == mem.SizeOf[T]()
}

// Values returns the column's values in place. T is the type that stores them:
// int32 or int64 for dates, times, durations, year-month intervals and narrow
// decimals, and uint16 for the bits of a Float16. For a dictionary-encoded
// column it gives the indexes, and for a union the tags.
func Values[T Number](c Column) []T {
	rows := columnar.Column(c)
	if !holds[T](rows.Array().Step) {
		panic(rows.Misuse(fmt.Sprintf("Values[%T]", T(0))))
	}
	return mem.Cast[T](rows.Slots())
}

// Offsets returns the Len+1 offsets of a binary, string, list or map column in
// place, or none if it has no rows. They point into Buffer(2), or into the
// child. T is int64 for the large kinds.
func Offsets[T int32 | int64](c Column) []T {
	rows := columnar.Column(c)
	if s := rows.Array().Step; !s.Layout.HasOffsets() || s.Width != mem.SizeOf[T]() {
		panic(rows.Misuse(fmt.Sprintf("Offsets[%T]", T(0))))
	}
	return mem.Cast[T](rows.Offsets())
}

// Field returns the column's field, which outlives it. A dictionary's values
// have the field of a column that they encode.
func (c Column) Field() *Field { return fieldOf(columnar.Column(c).Array().Step) }

// Len returns the number of rows.
func (c Column) Len() int { return columnar.Column(c).Len() }

// NullCount returns the number of rows for which IsNull is true.
func (c Column) NullCount() int { return columnar.Column(c).NullCount() }

// IsNull reports whether row i is null. The nulls of a union, of run-end
// encoding and among a dictionary's values show only after [Column.Resolve].
func (c Column) IsNull(i int) bool { return columnar.Column(c).IsNull(i) }

// Bool returns row i of a Bool column.
func (c Column) Bool(i int) bool { return columnar.Column(c).Bool(i) }

// Bytes returns row i of a binary or string column of any layout, or the
// little-endian bytes of any other fixed-width value, such as a Decimal128. It
// looks through dictionary and run-end encoding.
func (c Column) Bytes(i int) []byte { return columnar.Column(c).Bytes(i) }

// String returns [Column.Bytes] as a string, without a copy. Its content changes
// when the batch ends, so keep it only through [strings.Clone].
func (c Column) String(i int) string { return mem.String(columnar.Column(c).Bytes(i)) }

// NumChildren returns the number of children. A dictionary-encoded column has
// none; its dictionary may.
func (c Column) NumChildren() int { return len(columnar.Column(c).Array().Children) }

// Child returns child i. That of a struct or a sparse union has the same rows
// as c; any other is whole, as offsets count into all of it.
func (c Column) Child(i int) Column { return Column(columnar.Column(c).Child(i)) }

// List returns the items of row i of any kind of list, or the entries of a map.
func (c Column) List(i int) Column { return Column(columnar.Column(c).List(i)) }

// Slice returns the rows from from up to to, without a copy.
func (c Column) Slice(from, to int) Column { return Column(columnar.Column(c).Slice(from, to)) }

// Dictionary returns the values that a dictionary-encoded column's indexes
// point to. It is empty if the column is all null and none has been sent yet.
func (c Column) Dictionary() Column { return Column(columnar.Column(c).Dictionary()) }

// Index returns the dictionary index of row i, or -1 if the row is null.
func (c Column) Index(i int) int { return columnar.Column(c).Index(i) }

// Resolve follows dictionaries, runs and unions from row i to the column and row
// that hold its value, or that say that it is null.
func (c Column) Resolve(i int) (Column, int) {
	values, row := columnar.Column(c).Resolve(i)
	return Column(values), row
}

// NumBuffers returns how many buffers the column has, counting one for validity
// in every layout.
func (c Column) NumBuffers() int {
	return 1 + int(columnar.Column(c).Array().Step.Buffers) + len(columnar.Column(c).Array().Variadic)
}

// Buffer returns buffer i whole, in the order of the Arrow specification. Buffer
// 0 is the validity bitmap, or nil if no row is null.
func (c Column) Buffer(i int) []byte {
	switch a := columnar.Column(c).Array(); {
	case i == 0 && a.Nulls == 0:
		return nil
	case i == 0:
		return a.Validity
	case i == 1:
		return a.Values
	case a.Step.Layout == columnar.LayoutView:
		return a.Variadic[i-2]
	default:
		return a.Data
	}
}

// Offset returns how many rows the buffers hold before row 0.
func (c Column) Offset() int { return columnar.Column(c).Offset() }

// Whole is for adapters, such as package ipc. It returns every row of the array that c
// is a part of.
func (c Column) Whole() Column { return Column(columnar.Column(c).Array().Column()) }

// Owner is for adapters. It returns what keeps the buffers of the column and its children
// alive; a dictionary has its own. With a [ReadConfig.Allocator] the buffers never change
// while it is retained, and need no retaining if it is nil.
func (c Column) Owner() Owner { return columnar.Column(c).Array().Table.Owner }

// Lasting is for adapters. It reports whether the buffers of the column and its children
// are known to outlive the batch: they never change, and live for as long as they are
// held and any Owner is retained. A dictionary has its own answer.
func (c Column) Lasting() bool { return columnar.Column(c).Array().Table.Lasting }

// Generation is for adapters. For a dictionary it returns a number that changes whenever
// the values may have. No dictionary in the process has the same number and other values.
func (c Column) Generation() uint64 { return columnar.Column(c).Array().Table.Generation }
