// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"encoding/binary"
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Dictionary indexes and union tags are all in range if the largest is.

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// Max8 returns the largest value, or 0 if there is none.
func Max8(s []uint8) uint8 {
	const width = 1
	switch {
	case len(s) > mem.Piece/width:
		return maxOfPieces(len(s), func(from, to int) uint8 { return Max8(s[from:to]) })
	case suitsKernel(len(s)*width, vector):
		return max8AVX2(s)
	}
	return maxGo(s)
}

// Max16 is [Max8] for 16 bits.
func Max16(s []uint16) uint16 {
	const width = 2
	switch {
	case len(s) > mem.Piece/width:
		return maxOfPieces(len(s), func(from, to int) uint16 { return Max16(s[from:to]) })
	case suitsKernel(len(s)*width, vector):
		return max16AVX2(s)
	}
	return maxGo(s)
}

// Max32 is [Max8] for 32 bits.
func Max32(s []uint32) uint32 {
	const width = 4
	switch {
	case len(s) > mem.Piece/width:
		return maxOfPieces(len(s), func(from, to int) uint32 { return Max32(s[from:to]) })
	case suitsKernel(len(s)*width, vector):
		return max32AVX2(s)
	}
	return maxGo(s)
}

// Max64 is [Max8] for 64 bits, for which AVX2 has no instruction.
func Max64(s []uint64) uint64 { return maxGo(s) }

func maxOfPieces[T unsigned](n int, maxOf func(from, to int) T) (most T) {
	mem.EachPiece(n, mem.Piece/mem.SizeOf[T](), func(from, to int) bool {
		most = max(most, maxOf(from, to))
		return true
	})
	return most
}

// maxGo treats a word as several values, and looks at them one by one only in a block that has
// a larger one than any so far. Adding the distance from that to the top of the signed range sets
// the high bit of just those. A carry into a neighbour comes from one whose high bit is set already.
func maxGo[T unsigned](s []T) (most T) {
	const blockSize = 64
	perBlock, signedMax := blockSize/mem.SizeOf[T](), ^T(0)>>1
	ones := math.MaxUint64 / uint64(^T(0)) // in each value of a word
	for ; len(s) >= perBlock && most <= signedMax; s = s[perBlock:] {
		block, distance := (*[blockSize]byte)(mem.Bytes(s[:perBlock])), ones*uint64(signedMax-most)
		above := func(at int) uint64 {
			word := binary.NativeEndian.Uint64(block[at:])
			return word + distance | word
		}
		anyAbove := above(0) | above(8) | above(16) | above(24) | above(32) | above(40) | above(48) | above(56)
		if anyAbove&(ones*uint64(signedMax+1)) != 0 {
			most = maxOfEach(most, s[:perBlock])
		}
	}
	return maxOfEach(most, s)
}

func maxOfEach[T unsigned](most T, s []T) T {
	for _, v := range s {
		most = max(most, v)
	}
	return most
}
