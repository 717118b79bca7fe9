// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// The rows of dense unions and of list views point into children, and each takes an entry of two
// buffers to do so.

// MembersWithin reports whether each row is at least 0, and below the length that the tag
// of the same index has. No length is negative.
func MembersWithin(rows []int32, tags []byte, lengths *[256]int32) bool {
	const rowSize, lanes = 4 + 1, vector / 4
	tags = tags[:len(rows)]
	switch {
	case len(rows) > mem.Piece/rowSize:
		return mem.EachPiece(len(rows), mem.Piece/rowSize, func(from, to int) bool {
			return MembersWithin(rows[from:to], tags[from:to], lengths)
		})
	case suitsKernel(len(rows)*rowSize, lanes*rowSize) && Max(tags, 1) < lanes: // it has one register for the lengths
		return membersWithinAVX2(rows, tags, lengths)
	}
	return membersWithinGo(rows, tags, lengths)
}

func membersWithinGo(rows []int32, tags []byte, lengths *[256]int32) bool {
	outside := func(row int32, tag byte) bool { return uint32(row) >= uint32(lengths[tag]) }
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		r, t := rows[i:i+4:i+4], tags[i:i+4:i+4]
		if outside(r[0], t[0]) || outside(r[1], t[1]) || outside(r[2], t[2]) || outside(r[3], t[3]) {
			return false
		}
	}
	for ; i < len(rows); i++ {
		if outside(rows[i], tags[i]) {
			return false
		}
	}
	return true
}

// RangesWithin reports whether each start, with the size of the same index, makes a range between
// 0 and limit. They are 4 or 8 bytes wide, and a limit beyond that width counts as its largest.
func RangesWithin(starts, sizes []byte, width int, limit int64) bool {
	sizes = sizes[:len(starts)]
	if len(starts) > mem.Piece/2 {
		return mem.EachPiece(len(starts), mem.Piece/2, func(from, to int) bool {
			return RangesWithin(starts[from:to], sizes[from:to], width, limit)
		})
	}
	switch kernel := suitsKernel(2*len(starts), 2*vector); {
	case width == 4 && kernel:
		return rangesWithin32AVX2(mem.Cast[int32](starts), mem.Cast[int32](sizes), min(limit, math.MaxInt32))
	case width == 4:
		return rangesWithinGo(mem.Cast[int32](starts), mem.Cast[int32](sizes), min(limit, math.MaxInt32))
	case kernel:
		return rangesWithin64AVX2(mem.Cast[int64](starts), mem.Cast[int64](sizes), limit)
	}
	return rangesWithinGo(mem.Cast[int64](starts), mem.Cast[int64](sizes), limit)
}

func rangesWithinGo[T int32 | int64](starts, sizes []T, limit int64) bool {
	// A term can overflow only after an earlier one has shown its sign.
	sign := func(start, size T) T { return start | size | (start + size) | (T(limit) - (start + size)) }
	var signs T
	i := 0
	for ; i+4 <= len(starts); i += 4 {
		s, n := starts[i:i+4:i+4], sizes[i:i+4:i+4]
		signs |= sign(s[0], n[0]) | sign(s[1], n[1]) | sign(s[2], n[2]) | sign(s[3], n[3])
	}
	for ; i < len(starts); i++ {
		signs |= sign(starts[i], sizes[i])
	}
	return signs >= 0
}
