// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"cmp"
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/number"
)

// Field describes a column, or a child of one. An extension type is a field of
// its storage type, with the ARROW:extension keys in its Metadata.
type Field struct {
	Name     string
	Kind     Kind
	Nullable bool

	// KeysSorted says that each row of a Map is sorted by key.
	KeysSorted bool
	// Unit is that of a Time32, Time64, Timestamp or Duration.
	Unit TimeUnit
	// Precision and Scale are those of a decimal.
	Precision, Scale int32
	// Size counts the bytes of a FixedSizeBinary, or the items of a FixedSizeList.
	Size int32
	// TimeZone is that of a Timestamp, or empty for wall-clock time.
	TimeZone string
	// TypeIDs are the tags of a union's children; nil stands for 0, 1, 2 and so on.
	TypeIDs []int8

	// Children are the item of a list, the members of a struct or a union, the
	// struct of key and value of a Map, or the run ends and values of a
	// RunEndEncoded.
	Children []Field
	// Dictionary, unless zero, stores the column as indexes into a dictionary.
	// The rest of the field describes the dictionary's values.
	Dictionary Dictionary
	Metadata   []KeyValue
}

// Dictionary describes a field's dictionary encoding.
type Dictionary struct {
	// Index is the integer kind of the indexes, or zero for no dictionary.
	Index   Kind
	Ordered bool
	// ID ties the field to its dictionary messages. [NewSchema] assigns it.
	ID int64
}

// KeyValue is one entry of metadata. Keys may repeat.
type KeyValue struct{ Key, Value string }

func (f *Field) encoded() bool { return f.Dictionary.Index != 0 }

// complete verifies the field, whose children are complete already, and gives a
// union its default tags.
func (f *Field) complete() *Error {
	if !f.Kind.known() {
		return invalid("field has no known kind")
	}
	if f.encoded() && !f.Dictionary.Index.isInteger() {
		return invalid("dictionary indexes cannot be %v", f.Dictionary.Index)
	}
	if f.Size < 0 {
		return invalid("%v has size %d", f.Kind, f.Size)
	}
	needs64Bits := f.Unit > Millisecond
	if f.Unit > Nanosecond || f.Kind == Time32 && needs64Bits || f.Kind == Time64 && !needs64Bits {
		return invalid("%v cannot have unit %v", f.Kind, f.Unit)
	}
	children := 0
	switch kinds[f.Kind].layout {
	case columnar.LayoutStruct:
		return nil
	case columnar.LayoutSparseUnion, columnar.LayoutDenseUnion:
		return f.completeUnion()
	case columnar.LayoutList, columnar.LayoutListView, columnar.LayoutFixedList:
		children = 1
	case columnar.LayoutRunEnd:
		children = 2
	}
	if len(f.Children) != children {
		return invalid("%v has %d child fields, not %d", f.Kind, len(f.Children), children)
	}
	switch f.Kind {
	case Map:
		if entries := &f.Children[0]; entries.Kind != Struct || entries.encoded() || len(entries.Children) != 2 {
			return invalid("the child of a map must be a struct of key and value")
		}
	case RunEndEncoded:
		if ends := &f.Children[0]; !ends.Kind.canEndRuns() || ends.encoded() {
			return invalid("run ends must be int16, int32 or int64")
		}
	}
	return nil
}

// checkPortable refuses what arrow-go lets pass, and Arrow C++ cannot open.
func (f *Field) checkPortable() *Error {
	return cmp.Or(f.checkMapNullability(), f.checkPrecision())
}

func (f *Field) checkMapNullability() *Error {
	if f.Kind == Map && (f.Children[0].Nullable || f.Children[0].Children[0].Nullable) {
		return invalid("the entries and the keys of a map cannot be nullable")
	}
	return nil
}

func (f *Field) checkPrecision() *Error {
	if most := number.MaxPrecision(f.Kind.Width()); f.Kind.isDecimal() && (f.Precision < 1 || f.Precision > most) {
		return invalid("%v needs a precision from 1 to %d, not %d", f.Kind, most, f.Precision)
	}
	return nil
}

// clearUnusedParameters clears the parameters that f's kind lacks, and that no message carries.
func (f *Field) clearUnusedParameters() {
	if !f.Kind.hasUnit() {
		f.Unit = 0
	}
	if !f.Kind.isDecimal() {
		f.Precision, f.Scale = 0, 0
	}
	if !f.Kind.hasSize() {
		f.Size = 0
	}
	if f.Kind != Timestamp {
		f.TimeZone = ""
	}
	if !f.Kind.isUnion() {
		f.TypeIDs = nil
	}
	if f.Kind != Map {
		f.KeysSorted = false
	}
	if !f.encoded() {
		f.Dictionary = Dictionary{}
	}
}

func (f *Field) completeUnion() *Error {
	if len(f.Children) > math.MaxInt8+1 {
		return invalid("union has %d children, and tags for only 128", len(f.Children))
	}
	if len(f.TypeIDs) == 0 {
		for i := range f.Children {
			f.TypeIDs = append(f.TypeIDs, int8(i))
		}
	}
	if len(f.TypeIDs) != len(f.Children) {
		return invalid("union has %d type ids for %d children", len(f.TypeIDs), len(f.Children))
	}
	for i, id := range f.TypeIDs {
		if id < 0 || slices.Contains(f.TypeIDs[:i], id) {
			return invalid("union type id %d is negative or repeated", id)
		}
	}
	f.TypeIDs = slices.Clip(f.TypeIDs)
	return nil
}
