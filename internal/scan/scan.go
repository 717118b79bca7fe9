// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package scan holds the loops that check every value of a buffer. On amd64
// they run as AVX2 kernels where the processor has them; the purego build tag
// leaves only their twins in Go.
package scan

import (
	"encoding/binary"
	"math"
)

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg scan

var le = binary.LittleEndian

func ascendingGo[T int32 | int64](s []T) bool {
	for i := 1; i < len(s); i++ {
		if s[i] < s[i-1] {
			return false
		}
	}
	return true
}

func maxGo[T uint8 | uint16 | uint32 | uint64](s []T) T {
	var most T
	for _, v := range s {
		most = max(most, v)
	}
	return most
}

const signBits = 0x8080808080808080

func asciiGo(s []byte) bool {
	var seen uint64
	for ; len(s) >= 32; s = s[32:] {
		seen |= le.Uint64(s) | le.Uint64(s[8:]) |
			le.Uint64(s[16:]) | le.Uint64(s[24:])
	}
	for _, b := range s {
		seen |= uint64(b)
	}
	return seen&signBits == 0
}

// Ascending32 reports whether no value is below the one before it.
func Ascending32(s []int32) bool {
	if useAVX2 && len(s) > 8 {
		return ascending32AVX2(s)
	}
	return ascendingGo(s)
}

// Ascending64 reports whether no value is below the one before it.
func Ascending64(s []int64) bool {
	if useAVX2 && len(s) > 4 {
		return ascending64AVX2(s)
	}
	return ascendingGo(s)
}

// StrictlyAscending16 reports whether each value is above the one before it.
func StrictlyAscending16(s []int16) bool { return strictlyAscendingGo(s) }

// StrictlyAscending32 is [StrictlyAscending16] for 32 bits.
func StrictlyAscending32(s []int32) bool {
	if useAVX2 && len(s) > 8 {
		return strictlyAscending32AVX2(s)
	}
	return strictlyAscendingGo(s)
}

// StrictlyAscending64 is [StrictlyAscending16] for 64 bits.
func StrictlyAscending64(s []int64) bool {
	if useAVX2 && len(s) > 4 {
		return strictlyAscending64AVX2(s)
	}
	return strictlyAscendingGo(s)
}

func strictlyAscendingGo[T int16 | int32 | int64](s []T) bool {
	for i := 1; i < len(s); i++ {
		if s[i] <= s[i-1] {
			return false
		}
	}
	return true
}

// MembersWithin reports whether each row is at least 0, and below the length that the tag
// of the same index has. No length is negative.
func MembersWithin(rows []int32, tags []byte, lengths *[256]int32) bool {
	tags = tags[:len(rows)]
	if useAVX2 && len(rows) >= 8 && Max8(tags) < 8 {
		return membersWithinAVX2(rows, tags, lengths)
	}
	return membersWithinGo(rows, tags, lengths)
}

func membersWithinGo(rows []int32, tags []byte, lengths *[256]int32) bool {
	for i, tag := range tags[:len(rows)] {
		if uint32(rows[i]) >= uint32(lengths[tag]) {
			return false
		}
	}
	return true
}

// RangesWithin32 reports whether each start, with the size of the same index, makes a
// range between 0 and limit. It takes a limit beyond 32 bits for the largest within them.
func RangesWithin32(starts, sizes []int32, limit int64) bool {
	limit = min(limit, math.MaxInt32)
	if useAVX2 && len(starts) >= 8 {
		return rangesWithin32AVX2(starts, sizes[:len(starts)], limit)
	}
	return rangesWithinGo(starts, sizes, limit)
}

// RangesWithin64 is [RangesWithin32] for 64 bits.
func RangesWithin64(starts, sizes []int64, limit int64) bool {
	if useAVX2 && len(starts) >= 4 {
		return rangesWithin64AVX2(starts, sizes[:len(starts)], limit)
	}
	return rangesWithinGo(starts, sizes, limit)
}

func rangesWithinGo[T int32 | int64](starts, sizes []T, limit int64) bool {
	// A difference can overflow only after an earlier term has shown its sign.
	var signs int64
	for i, size := range sizes[:len(starts)] {
		start := int64(starts[i])
		signs |= start | int64(size) | (limit - start) | (limit - start - int64(size))
	}
	return signs >= 0
}

// Max8 returns the largest value, or 0 if there is none.
func Max8(s []uint8) uint8 {
	if useAVX2 && len(s) >= 32 {
		return max8AVX2(s)
	}
	return maxGo(s)
}

// Max16 returns the largest value, or 0 if there is none.
func Max16(s []uint16) uint16 {
	if useAVX2 && len(s) >= 16 {
		return max16AVX2(s)
	}
	return maxGo(s)
}

// Max32 returns the largest value, or 0 if there is none.
func Max32(s []uint32) uint32 {
	if useAVX2 && len(s) >= 8 {
		return max32AVX2(s)
	}
	return maxGo(s)
}

// Max64 returns the largest value, or 0 if there is none. AVX2 has no
// instruction for it.
func Max64(s []uint64) uint64 { return maxGo(s) }

// ASCII reports whether every byte is below 128.
func ASCII(s []byte) bool {
	if useAVX2 && len(s) >= 256 { // below that, the twin is about as fast
		return asciiAVX2(s)
	}
	return asciiGo(s)
}

// PrefetchReach is the most bytes that one Prefetch asks for.
const PrefetchReach = 1024

// Prefetch asks for the start of s to be cached. The processor's own prefetcher
// takes over in a longer slice, but is too late for many short ones.
func Prefetch(s []byte) { prefetchSSE(s[:min(len(s), PrefetchReach)]) }
