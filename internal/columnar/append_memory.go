// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// The buffers of a concatenation grow at their ends. One that is full moves to larger memory,
// and leaves its old bytes to whoever still reads them.

const (
	// MaxSize leaves room to pad any size, and to add two, without overflow.
	MaxSize = math.MaxInt / 2
	// trustedSize is the memory that rows may claim without bytes to show for it.
	trustedSize = 1 << 20
)

// Allocator returns size aligned bytes, and their owner with one reference, or nil for none.
type Allocator interface {
	Allocate(size int) ([]byte, Owner, error)
}

// Growth says where growing buffers get their memory. The zero value is the pools.
type Growth struct {
	// Allocator, unless nil, stands in for the pools. What was published may then stay
	// in use on other goroutines, so no byte of it is ever written again.
	Allocator Allocator
	// Epoch is for the user of an allocator to raise whenever others have seen the buffers.
	Epoch int

	// Headroom, unless zero, is for memory that counts against a limit. It is the room that a
	// buffer gets to spare when it moves, as a share of its length. At zero, buffers double.
	Headroom float64
	// LeanAbove, unless zero, is the largest buffer to take from the pools. Larger ones have just
	// their capacity, and are left to the collector once outgrown.
	LeanAbove int
}

// growingMemory provides the buffers of a concatenation.
type growingMemory struct {
	Growth
	moved   bool    // some buffer has a new owner
	retired []Owner // of buffers that have moved, and that the rows being appended may lie in
}

// growingBuffer is in use up to its length, and ours up to its capacity.
type growingBuffer struct {
	bytes     []byte
	owner     Owner
	committed int // length
	epoch     int // in which it moved here, and nobody else saw it
}

// move gives b new memory of the given capacity, and leaves the old to its users.
func (g *growingMemory) move(b *growingBuffer, capacity int) *Error {
	moved := growingBuffer{committed: b.committed, epoch: g.Epoch}
	switch {
	case g.Allocator != nil:
		var err error
		moved.bytes, moved.owner, err = g.Allocator.Allocate(capacity)
		if err != nil {
			return &Error{Allocating: err}
		}
	case g.LeanAbove != 0 && capacity > g.LeanAbove:
		moved.bytes = mem.Aligned(capacity)
	default:
		block := mem.Get(capacity)
		moved.bytes = block.Bytes
		moved.owner = block
	}
	moved.bytes = slices.Clip(moved.bytes)[:len(b.bytes)]
	mem.Copy(moved.bytes, b.bytes)
	if b.owner != nil {
		g.retired = append(g.retired, b.owner)
	}
	*b = moved
	g.moved = true
	return nil
}

func (g *growingMemory) releaseRetired() {
	for i := range g.retired {
		release(&g.retired[i])
	}
	g.retired = g.retired[:0]
}

// reserve lengthens b by n entries of the given width, and returns them.
func (g *growingMemory) reserve(b *growingBuffer, n, width int) ([]byte, *Error) {
	used, size := len(b.bytes), int64(n)*int64(width)
	if size > int64(cap(b.bytes)-used) {
		if size > int64(MaxSize-used) {
			return nil, unsupported("the joined rows are too large for this host's address space")
		}
		if err := g.move(b, g.capacityFor(used, used+int(size))); err != nil {
			return nil, err
		}
	}
	b.bytes = b.bytes[:used+int(size)]
	return b.bytes[used:], nil
}

// capacityFor returns the capacity for a buffer that has outgrown its memory.
func (g *growingMemory) capacityFor(used, needed int) int {
	capacity := max(2*used, needed)
	if g.Headroom != 0 {
		capacity = needed + int(g.Headroom*float64(needed))
	}
	return mem.Pad64(min(capacity, MaxSize))
}
