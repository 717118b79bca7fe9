// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Dictionary indexes and union tags are all in range if the largest is.

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// Max returns the largest of the unsigned integers in b, or 0 if there is none. They are 1, 2, 4
// or 8 bytes wide, and for 8 AVX2 has no instruction.
func Max(b []byte, width int) uint64 {
	if len(b) > mem.Piece {
		return maxOfPieces(b, width)
	}
	switch kernel := suitsKernel(len(b), vector); {
	case width == 4 && kernel:
		return uint64(max32AVX2(mem.Cast[uint32](b)))
	case width == 4:
		return uint64(maxGo(mem.Cast[uint32](b)))
	case width == 2 && kernel:
		return uint64(max16AVX2(mem.Cast[uint16](b)))
	case width == 2:
		return uint64(maxGo(mem.Cast[uint16](b)))
	case width == 1 && kernel:
		return uint64(max8AVX2(b))
	case width == 1:
		return uint64(maxGo(b))
	}
	return maxGo(mem.Cast[uint64](b))
}

func maxOfPieces(b []byte, width int) (most uint64) {
	for piece := range slices.Chunk(b, mem.Piece) {
		most = max(most, Max(piece, width))
	}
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
