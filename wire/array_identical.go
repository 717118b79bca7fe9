// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// These compare bytes, where array_equal.go compares values. That is faster, and safe
// on a table whose bounds have not been checked.

// covers reports whether u, which is of t's type, has all of the rows and bytes that t has,
// so that t's offsets can be followed in it.
func covers(u, t *table) bool {
	noShorter := func(a, b []byte) bool { return len(b) >= len(a) }
	for i := range t.arrays {
		a, b := &t.arrays[i], &u.arrays[i]
		sameKindOfRows := a.offset == b.offset && (a.nulls == 0) == (b.nulls == 0)
		if !sameKindOfRows || b.length < a.length || len(b.values) < len(a.values) || len(b.data) < len(a.data) ||
			len(b.variadic) < len(a.variadic) || !slices.EqualFunc(a.variadic, b.variadic[:len(a.variadic)], noShorter) {
			return false
		}
	}
	return true
}

// identical reports whether two tables of one type hold the very same bytes.
func identical(t, u *table) bool {
	for i := range t.arrays {
		a, b := &t.arrays[i], &u.arrays[i]
		if a.length != b.length || a.offset != b.offset || a.nulls != b.nulls ||
			!mem.Equal(a.values, b.values) || !mem.Equal(a.data, b.data) ||
			!mem.Equal(a.validity, b.validity) || !slices.EqualFunc(a.variadic, b.variadic, mem.Equal) {
			return false
		}
	}
	return true
}

// identicalRows reports whether the rows of known have the very same bytes in other,
// which covers it. Only known's offsets are followed.
func (c *comparison) identicalRows(known Column, other *array) bool {
	a, twin := known.a, Column{a: other, offset: known.offset, n: known.n}
	if known.n == 0 || a.step.layout == layoutNull {
		return true
	}
	if !c.spend(1) || a.nulls > 0 && !bitmap.Equal(a.validity, known.offset, other.validity, known.offset, known.n) {
		return false
	}
	switch s := a.step; s.layout {
	case layoutBool:
		return bitmap.Equal(a.values, known.offset, other.values, known.offset, known.n)
	case layoutFixed, layoutDictionary:
		return c.sameBytes(known.slots(), twin.slots())
	case layoutBinary:
		used, err := known.offsetExtent(len(a.data))
		return err == nil && c.sameBytes(known.offsets(), twin.offsets()) &&
			c.sameBytes(a.data[used.from:used.to], other.data[used.from:used.to])
	case layoutView:
		return c.sameBytes(known.slots(), twin.slots()) &&
			every(known.n, func(i int) bool { return c.sameBytes(known.Bytes(i), twin.Bytes(i)) })
	case layoutList:
		used, err := known.offsetExtent(a.children[0].length)
		return err == nil && c.sameBytes(known.offsets(), twin.offsets()) &&
			c.identicalRows(used.of(&a.children[0]), &other.children[0])
	case layoutFixedList:
		return c.identicalRows(known.fixedListExtent().of(&a.children[0]), &other.children[0])
	case layoutStruct, layoutSparseUnion:
		return c.sameBytes(known.slots(), twin.slots()) &&
			every(s.children, func(k int) bool { return c.identicalRows(known.Child(k), &other.children[k]) })
	case layoutRunEnd:
		return c.identicalRuns(known, other)
	}
	width := int(a.step.dataWidth)
	return c.sameBytes(known.slots(), twin.slots()) && c.sameBytes(known.entries(a.data, width), twin.entries(other.data, width)) &&
		every(known.n, func(i int) bool { return c.identicalItems(a, other, known.offset+i) })
}

// identicalItems compares what one slot of a list view or a dense union points to.
func (c *comparison) identicalItems(known, other *array, slot int) bool {
	if known.step.layout == layoutListView {
		start, size, ok := known.listView(slot)
		return ok && c.identicalRows(extent{from: int(start), to: int(start + size)}.of(&known.children[0]), &other.children[0])
	}
	k, row, ok := known.member(slot)
	return ok && c.identicalRows(extent{from: row, to: row + 1}.of(&known.children[k]), &other.children[k])
}

// identicalRuns includes the end of the run before, which is where the first starts.
func (c *comparison) identicalRuns(known Column, other *array) bool {
	runs, err := known.runExtent()
	ends := extent{from: max(runs.from-1, 0), to: runs.to}
	return err == nil && c.identicalRows(ends.of(&known.a.children[0]), &other.children[0]) &&
		c.identicalRows(runs.of(&known.a.children[1]), &other.children[1])
}
