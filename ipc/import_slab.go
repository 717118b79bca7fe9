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
	cells    []cell
	buffers  []memory.Buffer // beyond each cell's own
	children []arrow.ArrayData
	lease    *lease // nil if the collector alone frees the bytes
	leased   int64  // buffers that report to the lease
}

// cell is what nearly every array needs.
type cell struct {
	data     array.Data
	pointers [3]*memory.Buffer
	values   memory.Buffer
}

// single is all the room that one flat array can need, to be allocated together
// with its slab.
type single struct {
	cell    [1]cell
	buffers [2]memory.Buffer
}

func (s *slab) adopt(room *single) { s.cells, s.buffers = room.cell[:], room.buffers[:] }

// noOffsets is the offsets of an array without rows, for arrow-go needs one.
var noOffsets = mem.Aligned(8)

// filler hands out the parts of a slab as it walks the columns.
type filler struct {
	*slab
	dictionaries []dictionary
	recycled     bool // the slab will be filled again

	buffer, child int // the next of each that is free
}

// reserve makes room for the arrays of a shape, with extra more buffers.
func (s *slab) reserve(sh *shape, extra int) {
	if len(s.cells) < sh.cells {
		s.cells = make([]cell, sh.cells)
	}
	if len(s.buffers) < extra {
		s.buffers = make([]memory.Buffer, extra)
	}
	if len(s.children) < sh.children {
		s.children = make([]arrow.ArrayData, sh.children)
	}
}

// extraBuffers counts those of c and its children that no cell has room for.
func extraBuffers(c wire.Column) int {
	n := max(c.NumBuffers()-2, 0)
	if c.Buffer(0) != nil {
		n++
	}
	for i := range c.NumChildren() {
		n += extraBuffers(c.Child(i).Whole())
	}
	return n
}

// data builds the array.Data of a whole column. It has no references yet.
func (f *filler) data(n *node, c wire.Column) *array.Data {
	count := c.NumBuffers()
	at := &f.cells[n.cell]
	if count == 1 && f.recycled {
		at = new(cell) // with no buffer to report its release, it could still be in use
	}
	at.pointers = [3]*memory.Buffer{}
	var pointers []*memory.Buffer
	if count <= len(at.pointers) {
		pointers = at.pointers[:count:count]
	} else {
		pointers = make([]*memory.Buffer, count)
	}
	var children []arrow.ArrayData
	if k := len(n.children); k > 0 {
		children = f.children[f.child : f.child+k : f.child+k]
		f.child += k
		clear(children)
	}

	// Reset keeps the slices, and finds nothing in them to retain. Filling them
	// afterwards hands over each reference without two more atomic operations.
	at.data.Reset(n.dataType, c.Len(), pointers, children, c.NullCount(), 0)
	if validity := c.Buffer(0); validity != nil {
		pointers[0] = f.wrap(f.spare(), validity)
	}
	if count > 1 {
		values := c.Buffer(1)
		if len(values) == 0 {
			values = noOffsets[:n.offsetSize:n.offsetSize]
		}
		pointers[1] = f.wrap(&at.values, values)
	}
	for i := 2; i < count; i++ {
		pointers[i] = f.wrap(f.spare(), c.Buffer(i))
	}
	for i := range children {
		child := f.data(&n.children[i], c.Child(i).Whole())
		child.Retain()
		children[i] = child
	}
	if n.dictionary >= 0 {
		at.data.SetDictionary(f.dictionaries[n.dictionary].data)
	}
	return &at.data
}

func (f *filler) spare() *memory.Buffer {
	f.buffer++
	return &f.buffers[f.buffer-1]
}

// wrap makes b a buffer of data, with one reference.
func (f *filler) wrap(b *memory.Buffer, data []byte) *memory.Buffer {
	if data == nil {
		data = noOffsets[:0:0] // nil would not report to the lease
	}
	if f.lease != nil {
		*b = *memory.NewBufferWithAllocator(data, f.lease)
		f.leased++
	} else {
		b.Reset(data) // a zero Buffer has no count, and the collector owns the bytes
	}
	return b
}

// start readies the slab for columns that owner keeps alive.
func (s *slab) start(owner wire.Owner, dictionaries []dictionary, recycled bool) filler {
	if s.lease == nil && (owner != nil || recycled) {
		s.lease = new(lease)
	}
	if s.lease != nil {
		s.lease.owner, s.leased = owner, 0
	}
	return filler{slab: s, dictionaries: dictionaries, recycled: recycled}
}

// finish retains the owner for the buffers, and once more for the caller to drop.
func (f *filler) finish() {
	if f.lease == nil {
		return
	}
	f.lease.live.Store(f.leased + 1)
	if f.lease.owner != nil {
		f.lease.owner.Retain()
	}
}

// unlease drops the reference that finish left.
func (s *slab) unlease() {
	if s.lease != nil {
		s.lease.drop(1)
	}
}
