// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"sync"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Clone returns a copy of just b's rows, which lives as long as it is held. It shares
// only bytes that never change and that the collector owns: the clones of batches that
// share a dictionary share one copy of it.
func (b *Batch) Clone() *Batch {
	if b.table == nil {
		return new(Batch)
	}
	t := newClone(b.table.plan)
	start := 0
	if b.isWhole() || !t.copyRows(b) {
		t.copyFrom(b.table, mem.Aligned)
		start = b.start
	}
	t.linkClones(b.table)
	return &Batch{
		schema:   b.schema,
		columns:  t.arrays[:len(b.columns)],
		start:    start,
		rows:     b.rows,
		metadata: cloneMetadata(b.metadata),
		table:    t,
	}
}

func newClone(p *plan) *table {
	t := &table{cloned: true, lasting: true}
	t.use(p)
	return t
}

// isWhole reports whether b is all of its table, which holds no other rows.
func (b *Batch) isWhole() bool {
	return !b.table.built && (len(b.columns) == 0 || b.rows == b.columns[0].length)
}

// copyRows makes t a copy of b's rows. It fails if their offsets were never checked and
// are wrong, or if their views use more than one data buffer can hold.
func (t *table) copyRows(b *Batch) bool {
	g := newGatherer(t.plan)
	defer g.free()
	for i := range b.columns {
		if _, err := g.gather(i, b.Column(i)); err != nil {
			return false
		}
	}
	t.copyFrom(&g.table, mem.Aligned)
	return true
}

// linkClones gives t's arrays the clones of the dictionaries in src.
func (t *table) linkClones(src *table) {
	for _, i := range t.plan.encoded {
		t.arrays[i].dictionary = src.arrays[i].dictionary.sharedClone()
	}
}

// clones is what a dictionary remembers of its last clone, which is immutable and so
// can serve any number of batches and goroutines.
type clones struct {
	mu    sync.Mutex
	last  *table
	grown *concatenation // holds last's bytes, once they have grown
}

func (c *clones) forget() {
	c.last = nil
	c.grown = nil
}

// sharedClone returns a clone of a dictionary. It copies only the values that its last
// clone lacks.
func (t *table) sharedClone() *table {
	if t.cloned {
		return t
	}
	c := &t.clones
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last != nil && t.lineage != 0 && c.last.version == t.version {
		return c.last
	}

	clone := newClone(t.plan)
	clone.version = t.version
	clone.linkClones(t)
	switch {
	case c.last != nil && t.lineage == 0 && identical(c.last, t) && sameLinks(c.last, clone):
		return c.last
	case c.last == nil || !t.continues(c.last.version) || !c.grow(clone, t):
		c.grown = nil
		clone.copyFrom(t, mem.Aligned)
	}
	if clone.lineage == 0 { // the copy cannot change, unlike its source
		new(versions).replaced(clone)
	}
	c.last = clone
	return clone
}

func sameLinks(t, u *table) bool {
	return every(len(t.arrays), func(i int) bool { return t.arrays[i].dictionary == u.arrays[i].dictionary })
}

// grow makes clone the last one with the values that t has gained since.
func (c *clones) grow(clone, t *table) bool {
	all, have := t.arrays[0].column(), c.last.arrays[0].column()
	if c.grown == nil {
		c.grown = &concatenation{growingMemory: growingMemory{allocator: HeapAllocator{}}}
		c.grown.use(t.plan)
		if c.grown.appendColumn(0, have) != nil {
			return false
		}
	}
	if c.grown.extend(clone, all.Slice(have.n, all.n)) != nil {
		return false
	}
	c.grown.epoch++
	return true
}
