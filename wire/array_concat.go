// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// growth holds a dictionary that deltas extend. Its buffers double, so all the
// deltas together cost linear time. Batches read earlier may be in use on other
// goroutines, so a byte that one of them covers is never written again.
type growth struct {
	arrays    []growingArray
	allocator Allocator
	moved     bool  // some buffer has a new owner
	size      int64 // bytes that the dictionary's messages have brought
	batches   int   // read so far
}

type growingArray struct {
	length, nulls          int
	validity, values, data growingBuffer
}

// growingBuffer is in use up to its length, and ours up to its capacity.
type growingBuffer struct {
	bytes []byte
	owner Owner
	since int // how many batches were read before it moved here; they cannot see it
}

func (g *growth) started() bool { return len(g.arrays) > 0 }

func (g *growth) free() {
	for i := range g.arrays {
		a := &g.arrays[i]
		release(&a.validity.owner)
		release(&a.values.owner)
		release(&a.data.owner)
	}
	clear(g.arrays)
	g.arrays, g.allocator = g.arrays[:0], nil
}

// extend appends delta to t. Both have had their bounds checked.
func (g *growth) extend(t, delta *table, allocator Allocator, size int64, batches int) *Error {
	g.allocator, g.size, g.batches = allocator, size, batches
	if !g.started() {
		g.arrays, g.moved = slices.Grow(g.arrays, len(t.arrays))[:len(t.arrays)], true
		if err := g.append(0, t.arrays[0].column()); err != nil {
			return err
		}
	}
	if err := g.append(0, delta.arrays[0].column()); err != nil {
		return err
	}
	g.publish(t)
	return nil
}

// publish points t at the grown buffers.
func (g *growth) publish(t *table) {
	t.variadic = slices.Grow(t.variadic[:0], int(t.plan.total.views))
	for i := range g.arrays {
		from, to := &g.arrays[i], &t.arrays[i]
		to.length, to.nulls = from.length, from.nulls
		to.validity, to.values, to.data = slices.Clip(from.validity.bytes), slices.Clip(from.values.bytes), slices.Clip(from.data.bytes)
		if to.step.layout == layoutView {
			t.variadic = append(t.variadic, to.data)
			to.data, to.variadic = nil, t.variadic[len(t.variadic)-1:]
		}
	}
	if g.moved {
		g.moved = false
		release(&t.owner)
		t.scratch.Trim()
		if g.allocator != nil {
			t.owner = g.owners()
		}
	}
}

// ownerSet is the one owner of buffers that were allocated apart.
type ownerSet struct {
	refs    atomic.Int64
	members []Owner
}

