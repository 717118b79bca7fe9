// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"
	"strings"

	"github.com/arrowwire/arrowwire/wire"
)

// family groups the kinds of column that convert alike.
type family uint8

const (
	otherFamily family = iota // no Go type holds it
	nullFamily
	boolFamily
	integerFamily
	floatFamily
	decimalFamily
	dateFamily
	timeOfDayFamily
	timestampFamily
	durationFamily
	stringFamily // binary too
	listFamily   // maps too
	structFamily
)

// viewSize is the bytes of one view of a string, which holds inlineSize in place.
const (
	viewSize   = 16
	inlineSize = 12
)

// kinds holds each kind's family, and the bytes of one value, offset or view.
var kinds = [256]struct {
	family family
	width  int
}{
	wire.Null:            {family: nullFamily},
	wire.Bool:            {family: boolFamily},
	wire.Int8:            {family: integerFamily, width: 1},
	wire.Int16:           {family: integerFamily, width: 2},
	wire.Int32:           {family: integerFamily, width: 4},
	wire.Int64:           {family: integerFamily, width: 8},
	wire.Uint8:           {family: integerFamily, width: 1},
	wire.Uint16:          {family: integerFamily, width: 2},
	wire.Uint32:          {family: integerFamily, width: 4},
	wire.Uint64:          {family: integerFamily, width: 8},
	wire.Float16:         {family: floatFamily, width: 2},
	wire.Float32:         {family: floatFamily, width: 4},
	wire.Float64:         {family: floatFamily, width: 8},
	wire.Decimal32:       {family: decimalFamily, width: 4},
	wire.Decimal64:       {family: decimalFamily, width: 8},
	wire.Decimal128:      {family: decimalFamily, width: 16},
	wire.Decimal256:      {family: decimalFamily, width: 32},
	wire.Date32:          {family: dateFamily, width: 4},
	wire.Date64:          {family: dateFamily, width: 8},
	wire.Time32:          {family: timeOfDayFamily, width: 4},
	wire.Time64:          {family: timeOfDayFamily, width: 8},
	wire.Timestamp:       {family: timestampFamily, width: 8},
	wire.Duration:        {family: durationFamily, width: 8},
	wire.Binary:          {family: stringFamily, width: 4},
	wire.LargeBinary:     {family: stringFamily, width: 8},
	wire.BinaryView:      {family: stringFamily, width: viewSize},
	wire.String:          {family: stringFamily, width: 4},
	wire.LargeString:     {family: stringFamily, width: 8},
	wire.StringView:      {family: stringFamily, width: viewSize},
	wire.FixedSizeBinary: {family: stringFamily},
	wire.List:            {family: listFamily, width: 4},
	wire.LargeList:       {family: listFamily, width: 8},
	wire.ListView:        {family: listFamily, width: 4},
	wire.LargeListView:   {family: listFamily, width: 8},
	wire.FixedSizeList:   {family: listFamily},
	wire.Map:             {family: listFamily, width: 4},
	wire.Struct:          {family: structFamily},
}

func familyOf(k wire.Kind) family { return kinds[k].family }

// widthOf returns the bytes of one of a field's values, offsets or views.
func widthOf(f *wire.Field) int {
	if f.Kind == wire.FixedSizeBinary {
		return int(f.Size)
	}
	return kinds[f.Kind].width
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

func isNested(k wire.Kind) bool { return familyOf(k) == listFamily || k == wire.Struct }

// isBytes reports whether each value is a run of whole bytes.
func isBytes(k wire.Kind) bool {
	return familyOf(k) != otherFamily && k != wire.Null && k != wire.Bool && !isNested(k)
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

// findField returns the position of the one field that has the name, or -1.
func findField(fields []wire.Field, name string) (int, *Error) {
	found := -1
	for i := range fields {
		if fields[i].Name != name {
			continue
		}
		if found >= 0 {
			return 0, invalid(noRow, "columns %d and %d both have this name", found, i)
		}
		found = i
	}
	return found, nil
}

// errNoColumn points out a column whose name differs only in case, the usual slip.
func errNoColumn(holder, name string, fields []wire.Field) *Error {
	for i := range fields {
		if strings.EqualFold(fields[i].Name, name) {
			return invalid(noRow, "the column is missing from %s, which has %q; names match exactly", holder, fields[i].Name)
		}
	}
	return invalid(noRow, "the column is missing from %s", holder)
}
