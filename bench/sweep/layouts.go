// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"math/rand/v2"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var (
	number  = arrow.PrimitiveTypes.Int64
	text    = arrow.BinaryTypes.String
	members = []arrow.Field{{Name: "n", Type: number, Nullable: true}, {Name: "s", Type: text, Nullable: true}}
)

type layout struct {
	name string
	kind arrow.DataType
}

var layouts = []layout{
	{name: "null", kind: arrow.Null},
	{name: "bool", kind: arrow.FixedWidthTypes.Boolean},
	{name: "int64", kind: number},
	{name: "decimal128", kind: &arrow.Decimal128Type{Precision: 20, Scale: 2}},
	{name: "fixed binary", kind: &arrow.FixedSizeBinaryType{ByteWidth: 16}},
	{name: "string", kind: text},
	{name: "large string", kind: arrow.BinaryTypes.LargeString},
	{name: "string view", kind: arrow.BinaryTypes.StringView},
	{name: "list", kind: arrow.ListOf(number)},
	{name: "large list", kind: arrow.LargeListOf(number)},
	{name: "list view", kind: arrow.ListViewOf(number)},
	{name: "large list view", kind: arrow.LargeListViewOf(number)},
	{name: "fixed list", kind: arrow.FixedSizeListOf(3, number)},
	{name: "struct", kind: arrow.StructOf(members...)},
	{name: "map", kind: arrow.MapOf(text, number)},
	{name: "sparse union", kind: arrow.SparseUnionOf(members, []arrow.UnionTypeCode{0, 1})},
	{name: "dense union", kind: arrow.DenseUnionOf(members, []arrow.UnionTypeCode{0, 1})},
	{name: "run ends", kind: arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int32, number)},
	{name: "dictionary", kind: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: text}},
}

// filler appends seeded values to arrow-go's builders.
type filler struct {
	*rand.Rand
	nullShare float64
}

// newColumn returns the same rows on every call.
func newColumn(kind arrow.DataType, rows int, nullShare float64) arrow.Array {
	f := filler{Rand: rand.New(rand.NewPCG(1, 2)), nullShare: nullShare}
	b := array.NewBuilder(memory.DefaultAllocator, kind)
	for b.Len() < rows {
		f.valueOrNull(b)
	}
	return array.NewSlice(b.NewArray(), 0, int64(rows)) // a last run may be longer
}

func (f filler) valueOrNull(b array.Builder) {
	if f.Float64() < f.nullShare {
		b.AppendNull()
	} else {
		f.value(b)
	}
}

// word returns one of 400, from 1 to 25 bytes long.
func (f filler) word() string {
	return strings.Repeat(string(rune('a'+f.IntN(16))), 1+f.IntN(25))
}

func (f filler) value(builder array.Builder) {
	switch b := builder.(type) {
	case *array.NullBuilder:
		b.AppendNull()
	case *array.BooleanBuilder:
		b.Append(f.IntN(2) == 0)
	case *array.Int64Builder:
		b.Append(f.Int64())
	case *array.Decimal128Builder:
		b.Append(decimal128.FromI64(f.Int64()))
	case *array.FixedSizeBinaryBuilder:
		b.Append([]byte(strings.Repeat(f.word(), 16)[:16]))
	case array.StringLikeBuilder:
		b.Append(f.word())
	case *array.BinaryDictionaryBuilder:
		must(b.AppendString(f.word()))
	default:
		f.nestedValue(builder)
	}
}

func (f filler) nestedValue(builder array.Builder) {
	switch b := builder.(type) {
	case *array.MapBuilder:
		b.Append(true)
		for range f.IntN(4) {
			f.value(b.KeyBuilder())
			f.valueOrNull(b.ItemBuilder())
		}
	case *array.FixedSizeListBuilder:
		b.Append(true)
		f.items(b.ValueBuilder(), 3)
	case array.VarLenListLikeBuilder:
		items := f.IntN(6)
		b.AppendWithSize(true, items)
		f.items(b.ValueBuilder(), items)
	case *array.StructBuilder:
		b.Append(true)
		f.valueOrNull(b.FieldBuilder(0))
		f.valueOrNull(b.FieldBuilder(1))
	case *array.SparseUnionBuilder:
		b.Append(arrow.UnionTypeCode(f.IntN(2)))
		f.valueOrNull(b.Child(0))
		f.valueOrNull(b.Child(1))
	case *array.DenseUnionBuilder:
		member := f.IntN(2)
		b.Append(arrow.UnionTypeCode(member))
		f.valueOrNull(b.Child(member))
	case *array.RunEndEncodedBuilder:
		b.Append(1 + f.Uint64N(8))
		f.valueOrNull(b.ValueBuilder())
	default:
		panic("no values for " + builder.Type().String())
	}
}

func (f filler) items(b array.Builder, n int) {
	for range n {
		f.valueOrNull(b)
	}
}
