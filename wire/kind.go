// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "fmt"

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

// layout is how a column's buffers and children hold its rows. All but null,
// the unions and run ends start with a validity bitmap.
type layout uint8

const (
	layoutNull        layout = iota // nothing
	layoutBool                      // values: a bit each
	layoutFixed                     // values: width bytes each
	layoutDictionary                // values: an index each
	layoutBinary                    // values: n+1 offsets into data
	layoutView                      // values: 16-byte views into the variadic buffers
	layoutList                      // values: n+1 offsets into the child
	layoutListView                  // values: n offsets into the child; data: n sizes
	layoutFixedList                 // Size rows of the child each
	layoutStruct                    // one row of every child each
	layoutSparseUnion               // values: a tag each, which picks the child
	layoutDenseUnion                // values: a tag each; data: an offset into that child
	layoutRunEnd                    // children: run ends, and a value for each run
)

// hasOffsets reports whether n rows have n+1 offsets for their values buffer.
func (l layout) hasOffsets() bool { return l == layoutBinary || l == layoutList }

// defersToChildren reports whether each row, null or not, is a row of some child.
func (l layout) defersToChildren() bool {
	return l == layoutSparseUnion || l == layoutDenseUnion || l == layoutRunEnd
}

// number is the family of Go types that can hold a fixed-width value.
type number uint8

const (
	noNumber number = iota
	signedNumber
	unsignedNumber
	floatNumber
)

const viewSize = 16

var kinds = [...]struct {
	name   string
	layout layout
	width  int // of one entry of the values buffer
	number number
}{
	Null:                 {name: "null", layout: layoutNull},
	Bool:                 {name: "bool", layout: layoutBool},
	Int8:                 {name: "int8", layout: layoutFixed, width: 1, number: signedNumber},
	Int16:                {name: "int16", layout: layoutFixed, width: 2, number: signedNumber},
	Int32:                {name: "int32", layout: layoutFixed, width: 4, number: signedNumber},
	Int64:                {name: "int64", layout: layoutFixed, width: 8, number: signedNumber},
	Uint8:                {name: "uint8", layout: layoutFixed, width: 1, number: unsignedNumber},
	Uint16:               {name: "uint16", layout: layoutFixed, width: 2, number: unsignedNumber},
	Uint32:               {name: "uint32", layout: layoutFixed, width: 4, number: unsignedNumber},
	Uint64:               {name: "uint64", layout: layoutFixed, width: 8, number: unsignedNumber},
	Float16:              {name: "float16", layout: layoutFixed, width: 2, number: unsignedNumber},
	Float32:              {name: "float32", layout: layoutFixed, width: 4, number: floatNumber},
	Float64:              {name: "float64", layout: layoutFixed, width: 8, number: floatNumber},
	Decimal32:            {name: "decimal32", layout: layoutFixed, width: 4, number: signedNumber},
	Decimal64:            {name: "decimal64", layout: layoutFixed, width: 8, number: signedNumber},
	Decimal128:           {name: "decimal128", layout: layoutFixed, width: 16},
	Decimal256:           {name: "decimal256", layout: layoutFixed, width: 32},
	Date32:               {name: "date32", layout: layoutFixed, width: 4, number: signedNumber},
	Date64:               {name: "date64", layout: layoutFixed, width: 8, number: signedNumber},
	Time32:               {name: "time32", layout: layoutFixed, width: 4, number: signedNumber},
	Time64:               {name: "time64", layout: layoutFixed, width: 8, number: signedNumber},
	Timestamp:            {name: "timestamp", layout: layoutFixed, width: 8, number: signedNumber},
	Duration:             {name: "duration", layout: layoutFixed, width: 8, number: signedNumber},
	IntervalYearMonth:    {name: "interval_year_month", layout: layoutFixed, width: 4, number: signedNumber},
	IntervalDayTime:      {name: "interval_day_time", layout: layoutFixed, width: 8},
	IntervalMonthDayNano: {name: "interval_month_day_nano", layout: layoutFixed, width: 16},
	Binary:               {name: "binary", layout: layoutBinary, width: 4},
	LargeBinary:          {name: "large_binary", layout: layoutBinary, width: 8},
	BinaryView:           {name: "binary_view", layout: layoutView, width: viewSize},
	String:               {name: "string", layout: layoutBinary, width: 4},
	LargeString:          {name: "large_string", layout: layoutBinary, width: 8},
	StringView:           {name: "string_view", layout: layoutView, width: viewSize},
	FixedSizeBinary:      {name: "fixed_size_binary", layout: layoutFixed},
	List:                 {name: "list", layout: layoutList, width: 4},
	LargeList:            {name: "large_list", layout: layoutList, width: 8},
	ListView:             {name: "list_view", layout: layoutListView, width: 4},
	LargeListView:        {name: "large_list_view", layout: layoutListView, width: 8},
	FixedSizeList:        {name: "fixed_size_list", layout: layoutFixedList},
	Struct:               {name: "struct", layout: layoutStruct},
	Map:                  {name: "map", layout: layoutList, width: 4},
	SparseUnion:          {name: "sparse_union", layout: layoutSparseUnion, width: 1, number: signedNumber},
	DenseUnion:           {name: "dense_union", layout: layoutDenseUnion, width: 1, number: signedNumber},
	RunEndEncoded:        {name: "run_end_encoded", layout: layoutRunEnd},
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

// maxPrecision returns the most digits of a decimal, and zero for any other kind.
func (k Kind) maxPrecision() int32 {
	if !k.isDecimal() {
		return 0
	}
	return [...]int32{9, 18, 38, 76}[k-Decimal32]
}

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
