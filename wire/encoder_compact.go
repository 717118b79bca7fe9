// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/mem"

// The rows of views, list views and dense unions point anywhere in their data. A slice of
// them, and under WriteConfig.Compact any such column, is written with just the data that its
// rows use. Where that lies in order with no gaps, as builders leave it, only the pointers are
// rewritten. Anything else is copied.

// goesWhole reports whether c is written with all of its data. pointers is the buffer that has
// an entry of the given width for each row, and shows whether c is a slice.
func (f *flattener) goesWhole(c Column, pointers []byte, width int) bool {
	sliced := c.offset != 0 || len(pointers) != c.n*width
	return f.inGathered || !sliced && !f.compact
}

// addGathered copies just the rows of c, until the reset, and adds the copy.
func (f *flattener) addGathered(c Column, add func(*flattener, Column) *Error) *Error {
	if f.gatherer == nil {
		f.gatherer = newGatherer(c.a.table.plan)
		f.gatherers = append(f.gatherers, f.gatherer)
	}
	copied, err := f.gatherer.gather(c.a.place, c)
	if err != nil {
		return err
	}
	first := len(f.segments)
	f.inGathered = true
	err = add(f, copied)
	f.inGathered = false
	for i := first; i < len(f.segments); i++ {
		f.segments[i].own = true
	}
	return err
}

func (f *flattener) listViews(c Column) *Error {
	a, width := c.a, c.a.step.width
	if f.inGathered || c.n > 0 && f.goesWhole(c, a.values, width) {
		return f.wholeListViews(c)
	}
	used, ordered := f.orderedListViews(c)
	if !ordered {
		return f.addGathered(c, (*flattener).wholeListViews)
	}
	f.add(c.entries(a.data, width), a.step.hint)
	return f.column(used.of(&a.children[0]))
}

func (f *flattener) wholeListViews(c Column) *Error {
	s := c.a.step
	f.add(c.slots(), s.hint)
	f.add(c.entries(c.a.data, s.width), s.hint)
	return f.column(c.a.children[0].column())
}

// orderedListViews adds the offsets of lists whose items lie in order, and returns those.
func (f *flattener) orderedListViews(c Column) (used extent, ok bool) {
	start, s := f.mark(), c.a.step
	offsets := f.rewrite(c.n*s.width, s.hint)
	if s.width == 4 {
		used, ok = shiftOrderedListViews[int32](offsets, c)
	} else {
		used, ok = shiftOrderedListViews[int64](offsets, c)
	}
	if !ok {
		f.rewind(start)
	}
	return used, ok
}

func (f *flattener) denseMembers(c Column) *Error {
	if f.goesWhole(c, c.a.data, 4) {
		return f.wholeMembers(c)
	}
	start := f.mark()
	f.addSlots(c, c.a.values, 1, mem.Pad64)
	var used usedMembers
	if !used.shiftOrdered(f.rewrite(4*c.n, memberHint), c) {
		f.rewind(start)
		return f.addGathered(c, (*flattener).wholeMembers)
	}
	if c.offset == 0 {
		f.declare(c, len(c.a.data), mem.Pad64(4*c.n))
	}
	for k, tag := range c.a.step.field.TypeIDs {
		if err := f.column(used.extent(tag).of(&c.a.children[k])); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) wholeMembers(c Column) *Error {
	f.addSlots(c, c.a.values, 1, mem.Pad64)
	f.add(c.a.data, memberHint)
	for k := range c.a.children {
		if err := f.column(c.a.children[k].column()); err != nil {
			return err
		}
	}
	return nil
}
