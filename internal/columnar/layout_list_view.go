// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// A list view has an offset and a size for each row, so lists may lie in any order in the
// child, and overlap.
//
//	rows      [c d]  []   [a b c]
//	values    2      any  0              offsets, Width bytes each
//	data      2      0    3              sizes, as wide
//	child     a b c d

// listView returns slot i of a list view, if it lies in the child.
func (a *Array) listView(i int) (start, size int64, ok bool) {
	start, size = Integer(a.Values, a.Step.Width, i), Integer(a.Data, a.Step.Width, i)
	return start, size, start >= 0 && size >= 0 && size <= int64(a.Children[0].Length)-start
}

func (a *Array) errListView(i int) *Error {
	start, size, _ := a.listView(i)
	return invalid("list view %d is beyond the child's length (%d items at %d, of %d)", i-a.Offset, size, start, a.Children[0].Length)
}

func (a *Array) checkListViews() *Error {
	c := a.Column()
	within := scan.RangesWithin(c.Slots(), c.dataEntries(), a.Step.Width, int64(a.Children[0].Length))
	for i := a.Offset; !within && i < a.Offset+a.Length; i++ {
		if _, _, ok := a.listView(i); !ok {
			return a.errListView(i)
		}
	}
	return nil
}

func (g *concatenation) appendListViews(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	offsets, err := g.reserve(&to.values, rows.rows, s.Width)
	if err != nil {
		return err
	}
	sizes, err := g.reserve(&to.data, rows.rows, s.Width)
	if err != nil {
		return err
	}
	mem.Clear(offsets)
	mem.Clear(sizes)

	p := newPacker()
	defer p.free()
	at := 0
	for _, e := range rows.extents {
		for row := e.From; row < e.To; row++ {
			start, size, ok := c.a.listView(c.offset + row)
			if size != 0 && !c.IsNull(row) {
				if !ok {
					return c.a.errListView(c.offset + row).in(s)
				}
				PutInteger(sizes, s.Width, at, size)
				p.add(at, itemRange{from: start, to: start + size})
			}
			at++
		}
	}

	base := int64(g.arrays[s.FirstChild].length)
	if p.pack() > largest(s.Width)-base {
		return errOverflow(s)
	}
	for _, use := range p.uses {
		PutInteger(offsets, s.Width, use.row, base+use.from)
	}
	items := g.pick(s, 0)
	for _, used := range p.used {
		items.add(int(used.from), int(used.to))
	}
	return g.appendPicked(s, 0, c)
}

func (f *Flattener) listViews(c Column) *Error {
	a, width := c.a, c.a.Step.Width
	if f.inGathered || c.n > 0 && f.goesWhole(c, a.Values, width) {
		return f.addWhole(c)
	}
	used, ordered := f.orderedListViews(c)
	if !ordered {
		return f.addGathered(c)
	}
	f.add(c.dataEntries(), a.Step.Hint)
	return f.column(used.of(&a.Children[0]))
}

// orderedListViews adds the offsets of lists whose items lie in order, and returns those.
func (f *Flattener) orderedListViews(c Column) (used Extent, ok bool) {
	start, s := f.mark(), c.a.Step
	offsets := f.rewrite(c.n*s.Width, s.Hint)
	if s.Width == 4 {
		used, ok = shiftOrderedListViews[int32](offsets, c)
	} else {
		used, ok = shiftOrderedListViews[int64](offsets, c)
	}
	if !ok {
		f.rewind(start)
	}
	return used, ok
}

// shiftOrderedListViews fills out with the offsets that the rows have in the items that
// they use, and returns those. It fails unless the lists lie in order, with no gap and no
// items under a null. An empty list may point anywhere, so it gets zero.
func shiftOrderedListViews[T int32 | int64](out []byte, c Column) (used Extent, ok bool) {
	dst, limit := mem.Cast[T](out), int64(c.a.Children[0].Length)
	starts, sizes := mem.Cast[T](c.Slots()), mem.Cast[T](c.dataEntries())
	for i, size := range sizes {
		if size == 0 {
			dst[i] = 0
			continue
		}
		start := int64(starts[i])
		if start < 0 || size < 0 || int64(size) > limit-start || c.IsNull(i) || !used.take(int(start), int(start)+int(size)) {
			return Extent{}, false
		}
		dst[i] = T(start - int64(used.From))
	}
	return used, true
}
