// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package canon spells out values in one form, whichever library holds them and
// however they are encoded, so that readers can be compared exactly.
//
// A null is "null", a boolean "true" or "false", and any other scalar its
// little-endian bytes in hexadecimal. A list is [a,b,] and a struct {a,b,}.
// Dictionaries, runs and unions give the value that they lead to.
package canon

import (
	"encoding/hex"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/wire"
)

// AppendWire appends every value of b, a line for each column.
func AppendWire(dst []byte, b *wire.Batch) []byte {
	for i := range b.NumColumns() {
		dst = append(wireRows(dst, b.Column(i)), '\n')
	}
	return dst
}

func wireRows(dst []byte, c wire.Column) []byte {
	for i := range c.Len() {
		dst = append(wireValue(dst, c, i), ',')
	}
	return dst
}

func wireValue(dst []byte, c wire.Column, i int) []byte {
	c, i = c.Resolve(i)
	if c.IsNull(i) {
		return append(dst, "null"...)
	}
	switch c.Field().Kind {
	case wire.Bool:
		return strconv.AppendBool(dst, c.Bool(i))
	case wire.List, wire.LargeList, wire.ListView, wire.LargeListView, wire.FixedSizeList, wire.Map:
		return append(wireRows(append(dst, '['), c.List(i)), ']')
	case wire.Struct:
		dst = append(dst, '{')
		for k := range c.NumChildren() {
			dst = append(wireValue(dst, c.Child(k), i), ',')
		}
		return append(dst, '}')
	}
	return hex.AppendEncode(dst, c.Bytes(i))
}

// AppendArrow is [AppendWire] for arrow-go's batches, through its own accessors.
func AppendArrow(dst []byte, b arrow.RecordBatch) []byte {
	for _, column := range b.Columns() {
		dst = append(arrowRows(dst, column, 0, int64(column.Len())), '\n')
	}
	return dst
}

func arrowRows(dst []byte, a arrow.Array, from, to int64) []byte {
	for i := from; i < to; i++ {
		dst = append(arrowValue(dst, a, int(i)), ',')
	}
	return dst
}

func arrowValue(dst []byte, a arrow.Array, i int) []byte {
	if a.DataType().ID() == arrow.NULL || a.IsNull(i) {
		return append(dst, "null"...)
	}
	switch a := a.(type) {
	case array.ExtensionArray:
		return arrowValue(dst, a.Storage(), i)
	case *array.Dictionary:
		return arrowValue(dst, a.Dictionary(), a.GetValueIndex(i))
	case *array.RunEndEncoded:
		return arrowValue(dst, a.Values(), a.GetPhysicalIndex(i))
	case *array.SparseUnion:
		return arrowValue(dst, a.Field(a.ChildID(i)), i)
	case *array.DenseUnion:
		return arrowValue(dst, a.Field(a.ChildID(i)), int(a.RawValueOffsets()[i]))
	case *array.Boolean:
		return strconv.AppendBool(dst, a.Value(i))
	case array.ListLike:
		from, to := a.ValueOffsets(i)
		return append(arrowRows(append(dst, '['), a.ListValues(), from, to), ']')
	case *array.Struct:
		dst = append(dst, '{')
		for k := range a.NumField() {
			dst = append(arrowValue(dst, a.Field(k), i), ',')
		}
		return append(dst, '}')
	case interface{ Value(int) string }:
		return hex.AppendEncode(dst, []byte(a.Value(i)))
	case interface{ Value(int) []byte }:
		return hex.AppendEncode(dst, a.Value(i))
	}
	width := a.DataType().(arrow.FixedWidthDataType).BitWidth() / 8
	return hex.AppendEncode(dst, a.Data().Buffers()[1].Bytes()[(a.Data().Offset()+i)*width:][:width])
}
