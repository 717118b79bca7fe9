// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "github.com/arrowwire/arrowwire/internal/mem"

// A small batch uses few entries of a large dictionary, far apart. Comparing just those is
// bound by cache misses, so the loops here ask for many at once.

// entriesAtOnce is how many entries of a dictionary are looked up together, so that their
// cache misses overlap.
const entriesAtOnce = 128

// identicalEntries is identicalRows for the rows of known that indexes point to. It is false
// if an index lies beyond other.
func (c *comparison) identicalEntries(known Column, other *Array, indexes Column) bool {
	var room [entriesAtOnce]int
	for from := 0; from < indexes.n; from += entriesAtOnce {
		rows, ok := indexes.Slice(from, min(from+entriesAtOnce, indexes.n)).appendIndexes(room[:0], known.n, other.Length)
		if !ok || len(rows) > 0 && !c.identicalAt(known, other, rows) {
			return false
		}
	}
	return true
}

// appendIndexes appends those that are not null and are below known, if all are below limit.
func (c Column) appendIndexes(dst []int, known, limit int) ([]int, bool) {
	switch c.a.Step.Width {
	case 1:
		return appendIndexes[uint8](dst, c, known, limit)
	case 2:
		return appendIndexes[uint16](dst, c, known, limit)
	case 4:
		return appendIndexes[uint32](dst, c, known, limit)
	}
	return appendIndexes[uint64](dst, c, known, limit)
}

func appendIndexes[T uint8 | uint16 | uint32 | uint64](dst []int, c Column, known, limit int) ([]int, bool) {
	end := min(uint64(limit), c.a.Step.indexCount())
	for i, index := range mem.Cast[T](c.Slots()) {
		if c.IsNull(i) {
			continue
		}
		if uint64(index) >= end {
			return nil, false
		}
		if int(index) < known {
			dst = append(dst, int(index))
		}
	}
	return dst, true
}

func (c *comparison) identicalAt(known Column, other *Array, rows []int) bool {
	s, twin := known.a.Step, Column{a: other, offset: known.offset, n: known.n}
	switch {
	case s.Layout != LayoutBinary && s.Layout != LayoutFixed:
		return every(len(rows), func(i int) bool { return c.identicalRows(known.Slice(rows[i], rows[i]+1), other) })
	case known.a.Nulls > 0 && !every(len(rows), func(i int) bool { return known.IsNull(rows[i]) == twin.IsNull(rows[i]) }):
		return false
	case s.Layout == LayoutFixed:
		return every(len(rows), func(i int) bool { return c.sameBytes(known.Bytes(rows[i]), twin.Bytes(rows[i])) })
	case s.Width == 4:
		return identicalBinary[int32](c, known, twin, rows)
	}
	return identicalBinary[int64](c, known, twin, rows)
}

// identicalBinary compares all of the offsets first, and then knows which bytes to ask for.
func identicalBinary[T int32 | int64](c *comparison, known, twin Column, rows []int) bool {
	offsets, twinOffsets := mem.Cast[T](known.offsets()), mem.Cast[T](twin.offsets())
	data, twinData := known.a.Data, twin.a.Data[:len(known.a.Data)]
	var room [2 * entriesAtOnce]int
	ends := room[:0] // the first and the last byte of each value
	for _, row := range rows {
		from, to := offsets[row], offsets[row+1]
		if from != twinOffsets[row] || to != twinOffsets[row+1] || from < 0 || from > to || int64(to) > int64(len(data)) {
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
