// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// A union has a tag for each row, which picks a child, and no nulls but its children's. In a
// sparse one, every child has every row. A dense one has offsets into its children, which
// never decrease within one child.
//
//	rows      1  a  2          sparse     child 0   1 . 2      dense   data      0 0 1   int32
//	values    0  1  0   tags              child 1   . a .              child 0   1 2
//	                                                                   child 1   a

// noChild is the child of a tag that a union lacks.
const noChild = -1

func childrenByTag(ids []int8) *[256]int8 {
	children := new([256]int8)
	for tag := range children {
		children[tag] = noChild
	}
	for child, tag := range ids {
		children[tag] = int8(child)
	}
	return children
}

// member returns the child that slot i of a union picks, and for a dense union
// its row there, if both exist.
func (a *Array) member(i int) (child, row int, ok bool) {
	child = int(a.Step.childOfTag[a.Values[i]])
	if child < 0 || a.Step.Layout == LayoutSparseUnion {
		return child, i, child >= 0
	}
	row = int(Integer(a.Data, 4, i))
	return child, row, row >= 0 && row < a.Children[child].Length
}

// Member returns the child that row i of a union picks, and the row in what Child gives, if both exist.
func (c Column) Member(i int) (child, row int, ok bool) {
	child, row, ok = c.a.member(c.slot(i))
	if c.a.Step.Layout == LayoutSparseUnion {
		row = i
	}
	return child, row, ok
}

func (a *Array) errMember(i int) *Error {
	child, row, _ := a.member(i)
	if child < 0 {
		return invalid("union tag %d of row %d names no child", int8(a.Values[i]), i-a.Offset)
	}
	return invalid("union offset %d of row %d is beyond its child's length (%d)", row, i-a.Offset, a.Children[child].Length)
}

// denseMembers returns the tag and the offset of each row of a dense union.
func (a *Array) denseMembers() (tags []byte, rows []int32) {
	c := a.Column()
	tags = c.Slots()
	return tags, mem.Cast[int32](c.dataEntries())[:len(tags)]
}

func (a *Array) checkUnion() *Error {
	dense := a.Step.Layout == LayoutDenseUnion
	if dense && a.membersExist() || !dense && a.tagsExist() {
		return nil
	}
	for i := a.Offset; i < a.Offset+a.Length; i++ {
		if _, _, ok := a.member(i); !ok {
			return a.errMember(i)
		}
	}
	return nil
}

// tagsExist reports whether each tag of a union names a child.
func (a *Array) tagsExist() bool {
	tags, childOfTag := a.Column().Slots(), a.Step.childOfTag
	// Tags nearly always count up from zero, and then the largest tells.
	return !slices.Contains(childOfTag[:scan.Max(tags, 1)+1], noChild) ||
		!slices.ContainsFunc(tags, func(tag byte) bool { return childOfTag[tag] == noChild })
}

// membersExist reports whether each tag and offset of a dense union name a child's row.
func (a *Array) membersExist() bool {
	var rowsOfTag [256]int32
	for child, tag := range a.Step.TypeIDs {
		rowsOfTag[tag] = int32(min(a.Children[child].Length, math.MaxInt32))
	}
	tags, rows := a.denseMembers()
	return scan.MembersWithin(rows, tags, &rowsOfTag)
}

func (a *Array) checkUnionOrder() *Error {
	var lastOfTag [256]int32
	tags, rows := a.denseMembers()
	for i, tag := range tags {
		if rows[i] < lastOfTag[tag] {
			return invalid("union offset of row %d decreases (%d after %d)", i, rows[i], lastOfTag[tag])
		}
		lastOfTag[tag] = rows[i]
	}
	return nil
}

func (g *concatenation) appendDenseMembers(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	offsets, err := g.reserve(&to.data, rows.rows, 4)
	if err != nil {
		return err
	}
	for k := range s.Children {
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
	for k := range s.Children {
		if err := g.appendPicked(s, k, c); err != nil {
			return err
		}
	}
	return g.appendEntries(&to.values, c.Slots(), 1, rows)
}

// pickMembers picks the children's rows for some rows of a dense union, and writes their
// offsets. It returns what is left of those.
func (g *concatenation) pickMembers(offsets []byte, s *Step, c Column, rows []Extent) ([]byte, *Error) {
	p := newPacker()
	defer p.free()
	for _, e := range rows {
		for slot := c.offset + e.From; slot < c.offset+e.To; slot++ {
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
		child := &g.arrays[s.FirstChild+k]
		base := int64(child.length + child.picked.rows)
		if base+int64(items.Len()) > math.MaxInt32 {
			return nil, errOverflow(s)
		}
		child.picked.add(items.From, items.To)
		shift := base - packed
		packed += int64(items.Len())
		for len(uses) > 0 && uses[0].from < packed {
			PutInteger(offsets, 4, uses[0].row, uses[0].from+shift)
			uses = uses[1:]
		}
	}
	return offsets[4*len(p.uses):], nil
}

// ascending returns how many of the first extents go through the column in order.
func ascending(extents []Extent) int {
	n := 1
	for n < len(extents) && extents[n].From >= extents[n-1].To {
		n++
	}
	return n
}

func (c *comparison) sameMembers(a, b Column) bool {
	return c.sameBytes(a.Slots(), b.Slots()) && every(a.n, func(i int) bool { return c.sameTarget(a, b, i) })
}

func (f *Flattener) denseUnion(c Column) *Error {
	if f.goesWhole(c, c.a.Data, 4) {
		return f.addWhole(c)
	}
	start := f.mark()
	f.addSlots(c, c.a.Values, 1, mem.Pad64)
	var used usedMembers
	if !used.shiftOrdered(f.rewrite(4*c.n, memberHint), c) {
		f.rewind(start)
		return f.addGathered(c)
	}
	if c.offset == 0 {
		f.declare(c, len(c.a.Data), mem.Pad64(4*c.n))
	}
	for k, tag := range c.a.Step.TypeIDs {
		if err := f.column(used.extent(tag).of(&c.a.Children[k])); err != nil {
			return err
		}
	}
	return nil
}

// usedMembers has, for each tag of a dense union, the rows of its child that are used.
type usedMembers [256]struct{ from, to int32 }

func (u *usedMembers) extent(tag int8) Extent {
	return Extent{From: int(u[tag].from), To: int(u[tag].to)}
}

// shiftOrdered fills u, and fills out with the offsets that the rows of c have in those parts of
// its children. It fails if the rows leave gaps in a child, are out of order or are out of range.
func (u *usedMembers) shiftOrdered(out []byte, c Column) bool {
	tags := c.Slots()
	rows := mem.Cast[int32](c.dataEntries())[:len(tags)]
	shifted := mem.Cast[int32](out)[:len(tags)]
	for i, tag := range tags {
		row, used := rows[i], &u[tag]
		switch {
		case row == used.to:
			used.to = row + 1
		case used.from == used.to:
			used.from = row
			used.to = row + 1
		case row < used.from || row > used.to:
			return false
		}
		shifted[i] = row - used.from
	}
	for tag, used := range u[:scan.Max(tags, 1)+1] {
		if used.from == used.to {
			continue
		}
		child := c.a.Step.childOfTag[tag]
		if child == noChild || used.from < 0 || used.from > used.to || int(used.to) > c.a.Children[child].Length {
			return false
		}
	}
	return true
}
