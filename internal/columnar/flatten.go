// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// To be written, columns are flattened into lists of lengths and buffers, depth first. The
// format has no offsets there, so a slice becomes an array of its own, with just the data that
// its rows use. Where that lies in order with no gaps, as builders leave it, only the pointers
// are rewritten. Anything else is copied. The layouts' files do that part.

// The hints of the buffers that are not a step's values.
var (
	bitsHint   = content.Hint{Kind: content.Bits}
	textHint   = content.Hint{Kind: content.Bytes}
	memberHint = content.Hint{Kind: content.Integers, Width: 4} // a dense union's offsets
)

// Flattener makes those lists. It points into the columns where it can, and rewrites only what
// a slice has shifted or compaction drops. The zero value is ready.
type Flattener struct {
	nodes    []Node
	segments []Segment
	variadic []int64
	Indexes  []Column // the rows of each dictionary-encoded array, in the order of Plan.Encoded

	Compact    bool // treat every column as a slice
	inGathered bool // the column at hand is a copy, and holds nothing but its rows
	Arena      mem.Arena
	trimmer    viewTrimmer
	gatherer   *gatherer   // of the call at hand, if it has needed one
	gatherers  []*gatherer // of all calls
}

// Node is the length of one flattened array, and how many of its rows are null.
type Node struct{ Length, NullCount int64 }

// Segment is one flattened buffer: its bytes, and then zeros up to its size.
type Segment struct {
	Bytes []byte
	Size  int
	Hint  content.Hint
	Own   bool // the bytes are a copy, not the table's
	// Framed is set on the data buffers of views. polars fails on a compressed one
	// that has no length prefix, even if it is empty.
	Framed bool
}

// Flat is the lists for some rows. Like segments it is filled in place: copying a struct just
// after its fields were set stalls the processor, which cost a tiny stream a quarter of its time.
type Flat struct {
	Nodes    []Node
	Segments []Segment
	Variadic []int64 // how many data buffers each array of views has
}

// Flatten fills out for the rows. That is valid until Clear, and while their table is.
func (f *Flattener) Flatten(out *Flat, rows Rows) *Error {
	f.gatherer = nil
	start := f.mark()
	for i := range rows.Table.Plan.Columns {
		if err := f.column(rows.column(i)); err != nil {
			return err
		}
	}
	out.Nodes = f.nodes[start.nodes:]
	out.Segments = f.segments[start.segments:]
	out.Variadic = f.variadic[start.variadic:]
	return nil
}

// mark is a place in a flattener's lists.
type mark struct{ nodes, segments, variadic int }

func (f *Flattener) mark() mark {
	return mark{nodes: len(f.nodes), segments: len(f.segments), variadic: len(f.variadic)}
}

// rewind drops what was added since m.
func (f *Flattener) rewind(m mark) {
	clear(f.segments[m.segments:])
	f.nodes = f.nodes[:m.nodes]
	f.segments = f.segments[:m.segments]
	f.variadic = f.variadic[:m.variadic]
}

// Clear lets go of the columns, and of all that was rewritten.
func (f *Flattener) Clear() {
	if len(f.nodes)+len(f.Indexes) == 0 {
		return
	}
	f.rewind(mark{})
	clear(f.Indexes)
	f.Indexes = f.Indexes[:0]
	f.Arena.Reset()
	for _, g := range f.gatherers {
		g.free()
	}
	f.gatherer = nil
	clear(f.gatherers)
	f.gatherers = f.gatherers[:0]
}

// AllIndexes lists all rows of each dictionary-encoded array of t.
func (f *Flattener) AllIndexes(t *Table) []Column {
	for _, i := range t.Plan.Encoded {
		f.Indexes = append(f.Indexes, t.Arrays[i].Column())
	}
	return f.Indexes
}

func (f *Flattener) add(b []byte, hint content.Hint) {
	s := f.addEmpty()
	s.Bytes = b
	s.Size = len(b)
	s.Hint = hint
	if len(b) > 0 {
		scan.Prefetch(b)
	}
}

