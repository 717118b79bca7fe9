// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "math"

// Operations take their rows as extents, so that a run of neighbours costs one copy.

// Rows is some neighbouring rows of every column of a table.
type Rows struct {
	Table      *Table
	Start, Len int
}

func (r Rows) column(i int) Column { return r.Table.Arrays[i].Rows(r.Start, r.Len) }

// Extent is some rows that lie side by side, or the part of a child or of the data
// buffer that they use. A slice is written with just that part, and offsets to match.
type Extent struct{ From, To int }

// Len returns how many rows or bytes e covers.
func (e Extent) Len() int { return e.To - e.From }

func (e Extent) of(child *Array) Column {
	return Column{a: child, offset: child.Offset + e.From, n: e.Len()}
}

// take widens e, which may be empty, by the items from from up to to, unless they start
// before it or leave a gap.
func (e *Extent) take(from, to int) bool {
	if e.Len() == 0 {
		*e = Extent{From: from, To: to}
		return true
	}
	joins := e.From <= from && from <= e.To
	e.To = max(e.To, to)
	return joins
}

// rowSet is some rows of a column, in any order and with any repeats.
type rowSet struct {
	extents []Extent // none is empty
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
func (s *rowSet) scattered() bool { return s.rows < rowsWorthACopy*len(s.extents) }

// rowsWorthACopy is about how many values a loop moves in the time that a call takes.
const rowsWorthACopy = 4

// add appends the rows from from up to to.
func (s *rowSet) add(from, to int) {
	if from == to {
		return
	}
	s.rows += min(to-from, math.MaxInt-s.rows)
	if last := len(s.extents) - 1; last >= 0 && s.extents[last].To == from {
		s.extents[last].To = to
		return
	}
	s.extents = append(s.extents, Extent{From: from, To: to})
}

// only makes the set the rows from from up to to.
func (s *rowSet) only(from, to int) rowSet {
	s.clear()
	s.add(from, to)
	return *s
}
