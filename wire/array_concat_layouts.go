// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// appendValues adds all but the validity of some rows of c to the array of step s.
func (g *concatenation) appendValues(to *growingArray, s *step, c Column, rows rowSet) *Error {
	switch s.layout {
	case layoutBool:
		_, err := g.appendBits(&to.values, to.length, c.a.values, c.offset, rows)
		return err
	case layoutFixed, layoutDictionary:
		return g.appendEntries(&to.values, c.slots(), s.width, rows)
	case layoutBinary:
		return g.appendBinary(to, s, c, rows)
	case layoutView:
		return g.appendViews(to, s, c, rows)
	case layoutList:
		return g.appendLists(to, s, c, rows)
	case layoutListView:
		return g.appendListViews(to, s, c, rows)
	case layoutFixedList:
		return g.appendFixedLists(s, c, rows)
	case layoutStruct, layoutSparseUnion:
		return g.appendMembers(to, s, c, rows)
	case layoutDenseUnion:
		return g.appendDenseMembers(to, s, c, rows)
	case layoutRunEnd:
		return g.appendRuns(to, s, c, rows)
	}
	return nil
}

// pick returns the empty set of rows of child k of step s, for the caller to fill.
func (g *concatenation) pick(s *step, k int) *rowSet {
	picked := &g.arrays[s.firstChild+k].picked
	picked.clear()
	return picked
}

// appendPicked adds what was picked of child k.
func (g *concatenation) appendPicked(s *step, k int, c Column) *Error {
	return g.append(s.firstChild+k, c.a.children[k].column(), g.arrays[s.firstChild+k].picked)
}

func (g *concatenation) appendBinary(to *growingArray, s *step, c Column, rows rowSet) *Error {
	g.text.clear()
	if err := g.appendOffsets(to, s, c, rows, len(c.a.data), &g.text); err != nil {
		return err
	}
	return g.appendEntries(&to.data, c.a.data, 1, g.text)
}

func (g *concatenation) appendLists(to *growingArray, s *step, c Column, rows rowSet) *Error {
	if err := g.appendOffsets(to, s, c, rows, c.a.children[0].length, g.pick(s, 0)); err != nil {
		return err
	}
	return g.appendPicked(s, 0, c)
}

// appendOffsets adds the offsets of the rows, which go up to limit, and selects their items.
func (g *concatenation) appendOffsets(to *growingArray, s *step, c Column, rows rowSet, limit int, items *rowSet) *Error {
	if rows.rows == 0 {
		return nil
	}
	// After the first rows, the first offset is there already as their last.
	if _, err := g.reserve(&to.values, rows.rows+1-min(to.length, 1), s.width); err != nil {
		return err
	}
	dst := to.values.bytes[to.length*s.width:]
	if to.length == 0 {
		putInteger(dst, s.width, 0, 0)
	}
	if s.width == 4 {
		return joinOffsets(mem.Cast[int32](dst), s, c, rows, limit, items)
	}
	return joinOffsets(mem.Cast[int64](dst), s, c, rows, limit, items)
}

// joinOffsets fills dst, from its first offset on.
func joinOffsets[T int32 | int64](dst []T, s *step, c Column, rows rowSet, limit int, items *rowSet) *Error {
	src, most := mem.Cast[T](c.a.values)[c.offset:], largest(s.width)
	for _, e := range rows.extents {
		base, first, last := dst[0], src[e.from], src[e.to]
		if first < 0 || first > last || int64(last) > int64(limit) {
			return errOffsets(int64(first), int64(last), limit).in(s)
		}
		if int64(last-first) > most-int64(base) {
			return errOverflow(s)
		}
		shiftEach(dst[1:1+e.len()], src[e.from+1:], base-first)
		dst = dst[e.len():]
		items.add(int(first), int(last))
	}
	return nil
}

// appendViews joins all data buffers into one, so that their number stays fixed.
func (g *concatenation) appendViews(to *growingArray, s *step, c Column, rows rowSet) *Error {
	views, err := g.reserve(&to.values, rows.rows, viewSize)
	if err != nil {
		return err
	}
	gather(views, c.slots(), viewSize, rows)

	p := newPacker()
	defer p.free()
	if err := p.addViews(views, c, rows.extents); err != nil {
		return err
	}

	base, size := len(to.data.bytes), p.pack()
	if size > int64(math.MaxInt32-base) {
		return errOverflow(s)
	}
	data, err := g.reserve(&to.data, int(size), 1)
	if err != nil {
		return err
	}
	for _, used := range p.used {
		buffer, text := used.split()
		mem.Copy(data, c.a.variadic[buffer][text.from:text.to])
		data = data[text.len():]
	}
	for _, use := range p.uses {
		placeView((*viewEntry)(views[use.row*viewSize:]), 0, base+int(use.from))
	}
	return nil
}

