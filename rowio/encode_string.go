// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/number"
	"github.com/arrowwire/arrowwire/wire"
)

// This file writes strings, and all that is first made a string.

// stringWriter returns the writer of a string, of bytes or of text. A []byte is
// read as the string that its header starts with.
func stringWriter(s *shape, f *wire.Field) writer {
	var strings writer
	switch {
	case familyOf(f.Kind) == decimalFamily:
		strings = &decimalParser{column: fixedPointOf(f)}
	case hasStringOffsets(f.Kind) && widthOf(f) == 4:
		strings = offsetWriter[int32]{}
	case hasStringOffsets(f.Kind):
		strings = offsetWriter[int64]{}
	default:
		strings = bytesWriter{}
	}
	switch {
	case s.isTextOfUUIDs(f):
		strings = &stringMaker{strings: strings, stringOf: uuidParser()}
	case s.isBytesOfUUIDs(f):
		strings = &stringMaker{strings: strings, stringOf: uuidSpeller()}
	}
	switch s.form {
	case byteArrayForm:
		return &stringMaker{strings: strings, stringOf: viewArray(s.typ)}
	case textForm:
		return &stringMaker{strings: strings, stringOf: marshalFrom(s.typ)}
	}
	return strings
}

// offsetWriter writes strings as offsets into bytes.
type offsetWriter[T int32 | int64] struct{}

func (offsetWriter[T]) write(c *column, rows []address, offset uintptr) *Error {
	ends := extend[T](&c.values, len(rows))
	start, limit := len(c.data), columnar.LargestIndex(c.width, false)
	end, splits := start, 0
	for i, row := range rows {
		if !row.isNil() && *fieldAt[string](row, offset) != "" {
			value := *fieldAt[string](row, offset)
			if len(value) > limit-end {
				return errTooLarge(i, c.field, limit, "bytes")
			}
			end += len(value)
			// Nothing waits for this load, so it also fetches many strings at once for the copy.
			splits += oneIf(!utf8.RuneStart(value[0]))
		}
		ends[i] = T(end)
	}

	added := c.data.extend(end - start)
	free := added
	for _, row := range rows {
		if !row.isNil() {
			free = free[copy(free, *fieldAt[string](row, offset)):]
		}
	}
	// If the whole is valid, and no value starts within a character, each is valid.
	if !isUTF8(c.field.Kind) || splits == 0 && utf8.Valid(added) {
		return nil
	}
	for i, row := range rows {
		if !row.isNil() && !utf8.ValidString(*fieldAt[string](row, offset)) {
			return errNotUTF8(i, *fieldAt[string](row, offset))
		}
	}
	return nil
}

func errNotUTF8(row int, value string) *Error {
	return invalid(row, "%s is not UTF-8; store it as bytes", quote(value))
}

func errTooLarge(row int, f *wire.Field, limit int, what string) *Error {
	text := fmt.Sprintf("a %v column holds at most %d %s; encode fewer rows at once, or use the option large", f.Kind, limit, what)
	return newError(row, text, wire.ErrLimit)
}

// bytesWriter writes strings as views, or as values of a fixed size.
type bytesWriter struct{}

func (bytesWriter) write(c *column, rows []address, offset uintptr) *Error {
	for i, row := range rows {
		if row.isNil() {
			c.values.extendZero(c.width)
			continue
		}
		value := *fieldAt[string](row, offset)
		if c.field.Kind == wire.FixedSizeBinary && len(value) != c.width {
			return invalid(i, "%d bytes do not fit %s", len(value), describe(c.field))
		}
		if isUTF8(c.field.Kind) && !utf8.ValidString(value) {
			return errNotUTF8(i, value)
		}
		if err := c.appendValue(value); err != nil {
			return err.at(i)
		}
	}
	return nil
}

// appendValue appends one value's bytes, to a column of a kind that [isBytes].
func (c *column) appendValue(value string) *Error {
	switch k := c.field.Kind; {
	case isView(k):
		return c.appendView(value)
	case hasStringOffsets(k):
		if limit := columnar.LargestIndex(c.width, false); len(value) > limit-len(c.data) {
			return errTooLarge(noRow, c.field, limit, "bytes")
		}
		copy(c.data.extend(len(value)), value)
		columnar.PutInteger(c.values.extend(c.width), c.width, 0, int64(len(c.data)))
	default:
		copy(c.values.extend(c.width), value)
	}
	return nil
}

// appendView puts a long value in the data, which is the views' only buffer.
func (c *column) appendView(value string) *Error {
	start := len(c.data)
	if len(value) > columnar.InlineSize {
		if len(value) > math.MaxInt32-start {
			return errTooLarge(noRow, c.field, math.MaxInt32, "bytes")
		}
		copy(c.data.extend(len(value)), value)
	}
	columnar.PutView(columnar.ViewAt(c.values.extend(columnar.ViewSize), 0), value, start)
	return nil
}

// value undoes appendValue. The result is valid until the column changes.
func (c *column) value(row int) string {
	switch k := c.field.Kind; {
	case isView(k):
		return mem.String(columnar.ViewAt(c.values, row).In(c.data))
	case k == wire.String || k == wire.Binary:
		offsets := mem.Cast[int32](c.values)
		return mem.String(c.data[offsets[row]:offsets[row+1]])
	case k == wire.LargeString || k == wire.LargeBinary:
		offsets := mem.Cast[int64](c.values)
		return mem.String(c.data[offsets[row]:offsets[row+1]])
	}
	return mem.String(c.values[row*c.width:][:c.width])
}

// decimalParser writes strings as decimals.
type decimalParser struct{ column fixedPoint }

func (w *decimalParser) write(c *column, rows []address, offset uintptr) *Error {
	out := c.values.extendZero(len(rows) * c.width)
	for i, row := range rows {
		if row.isNil() {
			continue
		}
		text := *fieldAt[string](row, offset)
		value, ok := number.ParseDecimal(text)
		if !ok || !w.column.Store(out[i*c.width:], value) {
			return invalid(i, "%s is not a number that fits %s", quote(text), w.column.name)
		}
	}
	return nil
}

// stringMaker writes values that must first be made strings. It takes one at a
// time, as a MarshalText may reuse what it returned.
type stringMaker struct {
	strings  writer
	stringOf func(address) (string, *Error)
	value    string
	row      [1]address
}

func (w *stringMaker) write(c *column, rows []address, offset uintptr) *Error {
	defer func() { w.value = "" }()
	for i, row := range rows {
		w.row[0] = address{}
		if !row.isNil() {
			var err *Error
			if w.value, err = w.stringOf(advance(row, offset)); err != nil {
				return err.at(i)
			}
			w.row[0] = addressOf(&w.value)
		}
		if err := w.strings.write(c, w.row[:], 0); err != nil {
			return err.at(i)
		}
	}
	return nil
}

func viewArray(t reflect.Type) func(address) (string, *Error) {
	size := t.Len()
	return func(src address) (string, *Error) { return mem.String(bytesAt(src, size)), nil }
}

func marshalFrom(t reflect.Type) func(address) (string, *Error) {
	return func(src address) (string, *Error) {
		marshaler, _ := reflect.TypeAssert[encoding.TextMarshaler](pointerTo(t, src))
		text, err := marshaler.MarshalText()
		if err != nil {
			return "", failed("MarshalText", err)
		}
		return mem.String(text), nil
	}
}
