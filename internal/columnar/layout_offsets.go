// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// Binary values and lists share their offsets: one more than the rows, and never decreasing.
// Those of binary values count bytes of the data buffer, and those of lists rows of the child.
// A map is a list of structs.
//
//	rows      "ab"  ""  "cde"
//	values    0     2   2     5          Width bytes each; the first need not be zero
//	data      a b c d e                  or the child

// NoOffsets replaces the offsets of an array without rows, which may hold anything.
var NoOffsets = mem.Aligned(8)

// Offsets returns the n+1 offsets of a binary or list column, or none if it has no rows.
func (c Column) Offsets() []byte {
	if c.n == 0 {
		return nil
	}
	width := c.a.Step.Width
	return c.a.Values[c.offset*width : (c.offset+c.n+1)*width]
}

// offsetLimit returns how far the offsets may go.
func (a *Array) offsetLimit() int {
	if a.Step.Layout == LayoutList {
		return a.Children[0].Length
	}
	return len(a.Data)
}

// offsetExtent returns the bytes or the items that the rows use. It checks just their two ends.
func (c Column) offsetExtent() (Extent, *Error) {
	if c.n == 0 {
		return Extent{}, nil
	}
	width, limit := c.a.Step.Width, c.a.offsetLimit()
	first, last := Integer(c.a.Values, width, c.offset), Integer(c.a.Values, width, c.offset+c.n)
	if !inOrder(first, last, limit) {
		return Extent{}, errOffsets(first, last, limit).in(c.a.Step)
	}
	return Extent{From: int(first), To: int(last)}, nil
}

// inOrder reports whether 0 ≤ from ≤ to ≤ limit.
func inOrder[T int32 | int64](from, to T, limit int) bool {
	return uint64(from) <= uint64(to) && uint64(to) <= uint64(limit)
}

func errOffsets(first, last int64, limit int) *Error {
	return invalid("offsets run from %d to %d, and there are %d values", first, last, limit)
}

func (a *Array) checkMapEntries() *Error {
	if entries := &a.Children[0]; entries.Nulls > 0 || entries.Children[0].Nulls > 0 {
		return invalid("map has null entries or keys").in(a.Step)
	}
	return nil
}

func (a *Array) checkOffsets(what string) *Error {
	if a.Length == 0 {
		return nil
	}
	offsets, width := a.Column().Offsets(), a.Step.Width
	ascending := scan.Ascending(offsets, width)
	for i := 1; !ascending && i <= a.Length; i++ {
		if this, before := Integer(offsets, width, i), Integer(offsets, width, i-1); this < before {
			return invalid("offset %d decreases (%d after %d)", i, this, before)
		}
	}
	if first := Integer(offsets, width, 0); first < 0 {
		return invalid("offset 0 is negative (%d)", first)
	}
	if last, limit := Integer(offsets, width, a.Length), a.offsetLimit(); last > int64(limit) {
		return invalid("offset %d is beyond %s (%d, of %d)", a.Length, what, last, limit)
	}
	return nil
}

func (a *Array) checkText() *Error {
	if a.textIsValid() {
		return nil
	}
	// The fault may lie under a null, where anything is allowed.
	c := a.Column()
	for i := range a.Length {
		if !c.IsNull(i) && !utf8.Valid(c.Bytes(i)) {
			return errUTF8(i)
		}
	}
	return nil
}

// textIsValid reports whether every row is UTF-8, null or not.
func (a *Array) textIsValid() bool {
	width := a.Step.Width
	data := a.Data[:Integer(a.Values, width, a.Offset+a.Length)]
	valid, ascii := scan.UTF8(data[Integer(a.Values, width, a.Offset):])
	switch {
	case ascii || !valid:
		return valid
	case width == 4:
		return scan.WholeRunes(data, mem.Cast[int32](a.Column().Slots()))
	}
	return scan.WholeRunes(data, mem.Cast[int64](a.Column().Slots()))
}

