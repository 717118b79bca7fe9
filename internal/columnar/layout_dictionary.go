// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// A dictionary-encoded array holds indexes into another table, which batches share. The index
// under a null may be anything, and the dictionary may have nulls of its own.
//
//	rows         b  null  a  b
//	values       1  any   0  1           integers of Width bytes
//	dictionary   a b                     a table of one column, of any layout
//
// Indexes are appended, compared and flattened as fixed-width values. The accumulator's files
// merge dictionaries, and snapshot.go tells how one has changed.

// indexCount returns how many values the step's dictionary indexes can tell apart.
func (s *Step) indexCount() uint64 {
	return uint64(LargestIndex(s.Width, s.Storage == Unsigned)) + 1
}

// index returns the dictionary index in slot i. A negative one comes out huge.
func (a *Array) index(i int) uint64 {
	switch s := a.Step; {
	case s.Width == 1 && s.Storage == Signed:
		return uint64(int8(a.Values[i]))
	case s.Width == 1:
		return uint64(a.Values[i])
	case s.Storage == Signed || s.Width == 8:
		return uint64(Integer(a.Values, s.Width, i))
	case s.Width == 2:
		return uint64(le.Uint16(a.Values[2*i:]))
	}
	return uint64(le.Uint32(a.Values[4*i:]))
}

// followIndexes sets out[i] to the index in rows[i], which must be below size. The slices may be the same.
func (c Column) followIndexes(rows, out []int, size int) *Error {
	switch c.a.Step.Width {
	case 1:
		return followIndexes[uint8](c, rows, out, size)
	case 2:
		return followIndexes[uint16](c, rows, out, size)
	case 4:
		return followIndexes[uint32](c, rows, out, size)
	}
	return followIndexes[uint64](c, rows, out, size)
}

func followIndexes[T uint8 | uint16 | uint32 | uint64](c Column, rows, out []int, size int) *Error {
	indexes, limit := mem.Cast[T](c.Slots()), min(uint64(size), c.a.Step.indexCount())
	for i, row := range rows {
		if row != Absent {
			if uint64(indexes[row]) >= limit {
				return invalid("index %d is outside a dictionary of %d values", int64(c.a.index(c.offset+row)), size).at(i)
			}
			row = int(indexes[row])
		}
		out[i] = row
	}
	return nil
}

// ValuesNeeded returns how many values the dictionary needs for the indexes that are
// not null. It may overstate that, but never to beyond enough.
func (a *Array) ValuesNeeded(enough uint64) uint64 {
	c, width := a.Column(), a.Step.Width
	most := scan.Max(c.Slots(), width)
	if negative := a.Step.Storage == Signed && most>>(8*width-1) != 0; !negative && most < enough && c.n > 0 {
		return most + 1
	}
	var needed uint64
	for i := range a.Length {
		if !c.IsNull(i) {
			needed = max(needed, min(a.index(a.Offset+i), math.MaxInt64)+1)
		}
	}
	return needed
}

// CheckIndexes verifies an array against its dictionary.
func (a *Array) CheckIndexes() *Error {
	size := uint64(a.Dictionary.Len())
	if a.ValuesNeeded(size) <= size {
		return nil
	}
	c := a.Column()
	for i := range a.Length {
		if index := a.index(a.Offset + i); index >= size && !c.IsNull(i) {
			return invalid("dictionary index out of range: row %d has %d, and the dictionary has %d values", i, int64(index), size).in(a.Step)
		}
	}
	return nil
}
