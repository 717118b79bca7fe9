// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// These compare bytes, where compare.go compares values. That is faster, and safe on a table
// whose bounds have not been checked.

// Identical reports whether two tables of one type hold the very same bytes.
func Identical(t, u *Table) bool {
	for i := range t.Arrays {
		a, b := &t.Arrays[i], &u.Arrays[i]
		if a.Length != b.Length || a.Offset != b.Offset || a.Nulls != b.Nulls ||
			!mem.Equal(a.Values, b.Values) || !mem.Equal(a.Data, b.Data) ||
			!mem.Equal(a.Validity, b.Validity) || !slices.EqualFunc(a.Variadic, b.Variadic, mem.Equal) {
			return false
		}
	}
	return true
}

// entriesAtOnce is how many entries of a dictionary are looked up together. A small batch uses few
// entries of a large dictionary, far apart, and this lets their cache misses overlap.
const entriesAtOnce = 128

var firstRows = func() (rows [entriesAtOnce]int) {
	for i := range rows {
		rows[i] = i
	}
	return rows
}()

// identicalEntries reports whether the entries of known that indexes point to have the same bytes
// in other, which is no shorter. It is false if an index lies beyond other.
func (c *comparison) identicalEntries(known, other *Table, indexes Column) bool {
	var room [entriesAtOnce]int
	for from := 0; from < indexes.n; from += entriesAtOnce {
		some := indexes.Slice(from, min(from+entriesAtOnce, indexes.n))
		entries := room[:some.n]
		if some.followIndexes(some.dropNulls(firstRows[:some.n], entries), entries, other.Len()) != nil {
			return false
		}
		if some.a.Nulls > 0 || known.Len() < other.Len() {
			entries = slices.DeleteFunc(entries, func(entry int) bool { return entry == Absent || entry >= known.Len() })
		}
		if len(entries) > 0 && !c.identicalAt(known, other, entries) {
			return false
		}
	}
	return true
}

// identicalCopies serves any layout. It compares a copy of each table's entries, as appending
// checks what it follows, and lays equal bytes out alike.
func (c *comparison) identicalCopies(known, other *Table, entries []int) bool {
	ours, theirs := newGatherer(known.Plan), newGatherer(other.Plan)
	defer ours.free()
	defer theirs.free()
	slices.Sort(entries)
	rows := &ours.arrays[0].picked
	rows.clear()
	for _, row := range slices.Compact(entries) {
		rows.add(row, row+1)
	}
	a, errOurs := ours.gatherValues(known, *rows)
	b, errTheirs := theirs.gatherValues(other, *rows)
	return errOurs == nil && errTheirs == nil && c.spend(a.Size()) && Identical(a, b)
}

func (c *comparison) identicalAt(kept, other *Table, rows []int) bool {
	known, twin := kept.Values(), other.Values()
	hasNulls := known.a.Nulls > 0 || twin.a.Nulls > 0
	switch s := known.a.Step; {
	case !s.Layout.HoldsBytes():
		return c.identicalCopies(kept, other, rows)
	case hasNulls && !every(len(rows), func(i int) bool { return known.IsNull(rows[i]) == twin.IsNull(rows[i]) }):
		return false
	case s.Layout != LayoutBinary:
		return every(len(rows), func(i int) bool { return c.sameBytes(known.Bytes(rows[i]), twin.Bytes(rows[i])) })
	case s.Width == 4:
		return identicalBinary[int32](c, known, twin, rows)
	}
	return identicalBinary[int64](c, known, twin, rows)
}

// identicalBinary compares all of the offsets first, and then knows which bytes to ask for.
func identicalBinary[T int32 | int64](c *comparison, known, twin Column, rows []int) bool {
	offsets, twinOffsets := mem.Cast[T](known.Offsets()), mem.Cast[T](twin.Offsets())
	size := min(len(known.a.Data), len(twin.a.Data))
	data, twinData := known.a.Data[:size], twin.a.Data[:size]
	var room [2 * entriesAtOnce]int
	ends := room[:0] // the first and the last byte of each value
	for _, row := range rows {
		from, to := offsets[row], offsets[row+1]
		if from != twinOffsets[row] || to != twinOffsets[row+1] || from < 0 || from > to || int64(to) > int64(size) {
			return false
		}
		if from < to {
			ends = append(ends, int(from), int(to-1))
		}
	}
	// No branch waits for these loads, so their cache misses overlap. Some processors drop
	// this many prefetches.
	var difference byte
	for _, at := range ends {
		difference |= data[at] ^ twinData[at]
	}
	if difference != 0 {
		return false
	}
	for ; len(ends) > 0; ends = ends[2:] {
		if from, to := ends[0], ends[1]+1; !c.sameBytes(data[from:to], twinData[from:to]) {
			return false
		}
	}
	return true
}