func (g *concatenation) appendBinary(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	g.text.clear()
	if err := g.appendOffsets(to, s, c, rows, &g.text); err != nil {
		return err
	}
	return g.appendEntries(&to.data, c.a.Data, 1, g.text)
}

func (g *concatenation) appendLists(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	if err := g.appendOffsets(to, s, c, rows, g.pick(s, 0)); err != nil {
		return err
	}
	return g.appendPicked(s, 0, c)
}

// appendOffsets adds the offsets of the rows, and selects their items.
func (g *concatenation) appendOffsets(to *growingArray, s *Step, c Column, rows rowSet, items *rowSet) *Error {
	if rows.rows == 0 {
		return nil
	}
	// After the first rows, the first offset is there already as their last.
	if _, err := g.reserve(&to.values, rows.rows+1-min(to.length, 1), s.Width); err != nil {
		return err
	}
	dst := to.values.bytes[to.length*s.Width:]
	if to.length == 0 {
		PutInteger(dst, s.Width, 0, 0)
	}
	if s.Width == 4 {
		return joinOffsets(mem.Cast[int32](dst), s, c, rows, items)
	}
	return joinOffsets(mem.Cast[int64](dst), s, c, rows, items)
}

// joinOffsets fills dst, from its first offset on.
func joinOffsets[T int32 | int64](dst []T, s *Step, c Column, rows rowSet, items *rowSet) *Error {
	src := mem.Cast[T](c.a.Values)[c.offset:]
	limit, most := c.a.offsetLimit(), largest(s.Width)
	for _, e := range rows.extents {
		base, first, last := dst[0], src[e.From], src[e.To]
		if !inOrder(first, last, limit) {
			return errOffsets(int64(first), int64(last), limit).in(s)
		}
		if int64(last-first) > most-int64(base) {
			return errOverflow(s)
		}
		shiftEach(dst[1:1+e.Len()], src[e.From+1:], base-first)
		dst = dst[e.Len():]
		items.add(int(first), int(last))
	}
	return nil
}

// shiftOffsets fills dst with the offsets or run ends in src, each moved by shift.
func shiftOffsets(dst, src []byte, width, shift int) {
	switch {
	case shift == 0:
		mem.Copy(dst, src[:len(dst)])
	case width == 2:
		shiftEach(mem.Cast[int16](dst), mem.Cast[int16](src), int16(shift))
	case width == 4:
		shiftEach(mem.Cast[int32](dst), mem.Cast[int32](src), int32(shift))
	default:
		shiftEach(mem.Cast[int64](dst), mem.Cast[int64](src), int64(shift))
	}
}

func shiftEach[T int16 | int32 | int64](dst, src []T, shift T) {
	for i, offset := range src[:len(dst)] {
		dst[i] = offset + shift
	}
}

// sameBinary compares the offsets as a whole, unless the two start at different places.
func (c *comparison) sameBinary(a, b Column) bool {
	inA, _ := a.offsetExtent()
	inB, _ := b.offsetExtent()
	sameSize := func(i int) bool { return len(a.Bytes(i)) == len(b.Bytes(i)) }
	return c.sameBytes(a.a.Data[inA.From:inA.To], b.a.Data[inB.From:inB.To]) &&
		(c.sameBytes(a.Offsets(), b.Offsets()) || every(a.n, sameSize))
}

func (f *Flattener) addOffsets(c Column) (Extent, *Error) {
	used, err := c.offsetExtent()
	width := c.a.Step.Width
	size := (c.n + 1) * width
	switch {
	case err != nil:
	case len(c.a.Values) == 0:
		f.addEmpty()
	case c.n == 0:
		f.add(NoOffsets[:width], c.a.Step.Hint)
	case used.From == 0:
		f.add(c.a.Values[c.offset*width:][:size], c.a.Step.Hint)
	default:
		shiftOffsets(f.rewrite(size, c.a.Step.Hint), c.a.Values[c.offset*width:], width, -used.From)
	}
	return used, err
}
