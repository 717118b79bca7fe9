// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"github.com/arrowwire/arrowwire/wire"
)

// maxScale bounds the zeros that one decimal's text can have. The widest has 76 digits.
const maxScale = 1000

func maxPrecision(k wire.Kind) int32 {
	switch k {
	case wire.Decimal32:
		return 9
	case wire.Decimal64:
		return 18
	case wire.Decimal128:
		return 38
	}
	return 76
}

// fixedPoint is how a decimal or an integer is stored: little-endian, and counting
// in units of ten to the power of -scale.
type fixedPoint struct {
	name     string
	width    int
	unsigned bool
	scale    int
	bound    uint256 // what a precision keeps the magnitude below, or zero
}

func fixedPointOf(f *wire.Field) fixedPoint {
	p := fixedPoint{name: describe(f), width: widthOf(f), unsigned: isUnsigned(f.Kind), scale: int(f.Scale)}
	if familyOf(f.Kind) == decimalFamily {
		p.bound = uint256{1}
		p.bound.shift(int(min(f.Precision, maxPrecision(f.Kind))))
	}
	return p
}

func (p *fixedPoint) load(src []byte) decimal {
	d := decimal{negative: !p.unsigned && int8(src[p.width-1]) < 0, scale: p.scale}
	d.digits.setBytes(src[:p.width], d.negative)
	if d.negative {
		d.digits.negate()
	}
	return d
}

// store puts d in dst, and reports whether it fits exactly.
func (p *fixedPoint) store(dst []byte, d decimal) bool {
	digits := d.digits
	if !digits.shift(p.scale-d.scale) || !p.bound.isZero() && !digits.less(&p.bound) {
		return false
	}
	negative := d.negative && !digits.isZero()
	if negative {
		digits.negate()
	}
	digits.putBytes(dst[:p.width])

	// It fits if the bytes that were stored give it back.
	var back uint256
	back.setBytes(dst[:p.width], negative)
	return back == digits && negative == (!p.unsigned && int8(dst[p.width-1]) < 0)
}

func (p *fixedPoint) errMisfit(row int, d decimal) *Error {
	return invalid(row, "%s does not fit %s", d.appendText(nil), p.name)
}

// decimals converts between a column and a Go type, of which one is a decimal and
// the other a decimal or an integer.
type decimals struct{ column, stored fixedPoint }

func decimalsFor(s *shape, f *wire.Field) scalar {
	d := &decimals{column: fixedPointOf(f)}
	d.stored = fixedPoint{name: s.typ.String(), width: int(s.typ.Size()), unsigned: isUnsigned(s.stored)}
	switch o := s.options; {
	case o.precision != 0:
		d.stored.name = describe(&wire.Field{Kind: s.stored, Precision: o.precision, Scale: o.scale})
		d.stored.scale = int(o.scale)
	case s.form == decimalForm:
		// arrow-go's decimals do not know their scale, so it is the column's.
		d.stored.scale = d.column.scale
	}
	return d
}

func (d *decimals) read(c wire.Column, rows []int, dst strided) *Error {
	if d.column.width == d.stored.width && d.column.scale == d.stored.scale && d.column.unsigned == d.stored.unsigned {
		return byteArrays{size: d.stored.width}.read(c, rows, dst)
	}
	for i, row := range rows {
		if row == absent {
			continue
		}
		value := d.column.load(c.Bytes(row))
		if !d.stored.store(bytesAt(dst.address(i), d.stored.width), value) {
			return d.stored.errMisfit(i, value)
		}
	}
	return nil
}

func (d *decimals) write(c *column, rows []address, offset uintptr) *Error {
	out := c.values.extendZero(len(rows) * d.column.width)
	for i, row := range rows {
		if row == nil {
			continue
		}
		value := d.stored.load(bytesAt(advance(row, offset), d.stored.width))
		if !d.column.store(out[i*d.column.width:], value) {
			return d.column.errMisfit(i, value)
		}
	}
	return nil
}
