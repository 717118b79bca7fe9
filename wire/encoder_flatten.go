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
// into the columns where it can, and rewrites only what a slice has shifted or compaction drops.
type flattener struct {
	nodes    []flatbuf.FieldNode
	segments []segment
	variadic []int64
	indexes  []Column // the rows of each dictionary-encoded array, in the order of plan.encoded

	compact    bool // as in WriteConfig
	inGathered bool // the column at hand is a copy, and holds nothing but its rows
	arena      mem.Arena
	trimmer    viewTrimmer
	gatherer   *gatherer   // of the message at hand, if it has needed one
	gatherers  []*gatherer // of all messages
}

// flatMessage is the part of a flattener's lists that makes one message. Like segments and
// payloads it is filled in place: copying a struct just after its fields were set stalls the
// processor, which cost a tiny stream a quarter of its time.
type flatMessage struct {
	shape  headerShape
	rows   int
	custom []KeyValue

	nodes    []flatbuf.FieldNode
	segments []segment
	variadic []int64
}

// mark is a place in a flattener's lists.
type mark struct{ nodes, segments, variadic int }

func (f *flattener) mark() mark {
	return mark{nodes: len(f.nodes), segments: len(f.segments), variadic: len(f.variadic)}
}

func (f *flattener) startMessage() mark {
	f.gatherer = nil
	return f.mark()
}

// endMessage gives m what was added since start.
func (f *flattener) endMessage(m *flatMessage, start mark) {
	m.nodes = f.nodes[start.nodes:]
	m.segments = f.segments[start.segments:]
	m.variadic = f.variadic[start.variadic:]
}

// rewind drops what was added since m.
func (f *flattener) rewind(m mark) {
	clear(f.segments[m.segments:])
	f.nodes = f.nodes[:m.nodes]
	f.segments = f.segments[:m.segments]
	f.variadic = f.variadic[:m.variadic]
}

// reset lets go of the columns, and of all that was rewritten.
func (f *flattener) reset() {
	if len(f.nodes)+len(f.indexes) == 0 {
		return
	}
	f.rewind(mark{})
	clear(f.indexes)
	f.indexes = f.indexes[:0]
	f.arena.Reset()
	for _, g := range f.gatherers {
		g.free()
	}
	f.gatherer = nil
	clear(f.gatherers)
	f.gatherers = f.gatherers[:0]
}

// batch adds every column of b, and makes m its message.
func (f *flattener) batch(m *flatMessage, b *Batch) *Error {
	m.shape.kind = BatchMessage
	m.rows = b.rows
	m.custom = b.metadata
	start := f.startMessage()
	for i := range b.columns {
		if err := f.column(b.Column(i)); err != nil {
			return err
		}
	}
	f.endMessage(m, start)
	return nil
}

// allIndexes lists all rows of each dictionary-encoded array of t.
func (f *flattener) allIndexes(t *table) []Column {
	for _, i := range t.plan.encoded {
		f.indexes = append(f.indexes, t.arrays[i].column())
	}
	return f.indexes
}

func (f *flattener) add(b []byte, hint content.Hint) {
	f.addEmpty()
	s := &f.segments[len(f.segments)-1]
	s.bytes = b
	s.size = len(b)
	s.hint = hint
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
	case layoutDictionary:
		f.indexes = append(f.indexes, c)
		f.addSlots(c, a.values, s.width, mem.Pad8)
	case layoutFixed:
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
