// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"encoding"
	"encoding/binary"
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// stringSource reads Go strings that point into the batch, or into a pool.
type stringSource interface {
	reader
	// size returns at least the bytes that some adjacent rows have.
	size(c wire.Column, from, to int) int64
}

// stringReader returns the reader of a string, of bytes or of text.
func (p *decodePlan) stringReader(s *shape, f *wire.Field, at position) reader {
	var source stringSource
	switch {
	case familyOf(f.Kind) == decimalFamily:
		source = &decimalStrings{column: fixedPointOf(f), pool: p.memory.pool(byteType)}
	case isView(f.Kind):
		source = viewStrings{}
	case f.Kind == wire.FixedSizeBinary:
		source = fixedStrings{width: int64(f.Size)}
	case widthOf(f) == 8:
		source = offsetStrings[int64]{}
	default:
		source = offsetStrings[int32]{}
	}

	var strings reader = source
	if !p.cfg.Borrow && familyOf(f.Kind) == stringFamily && s.form != byteArrayForm {
		strings = p.ownedStrings(source, at.repeated && s.form == stringForm)
	}
	switch s.form {
	case bytesForm:
		return &convertedStrings{reader: strings, convert: setBytes}
	case byteArrayForm:
		return &convertedStrings{reader: strings, convert: copyToArray(s.typ)}
	case textForm:
		return &convertedStrings{reader: strings, convert: unmarshalTo(s.typ)}
	}
	return strings
}

// borrowed is the part of a stringSource that takes no memory.
type borrowed struct{}

func (borrowed) measure(wire.Column, int, int) *Error { return nil }

type offsetStrings[T int32 | int64] struct{ borrowed }

func (offsetStrings[T]) size(c wire.Column, from, to int) int64 {
	if s, ok := offsetExtent[T](c, from, to, len(c.Buffer(2))); ok {
		return int64(s.size())
	}
	return 0
}

func (offsetStrings[T]) read(c wire.Column, rows []int, dst strided) *Error {
	offsets, data := wire.Offsets[T](c), asString(c.Buffer(2))
	for i, row := range rows {
		if row == absent {
			continue
		}
		from, to := offsets[row], offsets[row+1]
		if !inOrder(from, to, len(data)) {
			return errOffsets(i, from, to, len(data))
		}
		*valueAt[string](dst, i) = data[from:to]
	}
	return nil
}

type viewStrings struct{ borrowed }

func (viewStrings) size(c wire.Column, from, to int) (size int64) {
	for row := from; row < to; row++ {
		size += int64(len(c.Bytes(row)))
	}
	return size
}

func (viewStrings) read(c wire.Column, rows []int, dst strided) *Error {
	views := c.Buffer(1)
	for i, row := range rows {
		if row == absent {
			continue
		}
		// A view that is out of range gives no bytes, and so not those that it declares.
		value := c.String(row)
		if uint32(len(value)) != binary.LittleEndian.Uint32(views[(c.Offset()+row)*viewSize:]) {
			return invalid(i, "the view points outside its data buffers")
		}
		*valueAt[string](dst, i) = value
	}
	return nil
}

type fixedStrings struct {
	borrowed
	width int64
}

func (s fixedStrings) size(_ wire.Column, from, to int) int64 { return s.width * int64(to-from) }

func (fixedStrings) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row != absent {
			*valueAt[string](dst, i) = c.String(row)
		}
	}
	return nil
}

// decimalStrings writes decimals out in full, into a pool.
type decimalStrings struct {
	column fixedPoint
	pool   *pool
	text   []byte
}

func (s *decimalStrings) size(_ wire.Column, from, to int) int64 {
	return int64(s.column.MaxTextSize()) * int64(to-from)
}

func (s *decimalStrings) measure(c wire.Column, from, to int) *Error {
	return s.pool.reserve(s.size(c, from, to))
}

func (s *decimalStrings) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row == absent {
			continue
		}
		s.text = s.column.Load(c.Bytes(row)).Append(s.text[:0])
		if len(s.text) > s.pool.left() {
			return errUnmeasured(i)
		}
		*valueAt[string](dst, i) = asString(s.pool.takeCopy(asString(s.text)))
	}
	return nil
}

// convertedStrings reads strings, and makes a Go value of each.
type convertedStrings struct {
	reader
	convert func(value string, dst address) *Error
	values  []string
}

func (s *convertedStrings) read(c wire.Column, rows []int, dst strided) *Error {
	values := resize(&s.values, len(rows))
	defer clear(values)
	if err := s.reader.read(c, rows, stridedOf(values)); err != nil {
		return err
	}
	for i, row := range rows {
		if row == absent {
			continue
		}
		if err := s.convert(values[i], dst.address(i)); err != nil {
			return err.at(i)
		}
	}
	return nil
}

// setBytes keeps an empty value apart from a null, which is nil.
func setBytes(value string, dst address) *Error {
	b := asBytes(value)
	if b == nil {
		b = bytesAt(nothing, 0)
	}
	*fieldAt[[]byte](dst, 0) = b
	return nil
}

func copyToArray(t reflect.Type) func(string, address) *Error {
	size := t.Len()
	return func(value string, dst address) *Error {
		if len(value) != size {
			return invalid(noRow, "%d bytes do not fit %v", len(value), t)
		}
		copy(bytesAt(dst, size), value)
		return nil
	}
}

func unmarshalTo(t reflect.Type) func(string, address) *Error {
	return func(value string, dst address) *Error {
		target, _ := reflect.TypeAssert[encoding.TextUnmarshaler](pointerTo(t, dst))
		if err := target.UnmarshalText(asBytes(value)); err != nil {
			return failed(noRow, "UnmarshalText", err)
		}
		return nil
	}
}
