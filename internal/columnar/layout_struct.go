// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "github.com/arrowwire/arrowwire/internal/mem"

// Structs and fixed-size lists have only a validity bitmap. A row's place gives those of its
// values in the children, also for a null.
//
//	struct     {1 a}  null  {3 c}        list of 2   [a b]  null  [e f]
//	child 0     1     any    3           child        a b   . .    e f
//	child 1       a   any      c
//
// A sparse union's children lie as a struct's do, and share this code. All compare as their
// children do.

func (c Column) fixedListItems() Column {
	size := c.a.Step.Size
	return Extent{From: c.offset * size, To: (c.offset + c.n) * size}.of(&c.a.Children[0])
}

func (a *Array) checkFixedListItems() *Error {
	if items, rows, size := a.Children[0].Length, a.Offset+a.Length, a.Step.Size; size > 0 && items/size < rows {
		return invalid("child has %d items, too few for %d lists of %d", items, rows, size).in(a.Step)
	}
	return nil
}

func (a *Array) checkMemberLengths() *Error {
	for i := range a.Children {
		if child, rows := &a.Children[i], a.Offset+a.Length; child.Length < rows {
			return invalid("child has %d rows, and its parent has %d", child.Length, rows).in(child.Step)
		}
	}
	return nil
}

func (g *concatenation) appendFixedLists(s *Step, c Column, rows rowSet) *Error {
	items, size := g.pick(s, 0), s.Size
	for _, e := range rows.extents {
		items.add((c.offset+e.From)*size, (c.offset+e.To)*size)
	}
	return g.appendPicked(s, 0, c)
}

func (g *concatenation) appendMembers(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	for k := range s.Children {
		if err := g.append(s.FirstChild+k, c.Child(k), rows); err != nil {
			return err
		}
	}
	if s.Layout == LayoutStruct {
		return nil
	}
	return g.appendEntries(&to.values, c.Slots(), 1, rows)
}

func (f *Flattener) members(c Column) *Error {
	if c.a.Step.Layout == LayoutSparseUnion {
		f.addSlots(c, c.a.Values, 1, mem.Pad64)
	}
	for k := range c.a.Children {
		if err := f.column(c.Child(k)); err != nil {
			return err
		}
	}
	return nil
}
