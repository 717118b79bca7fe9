// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// class makes the arrays of one Go type in a slab, with one allocation for all
// of a batch's. It uses only arrow-go's public API.
type class struct {
	// allocate puts a blank array in each of the given places.
	allocate func(arrays []arrow.Array, places []int)
	// fill makes a blank or fully released array one of data, with one reference.
	fill func(a arrow.Array, data *array.Data)
}

type pointer[A any] interface {
	*A
	arrow.Array
}

func allocateBlank[A any, P pointer[A]](arrays []arrow.Array, places []int) {
	slab := make([]A, len(places))
	for i, place := range places {
		arrays[place] = P(&slab[i])
	}
}

// resettable is the class of an array with a Reset, which leaves its count alone.
func resettable[A, D any, P interface {
	pointer[A]
	Reset(D)
}](as func(*array.Data) D) *class {
	return &class{allocateBlank[A, P], func(a arrow.Array, data *array.Data) {
		a.(P).Reset(as(data))
		a.Retain()
	}}
}

func concrete(d *array.Data) *array.Data     { return d }
func abstract(d *array.Data) arrow.ArrayData { return d }

// blankTimestamp has the settings that only the constructor gives, and no data.
var blankTimestamp = sync.OnceValue(func() *array.Timestamp {
	a := array.NewTimestampData(array.NewData(arrow.FixedWidthTypes.Timestamp_s, 0, make([]*memory.Buffer, 2), nil, 0, 0))
	a.Release()
	return a
})

func allocateTimestamps(arrays []arrow.Array, places []int) {
	allocateBlank[array.Timestamp](arrays, places)
	for _, place := range places {
		*arrays[place].(*array.Timestamp) = *blankTimestamp()
	}
}

// classes is indexed by type ID. A column of any other type gets its array from
// array.MakeFromData. Copying from a constructor allocates nothing as long as
// that inlines, which a test pins.
var classes = [64]*class{
	arrow.INT8:         resettable[array.Int8](concrete),
	arrow.INT16:        resettable[array.Int16](concrete),
	arrow.INT32:        resettable[array.Int32](concrete),
	arrow.INT64:        resettable[array.Int64](concrete),
	arrow.UINT8:        resettable[array.Uint8](concrete),
	arrow.UINT16:       resettable[array.Uint16](concrete),
	arrow.UINT32:       resettable[array.Uint32](concrete),
	arrow.UINT64:       resettable[array.Uint64](concrete),
	arrow.FLOAT32:      resettable[array.Float32](concrete),
	arrow.FLOAT64:      resettable[array.Float64](concrete),
	arrow.DATE32:       resettable[array.Date32](concrete),
	arrow.DATE64:       resettable[array.Date64](concrete),
	arrow.TIME32:       resettable[array.Time32](concrete),
	arrow.TIME64:       resettable[array.Time64](concrete),
	arrow.DURATION:     resettable[array.Duration](concrete),
	arrow.STRING:       resettable[array.String](abstract),
	arrow.LARGE_STRING: resettable[array.LargeString](abstract),
	arrow.STRING_VIEW:  resettable[array.StringView](abstract),
	arrow.TIMESTAMP:    {allocateTimestamps, resettable[array.Timestamp](concrete).fill},

	arrow.BOOL: {allocateBlank[array.Boolean], func(a arrow.Array, d *array.Data) {
		*a.(*array.Boolean) = *array.NewBooleanData(d)
	}},
	arrow.BINARY: {allocateBlank[array.Binary], func(a arrow.Array, d *array.Data) {
		*a.(*array.Binary) = *array.NewBinaryData(d)
	}},
	arrow.LIST: {allocateBlank[array.List], func(a arrow.Array, d *array.Data) {
		*a.(*array.List) = *array.NewListData(d)
	}},
	arrow.DICTIONARY: {allocateBlank[array.Dictionary], func(a arrow.Array, d *array.Data) {
		*a.(*array.Dictionary) = *array.NewDictionaryData(d)
	}},
}
