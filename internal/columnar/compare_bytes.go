// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// These compare bytes, where compare.go compares values. That is faster, and safe on a table
// whose bounds have not been checked.

// covers reports whether u, which is of t's type, has all of the rows and bytes that t has,
// so that t's offsets can be followed in it.
func covers(u, t *Table) bool {
	noShorter := func(a, b []byte) bool { return len(b) >= len(a) }
	for i := range t.Arrays {
		a, b := &t.Arrays[i], &u.Arrays[i]
		sameKindOfRows := a.Offset == b.Offset && (a.Nulls == 0) == (b.Nulls == 0)
		if !sameKindOfRows || b.Length < a.Length || len(b.Values) < len(a.Values) || len(b.Data) < len(a.Data) ||
			len(b.Variadic) < len(a.Variadic) || !slices.EqualFunc(a.Variadic, b.Variadic[:len(a.Variadic)], noShorter) {
			return false
		}
	}
	return true
}

// Identical reports whether two tables of one type hold the very same bytes.
func Identical(t, u *Table) bool {
	for i := range t.Arrays {
		a, b := &t.Arrays[i], &u.Arrays[i]
		if a.Length != b.Length || a.Offset != b.Offset || a.Nulls != b.Nulls ||
			!mem.Equal(a.Values, b.Values) || !mem.Equal(a.Data, b.Data) ||
			!mem.Equal(a.Validity, b.Validity) || !slices.EqualFunc(a.Variadic, b.Variadic, mem.Equal) {
			return false
		}
	}
	return true
}

// identicalRows reports whether the rows of known have the very same bytes in other,
// which covers it. Only known's offsets are followed.
func (c *comparison) identicalRows(known Column, other *Array) bool {
	a, twin := known.a, Column{a: other, offset: known.offset, n: known.n}
	if known.n == 0 || a.Step.Layout == LayoutNull {
		return true
	}
	if !c.spend(1) || a.Nulls > 0 && !bitmap.Equal(a.Validity, known.offset, other.Validity, known.offset, known.n) {
		return false
	}
	switch s := a.Step; s.Layout {
	case LayoutBool:
		return bitmap.Equal(a.Values, known.offset, other.Values, known.offset, known.n)
	case LayoutFixed, LayoutDictionary:
		return c.sameBytes(known.Slots(), twin.Slots())
	case LayoutBinary, LayoutList:
		return c.identicalOffsetRows(known, twin)
	case LayoutView:
		return c.sameBytes(known.Slots(), twin.Slots()) && c.sameViews(known, twin)
	case LayoutListView:
		return c.identicalPointers(known, twin) && every(known.n, func(i int) bool { return c.identicalListView(a, other, known.offset+i) })
	case LayoutFixedList:
		return c.identicalRows(known.fixedListItems(), &other.Children[0])
	case LayoutStruct, LayoutSparseUnion:
		return c.sameBytes(known.Slots(), twin.Slots()) &&
			every(s.Children, func(k int) bool { return c.identicalRows(known.Child(k), &other.Children[k]) })
	case LayoutDenseUnion:
		return c.identicalPointers(known, twin) && every(known.n, func(i int) bool { return c.identicalMember(a, other, known.offset+i) })
	}
	return c.identicalRuns(known, other)
}

// identicalPointers compares the entries of a layout that has one in each of two buffers.
func (c *comparison) identicalPointers(known, twin Column) bool {
	return c.sameBytes(known.Slots(), twin.Slots()) && c.sameBytes(known.dataEntries(), twin.dataEntries())
}
