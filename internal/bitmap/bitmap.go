// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package bitmap works on Arrow's bitmaps, in which bit i is bit i%8 of byte i/8.
package bitmap

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Size returns the bytes that n bits take.
func Size(n int) int { return int((uint(n) + 7) / 8) }

// Get returns bit i. Written so, it compiles to a test of the bit, which is faster than a shift by a variable.
func Get(b []byte, i int) bool { return uint32(b[i>>3])&(1<<(i&7)) != 0 }

// At returns bit i as a number, with which a loop needs no branch.
func At(b []byte, i int) (bit int) {
	if Get(b, i) {
		bit = 1
	}
	return bit
}

// Set makes bit i equal v.
func Set(b []byte, i int, v bool) {
	b[i>>3] &^= 1 << (i & 7)
	if v {
		b[i>>3] |= 1 << (i & 7)
	}
}

// Count returns how many of the n bits from bit i on are set.
func Count(b []byte, i, n int) int {
	count, end := 0, i+n
	for ; i < end && i&7 != 0; i++ {
		count += int(b[i>>3] >> (i & 7) & 1)
	}
	for ; end-i >= 64; i += 64 {
		count += bits.OnesCount64(binary.LittleEndian.Uint64(b[i>>3:]))
	}
	for ; i < end; i += 8 {
		count += bits.OnesCount8(b[i>>3] & (0xFF >> max(0, 8-(end-i))))
	}
	return count
}

// Clean reports whether the n bits from bit i on are whole bytes as they stand:
// they start a byte, and only zeros follow them in their last.
func Clean(b []byte, i, n int) bool {
	return i&7 == 0 && (n&7 == 0 || b[(i+n)>>3]>>(n&7) == 0)
}

// Extract fills dst, of Size(n) bytes, with the n bits of src from bit i on,
// and zeros after them.
func Extract(dst, src []byte, i, n int) {
	src, shift := src[i>>3:], i&7
	if shift == 0 {
		mem.Copy(dst, src[:len(dst)])
	} else {
		k := 0
		for ; k+8 <= len(dst) && k+9 <= len(src); k += 8 {
			binary.LittleEndian.PutUint64(dst[k:], binary.LittleEndian.Uint64(src[k:])>>shift|uint64(src[k+8])<<(63-shift)<<1)
		}
		for ; k < len(dst); k++ {
			dst[k] = src[k] >> shift
			if k+1 < len(src) {
				dst[k] |= src[k+1] << (8 - shift)
			}
		}
	}
	if n&7 != 0 {
		dst[len(dst)-1] &= 1<<(n&7) - 1
	}
}

// Equal reports whether n bits of a from bit i on equal those of b from bit j on.
func Equal(a []byte, i int, b []byte, j, n int) bool {
	done := 0
	if (i|j)&7 == 0 {
		if !mem.Equal(a[i>>3:][:n>>3], b[j>>3:][:n>>3]) {
			return false
		}
		done = n &^ 7
	}
	for ; done < n; done++ {
		if Get(a, i+done) != Get(b, j+done) {
			return false
		}
	}
	return true
}

// Fill sets every bit of b.
func Fill(b []byte) {
	for ; len(b) >= 8; b = b[8:] {
		binary.LittleEndian.PutUint64(b, math.MaxUint64)
	}
	for i := range b {
		b[i] = 0xFF
	}
}

// SetSpare sets the bits that follow the first n in b's last byte. b is empty, or
// has Size(n) bytes.
func SetSpare(b []byte, n int) {
	if len(b) > 0 && n&7 != 0 {
		b[len(b)-1] |= 0xFF << (n & 7)
	}
}

// WordBits is how many bits fit in a word at any shift within a byte.
const WordBits = 56

// Or sets the bits of b, from bit i on, that are set in the first WordBits of word.
func Or(b []byte, i int, word uint64) {
	at := i >> 3
	for word <<= i & 7; word != 0; word >>= 8 {
		b[at] |= byte(word)
		at++
	}
}

// SetRange sets the n bits from bit i on.
func SetRange(b []byte, i, n int) {
	for done := 0; done < n; done += WordBits {
		Or(b, i+done, 1<<min(WordBits, n-done)-1)
	}
}

// CopyZeros clears each of n bits of dst from bit i on whose match in src, from bit j
// on, is zero, and returns how many those are. It writes no byte that it does not change.
func CopyZeros(dst []byte, i int, src []byte, j, n int) (count int) {
	for done := 0; done < n; done += WordBits {
		zeros := ^wordAt(src, j+done) & (1<<min(WordBits, n-done) - 1)
		count += bits.OnesCount64(zeros)
		clearBits(dst, i+done, zeros)
	}
	return count
}

// GatherZeros is CopyZeros for the listed bits of src, counted from bit j.
func GatherZeros(dst []byte, i int, src []byte, j int, listed []int) (count int) {
	for done := 0; done < len(listed); done += WordBits {
		var zeros uint64
		for _, k := range slices.Backward(listed[done:min(done+WordBits, len(listed))]) {
			zeros = zeros<<1 | uint64(^src[(j+k)>>3]>>((j+k)&7)&1)
		}
		count += bits.OnesCount64(zeros)
		clearBits(dst, i+done, zeros)
	}
	return count
}

// clearBits clears the bits of b, from bit i on, that are set in the first WordBits of mask.
func clearBits(b []byte, i int, mask uint64) {
	mask <<= i & 7
	for at := i >> 3; mask != 0; at++ {
		if byte(mask) != 0 {
			b[at] &^= byte(mask)
		}
		mask >>= 8
	}
}

// wordAt returns at least WordBits from bit i on, with zeros past the end of b.
func wordAt(b []byte, i int) uint64 {
	b = b[i>>3:]
	if len(b) >= 8 {
		return binary.LittleEndian.Uint64(b) >> (i & 7)
	}
	var word uint64
	for k, v := range b {
		word |= uint64(v) << (8 * k)
	}
	return word >> (i & 7)
}
