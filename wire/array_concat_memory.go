// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"
	"sync/atomic"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// The buffers of a concatenation grow at their ends. One that is full moves to larger memory,
// and leaves its old bytes to whoever still reads them.

// growingMemory provides the buffers of a concatenation.
type growingMemory struct {
	// allocator, unless nil, stands in for the pools. What was published may then stay
	// in use on other goroutines, so no byte of it is ever written again.
	allocator Allocator
	// epoch is for the user of an allocator to raise whenever others have seen the buffers.
	epoch int

	// headroom, unless zero, is for memory that counts against a limit. It is the room that a
	// buffer gets to spare when it moves, as a share of its length. At zero, buffers double.
	headroom float64
	// leanAbove, unless zero, is the largest buffer to take from the pools. Larger ones have just
	// their capacity, and are left to the collector once outgrown.
	leanAbove int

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
	moved := growingBuffer{committed: b.committed, epoch: g.epoch}
	switch {
	case g.allocator != nil:
		var err *Error
		moved.bytes, err = allocate(g.allocator, nil, capacity, &moved.owner)
		if err != nil {
			return err
		}
	case g.leanAbove != 0 && capacity > g.leanAbove:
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
		if size > int64(maxSize-used) {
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
	if g.headroom != 0 {
		capacity = needed + int(g.headroom*float64(needed))
	}
	return mem.Pad64(min(capacity, maxSize))
}

// snugShare says how much room a snug buffer has to spare: a sixteenth of its length.
const snugShare = 16

// snugCapacity also allows a few bytes, which pools round up to.
func (b *growingBuffer) snugCapacity() int {
	const rounding = 256
	return mem.Pad64(len(b.bytes) + len(b.bytes)/snugShare + rounding)
}

// excess returns how much memory tighten would give up.
func (g *concatenation) excess() (size int64) {
	for i := range g.arrays {
		for _, b := range g.arrays[i].buffers() {
			size += int64(max(0, cap(b.bytes)-b.snugCapacity()))
		}
	}
	return size
}

// tighten moves each buffer that is not snug, and points t at the result.
func (g *concatenation) tighten(t *table) *Error {
	g.leanAbove = 1 // as the pools would round up again
	for i := range g.arrays {
		for _, b := range g.arrays[i].buffers() {
			if cap(b.bytes) <= b.snugCapacity() {
				continue
			}
			if err := g.move(b, b.snugCapacity()); err != nil {
				return err
			}
		}
	}
	g.commit()
	g.publish(t)
	return nil
}

// appendEntries adds some entries of src, which have the given width, to b.
func (g *growingMemory) appendEntries(b *growingBuffer, src []byte, width int, rows rowSet) *Error {
	dst, err := g.reserve(b, rows.rows, width)
	if err == nil {
		gather(dst, src, width, rows)
	}
	return err
}

// gather fills dst with some entries of src.
func gather(dst, src []byte, width int, rows rowSet) {
	scattered := rows.scattered()
	switch {
	case scattered && width == 8:
		gatherEach(mem.Cast[uint64](dst), mem.Cast[uint64](src), rows)
	case scattered && width == 4:
		gatherEach(mem.Cast[uint32](dst), mem.Cast[uint32](src), rows)
	case scattered && width == 2:
		gatherEach(mem.Cast[uint16](dst), mem.Cast[uint16](src), rows)
	case scattered && width == 1:
		gatherEach(dst, src, rows)
	default:
		for _, e := range rows.extents {
			entries := src[e.from*width : e.to*width]
			mem.Copy(dst, entries)
			dst = dst[len(entries):]
		}
	}
}

// gatherEach spares a call of copy for each of many short extents.
func gatherEach[T mem.Scalar](dst, src []T, rows rowSet) {
	if rows.listed != nil {
		dst = dst[:len(rows.listed)]
		for i, row := range rows.listed {
			dst[i] = src[row]
		}
		return
	}
	at := 0
	for _, e := range rows.extents {
		for _, value := range src[e.from:e.to] {
			dst[at] = value
			at++
		}
	}
}

// appendBits adds some bits of src, counted from offset, or ones if src is nil, after
// the first have bits of b. It returns how many were zeros. Spare bits are ones, so a
// last byte that others have seen changes only to take a zero, and b then moves first.
func (g *growingMemory) appendBits(b *growingBuffer, have int, src []byte, offset int, rows rowSet) (zeros int, err *Error) {
	size := bitmap.Size(have + rows.rows)
	seen := g.allocator != nil && len(b.bytes) > 0 && b.epoch != g.epoch
	spareBits := -have & 7
	if seen && src != nil && startsWithZero(src, offset, rows, spareBits) {
		if err := g.move(b, mem.Pad64(size)); err != nil {
			return 0, err
		}
	}
	added, err := g.reserve(b, size-len(b.bytes), 1)
	if err != nil {
		return 0, err
	}
	bitmap.Fill(added)
	if src == nil {
		return 0, nil
	}
	if rows.listed != nil {
		return bitmap.GatherZeros(b.bytes, have, src, offset, rows.listed), nil
	}
	for _, e := range rows.extents {
		if e.len() > 1 {
			zeros += bitmap.CopyZeros(b.bytes, have, src, offset+e.from, e.len())
		} else if !bitmap.Get(src, offset+e.from) {
			bitmap.Set(b.bytes, have, false)
			zeros++
		}
		have += e.len()
	}
	return zeros, nil
}

// startsWithZero reports whether any of the first n selected bits is a zero.
func startsWithZero(src []byte, offset int, rows rowSet, n int) bool {
	for i := 0; n > 0 && i < len(rows.extents); i++ {
		e := rows.extents[i]
		bits := min(n, e.len())
		if bitmap.Count(src, offset+e.from, bits) < bits {
			return true
		}
		n -= bits
	}
	return false
}

// ownerSet is the one owner of buffers that were allocated apart.
type ownerSet struct {
	refs    atomic.Int64
	members []Owner
}

// owners returns a new reference to all of g's buffers, or nil if they need none.
func (g *concatenation) owners() Owner {
	var members []Owner
	for i := range g.arrays {
		for _, b := range g.arrays[i].buffers() {
			if b.owner != nil {
				b.owner.Retain()
				members = append(members, b.owner)
			}
		}
	}
	if members == nil {
		return nil
	}
	set := &ownerSet{members: members}
	set.Retain()
	return set
}

func (s *ownerSet) Retain() { s.refs.Add(1) }

func (s *ownerSet) Release() {
	if s.refs.Add(-1) == 0 {
		for _, o := range s.members {
			o.Release()
		}
	}
}
