// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// The keys of a field's metadata that make it an extension type.
const (
	ExtensionTypeKeyName     = "ARROW:extension:name"
	ExtensionMetadataKeyName = "ARROW:extension:metadata"
)

// kindOf maps arrow-go's type IDs to kinds. It has none for a dictionary or an extension.
var kindOf = [64]wire.Kind{
	arrow.NULL: wire.Null, arrow.BOOL: wire.Bool,
	arrow.INT8: wire.Int8, arrow.INT16: wire.Int16, arrow.INT32: wire.Int32, arrow.INT64: wire.Int64,
	arrow.UINT8: wire.Uint8, arrow.UINT16: wire.Uint16, arrow.UINT32: wire.Uint32, arrow.UINT64: wire.Uint64,
	arrow.FLOAT16: wire.Float16, arrow.FLOAT32: wire.Float32, arrow.FLOAT64: wire.Float64,
	arrow.DECIMAL32: wire.Decimal32, arrow.DECIMAL64: wire.Decimal64,
	arrow.DECIMAL128: wire.Decimal128, arrow.DECIMAL256: wire.Decimal256,
	arrow.DATE32: wire.Date32, arrow.DATE64: wire.Date64, arrow.TIME32: wire.Time32, arrow.TIME64: wire.Time64,
	arrow.TIMESTAMP: wire.Timestamp, arrow.DURATION: wire.Duration,
	arrow.INTERVAL_MONTHS: wire.IntervalYearMonth, arrow.INTERVAL_DAY_TIME: wire.IntervalDayTime,
	arrow.INTERVAL_MONTH_DAY_NANO: wire.IntervalMonthDayNano,
	arrow.BINARY:                  wire.Binary, arrow.LARGE_BINARY: wire.LargeBinary, arrow.BINARY_VIEW: wire.BinaryView,
	arrow.STRING: wire.String, arrow.LARGE_STRING: wire.LargeString, arrow.STRING_VIEW: wire.StringView,
	arrow.FIXED_SIZE_BINARY: wire.FixedSizeBinary,
	arrow.LIST:              wire.List, arrow.LARGE_LIST: wire.LargeList, arrow.FIXED_SIZE_LIST: wire.FixedSizeList,
	arrow.LIST_VIEW: wire.ListView, arrow.LARGE_LIST_VIEW: wire.LargeListView,
	arrow.STRUCT: wire.Struct, arrow.MAP: wire.Map, arrow.RUN_END_ENCODED: wire.RunEndEncoded,
	arrow.SPARSE_UNION: wire.SparseUnion, arrow.DENSE_UNION: wire.DenseUnion,
}

func kindOfType(t arrow.DataType) wire.Kind {
	if t == nil {
		return 0
	}
	id := t.ID()
	if uint(id) >= uint(len(kindOf)) {
		return 0
	}
	return kindOf[id]
}

// storageKind is kindOfType(storageOf(t)), with one call of ID for most types.
func storageKind(t arrow.DataType) wire.Kind {
	if kind := kindOfType(t); kind != 0 {
		return kind
	}
	return kindOfType(storageOf(t))
}

// isParameterized reports whether types of a known kind have parameters or children.
func isParameterized(kind wire.Kind) bool { return kind != 0 && plainTypes[kind] == nil }

func isEncoded(f *wire.Field) bool { return f.Dictionary.Index != 0 }

// usualBuffers is the most buffers that an array has, unless it holds views.
const usualBuffers = 3

// storageOf looks through extension types.
func storageOf(t arrow.DataType) arrow.DataType {
	for t != nil && t.ID() == arrow.EXTENSION {
		t = t.(arrow.ExtensionType).StorageType()
	}
	return t
}

// The types without parameters, and those with only a unit, are arrow-go's shared
// values, which its users compare by pointer.
var (
	plainTypes = [math.MaxUint8 + 1]arrow.DataType{
		wire.Null: arrow.Null, wire.Bool: arrow.FixedWidthTypes.Boolean,
		wire.Int8: arrow.PrimitiveTypes.Int8, wire.Int16: arrow.PrimitiveTypes.Int16,
		wire.Int32: arrow.PrimitiveTypes.Int32, wire.Int64: arrow.PrimitiveTypes.Int64,
		wire.Uint8: arrow.PrimitiveTypes.Uint8, wire.Uint16: arrow.PrimitiveTypes.Uint16,
		wire.Uint32: arrow.PrimitiveTypes.Uint32, wire.Uint64: arrow.PrimitiveTypes.Uint64,
		wire.Float16: arrow.FixedWidthTypes.Float16,
		wire.Float32: arrow.PrimitiveTypes.Float32, wire.Float64: arrow.PrimitiveTypes.Float64,
		wire.Date32: arrow.FixedWidthTypes.Date32, wire.Date64: arrow.FixedWidthTypes.Date64,
		wire.IntervalYearMonth:    arrow.FixedWidthTypes.MonthInterval,
		wire.IntervalDayTime:      arrow.FixedWidthTypes.DayTimeInterval,
		wire.IntervalMonthDayNano: arrow.FixedWidthTypes.MonthDayNanoInterval,
		wire.Binary:               arrow.BinaryTypes.Binary, wire.LargeBinary: arrow.BinaryTypes.LargeBinary,
		wire.String: arrow.BinaryTypes.String, wire.LargeString: arrow.BinaryTypes.LargeString,
		wire.BinaryView: arrow.BinaryTypes.BinaryView, wire.StringView: arrow.BinaryTypes.StringView,
	}
	timeTypes = [...]arrow.DataType{
		arrow.FixedWidthTypes.Time32s, arrow.FixedWidthTypes.Time32ms,
		arrow.FixedWidthTypes.Time64us, arrow.FixedWidthTypes.Time64ns,
	}
	durationTypes = [...]arrow.DataType{
		arrow.FixedWidthTypes.Duration_s, arrow.FixedWidthTypes.Duration_ms,
		arrow.FixedWidthTypes.Duration_us, arrow.FixedWidthTypes.Duration_ns,
	}
)