func (g *growth) owners() Owner {
	var members []Owner
	for i := range g.arrays {
		a := &g.arrays[i]
		for _, o := range [...]Owner{a.validity.owner, a.values.owner, a.data.owner} {
			if o != nil {
				o.Retain()
				members = append(members, o)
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

// move gives b new memory of the given capacity, and leaves the old to its users.
func (g *growth) move(b *growingBuffer, capacity int) *Error {
	moved := growingBuffer{since: g.batches}
	if g.allocator == nil {
		block := mem.Get(capacity)
		moved.bytes, moved.owner = block.Bytes, block
	} else {
		var err *Error
		if moved.bytes, err = allocate(g.allocator, nil, capacity, &moved.owner); err != nil {
			return err
		}
	}
	moved.bytes = slices.Clip(moved.bytes)[:copy(moved.bytes, b.bytes)]
	release(&b.owner)
	*b, g.moved = moved, true
	return nil
}

// reserve lengthens b by n bytes, and returns them.
func (g *growth) reserve(b *growingBuffer, n int) ([]byte, *Error) {
	used := len(b.bytes)
	if n > maxSize-used {
		return nil, unsupported("dictionary is too large for this host's address space")
	}
	if n > cap(b.bytes)-used {
		if err := g.move(b, mem.Pad64(max(2*used, used+n))); err != nil {
			return nil, err
		}
	}
	b.bytes = b.bytes[:used+n]
	return b.bytes[used:], nil
}

func (g *growth) appendBytes(b *growingBuffer, src []byte) *Error {
	dst, err := g.reserve(b, len(src))
	copy(dst, src)
	return err
}

// appendBits adds the rows' bits of src, or ones if it is nil, after the first
// have bits of b. Spare bits are ones, so the last byte, which earlier batches
// share, changes only to take a zero. It is then copied with the rest first.
func (g *growth) appendBits(b *growingBuffer, have int, src []byte, c Column) *Error {
	spare := min(-have&7, c.n)
	shared := g.allocator != nil && len(b.bytes) > 0 && b.since != g.batches
	if shared && src != nil && bitmap.Count(src, c.offset, spare) < spare {
		if err := g.move(b, mem.Pad64(bitmap.Size(have+c.n))); err != nil {
			return err
		}
	}
	added, err := g.reserve(b, bitmap.Size(have+c.n)-len(b.bytes))
	if err != nil {
		return err
	}
	for i := range added {
		added[i] = 0xFF
	}
	for i := 0; src != nil && i < c.n; i++ {
		if !bitmap.Get(src, c.offset+i) {
			bitmap.Set(b.bytes, have+i, false)
		}
	}
	return nil
}

// append adds the rows of c to array i and its children.
func (g *growth) append(i int, c Column) *Error {
	if c.n == 0 {
		return nil
	}
	to, s := &g.arrays[i], c.a.step
	if uint64(to.length)+uint64(c.n) > s.maxRows {
		return errOverflow(s)
	}
	nulls := c.countNulls()
	if s.hasValidity && to.nulls+nulls > 0 {
		// Rows without buffers cost nothing to declare, and would here buy a bitmap.
		if int64(bitmap.Size(to.length+c.n)) > g.size+trustedSize {
			return unsupported("a delta adds nulls to %d rows that have no data", to.length+c.n).in(s)
		}
		if err := g.appendBits(&to.validity, to.length, c.Buffer(0), c); err != nil {
			return err
		}
	}
	if err := g.appendValues(to, c); err != nil {
		return err
	}
	to.length += c.n
	to.nulls += nulls
	return nil
}

func errOverflow(s *step) *Error {
	return invalid("deltas have grown the dictionary beyond what %v can address", s.kind).in(s)
}

func (g *growth) appendValues(to *growingArray, c Column) *Error {
	switch s := c.a.step; s.layout {
	case layoutNull:
		return nil
	case layoutBool:
		return g.appendBits(&to.values, to.length, c.a.values, c)
	case layoutFixed, layoutDictionary:
		return g.appendBytes(&to.values, c.slots())
	case layoutBinary:
		used, _ := c.offsetExtent(len(c.a.data))
		if err := g.appendOffsets(to, c, used, len(to.data.bytes)); err != nil {
			return err
		}
		return g.appendBytes(&to.data, c.a.data[used.from:used.to])
	case layoutList:
		used, _ := c.offsetExtent(c.a.children[0].length)
		if err := g.appendOffsets(to, c, used, g.arrays[s.firstChild].length); err != nil {
			return err
		}
		return g.append(s.firstChild, used.of(&c.a.children[0]))
	case layoutView:
		return g.appendViews(to, c)
	case layoutListView:
		return g.appendListViews(to, c)
	case layoutFixedList:
		return g.append(s.firstChild, c.fixedListExtent().of(&c.a.children[0]))
	case layoutDenseUnion:
		return g.appendMembers(to, c)
	case layoutRunEnd:
		return g.appendRuns(to, c)
	}
	for k := range c.a.children {
		if err := g.append(c.a.step.firstChild+k, c.Child(k)); err != nil {
			return err
		}
	}
	return g.appendBytes(&to.values, c.slots()) // a sparse union's tags; a struct has none
}

// reserveShifted returns room for n integers that reach up to base+size.
func (g *growth) reserveShifted(b *growingBuffer, s *step, n, base, size int) ([]byte, *Error) {
	if int64(size) > largest(s.width)-int64(base) {
		return nil, errOverflow(s)
	}
	return g.reserve(b, n*s.width)
}

func (g *growth) appendOffsets(to *growingArray, c Column, used extent, base int) *Error {
	// After the first rows, the first offset is there already as their last.
	s, skip := c.a.step, min(to.length, 1)
	dst, err := g.reserveShifted(&to.values, s, c.n+1-skip, base, used.len())
	if err == nil {
		shiftOffsets(dst, c.a.values[(c.offset+skip)*s.width:], s.width, base-used.from)
	}
	return err
}

func (g *growth) appendListViews(to *growingArray, c Column) *Error {
	s := c.a.step
	used, _ := c.listViewExtent()
	base := g.arrays[s.firstChild].length
	dst, err := g.reserveShifted(&to.values, s, c.n, base, used.len())
	if err != nil {
		return err
	}
	c.shiftListViews(dst, base-used.from)
	if err := g.appendBytes(&to.data, c.entries(c.a.data, s.width)); err != nil {
		return err
	}
	return g.append(s.firstChild, used.of(&c.a.children[0]))
}

// appendViews joins all data buffers into one, so that their number stays fixed.
func (g *growth) appendViews(to *growingArray, c Column) *Error {
	var small [16]int
	starts := small[:0]
	for _, b := range c.a.variadic {
		starts = append(starts, len(to.data.bytes))
		if len(b) > math.MaxInt32-len(to.data.bytes) {
			return errOverflow(c.a.step)
		}
		if err := g.appendBytes(&to.data, b); err != nil {
			return err
		}
	}
	dst, err := g.reserve(&to.values, c.n*viewSize)
	if err != nil {
		return err
	}
	for i := range c.n {
		v := (*[viewSize]byte)(dst[i*viewSize:])
		if *v = *c.a.viewAt(c.offset + i); c.IsNull(i) {
			*v = [viewSize]byte{}
		} else if le.Uint32(v[:]) > inlineSize {
			le.PutUint32(v[12:], uint32(starts[le.Uint32(v[8:])])+le.Uint32(v[12:]))
			le.PutUint32(v[8:], 0)
		}
	}
	return nil
}

func (g *growth) appendMembers(to *growingArray, c Column) *Error {
	s := c.a.step
	var used [128]extent
	if err := c.unionExtents(&used); err != nil {
		return err
	}
	dst, err := g.reserve(&to.data, 4*c.n)
	if err != nil {
		return err
	}
	c.shiftMembers(dst, &used, func(child int) int { return g.arrays[s.firstChild+child].length })
	for k := range c.a.children {
		if used[k].len() > math.MaxInt32-g.arrays[s.firstChild+k].length {
			return errOverflow(s)
		}
		if err := g.append(s.firstChild+k, used[k].of(&c.a.children[k])); err != nil {
			return err
		}
	}
	return g.appendBytes(&to.values, c.slots())
}

func (g *growth) appendRuns(to *growingArray, c Column) *Error {
	first := c.a.step.firstChild
	used, _ := c.runExtent()
	ends := &g.arrays[first]
	dst, err := g.reserveShifted(&ends.values, c.a.children[0].step, used.len(), to.length, c.n)
	if err != nil {
		return err
	}
	c.shiftRuns(dst, used, to.length)
	ends.length += used.len()
	return g.append(first+1, used.of(&c.a.children[1]))
}
