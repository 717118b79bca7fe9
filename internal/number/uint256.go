// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// uint256 is an unsigned integer, with its lowest word first.
type uint256 [4]uint64

// wordDigits is the most decimal digits that always fit a word.
const wordDigits = 19

// maxDigits is the most decimal digits that a uint256 has.
const maxDigits = 78

func powerOfTen(n int) uint64 {
	power := uint64(1)
	for range n {
		power *= 10
	}
	return power
}

func (u *uint256) isZero() bool { return u[0]|u[1]|u[2]|u[3] == 0 }

func (u *uint256) less(other *uint256) bool {
	var borrow uint64
	for i := range u {
		_, borrow = bits.Sub64(u[i], other[i], borrow)
	}
	return borrow != 0
}

// negate takes the two's complement.
func (u *uint256) negate() {
	var borrow uint64
	for i := range u {
		u[i], borrow = bits.Sub64(0, u[i], borrow)
	}
}

// setBytes reads a little-endian integer, and extends it with ones if it is negative.
func (u *uint256) setBytes(src []byte, negative bool) {
	var fill uint64
	if negative {
		fill = math.MaxUint64
	}
	*u = uint256{fill, fill, fill, fill}
	for i := range len(src) / 8 {
		u[i] = binary.LittleEndian.Uint64(src[8*i:])
	}
	for i := len(src) % 8; i > 0; i-- {
		u[0] = u[0]<<8 | uint64(src[i-1])
	}
}

// putBytes writes the low bytes. As for setBytes, they are whole words or part of one.
func (u *uint256) putBytes(dst []byte) {
	for i := range len(dst) / 8 {
		binary.LittleEndian.PutUint64(dst[8*i:], u[i])
	}
	for i := range len(dst) % 8 {
		dst[i] = byte(u[0] >> (8 * i))
	}
}

// multiplyAdd sets u to u×factor + carry, and reports whether that fits.
func (u *uint256) multiplyAdd(factor, carry uint64) bool {
	for i := range u {
		high, low := bits.Mul64(u[i], factor)
		u[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	return carry == 0
}

func (u *uint256) divide(divisor uint64) (remainder uint64) {
	for i := len(u) - 1; i >= 0; i-- {
		if remainder != 0 || u[i] != 0 {
			u[i], remainder = bits.Div64(remainder, u[i], divisor)
		}
	}
	return remainder
}

// shift multiplies by 10^places, and reports whether the result is exact.
func (u *uint256) shift(places int) bool {
	for places > 0 && !u.isZero() {
		step := min(places, wordDigits)
		fits := u.multiplyAdd(powerOfTen(step), 0)
		if !fits {
			return false
		}
		places -= step
	}
	for places < 0 && !u.isZero() {
		step := min(-places, wordDigits)
		remainder := u.divide(powerOfTen(step))
		if remainder != 0 {
			return false
		}
		places += step
	}
	return true
}

// appendDigits puts decimal digits after u's own, and reports whether they are digits and fit.
func (u *uint256) appendDigits(text string) bool {
	for text != "" {
		n := min(len(text), wordDigits)
		word, err := strconv.ParseUint(text[:n], 10, 64)
		fits := u.multiplyAdd(powerOfTen(n), word)
		if err != nil || !fits {
			return false
		}
		text = text[n:]
	}
	return true
}

// format returns the decimal digits, in room. Zero has none.
func (u uint256) format(room *[maxDigits]byte) []byte {
	start := len(room)
	for !u.isZero() {
		word := u.divide(1e19)
		for n := 0; n < wordDigits && (word != 0 || !u.isZero()); n++ {
			start--
			room[start] = '0' + byte(word%10)
			word /= 10
		}
	}
	return room[start:]
}
