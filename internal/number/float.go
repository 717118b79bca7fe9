// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package number

import (
	"strconv"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// floatTextSize is room for the text of all but the longest decimals, with an exponent.
const floatTextSize = 96

// FromFloat returns the shortest decimal that reads as a float of 32 or 64 bits. It
// fails on an infinity and on NaN.
func FromFloat(value float64, bits int) (d Decimal, ok bool) {
	var room [floatTextSize]byte
	return ParseDecimal(mem.String(strconv.AppendFloat(room[:0], value, 'e', -1, bits)))
}

// Float returns the nearest float of 32 or 64 bits, and reports whether that gives d's
// digits back: as its shortest text, or when rounded to as many digits as d has.
func (d Decimal) Float(bits int) (value float64, ok bool) {
	var room [floatTextSize]byte
	value, err := strconv.ParseFloat(mem.String(d.AppendExponent(room[:0])), bits)
	if err != nil {
		return 0, false
	}
	if shortest, ok := FromFloat(value, bits); ok && shortest.Equal(d) {
		return value, true
	}
	var digits [maxDigits]byte
	afterPoint := len(d.digits.format(&digits)) - 1
	rounded, ok := ParseDecimal(mem.String(strconv.AppendFloat(room[:0], value, 'e', afterPoint, bits)))
	return value, ok && rounded.Equal(d)
}
