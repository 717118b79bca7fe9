// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"reflect"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/endian"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// What we assume of arrow-go, beyond what it documents. Users upgrade it without us,
// so arrowgo_test.go has a test for each point, under the name in brackets.
//
//  1. Data.Reset works on a zero Data, adds no reference to it, and keeps the very
//     slices that it is given, so they can be filled afterwards. [ResetKeepsItsSlices]
//  2. A zero Buffer takes the bytes given to Reset without a copy, and is not
//     counted. [AZeroBufferIsNotCounted]
//  3. A Buffer that has an allocator passes its bytes to Free on its last Release, or
//     earlier if it is resized to zero, and then passes nil. It calls Allocate only
//     while it has no bytes. [FreeHearsOfEachBufferOnce]
//  4. Arrays and buffers do not point into themselves, so one that a constructor made,
//     or a blank one that awaits its Reset, can be copied by value. [ArraysCanBeCopied]
//  5. The constructors that we copy from inline on 64-bit hosts. Otherwise each costs
//     an allocation, and nothing worse. [ConstructorsInline]
//  6. An array's constructor reads no value but the last offset of a binary or string
//     array. [ConstructorsReadOnlyTheLastOffset]
//  7. Arrays, Data and buffers count their references in a private atomic.Int64. Only
//     recycling needs that, and it is proved at run time too. [CountsCanBeRead]
//  8. Whatever is made from a Data holds a reference to it, or else to each of its
//     buffers and children, until it has finished with them. [HoldersAreCounted]
//  9. A Schema is its fields, an index of their names, its metadata and its byte order.
//     A StructType is the first three. Callers can reach neither the slice of fields
//     nor the index. The layouts are proved at run time too. [SchemasCanBeCopied]

// countField names the private field of point 7.
const countField = "refCount"

var (
	dataCount   = mem.FindCounter[array.Data](countField)
	bufferCount = mem.FindCounter[memory.Buffer](countField)
)

// counted is what arrays, Data and buffers have in common.
type counted[T any] interface {
	*T
	Retain()
	Release()
}

// followsReferences reports whether count sees the references to object, which has one.
func followsReferences[T any, P counted[T]](count mem.Counter[T], object P) bool {
	before := count.Load(object)
	object.Retain()
	during := count.Load(object)
	object.Release()
	return before == 1 && during == 2 && count.Load(object) == 1
}

// dataCountsAreReadable proves point 7 for Data and buffers.
func dataCountsAreReadable() bool {
	return followsReferences(dataCount, array.NewData(arrow.Null, 0, nil, nil, 0, 0)) &&
		followsReferences(bufferCount, memory.NewBufferWithAllocator(nil, memory.NewGoAllocator()))
}

// These mirror the private layouts of point 9.
type (
	structLayout struct {
		fields []arrow.Field
		index  map[string][]int
		meta   arrow.Metadata
	}
	schemaLayout struct {
		fields     []arrow.Field
		index      map[string][]int
		meta       arrow.Metadata
		endianness endian.Endianness
	}
)

// layoutsAreKnown makes the casts below sound. Without it, arrow-go's constructors
// build each index anew, which doubles the time of a small read.
var layoutsAreKnown = sameLayout[arrow.Schema, schemaLayout]() && sameLayout[arrow.StructType, structLayout]()

// sameLayout reports whether two structs have fields of the same names and types, in
// the same places.
func sameLayout[A, B any]() bool {
	a, b := reflect.TypeFor[A](), reflect.TypeFor[B]()
	if a.Size() != b.Size() || a.NumField() != b.NumField() {
		return false
	}
	for i := range a.NumField() {
		if f, g := a.Field(i), b.Field(i); f.Name != g.Name || f.Type != g.Type || f.Offset != g.Offset {
			return false
		}
	}
	return true
}

// schemaLike returns a schema with the names and the byte order of model. It keeps
// fields and metadata without a copy. Nil fields are those of model.
func schemaLike(model *arrow.Schema, fields []arrow.Field, metadata arrow.Metadata) *arrow.Schema {
	if !layoutsAreKnown {
		if fields == nil {
			fields = model.Fields()
		}
		kept := metadata // so that it escapes only here
		return arrow.NewSchemaWithEndian(fields, &kept, model.Endianness())
	}
	schema := *model
	private := (*schemaLayout)(unsafe.Pointer(&schema))
	private.meta = metadata
	if fields != nil {
		private.fields = fields
	}
	return &schema
}

// structLike returns a struct type of fields, which have the names of model's, and
// which it keeps without a copy.
func structLike(model *arrow.StructType, fields []arrow.Field) *arrow.StructType {
	if !layoutsAreKnown {
		return arrow.StructOf(fields...)
	}
	t := *model
	(*structLayout)(unsafe.Pointer(&t)).fields = fields
	return &t
}
