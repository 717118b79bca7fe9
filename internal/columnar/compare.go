// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"hash/maphash"
	"math/bits"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Two columns can hold the same values in different bytes: at other offsets, in other runs, or
// with anything under their nulls. This compares and hashes the values, to see whether a dictionary
// grew, and to merge two.

// comparison holds the work that is left for comparing rows. Views, list views and
// unions can lead to the same bytes again and again; rows that outlast it differ.
type comparison struct {
	left    int64
	byValue bool // nested dictionaries compare by value, not by index
}

func newComparison(t *Table) comparison { return comparison{left: workFor(int64(t.Size()))} }

// workFor returns far more work than values of the given size take, unless they overlap.
func workFor(size int64) int64 { return workAllowedAlways + workForEachByte*size }

// Honest data is read a few times at most. These allow for much sharing, and yet keep the
// time linear in the input.
const (
	workAllowedAlways = 16 << 20
	workForEachByte   = 64
)

func (c *comparison) spend(n int) bool {
	c.left -= int64(n)
	return c.left >= 0
}

func (c *comparison) sameBytes(a, b []byte) bool { return c.spend(len(a)) && mem.Equal(a, b) }

// HoldsAt reports whether the values of whole, from the given row on, start with those of piece.
// The two have one plan, and have had their bounds checked. A dictionary within them
// compares by its indexes.
func HoldsAt(whole *Table, row int, piece *Table) bool {
	if piece.Len() > whole.Len()-row {
		return false
	}
	c := newComparison(whole)
	return c.sameRows(whole.Values().Slice(row, row+piece.Len()), piece.Values())
}

// sameRows reports whether two columns of one type hold the same values, bit for
// bit, however they are laid out and whatever lies under their nulls. Both have
// had their bounds checked.
func (c *comparison) sameRows(a, b Column) bool {
	nulls := a.NullCount()
	if !c.spend(1+min(a.n/8, len(a.a.Validity)+len(a.a.Values))) || a.n != b.n || nulls != b.NullCount() {
		return false
	}
	if nulls == a.n {
		return true
	}
	if nulls > 0 && !bitmap.Equal(a.a.Validity, a.offset, b.a.Validity, b.offset, a.n) {
		return false
	}
	for valid := range a.validStretches {
		if !c.sameValues(a.Slice(valid.From, valid.To), b.Slice(valid.From, valid.To)) {
			return false
		}
	}
	return true
}

// sameValues is sameRows for at least one row, and no nulls.
func (c *comparison) sameValues(a, b Column) bool {
	switch s := a.a.Step; s.Layout {
	case LayoutBool:
		return bitmap.Equal(a.a.Values, a.offset, b.a.Values, b.offset, a.n)
	case LayoutDictionary:
		if c.byValue {
			return every(a.n, func(i int) bool { return c.sameTarget(a, b, i) })
		}
		return c.sameBytes(a.Slots(), b.Slots())
	case LayoutFixed:
		return c.sameBytes(a.Slots(), b.Slots())
	case LayoutBinary:
		return c.sameBinary(a, b)
	case LayoutView:
		return c.sameViews(a, b)
	case LayoutList, LayoutListView:
		return every(a.n, func(i int) bool { return c.sameRows(a.List(i), b.List(i)) })
	case LayoutFixedList:
		return c.sameRows(a.fixedListItems(), b.fixedListItems())
	case LayoutStruct:
		return every(len(a.a.Children), func(k int) bool { return c.sameRows(a.Child(k), b.Child(k)) })
	case LayoutRunEnd:
		return c.sameRuns(a, b)
	}
	return c.sameMembers(a, b)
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
	x, j := a.Follow(i)
	y, k := b.Follow(i)
	return c.sameRows(x.Slice(j, j+1), y.Slice(k, k+1))
}

// goldenRatio is 2⁶⁴/φ. Multiplying by it spreads numbers over the high bits, as in Knuth's
// multiplicative hashing.
const goldenRatio = 0x9E3779B97F4A7C15

var hashSeed = maphash.MakeSeed()

// sameRow is sameRows for one row of each column.
func (c *comparison) sameRow(a Column, i int, b Column, j int) bool {
	if a.a.Step.Layout.HoldsBytes() && !a.IsNull(i) && !b.IsNull(j) {
		return c.sameBytes(a.Bytes(i), b.Bytes(j))
	}
	return c.sameRows(a.Slice(i, i+1), b.Slice(j, j+1))
}

// hash returns the same number for rows that sameRow finds equal.
func (c *comparison) hash(column Column, row int) uint64 {
	mix := func(h, v uint64) uint64 { return bits.RotateLeft64((h^v)*goldenRatio, 29) }
	column, row = column.Resolve(row)
	s := column.a.Step
	switch {
	case !c.spend(1) || column.IsNull(row):
		return 0
	case s.Layout.HoldsBytes():
		value := column.Bytes(row)
		c.spend(len(value))
		return maphash.Bytes(hashSeed, value)
	case s.Layout == LayoutBool && column.Bool(row):
		return 1
	case s.Layout == LayoutBool:
		return 2
	}
	h := uint64(3)
	if s.Layout == LayoutStruct {
		for k := range s.Children {
			h = mix(h, c.hash(column.Child(k), row))
		}
		return h
	}
	items := column.List(row)
	for i := 0; i < items.n && c.left >= 0; i++ {
		h = mix(h, c.hash(items, i))
	}
	return h
}
