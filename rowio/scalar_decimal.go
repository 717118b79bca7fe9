// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"github.com/arrowwire/arrowwire/internal/number"
	"github.com/arrowwire/arrowwire/wire"
)

// This file converts decimals: to and from arrow-go's, integers and floats. As text they
// are strings to the other files.

// maxScale bounds the zeros that one decimal's text can have. The widest has 76 digits.
const maxScale = 1000

func maxPrecision(k wire.Kind) int32 { return number.MaxPrecision(k.Width()) }

// fixedPoint is how a decimal or an integer is stored, and its name in an error.
type fixedPoint struct {
	number.FixedPoint
	name string
}

func fixedPointOf(f *wire.Field) fixedPoint {
	p := fixedPoint{name: describe(f)}
	p.FixedPoint = number.FixedPoint{Width: widthOf(f), Scale: int(f.Scale), Unsigned: isUnsigned(f.Kind)}
	if familyOf(f.Kind) == decimalFamily {
		p.SetPrecision(int(min(f.Precision, maxPrecision(f.Kind))))
	}
	return p
}

func (p *fixedPoint) errMisfit(row int, d number.Decimal) *Error {
	return invalid(row, "%s does not fit %s", d.Append(nil), p.name)
}

// decimals converts between a column and a Go type, of which one is a decimal and
// the other a decimal or an integer.
type decimals struct{ column, stored fixedPoint }

func decimalsFor(s *shape, f *wire.Field) scalar {
	d := &decimals{column: fixedPointOf(f)}
	d.stored.name = s.typ.String()
	d.stored.FixedPoint = number.FixedPoint{Width: int(s.typ.Size()), Unsigned: isUnsigned(s.stored)}
	// arrow-go's decimals do not know their scale, so it is the tag's, or zero.
	if o := s.options; o.precision != 0 {
		d.stored.name = describe(&wire.Field{Kind: s.stored, Precision: o.precision, Scale: o.scale})
		d.stored.Scale = int(o.scale)
	}
	return d
}

func (d *decimals) read(c wire.Column, rows []int, dst strided) *Error {
	isVerbatim := d.column.Width == d.stored.Width && d.column.Scale == d.stored.Scale && d.column.Unsigned == d.stored.Unsigned
	if isVerbatim {
		return byteArrays{size: d.stored.Width}.read(c, rows, dst)
	}
	for i, row := range rows {
		if row == absent {
			continue
		}
		value := d.column.Load(c.Bytes(row))
		if !d.stored.Store(bytesAt(dst.address(i), d.stored.Width), value) {
			return d.stored.errMisfit(i, value)
		}
	}
	return nil
}

func (d *decimals) write(c *column, rows []address, offset uintptr) *Error {
	out := c.values.extendZero(len(rows) * d.column.Width)
	for i, row := range rows {
		if row.isNil() {
			continue
		}
		value := d.stored.Load(bytesAt(advance(row, offset), d.stored.Width))
		if !d.column.Store(out[i*d.column.Width:], value) {
			return d.column.errMisfit(i, value)
		}
	}
	return nil
}

// floatDecimals converts between a decimal column and a Go float that has the same digits.
type floatDecimals[G float32 | float64] struct{ column fixedPoint }

func floatDecimalsFor(s *shape, f *wire.Field) scalar {
	if s.stored == wire.Float32 {
		return &floatDecimals[float32]{column: fixedPointOf(f)}
	}
	return &floatDecimals[float64]{column: fixedPointOf(f)}
}

func (*floatDecimals[G]) bits() int { return 8 * int(sizeOf[G]()) }

func (d *floatDecimals[G]) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row == absent {
			continue
		}
		value := d.column.Load(c.Bytes(row))
		float, ok := value.Float(d.bits())
		if !ok {
			return invalid(i, "%s does not fit %T; read it as a string", value.Append(nil), G(0))
		}
		*valueAt[G](dst, i) = G(float)
	}
	return nil
}

func (d *floatDecimals[G]) write(c *column, rows []address, offset uintptr) *Error {
	out := c.values.extendZero(len(rows) * d.column.Width)
	for i, row := range rows {
		if row.isNil() {
			continue
		}
		float := *fieldAt[G](row, offset)
		value, ok := number.FromFloat(float64(float), d.bits())
		if !ok || !d.column.Store(out[i*d.column.Width:], value) {
			return invalid(i, "%v does not fit %s", float, d.column.name)
		}
	}
	return nil
}
