// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// comparison holds the work that is left for comparing rows. Views, list views and
// unions can lead to the same bytes again and again; rows that outlast it differ.
type comparison struct {
	left    int64
	byValue bool // nested dictionaries compare by value, not by index
}

func newComparison(t *table) comparison { return comparison{left: workFor(int64(t.size()))} }

// workFor returns far more work than values of the given size take, unless they overlap.
func workFor(size int64) int64 { return 16<<20 + 64*size }

func (c *comparison) spend(n int) bool {
	c.left -= int64(n)
	return c.left >= 0
}

func (c *comparison) sameBytes(a, b []byte) bool { return c.spend(len(a)) && mem.Equal(a, b) }

// sameRows reports whether two columns of one type hold the same values, bit for
// bit, however they are laid out and whatever lies under their nulls. Both have
// had their bounds checked.
func (c *comparison) sameRows(a, b Column) bool {
	nulls := a.NullCount()
	if !c.spend(1+min(a.n/8, len(a.a.validity)+len(a.a.values))) || a.n != b.n || nulls != b.NullCount() {
		return false
	}
	if nulls == a.n {
		return true
	}
	if nulls == 0 {
		return c.sameValues(a, b)
	}
	if !bitmap.Equal(a.a.validity, a.offset, b.a.validity, b.offset, a.n) {
		return false
	}
	for from, to := 0, 0; from < a.n; from = to + 1 {
		for to = from; to < a.n && !a.IsNull(to); {
			to++
		}
		if to > from && !c.sameValues(a.Slice(from, to), b.Slice(from, to)) {
			return false
		}
	}
	return true
}

// sameValues is sameRows for at least one row, and no nulls.
func (c *comparison) sameValues(a, b Column) bool {
	switch s := a.a.step; s.layout {
	case layoutBool:
		return bitmap.Equal(a.a.values, a.offset, b.a.values, b.offset, a.n)
	case layoutDictionary:
		if c.byValue {
			return every(a.n, func(i int) bool { return c.sameTarget(a, b, i) })
		}
		return c.sameBytes(a.slots(), b.slots())
	case layoutFixed:
		return c.sameBytes(a.slots(), b.slots())
	case layoutFixedList:
		return c.sameRows(a.fixedListExtent().of(&a.a.children[0]), b.fixedListExtent().of(&b.a.children[0]))
	case layoutStruct:
		return every(len(a.a.children), func(k int) bool { return c.sameRows(a.Child(k), b.Child(k)) })
	case layoutBinary:
		inA, _ := a.offsetExtent(len(a.a.data))
		inB, _ := b.offsetExtent(len(b.a.data))
		return c.sameBytes(a.a.data[inA.from:inA.to], b.a.data[inB.from:inB.to]) &&
			(c.sameBytes(a.offsets(), b.offsets()) || every(a.n, func(i int) bool { return len(a.Bytes(i)) == len(b.Bytes(i)) }))
	case layoutView:
		return every(a.n, func(i int) bool { return c.sameBytes(a.Bytes(i), b.Bytes(i)) })
	case layoutList, layoutListView:
		return every(a.n, func(i int) bool { return c.sameRows(a.List(i), b.List(i)) })
	case layoutRunEnd:
		return c.sameRuns(a, b)
	}
	return c.sameBytes(a.slots(), b.slots()) && every(a.n, func(i int) bool { return c.sameTarget(a, b, i) })
}

func every(n int, holds func(int) bool) bool {
	for i := range n {
		if !holds(i) {
			return false
		}
	}
	return true
}

// sameTarget compares the values that row i of a union, of runs or of indexes leads to.
func (c *comparison) sameTarget(a, b Column, i int) bool {
	x, j := a.follow(i)
	y, k := b.follow(i)
	return c.sameRows(x.Slice(j, j+1), y.Slice(k, k+1))
}

// sameRuns compares once wherever either column starts a run.
func (c *comparison) sameRuns(a, b Column) bool {
	endOf := func(x Column, i int) int64 { return x.a.runEnd(x.a.runOf(x.offset+i)) - int64(x.offset) }
	for i := 0; i < a.n; i = int(min(endOf(a, i), endOf(b, i), int64(a.n))) {
		if !c.sameTarget(a, b, i) {
			return false
		}
	}
	return true
}
