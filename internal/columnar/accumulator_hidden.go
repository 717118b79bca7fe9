// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Chosen rows are appended with whatever lies hidden under them, which may belong to rows that were
// left out. So that is then overwritten: values become zeros, and dictionary indexes become null.
// An index that must not be null is so only while values are merged, and then points to the first.

// blankHidden overwrites the hidden rows among those that were appended since the last commit. With
// whole, it overwrites all of those.
func (j *joinedTable) blankHidden(whole bool) (err *Error) {
	showsAll := func(i int) bool { return !j.plan.Steps[i].hidesRows(j.arrays[i].nulls) }
	if !whole && every(len(j.arrays), showsAll) {
		return nil
	}
	j.publish(&j.table)
	search := hiddenRows{
		first: func(a *Array) int { return j.arrays[a.Step.Place].committed.length },
		visit: func(c Column) {
			if err == nil {
				err = j.blank(c)
			}
		},
	}
	if whole {
		search.in(&j.table.Arrays[0], nil)
	} else {
		search.inTable(&j.table)
	}
	for _, i := range j.plan.bounded {
		if a := &j.arrays[i]; a.hasBlankViews {
			a.blankUnusedText()
		}
	}
	return err
}

func (j *joinedTable) blank(c Column) *Error {
	s, a := c.a.Step, &j.arrays[c.a.Step.Place]
	switch s.Layout {
	case LayoutNull, LayoutStruct, LayoutSparseUnion, LayoutDenseUnion: // without members, these hold no value
	case LayoutBool:
		for row := c.offset; row < c.offset+c.n; row++ {
			bitmap.Set(c.a.Values, row, false)
		}
	case LayoutBinary:
		text, _ := c.offsetExtent()
		mem.Clear(c.a.Data[text.From:text.To])
	case LayoutFixed:
		mem.Clear(c.Slots())
	case LayoutView:
		mem.Clear(c.Slots())
		a.hasBlankViews = true
	case LayoutDictionary:
		if s.Ordered { // and so taken whole
			return nil
		}
		if _, err := j.appendBits(&a.validity, a.length, nil, 0, rowSet{}); err != nil { // for a bitmap
			return err
		}
		for row := max(c.offset, a.translated); row < c.offset+c.n; row++ {
			if bitmap.Get(a.validity.bytes, row) {
				bitmap.Set(a.validity.bytes, row, false)
				a.nulls++
				a.nulled.add(row, row+1)
			}
		}
	default:
		panic(missingCase)
	}
	return nil
}

// blankUnusedText clears the new text that no view points to any more.
func (a *growingArray) blankUnusedText() {
	a.hasBlankViews = false
	p := newPacker()
	defer p.free()
	for row := a.committed.length; row < a.length; row++ {
		if v := ViewAt(a.values.bytes, row); v.size() > InlineSize {
			_, start := v.place()
			p.add(row, itemsIn(0, start, int(v.size())))
		}
	}
	p.pack()
	for gap := range gaps(itemRange{from: int64(a.data.committed), to: int64(len(a.data.bytes))}, p.used) {
		mem.Clear(a.data.bytes[gap.From:gap.To])
	}
}

// liftNulls points the indexes that blank made null to the first value of d. If d has none, it
// gets a blank one, in the shape of the first in source.
func (d *mergedDictionary) liftNulls(all *merger, indexes *growingArray, source *Table) *Error {
	for _, e := range indexes.nulled.extents {
		bitmap.SetRange(indexes.validity.bytes, e.From, e.Len())
	}
	indexes.nulls -= indexes.nulled.rows
	if d.table.Len() > 0 || source.Len() == 0 {
		return nil
	}
	d.grew = true
	if err := d.append(0, source.Values(), d.fresh.only(0, 1)); err != nil {
		return err
	}
	if err := d.blankHidden(true); err != nil {
		return err
	}
	if value := &d.arrays[0]; d.plan.Steps[0].Layout == LayoutBinary { // make it empty too
		clear(value.values.bytes)
		value.data.bytes = value.data.bytes[:0]
	}
	defer d.publish(&d.table)
	return all.translateIndexes(&d.joinedTable, source)
}
