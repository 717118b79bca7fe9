// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "iter"

// A child may have rows that are part of no value: those under a null, and those in a member that
// its union does not choose. They can hold anything, such as the dictionary index or the view of
// some other row. Whoever must not pass that on finds them here.
//
//	struct   {1}  null  {3}
//	child     1    2     3             row 1 is hidden

// hidesRows reports whether an array with so many nulls may hide rows of its children.
func (s *Step) hidesRows(nulls int) bool {
	return s.Children > 0 && (nulls > 0 || s.Layout == LayoutSparseUnion)
}

// hiddenRows is a search for such rows. It follows no offset that is out of range.
type hiddenRows struct {
	first func(*Array) int // the row of an array from which to search
	visit func(Column)     // gets each stretch of them, in an array without children
}

// EachHidden calls visit for each stretch of hidden rows, in the arrays that have no children.
func (t *Table) EachHidden(visit func(Column)) {
	hiddenRows{first: func(*Array) int { return 0 }, visit: visit}.inTable(t)
}

func (h hiddenRows) inTable(t *Table) {
	for i := range t.Plan.Columns {
		h.below(&t.Arrays[i])
	}
}

// below searches an array whose own rows are all shown.
func (h hiddenRows) below(a *Array) {
	if len(a.Children) > 0 {
		h.in(a, []itemRange{h.all(a)})
	}
}

func (h hiddenRows) all(a *Array) itemRange {
	return itemRange{from: int64(h.first(a)), to: int64(a.Length)}
}

// in searches an array, given the rows of it that are not hidden.
func (h hiddenRows) in(a *Array, shown []itemRange) {
	if len(a.Children) == 0 {
		for gap := range gaps(h.all(a), shown) {
			h.visit(gap.of(a))
		}
		return
	}
	allShown := len(shown) == 1 && shown[0] == h.all(a)
	hidesNothing := allShown && !a.Step.hidesRows(a.Nulls)
	for k := range a.Children {
		if isRunEnds := a.Step.Layout == LayoutRunEnd && k == 0; hidesNothing || isRunEnds {
			h.below(&a.Children[k])
			continue
		}
		p := newPacker()
		for _, r := range shown {
			rows := r.extent().of(a)
			for valid := range rows.validStretches {
				for used := range rows.Slice(valid.From, valid.To).Used(k) {
					p.add(0, itemsIn(0, used.From, used.Len()))
				}
			}
		}
		p.pack()
		h.in(&a.Children[k], p.used)
		p.free()
	}
}

// gaps yields the parts of all that lie outside some ranges, which ascend.
func gaps(all itemRange, ranges []itemRange) iter.Seq[Extent] {
	return func(yield func(Extent) bool) {
		for _, r := range ranges {
			if r.from > all.from && !yield(itemRange{from: all.from, to: r.from}.extent()) {
				return
			}
			all.from = max(all.from, r.to)
		}
		if all.from < all.to {
			yield(all.extent())
		}
	}
}
