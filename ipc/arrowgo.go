// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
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
//     earlier if it is resized to zero, and then passes nil. [FreeHearsOfEachBufferOnce]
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
