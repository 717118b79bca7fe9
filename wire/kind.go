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
	Null:                 {"null", layoutNull, 0, noNumber},
	Bool:                 {"bool", layoutBool, 0, noNumber},
	Int8:                 {"int8", layoutFixed, 1, signedNumber},
	Int16:                {"int16", layoutFixed, 2, signedNumber},
	Int32:                {"int32", layoutFixed, 4, signedNumber},
	Int64:                {"int64", layoutFixed, 8, signedNumber},
	Uint8:                {"uint8", layoutFixed, 1, unsignedNumber},
	Uint16:               {"uint16", layoutFixed, 2, unsignedNumber},
	Uint32:               {"uint32", layoutFixed, 4, unsignedNumber},
	Uint64:               {"uint64", layoutFixed, 8, unsignedNumber},
	Float16:              {"float16", layoutFixed, 2, unsignedNumber},
	Float32:              {"float32", layoutFixed, 4, floatNumber},
	Float64:              {"float64", layoutFixed, 8, floatNumber},
	Decimal32:            {"decimal32", layoutFixed, 4, signedNumber},
	Decimal64:            {"decimal64", layoutFixed, 8, signedNumber},
	Decimal128:           {"decimal128", layoutFixed, 16, noNumber},
	Decimal256:           {"decimal256", layoutFixed, 32, noNumber},
	Date32:               {"date32", layoutFixed, 4, signedNumber},
	Date64:               {"date64", layoutFixed, 8, signedNumber},
	Time32:               {"time32", layoutFixed, 4, signedNumber},
	Time64:               {"time64", layoutFixed, 8, signedNumber},
	Timestamp:            {"timestamp", layoutFixed, 8, signedNumber},
	Duration:             {"duration", layoutFixed, 8, signedNumber},
	IntervalYearMonth:    {"interval_year_month", layoutFixed, 4, signedNumber},
	IntervalDayTime:      {"interval_day_time", layoutFixed, 8, noNumber},
	IntervalMonthDayNano: {"interval_month_day_nano", layoutFixed, 16, noNumber},
	Binary:               {"binary", layoutBinary, 4, noNumber},
	LargeBinary:          {"large_binary", layoutBinary, 8, noNumber},
	BinaryView:           {"binary_view", layoutView, viewSize, noNumber},
	String:               {"string", layoutBinary, 4, noNumber},
	LargeString:          {"large_string", layoutBinary, 8, noNumber},
	StringView:           {"string_view", layoutView, viewSize, noNumber},
	FixedSizeBinary:      {"fixed_size_binary", layoutFixed, 0, noNumber},
	List:                 {"list", layoutList, 4, noNumber},
	LargeList:            {"large_list", layoutList, 8, noNumber},
	ListView:             {"list_view", layoutListView, 4, noNumber},
	LargeListView:        {"large_list_view", layoutListView, 8, noNumber},
	FixedSizeList:        {"fixed_size_list", layoutFixedList, 0, noNumber},
	Struct:               {"struct", layoutStruct, 0, noNumber},
	Map:                  {"map", layoutList, 4, noNumber},
	SparseUnion:          {"sparse_union", layoutSparseUnion, 1, signedNumber},
	DenseUnion:           {"dense_union", layoutDenseUnion, 1, signedNumber},
	RunEndEncoded:        {"run_end_encoded", layoutRunEnd, 0, noNumber},
}

// String returns the kind's name in lower case, such as "large_string".
func (k Kind) String() string {
	if !k.known() {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kinds[k].name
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
