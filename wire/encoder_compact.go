// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// The rows of views, list views and dense unions point anywhere in their data. A slice of
// them is written with just the data that it uses. Where that lies in order with no gaps,
// as builders leave it, only the pointers are rewritten. Anything else is gathered first.

// unsliced reports whether the rows are all that a buffer of theirs holds.
func (c Column) unsliced(buffer []byte, width int) bool {
	return c.offset == 0 && len(buffer) == c.n*width
}

// gather returns a copy of c that holds nothing but its rows, and lasts until the reset.
func (f *flattener) gather(c Column) (Column, *Error) {
	if f.gatherer == nil {
		f.gatherer = newGatherer(c.a.table.plan)
		f.gatherers = append(f.gatherers, f.gatherer)
	}
	return f.gatherer.gather(c.a.place, c)
}

// addGathered adds a column that gather returned.
func (f *flattener) addGathered(c Column, add func(*flattener, Column) *Error) *Error {
	first := len(f.segments)
	f.inGathered = true
	err := add(f, c)
	f.inGathered = false
	for i := first; i < len(f.segments); i++ {
		f.segments[i].own = true
	}
	return err
}

// wasteful reports whether to compact a column whose rows add up to used, of the held bytes
// or items. If they add up to more they overlap, and what they use is known only once they
// are gathered, which is worth a try if the data outweighs their pointers.
func wasteful(used, held, pointers int64) bool {
	return used < held-held/2 || used > held && held > pointers
}

func (f *flattener) views(c Column) *Error {
	held := c.a.heldByViews()
	if f.inGathered || c.unsliced(c.a.values, viewSize) && (!f.compact || !wasteful(c.usedByViews(), held, int64(c.n)*viewSize)) {
		return f.wholeViews(c)
	}
	start := f.mark()
	used, ordered := f.orderedViews(c)
	if ordered && used < held {
		return nil
	}
	f.rewind(start)
	if ordered {
		return f.wholeViews(c)
	}
	copied, err := f.gather(c)
	switch {
	case err != nil && c.usedByViews() <= min(math.MaxInt32, maxSize):
		return err
	case err != nil || copied.a.heldByViews() == held: // too much for one buffer, or all of it
		return f.wholeViews(c)
	}
	return f.addGathered(copied, (*flattener).wholeViews)
}

func (a *array) heldByViews() (size int64) {
	for _, b := range a.variadic {
		size += int64(len(b))
	}
	return size
}

// usedByViews adds up the sizes of the values that are not inline.
func (c Column) usedByViews() (size int64) {
	for i := range c.n {
		if n := viewedSize(c.a.viewAt(c.offset + i)); n > inlineSize && !c.IsNull(i) {
			size += int64(n)
		}
	}
	return size
}

func (f *flattener) wholeViews(c Column) *Error {
	f.addSlots(c, c.a.values, viewSize, mem.Pad8)
	f.variadic = append(f.variadic, int64(len(c.a.variadic)))
	for _, b := range c.a.variadic {
		f.addViewed(b)
	}
	return nil
}

func (f *flattener) addViewed(data []byte) {
	f.segments = append(f.segments, segment{bytes: data, size: len(data), hint: textHint, framed: true})
}

// orderedViews adds views whose text lies in order within each data buffer, with the part of
// each that they use, and returns the size of those. If it fails, the caller must rewind.
func (f *flattener) orderedViews(c Column) (size int64, ok bool) {
	if !f.trimmer.rewrite(f.rewrite(c.n*viewSize, c.a.step.hint), c) {
		return 0, false
	}
	for _, buffer := range f.trimmer.order {
		text := f.trimmer.used[buffer]
		data := c.a.variadic[buffer]
		if text.to > uint64(min(len(data), math.MaxInt32)) {
			return 0, false
		}
		f.addViewed(data[text.from:text.to])
		size += int64(text.to - text.from)
	}
	f.variadic = append(f.variadic, int64(len(f.trimmer.order)))
	return size, true
}

func (f *flattener) listViews(c Column) *Error {
	a, width := c.a, c.a.step.width
	if f.inGathered || c.n > 0 && c.unsliced(a.values, width) && (!f.compact || !wasteful(c.usedByListViews(), int64(a.children[0].length), int64(c.n))) {
		return f.wholeListViews(c)
	}
	if used, ordered := f.orderedListViews(c); ordered {
		f.add(c.entries(a.data, width), a.step.hint)
		return f.column(used.of(&a.children[0]))
	}
	copied, err := f.gather(c)
	if err != nil {
		return err
	}
	return f.addGathered(copied, (*flattener).wholeListViews)
}

// usedByListViews adds up the sizes of the lists that are not null.
func (c Column) usedByListViews() (items int64) {
	for i := range c.n {
		if !c.IsNull(i) {
			size := max(0, integer(c.a.data, c.a.step.width, c.offset+i))
			items += min(size, math.MaxInt64-items)
		}
	}
	return items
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
	if f.inGathered || c.unsliced(c.a.data, 4) {
		return f.wholeMembers(c)
	}
	var used [maxMembers]extent
	gaps, err := c.unionExtents(&used)
	if err != nil {
		return err
	}
	if gaps {
		copied, err := f.gather(c)
		if err != nil {
			return err
		}
		return f.addGathered(copied, (*flattener).wholeMembers)
	}

	f.addSlots(c, c.a.values, 1, mem.Pad64)
	c.shiftMembers(f.rewrite(4*c.n, memberHint), &used)
	if c.offset == 0 {
		f.declare(c, len(c.a.data), mem.Pad64(4*c.n))
	}
	for k := range c.a.children {
		if err := f.column(used[k].of(&c.a.children[k])); err != nil {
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
