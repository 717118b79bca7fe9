// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
)

// The format gives a type as a tag and a table of parameters. These turn that into a kind, and the
// tables below serve the reverse too.

// plainKinds are the types whose tables have no fields.
var plainKinds = [...]Kind{
	flatbuf.TypeNull: Null, flatbuf.TypeBool: Bool, flatbuf.TypeStruct: Struct, flatbuf.TypeRunEndEncoded: RunEndEncoded,
	flatbuf.TypeBinary: Binary, flatbuf.TypeLargeBinary: LargeBinary, flatbuf.TypeBinaryView: BinaryView,
	flatbuf.TypeUtf8: String, flatbuf.TypeLargeUtf8: LargeString, flatbuf.TypeUtf8View: StringView,
	flatbuf.TypeList: List, flatbuf.TypeLargeList: LargeList,
	flatbuf.TypeListView: ListView, flatbuf.TypeLargeListView: LargeListView,
}

// The kinds that share a table, each at the value of the enum that tells them apart.
var (
	floatKinds    = []Kind{flatbuf.PrecisionHalf: Float16, flatbuf.PrecisionSingle: Float32, flatbuf.PrecisionDouble: Float64}
	dateKinds     = []Kind{flatbuf.DateUnitDay: Date32, flatbuf.DateUnitMillisecond: Date64}
	unionKinds    = []Kind{flatbuf.UnionModeSparse: SparseUnion, flatbuf.UnionModeDense: DenseUnion}
	intervalKinds = []Kind{
		flatbuf.IntervalUnitYearMonth:    IntervalYearMonth,
		flatbuf.IntervalUnitDayTime:      IntervalDayTime,
		flatbuf.IntervalUnitMonthDayNano: IntervalMonthDayNano,
	}
)

// parseType sets f's kind and its parameters.
func (p *schemaParser) parseType(f *Field, tag flatbuf.Type, t flatbuf.Table) (err *Error) {
	var unit flatbuf.TimeUnit
	switch tag {
	case flatbuf.TypeNONE:
		return invalid("corrupt schema: field has no type")
	case flatbuf.TypeInt:
		f.Kind, err = integerKind(flatbuf.Int(t))
	case flatbuf.TypeFloatingPoint:
		f.Kind, err = kindByEnum("floating-point precision", flatbuf.FloatingPoint(t).Precision(), floatKinds)
	case flatbuf.TypeDecimal:
		f.Precision = flatbuf.Decimal(t).Precision()
		f.Scale = flatbuf.Decimal(t).Scale()
		f.Kind, err = kindByWidth("decimal", flatbuf.Decimal(t).BitWidth(), Decimal32, Decimal64, Decimal128, Decimal256)
	case flatbuf.TypeDate:
		f.Kind, err = kindByEnum("date unit", flatbuf.Date(t).Unit(), dateKinds)
	case flatbuf.TypeTime:
		unit = flatbuf.Time(t).Unit()
		f.Kind, err = kindByWidth("time", flatbuf.Time(t).BitWidth(), Time32, Time64)
	case flatbuf.TypeTimestamp:
		unit = flatbuf.Timestamp(t).Unit()
		f.Kind = Timestamp
		f.TimeZone = p.string(flatbuf.Timestamp(t).TimeZone())
	case flatbuf.TypeDuration:
		unit = flatbuf.Duration(t).Unit()
		f.Kind = Duration
	case flatbuf.TypeInterval:
		f.Kind, err = kindByEnum("interval unit", flatbuf.Interval(t).Unit(), intervalKinds)
	case flatbuf.TypeFixedSizeBinary:
		f.Kind = FixedSizeBinary
		f.Size = flatbuf.FixedSizeBinary(t).ByteWidth()
	case flatbuf.TypeFixedSizeList:
		f.Kind = FixedSizeList
		f.Size = flatbuf.FixedSizeList(t).ListSize()
	case flatbuf.TypeMap:
		f.Kind = Map
		f.KeysSorted = flatbuf.Map(t).KeysSorted()
	case flatbuf.TypeUnion:
		f.Kind, err = kindByEnum("union mode", flatbuf.Union(t).Mode(), unionKinds)
		if err == nil {
			f.TypeIDs, err = parseTypeIDs(flatbuf.Union(t).TypeIDs())
		}
	default:
		if int(tag) >= len(plainKinds) {
			return unsupported("unknown type %d", tag)
		}
		f.Kind = plainKinds[tag]
	}
	if unit < 0 || unit > flatbuf.TimeUnitNanosecond {
		return unsupported("unknown time unit %d", unit)
	}
	f.Unit = TimeUnit(unit)
	return err
}

// hasFixedWidth reports whether a type has just a validity bitmap and a values
// buffer, whatever its width or its unit.
func hasFixedWidth(tag flatbuf.Type) bool {
	switch tag {
	case flatbuf.TypeInt, flatbuf.TypeFloatingPoint, flatbuf.TypeDecimal, flatbuf.TypeDate, flatbuf.TypeTime,
		flatbuf.TypeTimestamp, flatbuf.TypeDuration, flatbuf.TypeInterval:
		return true
	}
	return false
}

func integerKind(t flatbuf.Int) (Kind, *Error) {
	if t.Signed() {
		return kindByWidth("integer", t.BitWidth(), Int8, Int16, Int32, Int64)
	}
	return kindByWidth("integer", t.BitWidth(), Uint8, Uint16, Uint32, Uint64)
}

func kindByWidth(what string, bits int32, family ...Kind) (Kind, *Error) {
	for _, k := range family {
		if int32(8*kinds[k].width) == bits {
			return k, nil
		}
	}
	return 0, unsupported("unsupported %s bit width %d", what, bits)
}

func kindByEnum[E ~int16](what string, value E, family []Kind) (Kind, *Error) {
	if value < 0 || int(value) >= len(family) {
		return 0, unsupported("unknown %s %d", what, value)
	}
	return family[value], nil
}

func parseTypeIDs(ids flatbuf.Int32Vector) ([]int8, *Error) {
	var tags []int8
	for i := range ids.Len() {
		if ids.At(i) < 0 || ids.At(i) > math.MaxInt8 || i > math.MaxInt8 {
			return nil, invalid("union type id %d is out of range", ids.At(i))
		}
		tags = append(tags, int8(ids.At(i)))
	}
	return tags, nil
}
