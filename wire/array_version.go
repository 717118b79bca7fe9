// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "sync/atomic"

// version tells how a dictionary's values relate to any others in the process, so that
// they need no comparing.
type version struct {
	// lineage is the same for dictionaries that start alike, and differ only in length.
	// It is zero if the bytes are a caller's, who may change them in place.
	lineage uint64
	// generation is the same only for dictionaries with the same values.
	generation uint64
}

// continues reports whether both dictionaries are known to start alike.
func (v version) continues(earlier version) bool {
	return v.lineage != 0 && v.lineage == earlier.lineage
}

// versions hands out numbers that ascend, and that no other has. It draws them in
// blocks, so that goroutines seldom meet.
type versions struct{ last, end uint64 }

var versionsDrawn atomic.Uint64

func (v *versions) next() uint64 {
	const block = 1 << 10
	if v.last == v.end {
		v.end = versionsDrawn.Add(block)
		v.last = v.end - block
	}
	v.last++
	return v.last
}

// replaced gives t a version that has nothing in common with its last.
func (v *versions) replaced(t *table) {
	t.generation = v.next()
	t.lineage = t.generation
}

// grown gives t a version that continues its last.
func (v *versions) grown(t *table) { t.generation = v.next() }

// followNested brings the version of t up to date with those of the dictionaries in it,
// whose values its indexes stand for. All of them are from v.
func (v *versions) followNested(t *table) {
	for _, i := range t.plan.encoded {
		switch inner := t.arrays[i].dictionary; {
		case inner.lineage == 0:
			v.grown(t)
			t.lineage = 0
		case t.lineage != 0 && inner.lineage > t.lineage:
			v.replaced(t)
		case inner.generation > t.generation:
			v.grown(t)
		}
	}
}
