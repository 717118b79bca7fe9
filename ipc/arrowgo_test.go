// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/endian"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// Each test here pins one of the points in arrowgo.go.

func bufferOf[T int32 | int64](values ...T) *memory.Buffer {
	return memory.NewBufferBytes(mem.Bytes(values))
}

func parsed(t *testing.T, kind arrow.DataType, rows string) arrow.Array {
	t.Helper()
	a, _, err := array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(rows))
	fixture.Must(t, err)
	return a
}

func TestArrowGoResetKeepsItsSlices(t *testing.T) {
	var data array.Data
	buffers, children := make([]*memory.Buffer, 1), []arrow.ArrayData{parsed(t, arrow.Null, "[]").Data()}
	data.Reset(arrow.StructOf(), 0, buffers, children, 0, 0)
	if &data.Buffers()[0] != &buffers[0] || &data.Children()[0] != &children[0] || dataCount.Load(&data) != 0 {
		t.Error("Reset copied a slice, or added a reference")
	}
}

func TestArrowGoAZeroBufferIsNotCounted(t *testing.T) {
	var buffer memory.Buffer
	bytes := []byte("abc")
	buffer.Reset(bytes)
	buffer.Retain()
	buffer.Release()
	buffer.Release()
	if buffer.Len() != 3 || &buffer.Bytes()[0] != &bytes[0] || bufferCount.Load(&buffer) != 0 {
		t.Errorf("the buffer has %q, and %d references", buffer.Bytes(), bufferCount.Load(&buffer))
	}
}

// freeLog notes what it is asked to free.
type freeLog struct {
	memory.Allocator
	freed []string
}

func (l *freeLog) Free(b []byte) { l.freed = append(l.freed, string(b)) }

func TestArrowGoFreeHearsOfEachBufferOnce(t *testing.T) {
	log := new(freeLog)
	released := memory.NewBufferWithAllocator([]byte("released"), log)
	released.Retain()
	released.Release()
	resized := memory.NewBufferWithAllocator([]byte("resized"), log)
	resized.Resize(0)
	resized.Release()
	released.Release()
	if want := []string{"resized", "", "released"}; !slices.Equal(log.freed, want) {
		t.Errorf("got %q, want %q", log.freed, want)
	}
}

