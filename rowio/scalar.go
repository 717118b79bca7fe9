// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/number"
	"github.com/arrowwire/arrowwire/wire"
)

// This file and the other scalar_*.go convert values of a fixed size. Each conversion has
// its two directions side by side.

// scalar converts values of a fixed size, in both directions. It has no state.
type scalar interface {
	// read is as a reader's.
	read(c wire.Column, rows []int, dst strided) *Error
	// write is as a writer's, and appends to c's values.
	write(c *column, rows []address, offset uintptr) *Error
}

// scalarFor returns the conversion between a type and a field that it converts to,
// or nil if the type is no scalar.
func scalarFor(s *shape, f *wire.Field) scalar {
	switch {
	case s.form == boolForm && isBool8(f):
		return byteBools{}
	case s.form == boolForm:
		return bools{}
	case s.form == timeForm:
		return timesFor(s.options, f)
	case s.form == durationForm:
		return durationsFor(f)
	case s.form == byteArrayForm && f.Kind == wire.FixedSizeBinary && int(f.Size) == s.typ.Len():
		return byteArrays{size: s.typ.Len()}
	case familyOf(s.stored) == floatFamily && familyOf(f.Kind) == decimalFamily:
		return floatDecimalsFor(s, f)
	case s.form == decimalForm || s.form == numberForm && familyOf(f.Kind) == decimalFamily:
		return decimalsFor(s, f)
	case s.form == numberForm:
		return numbersFor[f.Kind](s.stored)
	}
	return nil
}

type bools struct{}

func (bools) read(c wire.Column, rows []int, dst strided) *Error {
	values, offset := c.Buffer(1), c.Offset()
	for i, row := range rows {
		if row != absent {
			*valueAt[bool](dst, i) = bitmap.Get(values, offset+row)
		}
	}
	return nil
}

func (bools) write(c *column, rows []address, offset uintptr) *Error {
	first := c.rows
	bits := c.values.extendBits(first + len(rows))
	for done := 0; done < len(rows); done += bitmap.WordBits {
		var word uint64
		for i, row := range rows[done:min(done+bitmap.WordBits, len(rows))] {
			if !row.isNil() {
				word |= uint64(oneIf(*fieldAt[bool](row, offset))) << (i & 63)
			}
		}
		bitmap.Or(bits, first+done, word)
	}
	return nil
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// byteArrays converts a [size]byte to and from fixed-size binary of that size.
type byteArrays struct{ size int }

func (b byteArrays) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row != absent {
			copy(bytesAt(dst.address(i), b.size), c.Bytes(row))
		}
	}
	return nil
}

func (b byteArrays) write(c *column, rows []address, offset uintptr) *Error {
	out := c.values.extendZero(len(rows) * b.size)
	for i, row := range rows {
		if !row.isNil() {
			copy(out[i*b.size:], bytesAt(advance(row, offset), b.size))
		}
	}
	return nil
}

// numbers converts between a column of C and a Go type whose underlying type is G.
type numbers[C, G wire.Number] struct{}

func (numbers[C, G]) read(c wire.Column, rows []int, dst strided) *Error {
	values := wire.Values[C](c)
	for i, row := range rows {
		if uint(row) >= uint(len(values)) { // absent
			continue
		}
		value := values[row]
		converted := G(value)
		if !isExact(value, converted) {
			return invalid(i, "%v does not fit %T", value, converted)
		}
		*valueAt[G](dst, i) = converted
	}
	return nil
}

func (numbers[C, G]) write(c *column, rows []address, offset uintptr) *Error {
	out := extend[C](&c.values, len(rows))
	for i, row := range rows {
		var value G
		if !row.isNil() {
			value = *fieldAt[G](row, offset)
		}
		converted := C(value)
		if !isExact(value, converted) {
			return invalid(i, "%v does not fit %T", value, converted)
		}
		out[i] = converted
	}
	return nil
}

// isExact reports whether to, a conversion of from, is the same number. It is
// written so that the compiler folds all that concerns the types.
func isExact[From, To wire.Number](from From, to To) bool {
	fromFloat, toFloat := From(1)/2 != 0, To(1)/2 != 0
	if fromFloat && toFloat {
		return From(to) == from || from != from //nolint:gocritic // true of NaN
	}
	// Some processors convert a float that is too large to the largest integer,
	// which rounds back to that float. Half of it tells the two apart.
	return From(to) == from && (to < 0) == (from < 0) &&
		(!fromFloat || To(from/2) == to/2) && (!toFloat || From(to/2) == from/2)
}

// numbersFor has, for each kind of column, what picks its conversion for the kind that Go stores.
var numbersFor = [...]func(stored wire.Kind) scalar{
	wire.Int8: numbersOf[int8], wire.Int16: numbersOf[int16], wire.Int32: numbersOf[int32], wire.Int64: numbersOf[int64],
	wire.Uint8: numbersOf[uint8], wire.Uint16: numbersOf[uint16], wire.Uint32: numbersOf[uint32], wire.Uint64: numbersOf[uint64],
	wire.Float16: halvesOf, wire.Float32: numbersOf[float32], wire.Float64: numbersOf[float64],
}

func numbersOf[C wire.Number](stored wire.Kind) scalar {
	return [...]scalar{
		wire.Int8: numbers[C, int8]{}, wire.Int16: numbers[C, int16]{}, wire.Int32: numbers[C, int32]{}, wire.Int64: numbers[C, int64]{},
		wire.Uint8: numbers[C, uint8]{}, wire.Uint16: numbers[C, uint16]{}, wire.Uint32: numbers[C, uint32]{}, wire.Uint64: numbers[C, uint64]{},
		wire.Float32: numbers[C, float32]{}, wire.Float64: numbers[C, float64]{},
	}[stored]
}

func halvesOf(stored wire.Kind) scalar {
	return [...]scalar{wire.Float32: halves[float32]{}, wire.Float64: halves[float64]{}}[stored]
}

// halves converts between a Float16 column and a Go float.
type halves[G float32 | float64] struct{}

func (halves[G]) read(c wire.Column, rows []int, dst strided) *Error {
	values := wire.Values[uint16](c)
	for i, row := range rows {
		if row != absent {
			*valueAt[G](dst, i) = G(number.FromHalf(values[row]))
		}
	}
	return nil
}

func (halves[G]) write(c *column, rows []address, offset uintptr) *Error {
	out := extend[uint16](&c.values, len(rows))
	for i, row := range rows {
		var value G
		if !row.isNil() {
			value = *fieldAt[G](row, offset)
		}
		out[i] = number.ToHalf(float64(value))
		if number.FromHalf(out[i]) != float64(value) && !math.IsNaN(float64(value)) {
			return invalid(i, "%v does not fit float16", value)
		}
	}
	return nil
}
