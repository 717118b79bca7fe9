// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "slices"

// Slots is a hash table of places: the positions of values that its user keeps elsewhere.
// It holds no value, so it keeps none alive, and an entry costs no allocation of its own.
// The zero value is empty and ready.
type Slots struct {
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
func (s *Slots) Find(hash uint32, matches func(place int) bool) int {
	for i := hash; s.used > 0; i++ {
		at := s.slots[int(i)&(len(s.slots)-1)]
		if at.end == 0 || at.hash == hash && matches(int(at.end-1)) {
			return int(at.end) - 1
		}
	}
	return -1
}

// Add enters the place, below [math.MaxInt32], of a value that Find did not find.
func (s *Slots) Add(hash uint32, place int) {
	const fewestSlots = 16
	if 2*s.used >= len(s.slots) {
		s.rebuild(max(2*len(s.slots), fewestSlots), ^uint32(0))
	}
	s.insert(slot{hash: hash, end: uint32(place + 1)})
}

// Truncate drops the places from n on. Unless n is zero, it costs what the table holds.
func (s *Slots) Truncate(n int) {
	if n == 0 {
		s.slots = s.slots[:0]
		s.used = 0
		return
	}
	s.rebuild(len(s.slots), uint32(n))
}

// rebuild enters the places below end again, in the given number of slots.
func (s *Slots) rebuild(size int, end uint32) {
	s.spare = append(s.spare[:0], s.slots...)
	s.slots = slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
	s.used = 0
	for _, at := range s.spare {
		if at.end != 0 && at.end <= end {
			s.insert(at)
		}
	}
}

func (s *Slots) insert(at slot) {
	mask := uint32(len(s.slots) - 1)
	i := at.hash & mask
	for s.slots[i].end != 0 {
		i = (i + 1) & mask
	}
	s.slots[i] = at
	s.used++
}
