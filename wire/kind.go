// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"fmt"

	"github.com/arrowwire/arrowwire/internal/columnar"
)

// Kind is a data type without its parameters, which the [Field] holds.
type Kind uint8

// The kinds of Arrow format 1.5. The zero Kind is none of them.
const (
	Null Kind = iota + 1
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float16
	Float32
	Float64
	Decimal32
	Decimal64
	Decimal128
	Decimal256
	Date32
	Date64
	Time32
	Time64
	Timestamp
	Duration
	IntervalYearMonth
	IntervalDayTime
	IntervalMonthDayNano
	Binary
	LargeBinary
	BinaryView
	String
	LargeString
	StringView
	FixedSizeBinary
	List
	LargeList
	ListView
	LargeListView
	FixedSizeList
	Struct
	Map
	SparseUnion
	DenseUnion
	RunEndEncoded
)

var kinds = [...]struct {
	name   string
	layout columnar.Layout
	width  int // of one entry of the values buffer
	number columnar.Storage
}{
	Null:                 {name: "null", layout: columnar.LayoutNull},
	Bool:                 {name: "bool", layout: columnar.LayoutBool},
	Int8:                 {name: "int8", layout: columnar.LayoutFixed, width: 1, number: columnar.Signed},
	Int16:                {name: "int16", layout: columnar.LayoutFixed, width: 2, number: columnar.Signed},
	Int32:                {name: "int32", layout: columnar.LayoutFixed, width: 4, number: columnar.Signed},
	Int64:                {name: "int64", layout: columnar.LayoutFixed, width: 8, number: columnar.Signed},
	Uint8:                {name: "uint8", layout: columnar.LayoutFixed, width: 1, number: columnar.Unsigned},
	Uint16:               {name: "uint16", layout: columnar.LayoutFixed, width: 2, number: columnar.Unsigned},
	Uint32:               {name: "uint32", layout: columnar.LayoutFixed, width: 4, number: columnar.Unsigned},
	Uint64:               {name: "uint64", layout: columnar.LayoutFixed, width: 8, number: columnar.Unsigned},
	Float16:              {name: "float16", layout: columnar.LayoutFixed, width: 2, number: columnar.Unsigned},
	Float32:              {name: "float32", layout: columnar.LayoutFixed, width: 4, number: columnar.Float},
	Float64:              {name: "float64", layout: columnar.LayoutFixed, width: 8, number: columnar.Float},
	Decimal32:            {name: "decimal32", layout: columnar.LayoutFixed, width: 4, number: columnar.Signed},
	Decimal64:            {name: "decimal64", layout: columnar.LayoutFixed, width: 8, number: columnar.Signed},
	Decimal128:           {name: "decimal128", layout: columnar.LayoutFixed, width: 16},
	Decimal256:           {name: "decimal256", layout: columnar.LayoutFixed, width: 32},
	Date32:               {name: "date32", layout: columnar.LayoutFixed, width: 4, number: columnar.Signed},
	Date64:               {name: "date64", layout: columnar.LayoutFixed, width: 8, number: columnar.Signed},
	Time32:               {name: "time32", layout: columnar.LayoutFixed, width: 4, number: columnar.Signed},
	Time64:               {name: "time64", layout: columnar.LayoutFixed, width: 8, number: columnar.Signed},
	Timestamp:            {name: "timestamp", layout: columnar.LayoutFixed, width: 8, number: columnar.Signed},
	Duration:             {name: "duration", layout: columnar.LayoutFixed, width: 8, number: columnar.Signed},
	IntervalYearMonth:    {name: "interval_year_month", layout: columnar.LayoutFixed, width: 4, number: columnar.Signed},
	IntervalDayTime:      {name: "interval_day_time", layout: columnar.LayoutFixed, width: 8},
	IntervalMonthDayNano: {name: "interval_month_day_nano", layout: columnar.LayoutFixed, width: 16},
	Binary:               {name: "binary", layout: columnar.LayoutBinary, width: 4},
	LargeBinary:          {name: "large_binary", layout: columnar.LayoutBinary, width: 8},
	BinaryView:           {name: "binary_view", layout: columnar.LayoutView, width: columnar.ViewSize},
	String:               {name: "string", layout: columnar.LayoutBinary, width: 4},
	LargeString:          {name: "large_string", layout: columnar.LayoutBinary, width: 8},
	StringView:           {name: "string_view", layout: columnar.LayoutView, width: columnar.ViewSize},
	FixedSizeBinary:      {name: "fixed_size_binary", layout: columnar.LayoutFixed},
	List:                 {name: "list", layout: columnar.LayoutList, width: 4},
	LargeList:            {name: "large_list", layout: columnar.LayoutList, width: 8},
	ListView:             {name: "list_view", layout: columnar.LayoutListView, width: 4},
	LargeListView:        {name: "large_list_view", layout: columnar.LayoutListView, width: 8},
	FixedSizeList:        {name: "fixed_size_list", layout: columnar.LayoutFixedList},
	Struct:               {name: "struct", layout: columnar.LayoutStruct},
	Map:                  {name: "map", layout: columnar.LayoutList, width: 4},
	SparseUnion:          {name: "sparse_union", layout: columnar.LayoutSparseUnion, width: 1, number: columnar.Signed},
	DenseUnion:           {name: "dense_union", layout: columnar.LayoutDenseUnion, width: 1, number: columnar.Signed},
	RunEndEncoded:        {name: "run_end_encoded", layout: columnar.LayoutRunEnd},
}

// String returns the kind's name in lower case, such as "large_string".
func (k Kind) String() string {
	if !k.known() {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kinds[k].name
}

// Width returns the bytes of one value, offset, view or union tag of the kind. It is zero
// for a kind that has none of those, for Bool, and for FixedSizeBinary, whose [Field] has a Size.
func (k Kind) Width() int {
	if !k.known() {
		return 0
	}
	return kinds[k].width
}

func (k Kind) known() bool { return k != 0 && int(k) < len(kinds) }

func (k Kind) isInteger() bool  { return k.isSigned() || k.isUnsigned() }
func (k Kind) isSigned() bool   { return k == Int8 || k == Int16 || k == Int32 || k == Int64 }
func (k Kind) isUnsigned() bool { return k == Uint8 || k == Uint16 || k == Uint32 || k == Uint64 }
func (k Kind) isText() bool     { return k == String || k == LargeString || k == StringView }
func (k Kind) isUnion() bool    { return k == SparseUnion || k == DenseUnion }
func (k Kind) canEndRuns() bool { return k == Int16 || k == Int32 || k == Int64 }

func (k Kind) isDecimal() bool {
	return k == Decimal32 || k == Decimal64 || k == Decimal128 || k == Decimal256
}

// hasUnit and hasSize report whether a [Field] of the kind has that parameter.
func (k Kind) hasUnit() bool { return k == Time32 || k == Time64 || k == Timestamp || k == Duration }
func (k Kind) hasSize() bool { return k == FixedSizeBinary || k == FixedSizeList }

// TimeUnit is the unit of a time, a timestamp or a duration.
type TimeUnit uint8

// The units.
const (
	Second TimeUnit = iota
	Millisecond
	Microsecond
	Nanosecond
)

// String returns "s", "ms", "us" or "ns".
func (u TimeUnit) String() string {
	if u > Nanosecond {
		return fmt.Sprintf("TimeUnit(%d)", uint8(u))
	}
	return [...]string{"s", "ms", "us", "ns"}[u]
}
