// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import (
	"sync/atomic"
	"unsafe"
)

// This file holds every use of package unsafe in the library, but for those of rowio and
// of each codec, which have such a file of their own.

// Scalar is a type for which every bit pattern is a value and that holds no
// pointer, so that casting bytes to it, or it to bytes, is sound.
type Scalar interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// SizeOf returns the size of T in bytes.
func SizeOf[T Scalar]() int { return int(unsafe.Sizeof(T(0))) }

// Cast returns b, which must be aligned for T, as the whole values that it holds.
// The result covers no byte that b does not. The arrowwire_checked tag verifies the alignment.
func Cast[T Scalar](b []byte) []T {
	if checked && len(b) >= SizeOf[T]() && Address(b)%unsafe.Alignof(T(0)) != 0 {
		panic("mem: cast of misaligned bytes")
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))/unsafe.Sizeof(T(0)))
}

// Bytes returns the bytes of values, in place.
func Bytes[T Scalar](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(T(0)))
}

// String returns b as a string in place, which is sound for as long as b does not change.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Address returns where b starts. It is a number to compare or to test for
// alignment, and never becomes a pointer again.
func Address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// counterAt returns the field at offset in *p. [FindCounter] has seen, through
// reflect, that one of this very type lies there.
func counterAt[T any](p *T, offset uintptr) *atomic.Int64 {
	return (*atomic.Int64)(unsafe.Add(unsafe.Pointer(p), offset))
}
