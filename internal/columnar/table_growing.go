// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"sync/atomic"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Growing is a dictionary that takes deltas. Its first values lie wherever its user put them.
// The first delta moves them to buffers with room to spare, and no later one changes a byte that
// an earlier batch can see.
type Growing struct {
	Table
	grown concatenation
}

// HasGrown reports whether a delta has come since the last Free.
func (d *Growing) HasGrown() bool { return d.grown.plan != nil }

// Extend appends more values. After an error d needs a Free.
func (d *Growing) Extend(more Column, how Growth) *Error {
	d.grown.Growth = how
	d.grown.moved = !d.HasGrown()
	if err := d.grown.stage(&d.Table, more); err != nil {
		return err
	}
	d.publish()
	return nil
}

// publish shows the values, lets go of any memory that they have left, and takes over the new.
func (d *Growing) publish() {
	d.grown.commit()
	d.grown.publish(&d.Table)
	if !d.grown.moved {
		return
	}
	d.Release()
	d.trimScratch()
	clear(d.Variadic[len(d.Variadic):cap(d.Variadic)]) // or the first values would stay alive
	d.Lasting = d.grown.Allocator != nil
	if d.Lasting {
		d.Owner = d.grown.owners()
	}
}

// Free pools the values' memory.
func (d *Growing) Free() {
	d.grown.free()
	d.clones.clear()
	d.trimScratch()
}

// trimScratch keeps only about as much as describing the dictionary takes anyway.
func (d *Growing) trimScratch() {
	const kept = 1 << 10
	if d.Scratch.Cap() > kept {
		d.Scratch.Free()
	}
}

// SnugShare says how much room a snug buffer has to spare: a sixteenth of its length.
const SnugShare = 16

// snugCapacity also allows a few bytes, which pools round up to.
func (b *growingBuffer) snugCapacity() int {
	const rounding = 256
	return mem.Pad64(len(b.bytes) + len(b.bytes)/SnugShare + rounding)
}

// Memory returns the bytes of values that have grown, and how much Tighten would give up.
func (d *Growing) Memory() (size, excess int64) {
	g := &d.grown
	for i := range g.arrays {
		for _, b := range g.arrays[i].buffers() {
			excess += int64(max(0, cap(b.bytes)-b.snugCapacity()))
		}
	}
	return int64(g.size()), excess
}

// Tighten moves each buffer that is not snug.
func (d *Growing) Tighten() *Error {
	g := &d.grown
	g.LeanAbove = 1 // as the pools would round up again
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
	d.publish()
	return nil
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