func (g *concatenation) appendListViews(to *growingArray, s *step, c Column, rows rowSet) *Error {
	offsets, err := g.reserve(&to.values, rows.rows, s.width)
	if err != nil {
		return err
	}
	sizes, err := g.reserve(&to.data, rows.rows, s.width)
	if err != nil {
		return err
	}
	mem.Clear(offsets)
	mem.Clear(sizes)

	p := newPacker()
	defer p.free()
	at := 0
	for _, e := range rows.extents {
		for row := e.from; row < e.to; row++ {
			start, size, ok := c.a.listView(c.offset + row)
			if size != 0 && !c.IsNull(row) {
				if !ok {
					return c.a.errListView(c.offset + row).in(s)
				}
				putInteger(sizes, s.width, at, size)
				p.add(at, itemRange{from: start, to: start + size})
			}
			at++
		}
	}

	base := int64(g.arrays[s.firstChild].length)
	if p.pack() > largest(s.width)-base {
		return errOverflow(s)
	}
	for _, use := range p.uses {
		putInteger(offsets, s.width, use.row, base+use.from)
	}
	items := g.pick(s, 0)
	for _, used := range p.used {
		items.add(int(used.from), int(used.to))
	}
	return g.appendPicked(s, 0, c)
}

func (g *concatenation) appendFixedLists(s *step, c Column, rows rowSet) *Error {
	items, size := g.pick(s, 0), int(s.field.Size)
	for _, e := range rows.extents {
		items.add((c.offset+e.from)*size, (c.offset+e.to)*size)
	}
	return g.appendPicked(s, 0, c)
}

func (g *concatenation) appendMembers(to *growingArray, s *step, c Column, rows rowSet) *Error {
	for k := range s.children {
		if err := g.append(s.firstChild+k, c.Child(k), rows); err != nil {
			return err
		}
	}
	if s.layout == layoutStruct {
		return nil
	}
	return g.appendEntries(&to.values, c.slots(), 1, rows)
}

func (g *concatenation) appendDenseMembers(to *growingArray, s *step, c Column, rows rowSet) *Error {
	offsets, err := g.reserve(&to.data, rows.rows, 4)
	if err != nil {
		return err
	}
	for k := range s.children {
		g.pick(s, k)
	}
	// A child's offsets must not decrease, so only rows that are in order can be packed together.
	for rest := rows.extents; len(rest) > 0; {
		n := ascending(rest)
		offsets, err = g.pickMembers(offsets, s, c, rest[:n])
		if err != nil {
			return err
		}
		rest = rest[n:]
	}
	for k := range s.children {
		if err := g.appendPicked(s, k, c); err != nil {
			return err
		}
	}
	return g.appendEntries(&to.values, c.slots(), 1, rows)
}

// pickMembers picks the children's rows for some rows of a dense union, and writes their
// offsets. It returns what is left of those.
func (g *concatenation) pickMembers(offsets []byte, s *step, c Column, rows []extent) ([]byte, *Error) {
	p := newPacker()
	defer p.free()
	for _, e := range rows {
		for slot := c.offset + e.from; slot < c.offset+e.to; slot++ {
			child, row, ok := c.a.member(slot)
			if !ok {
				return nil, c.a.errMember(slot).in(s)
			}
			p.add(len(p.uses), itemsIn(child, row, 1))
		}
	}
	p.pack()

	uses, packed := p.uses, int64(0)
	for _, used := range p.used {
		k, items := used.split()
		child := &g.arrays[s.firstChild+k]
		base := int64(child.length + child.picked.rows)
		if base+int64(items.len()) > math.MaxInt32 {
			return nil, errOverflow(s)
		}
		child.picked.add(items.from, items.to)
		shift := base - packed
		packed += int64(items.len())
		for len(uses) > 0 && uses[0].from < packed {
			putInteger(offsets, 4, uses[0].row, uses[0].from+shift)
			uses = uses[1:]
		}
	}
	return offsets[4*len(p.uses):], nil
}

func (g *concatenation) appendRuns(to *growingArray, s *step, c Column, rows rowSet) *Error {
	ends, endStep := &g.arrays[s.firstChild], &g.plan.steps[s.firstChild]
	if int64(to.length+rows.rows) > largest(endStep.width) {
		return errOverflow(endStep)
	}
	values, base, lastRun := g.pick(s, 1), to.length, -1
	for _, e := range rows.extents {
		part := c.Slice(e.from, e.to)
		runs, err := part.runExtent()
		if err != nil {
			return err
		}
		first := runs.from
		if first == lastRun { // which goes on, and needs no other value
			first++
		}
		if _, err := g.reserve(&ends.values, runs.to-first, endStep.width); err != nil {
			return err
		}
		ends.length += runs.to - first
		part.shiftRuns(ends.values.bytes[(ends.length-runs.len())*endStep.width:], runs, base)
		values.add(first, runs.to)
		base += e.len()
		lastRun = runs.to - 1
	}
	return g.appendPicked(s, 1, c)
}
