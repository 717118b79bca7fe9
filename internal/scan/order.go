// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import "github.com/arrowwire/arrowwire/internal/mem"

// Offsets must not fall, and run ends must rise. The twins take eight pairs in a turn, which
// leaves a load and a comparison for each.

// Ascending reports whether no integer in b is below the one before it. They are 4 or 8 bytes wide.
func Ascending(b []byte, width int) bool {
	if len(b) > mem.Piece {
		return inOverlappingPieces(b, width, Ascending)
	}
	switch kernel := suitsKernel(len(b), vector+width); {
	case width == 4 && kernel:
		return ascending32AVX2(mem.Cast[int32](b))
	case width == 4:
		return ascendingGo(mem.Cast[int32](b))
	case kernel:
		return ascending64AVX2(mem.Cast[int64](b))
	}
	return ascendingGo(mem.Cast[int64](b))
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

// StrictlyAscending reports whether each integer in b is above the one before it. They are 2, 4 or
// 8 bytes wide.
func StrictlyAscending(b []byte, width int) bool {
	if len(b) > mem.Piece {
		return inOverlappingPieces(b, width, StrictlyAscending)
	}
	switch kernel := suitsKernel(len(b), vector+width); {
	case width == 2:
		return strictlyAscendingGo(mem.Cast[int16](b))
	case width == 4 && kernel:
		return strictlyAscending32AVX2(mem.Cast[int32](b))
	case width == 4:
		return strictlyAscendingGo(mem.Cast[int32](b))
	case kernel:
		return strictlyAscending64AVX2(mem.Cast[int64](b))
	}
	return strictlyAscendingGo(mem.Cast[int64](b))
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
