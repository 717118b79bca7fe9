// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package number

import "math"

// A half is a sign, 5 bits of exponent and 10 of fraction.
const (
	halfSign     = 0x8000
	halfInfinity = 0x7C00
	halfNaN      = 0x7E00
	halfOne      = 0x0400 // the bit before the fraction, which a normal half leaves out
	halfMax      = 65504
)

// FromHalf returns the value of a half float.
func FromHalf(half uint16) float64 {
	var value float64
	switch magnitude := half &^ halfSign; {
	case magnitude > halfInfinity:
		value = math.NaN()
	case magnitude == halfInfinity:
		value = math.Inf(1)
	case magnitude < halfOne:
		value = math.Ldexp(float64(magnitude), -24)
	default:
		value = math.Ldexp(float64(magnitude%halfOne+halfOne), int(magnitude/halfOne)-25)
	}
	if half&halfSign != 0 {
		return -value
	}
	return value
}

// ToHalf returns the half that equals value, if there is one. [FromHalf] tells
// whether there is.
func ToHalf(value float64) uint16 {
	var sign uint16
	if math.Signbit(value) {
		sign = halfSign
	}
	switch magnitude := math.Abs(value); {
	case math.IsNaN(value):
		return halfNaN
	case magnitude > halfMax:
		return sign | halfInfinity
	case magnitude < 0x1p-14:
		return sign | uint16(math.Ldexp(magnitude, 24))
	default:
		fraction, exponent := math.Frexp(magnitude)
		return sign | uint16(exponent+14)*halfOne | uint16(fraction*2*halfOne)%halfOne
	}
}
