// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "slices"

// HashIndex is a hash table of places: the positions of values that its user keeps elsewhere.
// It holds no value, so it keeps none alive, and an entry costs no allocation of its own.
// The zero value is empty and ready.
type HashIndex struct {
	slots []slot // probed linearly; a power of two, and at most half in use
	spare []slot // scratch for rebuilding
	used  int
}

type slot struct {
	hash uint32
	end  uint32 // the place plus one, or zero if the slot is free
}

// Find returns a place that was added with this hash and for which matches is true, or -1.
// It inlines, and so does a function literal given to it.
func (h *HashIndex) Find(hash uint32, matches func(place int) bool) int {
	for i := hash; h.used > 0; i++ {
		at := h.slots[int(i)&(len(h.slots)-1)]
		if at.end == 0 || at.hash == hash && matches(int(at.end-1)) {
			return int(at.end) - 1
		}
	}
	return -1
}

// Add enters the place, below [math.MaxInt32], of a value that Find did not find.
func (h *HashIndex) Add(hash uint32, place int) {
	const fewestSlots = 16
	if 2*h.used >= len(h.slots) {
		h.rebuild(max(2*len(h.slots), fewestSlots), ^uint32(0))
	}
	h.insert(slot{hash: hash, end: uint32(place + 1)})
}

// Truncate drops the places from n on. Unless n is zero, it costs what the table holds.
func (h *HashIndex) Truncate(n int) {
	if n == 0 {
		h.slots = h.slots[:0]
		h.used = 0
		return
	}
	h.rebuild(len(h.slots), uint32(n))
}

// rebuild enters the places below end again, in the given number of slots.
func (h *HashIndex) rebuild(size int, end uint32) {
	h.spare = append(h.spare[:0], h.slots...)
	h.slots = slices.Grow(h.slots[:0], size)[:size]
	clear(h.slots)
	h.used = 0
	for _, at := range h.spare {
		if at.end != 0 && at.end <= end {
			h.insert(at)
		}
	}
}

func (h *HashIndex) insert(at slot) {
	mask := uint32(len(h.slots) - 1)
	i := at.hash & mask
	for h.slots[i].end != 0 {
		i = (i + 1) & mask
	}
	h.slots[i] = at
	h.used++
}
