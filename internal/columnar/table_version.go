// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "sync/atomic"

// Dictionaries are large, and seldom change. Whoever fills one gives it a version, so that
// writers, accumulators and clones can tell that it has stayed or grown without reading it.

// Version tells how a dictionary's values relate to any others in the process, so that
// they need no comparing.
type Version struct {
	// Lineage is the same for dictionaries that start alike, and differ only in length.
	// It is zero if the bytes are a caller's, who may change them in place.
	Lineage uint64
	// Generation is the same only for dictionaries with the same values.
	Generation uint64
}

// continues reports whether both dictionaries are known to start alike.
func (v Version) continues(earlier Version) bool {
	return v.Lineage != 0 && v.Lineage == earlier.Lineage
}

// Versions hands out numbers that ascend, and that no other has. It draws them in
// blocks, so that goroutines seldom meet.
type Versions struct{ last, end uint64 }

var versionsDrawn atomic.Uint64

func (v *Versions) next() uint64 {
	const block = 1 << 10
	if v.last == v.end {
		v.end = versionsDrawn.Add(block)
		v.last = v.end - block
	}
	v.last++
	return v.last
}

// Replaced gives t a version that has nothing in common with its last.
func (v *Versions) Replaced(t *Table) {
	t.Generation = v.next()
	t.Lineage = t.Generation
}

// Grown gives t a version that continues its last.
func (v *Versions) Grown(t *Table) { t.Generation = v.next() }

// FollowNested brings the version of t up to date with those of the dictionaries in it,
// whose values its indexes stand for. All of them are from v.
func (v *Versions) FollowNested(t *Table) {
	for _, i := range t.Plan.Encoded {
		switch inner := t.Arrays[i].Dictionary; {
		case inner.Lineage == 0:
			v.Grown(t)
			t.Lineage = 0
		case t.Lineage != 0 && inner.Lineage > t.Lineage:
			v.Replaced(t)
		case inner.Generation > t.Generation:
			v.Grown(t)
		}
	}
}

// ClearVersion makes t a dictionary of no lineage, and lets go of its last clone.
func (t *Table) ClearVersion() {
	t.Lineage = 0
	t.clones.clear()
}