func TestArrowGoArraysCanBeCopied(t *testing.T) {
	for _, original := range []arrow.Array{
		parsed(t, arrow.PrimitiveTypes.Int64, "[1, null]"),
		parsed(t, arrow.FixedWidthTypes.Boolean, "[true, null]"),
		parsed(t, arrow.BinaryTypes.Binary, `["YQ==", null]`),
		parsed(t, arrow.ListOf(arrow.BinaryTypes.String), `[["a"], null]`),
		parsed(t, arrow.StructOf(arrow.Field{Name: "n", Type: arrow.PrimitiveTypes.Int8}), `[{"n": 1}, null]`),
	} {
		want := fmt.Sprint(original)
		source := reflect.ValueOf(original).Elem()
		copied := reflect.New(source.Type())
		copied.Elem().Set(source)
		source.SetZero()
		if got := fmt.Sprint(copied.Interface()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestArrowGoConstructorsInline(t *testing.T) {
	if strconv.IntSize < 64 {
		t.Skip("some do not on a 32-bit host")
	}
	flags := parsed(t, arrow.FixedWidthTypes.Boolean, "[true]").Data()
	blobs := parsed(t, arrow.BinaryTypes.Binary, `["YQ=="]`).Data()
	boolean, binary := new(array.Boolean), new(array.Binary)
	fixture.AtMost(t, 0, "constructing in place", func() {
		*boolean = *array.NewBooleanData(flags)
		*binary = *array.NewBinaryData(blobs)
	})
}

func TestArrowGoConstructorsReadOnlyTheLastOffset(t *testing.T) {
	const wild = 1 << 30
	items := []arrow.ArrayData{parsed(t, arrow.PrimitiveTypes.Int8, "[1]").Data()}
	for _, data := range []*array.Data{
		array.NewData(arrow.BinaryTypes.String, 2, []*memory.Buffer{nil, bufferOf[int32](wild, -wild, 1), bufferOf[int32](0)}, nil, 0, 0),
		array.NewData(arrow.BinaryTypes.StringView, 1, []*memory.Buffer{nil, bufferOf[int32](wild, 0, wild, wild)}, nil, 0, 0),
		array.NewData(arrow.ListOf(arrow.PrimitiveTypes.Int8), 1, []*memory.Buffer{nil, bufferOf[int32](wild, wild)}, items, 0, 0),
		array.NewData(arrow.ListViewOf(arrow.PrimitiveTypes.Int8), 1, []*memory.Buffer{nil, bufferOf[int32](wild), bufferOf[int32](wild)}, items, 0, 0),
	} {
		if got := array.MakeFromData(data).Len(); got != data.Len() {
			t.Errorf("%v: got %d rows, want %d", data.DataType(), got, data.Len())
		}
	}
}

func TestArrowGoCountsCanBeRead(t *testing.T) {
	if !dataCountsAreReadable() || !canRecycle() {
		t.Error("the counts cannot be read, so WithReuse recycles nothing")
	}
}

func TestArrowGoHoldersAreCounted(t *testing.T) {
	values := memory.NewBufferWithAllocator(make([]byte, 16), memory.NewGoAllocator())
	data := array.NewData(arrow.PrimitiveTypes.Int64, 2, []*memory.Buffer{nil, values}, nil, 0, 0)
	references := func() int64 { return dataCount.Load(data) + bufferCount.Load(values) }
	alone := references()
	for name, hold := range map[string]func() interface{ Release() }{
		"an array":         func() interface{ Release() } { return array.MakeFromData(data) },
		"a slice":          func() interface{ Release() } { return array.NewSliceData(data, 0, 1) },
		"a copy":           func() interface{ Release() } { return data.Copy() },
		"part of a buffer": func() interface{ Release() } { return memory.SliceBuffer(values, 0, 8) },
		"a parent": func() interface{ Release() } {
			return array.NewData(arrow.StructOf(), 2, []*memory.Buffer{nil}, []arrow.ArrayData{data}, 0, 0)
		},
	} {
		holder := hold()
		if references() <= alone {
			t.Errorf("%s holds no reference", name)
		}
		holder.Release()
	}
}

func TestArrowGoSchemasCanBeCopied(t *testing.T) {
	if !layoutsAreKnown {
		t.Error("a layout has changed, so each reader builds its indexes anew")
	}
	if sameLayout[arrow.Schema, structLayout]() || sameLayout[struct{ a, b int }, struct{ b, a int }]() {
		t.Error("other layouts pass for the same")
	}
	defer func(was bool) { layoutsAreKnown = was }(layoutsAreKnown)
	for _, known := range []bool{layoutsAreKnown, false} {
		layoutsAreKnown = known
		old := []arrow.Field{{Name: "a", Type: arrow.Null}, {Name: "b", Type: arrow.Null}}
		fields := []arrow.Field{old[0], {Name: "b", Type: arrow.BinaryTypes.String}}
		metadata := arrow.NewMetadata([]string{"k"}, []string{"v"})
		model := arrow.NewSchemaWithEndian(old, nil, endian.BigEndian)
		if got, want := schemaLike(model, fields, metadata), arrow.NewSchemaWithEndian(fields, &metadata, endian.BigEndian); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if got := schemaLike(model, nil, arrow.Metadata{}); !reflect.DeepEqual(got, model) {
			t.Errorf("got %v, want %v", got, model)
		}
		if got, want := structLike(arrow.StructOf(old...), fields), arrow.StructOf(fields...); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}

		// What the accessors return must be copies.
		model.Fields()[0].Name = "edited"
		model.FieldIndices("a")[0] = 1
		members := arrow.StructOf(old...)
		members.Fields()[0].Name = "edited"
		members.FieldIndices("a")[0] = 1
		if !reflect.DeepEqual(model, arrow.NewSchemaWithEndian(old, nil, endian.BigEndian)) || !reflect.DeepEqual(members, arrow.StructOf(old...)) {
			t.Error("a caller can edit the fields or the index")
		}
	}
}
