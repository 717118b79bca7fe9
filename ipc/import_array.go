// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// arrayType makes arrow-go's arrays of one Go type, with one allocation for all of a
// batch's. Its functions for many arrays act on those at the given columns.
type arrayType struct {
	sample arrow.DataType // one that has such arrays
	// nested is set if an array makes further arrays, which only its Release frees.
	nested bool

	// fill makes a blank array one of data, with one reference.
	fill func(a arrow.Array, data *array.Data)
	// allocate makes blank arrays, and blank makes used ones so.
	allocate, blank func(arrays []arrow.Array, columns []int)
	// unshared reports whether each array has exactly one reference.
	unshared func(arrays []arrow.Array, columns []int) bool
	// countIsReadable proves that unshared can be believed.
	countIsReadable func() bool
}

type arrayPointer[A any] interface {
	*A
	arrow.Array
}

func newArrayType[A any, P arrayPointer[A]](sample arrow.DataType, blank *A, fill func(arrow.Array, *array.Data)) *arrayType {
	count := mem.FindCounter[A](countField)
	_, hasChildren := sample.(arrow.NestedType)
	return &arrayType{
		sample: sample,
		nested: hasChildren || sample.ID() == arrow.DICTIONARY,
		fill:   fill,
		allocate: func(arrays []arrow.Array, columns []int) {
			all := make([]A, len(columns))
			for i, column := range columns {
				all[i] = *blank
				arrays[column] = P(&all[i])
			}
		},
		blank: func(arrays []arrow.Array, columns []int) {
			for _, column := range columns {
				*arrays[column].(P) = *blank
			}
		},
		unshared: func(arrays []arrow.Array, columns []int) bool {
			for _, column := range columns {
				if count.Load(arrays[column].(P)) != 1 {
					return false
				}
			}
			return true
		},
		countIsReadable: func() bool {
			a, ok := array.MakeArrayOfNull(memory.NewGoAllocator(), sample, 0).(P)
			return ok && followsReferences(count, a)
		},
	}
}

// byReset is the type of an array whose Reset takes a *Data. That leaves its count
// alone, so the blank array has the reference already.
func byReset[A any, P interface {
	arrayPointer[A]
	Reset(*array.Data)
}](sample arrow.DataType, blank P) *arrayType {
	blank.Retain()
	return newArrayType[A, P](sample, blank, func(a arrow.Array, d *array.Data) { a.(P).Reset(d) })
}

// textByReset is byReset for the string arrays, whose Reset takes an interface.
func textByReset[A any, P interface {
	arrayPointer[A]
	Reset(arrow.ArrayData)
}](sample arrow.DataType, blank P) *arrayType {
	blank.Retain()
	return newArrayType[A, P](sample, blank, func(a arrow.Array, d *array.Data) { a.(P).Reset(d) })
}

// blankTimestamp has the settings that only the constructor gives, and no data.
func blankTimestamp() *array.Timestamp {
	a := array.NewTimestampData(array.NewData(arrow.FixedWidthTypes.Timestamp_s, 0, make([]*memory.Buffer, 2), nil, 0, 0))
	a.Release()
	return a
}