// addEmpty clears nothing, as rewind keeps the spare capacity zero. Clearing here would make
// each caller spill its registers, in case the collector is at work.
func (f *Flattener) addEmpty() *Segment {
	n := len(f.segments)
	if n == cap(f.segments) {
		f.segments = append(f.segments, Segment{})
	}
	f.segments = f.segments[:n+1]
	return &f.segments[n]
}

// rewrite adds a buffer of n bytes for the caller to fill.
func (f *Flattener) rewrite(n int, hint content.Hint) []byte {
	b := f.Arena.Take(n)
	*f.addEmpty() = Segment{Bytes: b, Size: n, Hint: hint, Own: true}
	return b
}

// declare sets the size of the last buffer as arrow-go does, so that our bytes
// equal its: a buffer that starts with its rows keeps up to 64 bytes of slack,
// and any other gets the trimmed size. Our slack is always zeros.
func (f *Flattener) declare(c Column, have, trimmed int) {
	s := &f.segments[len(f.segments)-1]
	if c.offset != 0 || have > mem.Pad64(s.Size) {
		have = trimmed
	}
	s.Size = have
}

func (f *Flattener) column(c Column) *Error {
	a, s := c.a, c.a.Step
	nulls := c.NullCount()
	f.nodes = append(f.nodes, Node{Length: int64(c.n), NullCount: int64(nulls)})
	switch {
	case !s.HasValidity:
	case nulls == 0:
		f.addEmpty()
	case nulls == c.n:
		f.addBits(c, a.Validity, math.MaxInt) // arrow-go pads this one in full
	default:
		f.addBits(c, a.Validity, len(a.Validity))
	}

	switch s.Layout {
	case LayoutNull:
	case LayoutDictionary:
		f.Indexes = append(f.Indexes, c)
		f.addSlots(c, a.Values, s.Width, mem.Pad8)
	case LayoutFixed:
		f.addSlots(c, a.Values, s.Width, mem.Pad8)
	case LayoutBool:
		if c.n == 0 {
			f.addEmpty()
		} else {
			f.addBits(c, a.Values, len(a.Values))
		}
	case LayoutBinary:
		used, err := f.addOffsets(c)
		f.add(a.Data[used.From:used.To], textHint)
		return err
	case LayoutList:
		used, err := f.addOffsets(c)
		if err != nil {
			return err
		}
		return f.column(used.of(&a.Children[0]))
	case LayoutView:
		return f.views(c)
	case LayoutListView:
		return f.listViews(c)
	case LayoutFixedList:
		return f.column(c.fixedListItems())
	case LayoutStruct, LayoutSparseUnion:
		return f.members(c)
	case LayoutDenseUnion:
		return f.denseUnion(c)
	case LayoutRunEnd:
		return f.runs(c)
	default:
		panic(missingCase)
	}
	return nil
}

// goesWhole reports whether c is written with all of its data. pointers is the buffer that has
// an entry of the given width for each row, and shows whether c is a slice.
func (f *Flattener) goesWhole(c Column, pointers []byte, width int) bool {
	sliced := c.offset != 0 || len(pointers) != c.n*width
	return f.inGathered || !sliced && !f.Compact
}

// addWhole adds the buffers of a list view or a dense union as they are, and all rows of its children.
func (f *Flattener) addWhole(c Column) *Error {
	s := c.a.Step
	f.addSlots(c, c.a.Values, s.Width, mem.Pad64)
	f.add(c.dataEntries(), content.Hint{Kind: content.Integers, Width: uint8(s.DataWidth)})
	for k := range c.a.Children {
		if err := f.column(c.a.Children[k].Column()); err != nil {
			return err
		}
	}
	return nil
}

// addGathered copies just the rows of c, until Clear, and adds the copy.
func (f *Flattener) addGathered(c Column) *Error {
	if f.gatherer == nil {
		f.gatherer = newGatherer(c.a.Table.Plan)
		f.gatherers = append(f.gatherers, f.gatherer)
	}
	copied, err := f.gatherer.gather(c.a.Step.Place, c)
	if err != nil {
		return err
	}
	first := len(f.segments)
	f.inGathered = true
	err = f.addWhole(copied)
	f.inGathered = false
	for i := first; i < len(f.segments); i++ {
		f.segments[i].Own = true
	}
	return err
}
