// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package number converts the numbers that Arrow has and Go lacks: decimals of up to
// 256 bits, and half floats. Unlike math/big, it never allocates.
package number

import (
	"strconv"
	"strings"
)

// Decimal is digits × 10^-scale, with a sign.
type Decimal struct {
	negative bool
	digits   uint256
	scale    int
}

// ParseDecimal reads a number such as -12.50 or 1.25E+3. It fails on any other
// text, and on more significant digits than a decimal can have.
func ParseDecimal(text string) (d Decimal, ok bool) {
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent, err := strconv.ParseInt(text[i+1:], 10, 16)
		if err != nil {
			return d, false
		}
		d.scale = -int(exponent)
		text = text[:i]
	}
	text, d.negative = strings.CutPrefix(text, "-")
	if !d.negative {
		text = strings.TrimPrefix(text, "+")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if whole == "" && fraction == "" {
		return d, false
	}
	fraction = strings.TrimRight(fraction, "0")
	d.scale += len(fraction)
	if fraction == "" {
		significant := strings.TrimRight(whole, "0")
		d.scale -= len(whole) - len(significant)
		whole = significant
	}
	ok = d.digits.appendDigits(whole) && d.digits.appendDigits(fraction)
	return d, ok
}

// Append appends the number with no exponent, and with scale digits after the point.
func (d Decimal) Append(dst []byte) []byte {
	var room [maxDigits]byte
	digits := d.digits.format(&room)
	if d.negative {
		dst = append(dst, '-')
	}
	whole := max(0, len(digits)-max(0, d.scale))
	if whole == 0 {
		dst = append(dst, '0')
	} else {
		dst = append(dst, digits[:whole]...)
		dst = appendZeros(dst, -d.scale)
	}
	if d.scale <= 0 {
		return dst
	}
	dst = append(dst, '.')
	dst = appendZeros(dst, d.scale-len(digits))
	return append(dst, digits[whole:]...)
}

func appendZeros(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, '0')
	}
	return dst
}

// AppendExponent appends the number as its digits and a power of ten, such as 125e-90.
// The text is short whatever the scale is.
func (d Decimal) AppendExponent(dst []byte) []byte {
	exponent := -int64(d.scale)
	d.scale = 0
	dst = append(d.Append(dst), 'e')
	return strconv.AppendInt(dst, exponent, 10)
}

// Equal reports whether two decimals are the same number, whatever their scales.
func (d Decimal) Equal(other Decimal) bool {
	isExact := d.digits.shift(other.scale - d.scale)
	return isExact && d.digits == other.digits && (d.negative == other.negative || d.digits.isZero())
}

// FixedPoint is how a decimal or an integer is stored: little-endian, and counting in
// units of 10^-Scale.
type FixedPoint struct {
	Width    int // in bytes: 1, 2, 4, 8, 16 or 32
	Scale    int
	Unsigned bool

	bound uint256 // what a precision keeps the magnitude below, or zero
}

// MaxPrecision returns the most digits of a decimal that is 4, 8, 16 or 32 bytes wide.
func MaxPrecision(width int) int32 { return [...]int32{4: 9, 8: 18, 16: 38, 32: 76}[width] }

// SetPrecision makes Store refuse a number of more digits, which are at most 76.
func (p *FixedPoint) SetPrecision(digits int) {
	p.bound = uint256{1}
	p.bound.shift(digits)
}

// MaxTextSize returns the most bytes that [Decimal.Append] adds for a loaded value.
func (p *FixedPoint) MaxTextSize() int {
	digits := p.Width*5/2 + 1 // a byte is worth less than 2.5 digits
	return len("-0.") + max(digits, p.Scale, digits-p.Scale)
}

func (p *FixedPoint) isNegative(stored []byte) bool {
	return !p.Unsigned && int8(stored[p.Width-1]) < 0
}

// Load returns the number that src starts with.
func (p *FixedPoint) Load(src []byte) Decimal {
	d := Decimal{negative: p.isNegative(src), scale: p.Scale}
	d.digits.setBytes(src[:p.Width], d.negative)
	if d.negative {
		d.digits.negate()
	}
	return d
}

// Store puts d at the start of dst, and reports whether it fits exactly.
func (p *FixedPoint) Store(dst []byte, d Decimal) bool {
	digits := d.digits
	isExact := digits.shift(p.Scale - d.scale)
	if !isExact || !p.bound.isZero() && !digits.less(&p.bound) {
		return false
	}
	negative := d.negative && !digits.isZero()
	if negative {
		digits.negate()
	}
	digits.putBytes(dst[:p.Width])

	// It fits if the bytes that were stored give it back.
	var back uint256
	back.setBytes(dst[:p.Width], negative)
	return back == digits && negative == p.isNegative(dst)
}
