// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"time"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// This file gives each Arrow type the Go type that an any holds it in.

// natural is one of those Go types.
type natural struct {
	typ reflect.Type
	box func(address) any
}

func naturalFor[T any]() natural {
	return natural{typ: reflect.TypeFor[T](), box: func(a address) any { return *fieldAt[T](a, 0) }}
}

// naturalOf takes any field but a union's, whose values are its children's.
func naturalOf(f *wire.Field) natural {
	f = valuesOf(f)
	switch family := familyOf(f.Kind); {
	case family == nullFamily, family == boolFamily, isBool8(f):
		return naturalFor[bool]()
	case isUnsigned(f.Kind):
		return naturalFor[uint64]()
	case family == integerFamily:
		return naturalFor[int64]()
	case f.Kind == wire.Float64:
		return naturalFor[float64]()
	case family == floatFamily:
		return naturalFor[float32]()
	case isUTF8(f.Kind), family == decimalFamily, isUUID(f):
		return naturalFor[string]()
	case family == stringFamily:
		return naturalFor[[]byte]()
	case family == dateFamily, family == timeOfDayFamily, family == timestampFamily:
		return naturalFor[time.Time]()
	case family == durationFamily:
		return naturalFor[time.Duration]()
	case family == listFamily:
		return naturalFor[[]any]()
	}
	return naturalFor[map[string]any]()
}

// intervalPart is one of the integers that an interval is made of.
type intervalPart struct {
	name          string
	offset, width int
}

var intervalParts = map[wire.Kind][]intervalPart{
	wire.IntervalYearMonth:    {{name: "months", width: 4}},
	wire.IntervalDayTime:      {{name: "days", width: 4}, {name: "milliseconds", offset: 4, width: 4}},
	wire.IntervalMonthDayNano: {{name: "months", width: 4}, {name: "days", offset: 4, width: 4}, {name: "nanoseconds", offset: 8, width: 8}},
}

// intervals converts between an interval and a map[string]any of its parts.
type intervals struct {
	parts  []intervalPart
	memory *memory // for reading
}

func (v intervals) measure(_ wire.Column, from, to int) *Error {
	return v.memory.charge(int64(to-from), recordSize(len(v.parts))+uintptr(len(v.parts))*sizeOf[int64]())
}

func (v intervals) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row == absent {
			continue
		}
		record := make(map[string]any, len(v.parts))
		for _, part := range v.parts {
			record[part.name] = columnar.Integer(c.Bytes(row)[part.offset:], part.width, 0)
		}
		*valueAt[map[string]any](dst, i) = record
	}
	return nil
}

func (v intervals) write(c *column, rows []address, offset uintptr) *Error {
	for i, row := range rows {
		out := c.values.extendZero(c.width)
		if row.isNil() {
			continue
		}
		record := *fieldAt[map[string]any](row, offset)
		if len(record) != len(v.parts) {
			return invalid(i, "%s has %d parts, and the map has %d", describe(c.field), len(v.parts), len(record))
		}
		for _, part := range v.parts {
			value := reflect.ValueOf(record[part.name])
			if !value.CanInt() || part.width == 4 && int64(int32(value.Int())) != value.Int() {
				return invalid(i, "%s needs %q to be an integer of %d bits", describe(c.field), part.name, 8*part.width)
			}
			columnar.PutInteger(out[part.offset:], part.width, 0, value.Int())
		}
	}
	return nil
}
