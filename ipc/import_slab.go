// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// slab holds the array.Data and memory.Buffer values of one batch or dictionary
// in a few allocations, where arrow-go makes several for each array.
type slab struct {
	parts    []arrayParts      // one for each node of the tree
	buffers  []memory.Buffer   // all but each array's buffer 1
	children []arrow.ArrayData // backs each Data's list of them
	pointers []*memory.Buffer  // backs the lists of buffers that are longer than usual
	lease    *lease            // nil if the buffers are not counted
	wrapped  int               // buffers that were made, of all kinds
}

// arrayParts is what nearly every array needs.
type arrayParts struct {
	data     array.Data
	pointers [usualBuffers]*memory.Buffer
	values   memory.Buffer
}

// areAllOf reports whether column still has the Data and the list of buffers that were
// made in p. A caller can replace either.
func (p *arrayParts) areAllOf(column arrow.Array) bool {
	data, _ := column.Data().(*array.Data)
	buffers := p.data.Buffers()
	return data == &p.data && len(buffers) > 0 && &buffers[0] == &p.pointers[0]
}

// roomForOne is all that one array without children usually needs. It is allocated
// together with its slab.
type roomForOne struct {
	parts   [1]arrayParts
	buffers [usualBuffers - 1]memory.Buffer
}

func (s *slab) adopt(room *roomForOne) {
	s.parts = room.parts[:]
	s.buffers = room.buffers[:]
}

// slabNeeds is the part of a slab's size that differs from batch to batch.
type slabNeeds struct{ buffers, pointers int }

// add counts what c and its children need.
func (n *slabNeeds) add(c wire.Column) {
	count := c.NumBuffers()
	n.buffers += max(count-2, 0)
	if len(c.Buffer(0)) > 0 {
		n.buffers++
	}
	if count > usualBuffers {
		n.pointers += count
	}
	for i := range c.NumChildren() {
		n.add(c.Child(i))
	}
}

// reserve makes room in a slab that is new or blank.
func (s *slab) reserve(tree *typeTree, needs slabNeeds) {
	s.parts = resized(s.parts, tree.nodes)
	s.children = resized(s.children, tree.nodes-len(tree.roots))
	s.buffers = resized(s.buffers, needs.buffers)
	s.pointers = resized(s.pointers, needs.pointers)
}

func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	return s[:n]
}

// noOffsets is the offsets of an array without rows, for arrow-go needs one.
var noOffsets = mem.Aligned(8)

// filler hands out the room in a slab as it walks the columns.
type filler struct {
	*slab
	importer *importer
	recycled bool // the slab may be filled again

	usedBuffers, usedChildren, usedPointers int
	leased                                  int // buffers that report to the lease
}

// fill readies the slab for columns whose bytes owner keeps alive. Their buffers are
// counted only if that serves the owner, or recycling.
func (s *slab) fill(owner wire.Owner, im *importer, recycled bool) filler {
	if s.lease == nil && (owner != nil || recycled) {
		s.lease = new(lease)
	}
	s.wrapped = 0
	return filler{slab: s, importer: im, recycled: recycled}
}

// finish retains the owner for the buffers, and until a call of dropLease.
func (f *filler) finish(owner wire.Owner) {
	if f.lease != nil {
		f.lease.begin(owner, f.leased)
	}
}

func (s *slab) dropLease() {
	if s.lease != nil {
		s.lease.drop()
	}
}

// data builds the array.Data of a column. It has no references yet.
func (f *filler) data(n *typeNode, c wire.Column) *array.Data {
	parts := &f.parts[n.index]
	count := c.NumBuffers()
	var pointers []*memory.Buffer
	switch {
	case count > usualBuffers:
		pointers = take(f.pointers, &f.usedPointers, count)
	case count == 1 && len(n.children) == 0 && f.recycled:
		// A slice shares this list, and may hold no reference that would show it.
		pointers = make([]*memory.Buffer, count)
	default:
		pointers = parts.pointers[:count:count]
	}
	var children []arrow.ArrayData
	if len(n.children) > 0 {
		children = take(f.children, &f.usedChildren, len(n.children))
	}
	offset := c.Offset()
	if c.Len() == 0 {
		offset = 0 // the buffers may be absent
	}

	// Reset keeps the slices, and finds nothing in them to retain. Filling them
	// afterwards hands over each reference without two more atomic operations.
	parts.data.Reset(f.importer.typeOf(n), c.Len(), pointers, children, c.NullCount(), offset)
	if validity := c.Buffer(0); len(validity) > 0 {
		pointers[0] = f.wrap(f.nextBuffer(), validity)
	}
	if count > 1 {
		values := c.Buffer(1)
		if len(values) == 0 {
			values = noOffsets[:n.offsetSize:n.offsetSize]
		}
		pointers[1] = f.wrap(&parts.values, values)
	}
	for i := 2; i < count; i++ {
		pointers[i] = f.wrap(f.nextBuffer(), c.Buffer(i))
	}
	for i := range children {
		child := f.data(&n.children[i], c.Child(i).Whole())
		child.Retain()
		children[i] = child
	}
	if n.dictionary != noDictionary {
		parts.data.SetDictionary(f.importer.dictionaries[n.dictionary].data)
	}
	return &parts.data
}

// take returns the next n items of room, and counts them as used.
func take[T any](room []T, used *int, n int) []T {
	*used += n
	return room[*used-n : *used : *used]
}

func (f *filler) nextBuffer() *memory.Buffer {
	f.usedBuffers++
	return &f.buffers[f.usedBuffers-1]
}

// wrap makes b, which is blank, a buffer of data with one reference.
func (f *filler) wrap(b *memory.Buffer, data []byte) *memory.Buffer {
	if data == nil {
		data = noOffsets[:0:0] // so that an empty value is not nil
	}
	f.wrapped++
	switch {
	case f.lease == nil:
		b.Reset(data) // it has no count, and the collector owns the bytes
	case len(data) == 0:
		*b = *memory.NewBufferWithAllocator(data, goAllocator) // it needs no owner
	default:
		*b = *memory.NewBufferWithAllocator(data, f.lease)
		f.leased++
	}
	return b
}

var goAllocator = memory.NewGoAllocator()