// arrayTypes is indexed by type ID. A column of any other type gets its array from
// array.MakeFromData, as arrow-go has no way to make one in place.
var arrayTypes = indexByID(
	byReset(arrow.PrimitiveTypes.Int8, new(array.Int8)),
	byReset(arrow.PrimitiveTypes.Int16, new(array.Int16)),
	byReset(arrow.PrimitiveTypes.Int32, new(array.Int32)),
	byReset(arrow.PrimitiveTypes.Int64, new(array.Int64)),
	byReset(arrow.PrimitiveTypes.Uint8, new(array.Uint8)),
	byReset(arrow.PrimitiveTypes.Uint16, new(array.Uint16)),
	byReset(arrow.PrimitiveTypes.Uint32, new(array.Uint32)),
	byReset(arrow.PrimitiveTypes.Uint64, new(array.Uint64)),
	byReset(arrow.PrimitiveTypes.Float32, new(array.Float32)),
	byReset(arrow.PrimitiveTypes.Float64, new(array.Float64)),
	byReset(arrow.FixedWidthTypes.Date32, new(array.Date32)),
	byReset(arrow.FixedWidthTypes.Date64, new(array.Date64)),
	byReset(arrow.FixedWidthTypes.Time32s, new(array.Time32)),
	byReset(arrow.FixedWidthTypes.Time64us, new(array.Time64)),
	byReset(arrow.FixedWidthTypes.Duration_s, new(array.Duration)),
	byReset(arrow.FixedWidthTypes.Timestamp_s, blankTimestamp()),
	textByReset(arrow.BinaryTypes.String, new(array.String)),
	textByReset(arrow.BinaryTypes.LargeString, new(array.LargeString)),
	textByReset(arrow.BinaryTypes.StringView, new(array.StringView)),

	// These have no Reset, and are copied from their constructors. Each is spelled out
	// because only a direct call inlines, which keeps its result off the heap.
	newArrayType(arrow.FixedWidthTypes.Boolean, new(array.Boolean), func(a arrow.Array, d *array.Data) {
		*a.(*array.Boolean) = *array.NewBooleanData(d)
	}),
	newArrayType(arrow.FixedWidthTypes.Float16, new(array.Float16), func(a arrow.Array, d *array.Data) {
		*a.(*array.Float16) = *array.NewFloat16Data(d)
	}),
	newArrayType(arrow.FixedWidthTypes.MonthInterval, new(array.MonthInterval), func(a arrow.Array, d *array.Data) {
		*a.(*array.MonthInterval) = *array.NewMonthIntervalData(d)
	}),
	newArrayType(arrow.FixedWidthTypes.DayTimeInterval, new(array.DayTimeInterval), func(a arrow.Array, d *array.Data) {
		*a.(*array.DayTimeInterval) = *array.NewDayTimeIntervalData(d)
	}),
	newArrayType(arrow.FixedWidthTypes.MonthDayNanoInterval, new(array.MonthDayNanoInterval), func(a arrow.Array, d *array.Data) {
		*a.(*array.MonthDayNanoInterval) = *array.NewMonthDayNanoIntervalData(d)
	}),
	newArrayType(arrow.BinaryTypes.Binary, new(array.Binary), func(a arrow.Array, d *array.Data) {
		*a.(*array.Binary) = *array.NewBinaryData(d)
	}),
	newArrayType(arrow.BinaryTypes.LargeBinary, new(array.LargeBinary), func(a arrow.Array, d *array.Data) {
		*a.(*array.LargeBinary) = *array.NewLargeBinaryData(d)
	}),
	newArrayType(arrow.BinaryTypes.BinaryView, new(array.BinaryView), func(a arrow.Array, d *array.Data) {
		*a.(*array.BinaryView) = *array.NewBinaryViewData(d)
	}),
	newArrayType(arrow.ListOf(arrow.Null), new(array.List), func(a arrow.Array, d *array.Data) {
		*a.(*array.List) = *array.NewListData(d)
	}),
	newArrayType(arrow.LargeListOf(arrow.Null), new(array.LargeList), func(a arrow.Array, d *array.Data) {
		*a.(*array.LargeList) = *array.NewLargeListData(d)
	}),
	newArrayType(arrow.FixedSizeListOf(1, arrow.Null), new(array.FixedSizeList), func(a arrow.Array, d *array.Data) {
		*a.(*array.FixedSizeList) = *array.NewFixedSizeListData(d)
	}),
	newArrayType(&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.Null}, new(array.Dictionary), func(a arrow.Array, d *array.Data) {
		*a.(*array.Dictionary) = *array.NewDictionaryData(d)
	}),
)

func indexByID(types ...*arrayType) map[arrow.Type]*arrayType {
	byID := make(map[arrow.Type]*arrayType, len(types))
	for _, t := range types {
		byID[t.sample.ID()] = t
	}
	return byID
}

// canRecycle reports whether this version of arrow-go lets us tell that nobody else
// holds an array. If not, only bytes are recycled.
var canRecycle = sync.OnceValue(func() bool {
	for _, t := range arrayTypes {
		if !t.countIsReadable() {
			return false
		}
	}
	return dataCountsAreReadable()
})
