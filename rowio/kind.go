// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"

	"github.com/arrowwire/arrowwire/wire"
)

// This file is what conversions need to know of Arrow's types.

// family groups the kinds of column that convert alike.
type family uint8

const (
	nullFamily family = iota
	boolFamily
	integerFamily
	floatFamily
	decimalFamily
	dateFamily
	timeOfDayFamily
	timestampFamily
	durationFamily
	intervalFamily
	stringFamily // binary too
	listFamily   // maps too
	structFamily
	unionFamily
	runFamily
)

var families = [256]family{
	wire.Null: nullFamily,
	wire.Bool: boolFamily,
	wire.Int8: integerFamily, wire.Int16: integerFamily, wire.Int32: integerFamily, wire.Int64: integerFamily,
	wire.Uint8: integerFamily, wire.Uint16: integerFamily, wire.Uint32: integerFamily, wire.Uint64: integerFamily,
	wire.Float16: floatFamily, wire.Float32: floatFamily, wire.Float64: floatFamily,
	wire.Decimal32: decimalFamily, wire.Decimal64: decimalFamily, wire.Decimal128: decimalFamily, wire.Decimal256: decimalFamily,
	wire.Date32: dateFamily, wire.Date64: dateFamily,
	wire.Time32: timeOfDayFamily, wire.Time64: timeOfDayFamily,
	wire.Timestamp:         timestampFamily,
	wire.Duration:          durationFamily,
	wire.IntervalYearMonth: intervalFamily, wire.IntervalDayTime: intervalFamily, wire.IntervalMonthDayNano: intervalFamily,
	wire.Binary: stringFamily, wire.LargeBinary: stringFamily, wire.BinaryView: stringFamily, wire.FixedSizeBinary: stringFamily,
	wire.String: stringFamily, wire.LargeString: stringFamily, wire.StringView: stringFamily,
	wire.List: listFamily, wire.LargeList: listFamily, wire.ListView: listFamily, wire.LargeListView: listFamily,
	wire.FixedSizeList: listFamily, wire.Map: listFamily,
	wire.Struct:      structFamily,
	wire.SparseUnion: unionFamily, wire.DenseUnion: unionFamily,
	wire.RunEndEncoded: runFamily,
}

func familyOf(k wire.Kind) family { return families[k] }

// widthOf returns the bytes of one of a field's values, offsets or views.
func widthOf(f *wire.Field) int {
	if f.Kind == wire.FixedSizeBinary {
		return int(f.Size)
	}
	return f.Kind.Width()
}

func isUnsigned(k wire.Kind) bool {
	return k == wire.Uint8 || k == wire.Uint16 || k == wire.Uint32 || k == wire.Uint64
}

func isUTF8(k wire.Kind) bool {
	return k == wire.String || k == wire.LargeString || k == wire.StringView
}

func isView(k wire.Kind) bool { return k == wire.StringView || k == wire.BinaryView }

func isListView(k wire.Kind) bool { return k == wire.ListView || k == wire.LargeListView }

// hasStringOffsets reports whether the values are offsets into bytes.
func hasStringOffsets(k wire.Kind) bool {
	return familyOf(k) == stringFamily && !isView(k) && k != wire.FixedSizeBinary
}

func isNested(k wire.Kind) bool {
	return familyOf(k) == listFamily || familyOf(k) == unionFamily || k == wire.Struct || k == wire.RunEndEncoded
}

// isBytes reports whether each value is a run of whole bytes.
func isBytes(k wire.Kind) bool { return k != wire.Null && k != wire.Bool && !isNested(k) }

// valuesOf looks through runs, to the field of their values.
func valuesOf(f *wire.Field) *wire.Field {
	for f.Kind == wire.RunEndEncoded {
		f = &f.Children[1]
	}
	return f
}

func hasDictionary(f *wire.Field) bool { return f.Dictionary.Index != 0 }

// isMap reports whether a list holds keys and values. Some libraries have no map
// type, and write back a map that they read as a plain list.
func isMap(f *wire.Field) bool {
	entries := &f.Children[0]
	if entries.Kind != wire.Struct || hasDictionary(entries) || len(entries.Children) != 2 {
		return false
	}
	return f.Kind == wire.Map || entries.Children[0].Name == "key" && entries.Children[1].Name == "value"
}

// describe names the type of a field's values.
func describe(f *wire.Field) string {
	switch familyOf(f.Kind) {
	case decimalFamily:
		return fmt.Sprintf("%v(%d,%d)", f.Kind, f.Precision, f.Scale)
	case timeOfDayFamily, timestampFamily, durationFamily:
		return fmt.Sprintf("%v(%v)", f.Kind, f.Unit)
	}
	if f.Kind == wire.FixedSizeBinary || f.Kind == wire.FixedSizeList {
		return fmt.Sprintf("%v(%d)", f.Kind, f.Size)
	}
	return f.Kind.String()
}
