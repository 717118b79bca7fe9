// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
)

// identical reports whether two tables of one shape hold the very same bytes.
func identical(t, u *table) bool {
	for i := range t.arrays {
		a, b := &t.arrays[i], &u.arrays[i]
		if a.length != b.length || a.offset != b.offset || a.nulls != b.nulls ||
			!bytes.Equal(a.values, b.values) || !bytes.Equal(a.data, b.data) ||
			!bytes.Equal(a.validity, b.validity) || !slices.EqualFunc(a.variadic, b.variadic, bytes.Equal) {
			return false
		}
	}
	return true
}

// sameRows reports whether two columns of one type hold the same values, bit for
// bit, however they are laid out and whatever lies under their nulls. Both have
// had their bounds checked. Nested dictionaries compare by index.
func sameRows(a, b Column) bool {
	nulls := a.NullCount()
	if a.n != b.n || nulls != b.NullCount() {
		return false
	}
	if nulls == a.n {
		return true
	}
	if nulls == 0 {
		return sameValues(a, b)
	}
	if !bitmap.Equal(a.a.validity, a.offset, b.a.validity, b.offset, a.n) {
		return false
	}
	for from, to := 0, 0; from < a.n; from = to + 1 {
		for to = from; to < a.n && !a.IsNull(to); {
			to++
		}
		if to > from && !sameValues(a.Slice(from, to), b.Slice(from, to)) {
			return false
		}
	}
	return true
}

// sameValues is sameRows for at least one row, and no nulls.
func sameValues(a, b Column) bool {
	switch s := a.a.step; s.layout {
	case layoutBool:
		return bitmap.Equal(a.a.values, a.offset, b.a.values, b.offset, a.n)
	case layoutFixed, layoutDictionary:
		return bytes.Equal(a.slots(), b.slots())
	case layoutFixedList:
		return sameRows(a.fixedListExtent().of(&a.a.children[0]), b.fixedListExtent().of(&b.a.children[0]))
	case layoutStruct:
		return every(len(a.a.children), func(k int) bool { return sameRows(a.Child(k), b.Child(k)) })
	case layoutBinary:
		inA, _ := a.offsetExtent(len(a.a.data))
		inB, _ := b.offsetExtent(len(b.a.data))
		return bytes.Equal(a.a.data[inA.from:inA.to], b.a.data[inB.from:inB.to]) &&
			(bytes.Equal(a.slots(), b.slots()) || every(a.n, func(i int) bool { return len(a.Bytes(i)) == len(b.Bytes(i)) }))
	case layoutView:
		return every(a.n, func(i int) bool { return bytes.Equal(a.Bytes(i), b.Bytes(i)) })
	case layoutList, layoutListView:
		return every(a.n, func(i int) bool { return sameRows(a.List(i), b.List(i)) })
	case layoutRunEnd:
		return sameRuns(a, b)
	}
	return bytes.Equal(a.slots(), b.slots()) && every(a.n, func(i int) bool { return sameTarget(a, b, i) })
}

func every(n int, holds func(int) bool) bool {
	for i := range n {
		if !holds(i) {
			return false
		}
	}
	return true
}

// sameTarget compares the values that row i of a union, or of runs, leads to.
func sameTarget(a, b Column, i int) bool {
	x, j := a.follow(i)
	y, k := b.follow(i)
	return sameRows(x.Slice(j, j+1), y.Slice(k, k+1))
}

// sameRuns compares once wherever either column starts a run.
func sameRuns(a, b Column) bool {
	endOf := func(c Column, i int) int64 { return c.a.runEnd(c.a.runOf(c.offset+i)) - int64(c.offset) }
	for i := 0; i < a.n; i = int(min(endOf(a, i), endOf(b, i), int64(a.n))) {
		if !sameTarget(a, b, i) {
			return false
		}
	}
	return true
}
