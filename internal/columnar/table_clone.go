// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"sync"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// A clone lives as long as it is held, in memory that the collector owns. Nothing in it ever
// changes, so the clones of many batches share one copy of a dictionary, even as that grows.

// Clone returns a copy of just the rows, and of their dictionaries.
func (r Rows) Clone() Rows {
	src := r.Table
	clone := Rows{Table: newClone(src.Plan), Len: r.Len}
	holdsNoOthers := !src.Built && (src.Plan.Columns == 0 || r.Len == src.Len())
	if holdsNoOthers || !clone.Table.copyRows(r) {
		clone.Table.CopyFrom(src, mem.Aligned)
		clone.Start = r.Start
	}
	clone.Table.linkClones(src)
	return clone
}

// copyRows makes t a copy of some rows. It fails if their offsets were never checked and
// are wrong, or if their views use more than one data buffer can hold.
func (t *Table) copyRows(r Rows) bool {
	g := newGatherer(t.Plan)
	defer g.free()
	for i := range t.Plan.Columns {
		if _, err := g.gather(i, r.column(i)); err != nil {
			return false
		}
	}
	t.CopyFrom(&g.table, mem.Aligned)
	return true
}

// heap is the allocator whose memory the collector frees.
type heap struct{}

func (heap) Allocate(size int) ([]byte, Owner, error) { return mem.Aligned(size), nil, nil }

func newClone(p *Plan) *Table {
	t := &Table{cloned: true, Lasting: true}
	t.Use(p)
	return t
}

// linkClones gives t's arrays the clones of the dictionaries in src.
func (t *Table) linkClones(src *Table) {
	for _, i := range t.Plan.Encoded {
		t.Arrays[i].Dictionary = src.Arrays[i].Dictionary.sharedClone()
	}
}

// clones is what a dictionary remembers of its last clone, which is immutable and so
// can serve any number of batches and goroutines.
type clones struct {
	mu    sync.Mutex
	last  *Table
	grown *concatenation // holds last's bytes, once they have grown
}

func (c *clones) clear() {
	c.last = nil
	c.grown = nil
}

// sharedClone returns a clone of a dictionary. It copies only the values that its last
// clone lacks.
func (t *Table) sharedClone() *Table {
	if t.cloned {
		return t
	}
	c := &t.clones
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last != nil && t.Lineage != 0 && c.last.Version == t.Version {
		return c.last
	}

	clone := newClone(t.Plan)
	clone.Version = t.Version
	clone.linkClones(t)
	switch {
	case c.last != nil && t.Lineage == 0 && Identical(c.last, t) && sameLinks(c.last, clone):
		return c.last
	case c.last == nil || !t.continues(c.last.Version) || !c.grow(clone, t):
		c.grown = nil
		clone.CopyFrom(t, mem.Aligned)
	}
	if clone.Lineage == 0 { // the copy cannot change, unlike its source
		new(Versions).Replaced(clone)
	}
	c.last = clone
	return clone
}

func sameLinks(t, u *Table) bool {
	return every(len(t.Arrays), func(i int) bool { return t.Arrays[i].Dictionary == u.Arrays[i].Dictionary })
}

// grow makes clone the last one with the values that t has gained since.
func (c *clones) grow(clone, t *Table) bool {
	if c.grown == nil {
		c.grown = new(concatenation)
		c.grown.Allocator = heap{}
	}
	if c.grown.stage(c.last, t.Values().Slice(c.last.Len(), t.Len())) != nil {
		return false
	}
	c.grown.commit()
	c.grown.publish(clone)
	c.grown.Epoch++
	return true
}
