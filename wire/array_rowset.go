// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "math"

// rowSet is some rows of a column, in any order and with any repeats.
type rowSet struct {
	extents []extent // none is empty
	rows    int      // their total, or math.MaxInt if that overflows

	// listed, unless nil, is the same rows one by one. Loops over scattered rows take it
	// instead, as they cannot predict the lengths of short extents.
	listed []int
}

func (s *rowSet) clear() {
	s.extents = s.extents[:0]
	s.rows = 0
	s.listed = nil
}

// scattered reports whether the extents are too short for a call of copy to pay.
func (s *rowSet) scattered() bool { return s.rows < 4*len(s.extents) }

// add appends the rows from from up to to.
func (s *rowSet) add(from, to int) {
	if from == to {
		return
	}
	s.rows += min(to-from, math.MaxInt-s.rows)
	if last := len(s.extents) - 1; last >= 0 && s.extents[last].to == from {
		s.extents[last].to = to
		return
	}
	s.extents = append(s.extents, extent{from: from, to: to})
}

// only makes the set the rows from from up to to.
func (s *rowSet) only(from, to int) rowSet {
	s.clear()
	s.add(from, to)
	return *s
}

// ascending returns how many of the first extents go through the column in order.
func ascending(extents []extent) int {
	n := 1
	for n < len(extents) && extents[n].from >= extents[n-1].to {
		n++
	}
	return n
}
