// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"encoding"
	"reflect"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// This file reads strings in two steps: a source points them into the batch, and then they
// are copied (decode_string_owned.go) or converted.

// stringReader returns the reader of a string, of bytes or of text.
func (p *decodePlan) stringReader(s *shape, f *wire.Field, at position) reader {
	strings := p.plainStrings(s, f, at)
	switch {
	case s.isBytesOfUUIDs(f):
		return &convertingReader[string]{reader: strings, convert: setUUID(s)}
	case s.form == bytesForm && implements(s.typ, jsonMarshalerType):
		return &convertingReader[string]{reader: strings, convert: setJSON}
	case s.form == bytesForm:
		return &convertingReader[string]{reader: strings, convert: setBytes}
	case s.form == byteArrayForm:
		return &convertingReader[string]{reader: strings, convert: copyToArray(s.typ)}
	case s.form == textForm:
		return &convertingReader[string]{reader: strings, convert: unmarshalTo(s.typ)}
	}
	return strings
}

// plainStrings returns a reader of Go strings that last for as long as the shape needs.
func (p *decodePlan) plainStrings(s *shape, f *wire.Field, at position) reader {
	switch {
	case familyOf(f.Kind) == decimalFamily:
		column := fixedPointOf(f)
		spell := func(dst, value []byte) ([]byte, *Error) { return column.Load(value).Append(dst), nil }
		return &spelledStrings{spell: spell, maxSize: column.MaxTextSize(), pool: p.memory.pool(byteType)}
	case s.isTextOfUUIDs(f):
		return &spelledStrings{spell: spellUUID, maxSize: uuidTextSize, pool: p.memory.pool(byteType)}
	case s.form == byteArrayForm:
		return sourceOf(f)
	case p.cfg.Borrow && (s.options.unshared || s.form == textForm):
		return chargedStrings{reader: sourceOf(f), memory: p.memory.use()}
	case p.cfg.Borrow:
		return sourceOf(f)
	}
	// Sharing takes a number for each of the values, which must cost no more than they do.
	isTiny := f.Kind == wire.FixedSizeBinary && uintptr(f.Size) < sizeOf[entryNumber]()
	return p.ownedStrings(sourceOf(f), at.repeated && s.sharesText() && !isTiny)
}

// sharesText reports whether rows with the same value of a dictionary need only one copy.
func (s *shape) sharesText() bool { return s.form == stringForm && !s.options.unshared }

// sourceOf returns a reader of Go strings that point into the batch.
func sourceOf(f *wire.Field) reader {
	switch {
	case !hasStringOffsets(f.Kind):
		return slotStrings{}
	case widthOf(f) == 8:
		return offsetStrings[int64]{}
	}
	return offsetStrings[int32]{}
}

// chargedStrings counts borrowed text against the limit, as what takes it next has the
// work of a copy, and may make one.
type chargedStrings struct {
	reader
	memory *memory
}

func (s chargedStrings) measure(c wire.Column, from, to int) *Error {
	return s.memory.charge(textSize(c, from, to), 1)
}

// textSize returns at least the bytes that some adjacent rows have.
func textSize(c wire.Column, from, to int) int64 {
	return columnar.Column(c.Slice(from, to)).ByteSize()
}

// borrowed is the part of a reader that takes no memory.
type borrowed struct{}

func (borrowed) measure(wire.Column, int, int) *Error { return nil }

type offsetStrings[T int32 | int64] struct{ borrowed }

func (offsetStrings[T]) read(c wire.Column, rows []int, dst strided) *Error {
	offsets, data := wire.Offsets[T](c), mem.String(c.Buffer(2))
	for i, row := range rows {
		if row == absent {
			continue
		}
		from, to := uint64(offsets[row]), uint64(offsets[row+1]) // so a negative one is huge
		if from > to || to > uint64(len(data)) {
			return invalid(i, "offsets run from %d to %d, and there are %d bytes", int64(from), int64(to), len(data))
		}
		*valueAt[string](dst, i) = data[from:to]
	}
	return nil
}

// slotStrings reads views, and values of a fixed size.
type slotStrings struct{ borrowed }

func (slotStrings) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row == absent {
			continue
		}
		value, ok := columnar.Column(c).CheckedBytes(row)
		if !ok {
			return invalid(i, "the view points outside its data buffers")
		}
		*valueAt[string](dst, i) = mem.String(value)
	}
	return nil
}

// spelledStrings writes decimals or UUIDs out as text, into a pool.
type spelledStrings struct {
	spell   func(dst, value []byte) ([]byte, *Error)
	maxSize int // of one text
	pool    *pool
	text    []byte
}

func (s *spelledStrings) measure(_ wire.Column, from, to int) *Error {
	return s.pool.reserve(int64(s.maxSize) * int64(to-from))
}

func (s *spelledStrings) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row == absent {
			continue
		}
		var err *Error
		s.text, err = s.spell(s.text[:0], c.Bytes(row))
		if err != nil {
			return err.at(i)
		}
		if len(s.text) > s.pool.left() {
			return errUnmeasured(i)
		}
		*valueAt[string](dst, i) = mem.String(s.pool.takeCopy(mem.String(s.text)))
	}
	return nil
}

// setBytes keeps an empty value apart from a null, which is nil.
func setBytes(value string, dst address) *Error {
	b := asBytes(value)
	if b == nil {
		b = []byte{}
	}
	*fieldAt[[]byte](dst, 0) = b
	return nil
}

// setJSON leaves an empty json.RawMessage nil, which it was when it was written. An empty
// one that is not nil would not marshal.
func setJSON(value string, dst address) *Error {
	if value == "" {
		return nil
	}
	return setBytes(value, dst)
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
			return failed("UnmarshalText", err)
		}
		return nil
	}
}
