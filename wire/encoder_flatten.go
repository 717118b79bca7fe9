// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// The hints of the buffers that are not a step's values.
var (
	bitsHint   = content.Hint{Kind: content.Bits}
	textHint   = content.Hint{Kind: content.Bytes}
	memberHint = content.Hint{Kind: content.Integers, Width: 4} // a dense union's offsets
)

// flattener lists the nodes and buffers of columns in message order. It points
// into the columns where it can, and rewrites only what a slice has shifted.
type flattener struct {
	nodes    []flatbuf.FieldNode
	segments []segment
	variadic []int64
	arena    mem.Arena
}

func (f *flattener) reset() {
	clear(f.segments)
	f.nodes, f.segments, f.variadic = f.nodes[:0], f.segments[:0], f.variadic[:0]
	f.arena.Reset()
}

func (f *flattener) add(b []byte, hint content.Hint) {
	f.segments = append(f.segments, segment{bytes: b, size: len(b), hint: hint})
	if len(b) > 0 {
		scan.Prefetch(b)
	}
}

func (f *flattener) addEmpty() { f.segments = append(f.segments, segment{}) }

// rewrite adds a buffer of n bytes for the caller to fill.
func (f *flattener) rewrite(n int, hint content.Hint) []byte {
	b := f.arena.Take(n)
	f.segments = append(f.segments, segment{bytes: b, size: n, hint: hint, own: true})
	return b
}

// declare sets the size of the last buffer as arrow-go does, so that our bytes
// equal its: a buffer that starts with its rows keeps up to 64 bytes of slack,
// and any other gets the trimmed size. Our slack is always zeros.
func (f *flattener) declare(c Column, have, trimmed int) {
	s := &f.segments[len(f.segments)-1]
	if c.offset != 0 || have > mem.Pad64(s.size) {
		have = trimmed
	}
	s.size = have
}

// addSlots adds the rows' entries of a buffer.
func (f *flattener) addSlots(c Column, buffer []byte, width int, pad func(int) int) {
	size := c.n * width
	switch {
	case size == 0:
		f.addEmpty()
	case size == len(buffer):
		f.add(buffer, c.a.step.hint)
	default:
		f.add(buffer[c.offset*width:][:size], c.a.step.hint)
		f.declare(c, len(buffer), min(pad(size), len(buffer)-c.offset*width))
	}
}

func (f *flattener) addBits(c Column, bits []byte, have int) {
	size := bitmap.Size(c.n)
	if bitmap.Clean(bits, c.offset, c.n) {
		f.add(bits[c.offset/8:][:size], bitsHint)
	} else {
		bitmap.Extract(f.rewrite(size, bitsHint), bits, c.offset, c.n)
	}
	f.declare(c, have, mem.Pad64(size))
}

func (f *flattener) column(c Column) *Error {
	a, s := c.a, c.a.step
	nulls := c.NullCount()
	f.nodes = append(f.nodes, flatbuf.FieldNode{Length: int64(c.n), NullCount: int64(nulls)})
	switch {
	case !s.hasValidity:
	case nulls == 0:
		f.addEmpty()
	case nulls == c.n:
		f.addBits(c, a.validity, math.MaxInt) // arrow-go pads this one in full
	default:
		f.addBits(c, a.validity, len(a.validity))
	}

	switch s.layout {
	case layoutNull:
	case layoutFixed, layoutDictionary:
		f.addSlots(c, a.values, s.width, mem.Pad8)
	case layoutBool:
		if c.n == 0 {
			f.addEmpty()
		} else {
			f.addBits(c, a.values, len(a.values))
		}
	case layoutBinary:
		used, err := f.addOffsets(c, len(a.data))
		f.add(a.data[used.from:used.to], textHint)
		return err
	case layoutList:
		used, err := f.addOffsets(c, a.children[0].length)
		if err != nil {
			return err
		}
		return f.column(used.of(&a.children[0]))
	case layoutView:
		return f.views(c)
	case layoutListView:
		return f.listViews(c)
	case layoutFixedList:
		return f.column(c.fixedListExtent().of(&a.children[0]))
	case layoutStruct, layoutSparseUnion:
		return f.members(c)
	case layoutDenseUnion:
		return f.denseMembers(c)
	case layoutRunEnd:
		return f.runs(c)
	}
	return nil
}

