// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import "math/bits"

// An LZ4 block is a list of sequences:
//
//	token (literals:4 match:4)  [more literals]  literals  offset  [more match]
//
// The last has only literals.

const (
	// lz4Short is the size below which our compressor beats the library's.
	lz4Short = 4 << 10

	lz4MinMatch = 4
	// A block ends in lz4Tail literals or more, and no match starts in its last lz4Margin bytes.
	lz4Tail, lz4Margin = 5, 12
)

// lz4Table holds, by their hash, where four bytes were last seen.
type lz4Table [lz4Short]uint16

// compress writes src, shorter than lz4Short, as one block and returns its size. dst
// has the room that Bound allows. Arrow's columns of small numbers give a short
// match every few bytes, so that is the case without a call or a loop.
func (t *lz4Table) compress(dst, src []byte) int {
	size := bits.Len(uint(len(src)))
	clear(t[:1<<size])
	shift := uint(32-size) & 31
	out, anchor := 0, 0
	for at, last := 1, len(src)-lz4Margin; at < last; {
		word := le.Uint64(src[at : at+8])
		seen := &t[uint32(word)*0x9E3779B1>>shift%lz4Short]
		from := int(*seen)
		*seen = uint16(at)
		diff := word ^ le.Uint64(src[from:from+8])
		if uint32(diff) != 0 {
			at += 1 + (at-anchor)>>4 // ever faster through what does not compress
			continue
		}
		n := bits.TrailingZeros64(diff) / 8
		for diff == 0 && at+n <= last {
			diff = le.Uint64(src[at+n:]) ^ le.Uint64(src[from+n:])
			n += bits.TrailingZeros64(diff) / 8
		}
		n = min(n, len(src)-lz4Tail-at)
		if literals := at - anchor; literals <= 8 && n-lz4MinMatch < 15 {
			sequence := dst[out : out+16 : out+16]
			sequence[0] = byte(literals<<4 | (n - lz4MinMatch))
			le.PutUint64(sequence[1:], le.Uint64(src[anchor:anchor+8]))
			le.PutUint16(sequence[1+literals:], uint16(at-from))
			out += literals + 3
		} else {
			out = putSequence(dst, out, src[anchor:at], at-from, n-lz4MinMatch)
		}
		at += n
		anchor = at
	}
	return putSequence(dst, out, src[anchor:], 0, 0) - 2 // without the offset
}

func putSequence(dst []byte, out int, literals []byte, offset, match int) int {
	dst[out] = byte(min(len(literals), 15)<<4 | min(match, 15))
	out = putLength(dst, out+1, len(literals))
	out += copy(dst[out:], literals)
	le.PutUint16(dst[out:], uint16(offset))
	return putLength(dst, out+2, match)
}

// putLength writes what a token has no room for: from 15 on, a length goes on in
// bytes up to one below 255.
func putLength(dst []byte, out, n int) int {
	for n -= 15; n >= 0; n -= 255 {
		dst[out] = byte(min(n, 255))
		out++
	}
	return out
}

// lz4BlockSize sums the lengths of a block's literals and matches.
func lz4BlockSize(block []byte) (size int64, ok bool) {
	at := 0
	length := func(n int) int {
		for more := n == 15; more && at < len(block); at++ {
			n += int(block[at])
			more = block[at] == 255
		}
		return n
	}
	for at < len(block) {
		token := int(block[at])
		at++
		literals := length(token >> 4)
		size += int64(literals)
		if at += literals; at >= len(block) {
			break
		}
		at += 2
		size += int64(length(token&15)) + lz4MinMatch
	}
	return size, at == len(block)
}
