// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import "github.com/arrowwire/arrowwire/internal/mem"

// Offsets must not fall, and run ends must rise. The twins take eight pairs in a turn, which
// leaves a load and a comparison for each.

// Ascending32 reports whether no value is below the one before it.
func Ascending32(s []int32) bool {
	const width = 4
	switch {
	case len(s) > mem.Piece/width:
		return inOverlappingPieces(len(s), width, func(from, to int) bool { return Ascending32(s[from:to]) })
	case suitsKernel(len(s)*width, vector+width):
		return ascending32AVX2(s)
	}
	return ascendingGo(s)
}

// Ascending64 is [Ascending32] for 64 bits.
func Ascending64(s []int64) bool {
	const width = 8
	switch {
	case len(s) > mem.Piece/width:
		return inOverlappingPieces(len(s), width, func(from, to int) bool { return Ascending64(s[from:to]) })
	case suitsKernel(len(s)*width, vector+width):
		return ascending64AVX2(s)
	}
	return ascendingGo(s)
}

func ascendingGo[T int32 | int64](s []T) bool {
	for ; len(s) > 8; s = s[8:] {
		if s[1] < s[0] || s[2] < s[1] || s[3] < s[2] || s[4] < s[3] ||
			s[5] < s[4] || s[6] < s[5] || s[7] < s[6] || s[8] < s[7] {
			return false
		}
	}
	for i := 1; i < len(s); i++ {
		if s[i] < s[i-1] {
			return false
		}
	}
	return true
}

// StrictlyAscending16 reports whether each value is above the one before it.
func StrictlyAscending16(s []int16) bool { return strictlyAscendingGo(s) }

// StrictlyAscending32 is [StrictlyAscending16] for 32 bits.
func StrictlyAscending32(s []int32) bool {
	const width = 4
	switch {
	case len(s) > mem.Piece/width:
		return inOverlappingPieces(len(s), width, func(from, to int) bool { return StrictlyAscending32(s[from:to]) })
	case suitsKernel(len(s)*width, vector+width):
		return strictlyAscending32AVX2(s)
	}
	return strictlyAscendingGo(s)
}

// StrictlyAscending64 is [StrictlyAscending16] for 64 bits.
func StrictlyAscending64(s []int64) bool {
	const width = 8
	switch {
	case len(s) > mem.Piece/width:
		return inOverlappingPieces(len(s), width, func(from, to int) bool { return StrictlyAscending64(s[from:to]) })
	case suitsKernel(len(s)*width, vector+width):
		return strictlyAscending64AVX2(s)
	}
	return strictlyAscendingGo(s)
}

func strictlyAscendingGo[T int16 | int32 | int64](s []T) bool {
	for ; len(s) > 8; s = s[8:] {
		if s[1] <= s[0] || s[2] <= s[1] || s[3] <= s[2] || s[4] <= s[3] ||
			s[5] <= s[4] || s[6] <= s[5] || s[7] <= s[6] || s[8] <= s[7] {
			return false
		}
	}
	for i := 1; i < len(s); i++ {
		if s[i] <= s[i-1] {
			return false
		}
	}
	return true
}