func (f *flattener) addOffsets(c Column, limit int) (extent, *Error) {
	used, err := c.offsetExtent(limit)
	width := c.a.step.width
	size := (c.n + 1) * width
	switch {
	case err != nil:
	case len(c.a.values) == 0:
		f.addEmpty()
	case c.n == 0:
		f.add(noOffsets[:width], c.a.step.hint)
	case used.from == 0:
		f.add(c.a.values[c.offset*width:][:size], c.a.step.hint)
	default:
		shiftOffsets(f.rewrite(size, c.a.step.hint), c.a.values[c.offset*width:], width, -used.from)
	}
	return used, err
}

// unsliced reports whether the rows are all that a buffer of theirs holds.
func (c Column) unsliced(buffer []byte, width int) bool {
	return c.offset == 0 && len(buffer) == c.n*width
}

// views keeps the data buffers whole, unless the rows are a slice that uses less.
func (f *flattener) views(c Column) *Error {
	a := c.a
	if !c.unsliced(a.values, viewSize) {
		var used, held int64
		for _, b := range a.variadic {
			held += int64(len(b))
		}
		for i := range c.n {
			if size := le.Uint32(a.viewAt(c.offset + i)[:]); size > inlineSize && !c.IsNull(i) {
				used += int64(size)
			}
		}
		if used < held && used <= min(math.MaxInt32, maxSize) {
			return f.gatherViews(c, int(used))
		}
	}
	f.addSlots(c, a.values, viewSize, mem.Pad8)
	f.variadic = append(f.variadic, int64(len(a.variadic)))
	for _, b := range a.variadic {
		f.segments = append(f.segments, segment{bytes: b, size: len(b), framed: true})
	}
	return nil
}

func (f *flattener) gatherViews(c Column, size int) *Error {
	views := f.rewrite(c.n*viewSize, c.a.step.hint)
	var data []byte
	if f.variadic = append(f.variadic, int64(min(size, 1))); size > 0 {
		data = f.rewrite(size, textHint)[:0]
	}
	for i := range c.n {
		var value []byte
		if !c.IsNull(i) {
			var ok bool
			if value, ok = c.a.viewed(c.a.viewAt(c.offset + i)); !ok {
				return errView(i).in(c.a.step)
			}
		}
		if putView((*[viewSize]byte)(views[i*viewSize:]), value, len(data)); len(value) > inlineSize {
			data = append(data, value...)
		}
	}
	return nil
}

func (f *flattener) listViews(c Column) *Error {
	a, width := c.a, c.a.step.width
	if c.n > 0 && c.unsliced(a.values, width) {
		f.add(a.values, a.step.hint)
		f.add(a.data[:c.n*width], a.step.hint)
		return f.column(a.children[0].column())
	}
	used, err := c.listViewExtent()
	if err != nil {
		return err
	}
	c.shiftListViews(f.rewrite(c.n*width, a.step.hint), -used.from)
	f.add(c.entries(a.data, width), a.step.hint)
	return f.column(used.of(&a.children[0]))
}

func (f *flattener) members(c Column) *Error {
	if c.a.step.layout == layoutSparseUnion {
		f.addSlots(c, c.a.values, 1, mem.Pad64)
	}
	for k := range c.a.children {
		if err := f.column(c.Child(k)); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) denseMembers(c Column) *Error {
	a := c.a
	f.addSlots(c, a.values, 1, mem.Pad64)
	var used [128]extent
	if c.unsliced(a.data, 4) {
		f.add(a.data, memberHint)
		for k := range a.children {
			used[k].to = a.children[k].length
		}
	} else {
		if err := c.unionExtents(&used); err != nil {
			return err
		}
		c.shiftMembers(f.rewrite(4*c.n, memberHint), &used, func(int) int { return 0 })
		if c.offset == 0 {
			f.declare(c, len(a.data), mem.Pad64(4*c.n))
		}
	}
	for k := range a.children {
		if err := f.column(used[k].of(&a.children[k])); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) runs(c Column) *Error {
	used, err := c.runExtent()
	if err != nil {
		return err
	}
	if err := f.column(used.of(&c.a.children[0])); err != nil {
		return err
	}
	if c.n > 0 && (c.offset != 0 || c.a.runEnd(used.to-1) != int64(c.n)) {
		f.segments = f.segments[:len(f.segments)-1]
		c.shiftRuns(f.rewrite(used.len()*c.a.children[0].step.width, c.a.children[0].step.hint), used, 0)
	}
	return f.column(used.of(&c.a.children[1]))
}
