// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"unsafe"

	"github.com/arrowwire/arrowwire/wire"
)

// This file holds every use of package unsafe in rowio. All rest on three rules:
//
//   - Offsets and sizes come from reflect, and counts from a slice's length or a
//     pool's, so an address never leaves its allocation. None is made past the end.
//   - Memory is accessed as the type that its shape found there, or one with the
//     same layout. Pointers are stored as pointers, so the collector sees each write.
//   - Memory that holds pointers is allocated with its true type. Only memory that
//     holds none is viewed as bytes.

// address points to a Go value whose type a shape knows.
type address unsafe.Pointer

func addressOf[T any](value *T) address { return address(value) }

// addressOfItems returns where a slice's items start, or the one pointer that a map is.
func addressOfItems(v reflect.Value) address { return address(v.UnsafePointer()) }

func advance(a address, bytes uintptr) address { return address(unsafe.Add(unsafe.Pointer(a), bytes)) }

// fieldAt returns the T that lies offset bytes into the value at a.
func fieldAt[T any](a address, offset uintptr) *T { return (*T)(unsafe.Add(unsafe.Pointer(a), offset)) }

// bytesAt views n bytes that hold no pointer.
func bytesAt(a address, n int) []byte { return unsafe.Slice((*byte)(a), n) }

// pointerTo returns a as a pointer to t, its true type.
func pointerTo(t reflect.Type, a address) reflect.Value { return reflect.NewAt(t, unsafe.Pointer(a)) }

// strided is values of one type at a fixed distance from each other, such as one
// field of each struct in a slice.
type strided struct {
	first  address
	stride uintptr
}

func stridedOf[T any](values []T) strided {
	return strided{first: address(unsafe.SliceData(values)), stride: sizeOf[T]()}
}

func stridedOfSlice(slice reflect.Value) strided {
	return strided{first: addressOfItems(slice), stride: slice.Type().Elem().Size()}
}

// address returns that of value i, which must exist.
func (s strided) address(i int) address { return advance(s.first, uintptr(i)*s.stride) }

// from drops the values before i, which must exist.
func (s strided) from(i int) strided { return strided{first: s.address(i), stride: s.stride} }

// field returns what lies offset bytes into each value.
func (s strided) field(offset uintptr) strided {
	return strided{first: advance(s.first, offset), stride: s.stride}
}

// valueAt returns value i, which must exist.
func valueAt[T any](s strided, i int) *T { return (*T)(s.address(i)) }

// sliceHeader is the layout of every slice. Its first two words are a string's,
// so a []byte can be read as one.
type sliceHeader struct {
	items            address
	length, capacity int
}

// nothing is the address of what takes no bytes, and is not nil. It is a word so
// as to be aligned for any type.
var nothing = addressOf(new(uint64))

func sizeOf[T any]() uintptr {
	var value T
	return unsafe.Sizeof(value)
}

// asNumbers views the whole values in b, which is aligned for them.
func asNumbers[T wire.Number](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))/unsafe.Sizeof(T(0)))
}

// alignedBytes returns n zero bytes that are aligned for any number.
func alignedBytes(n int) []byte {
	words := make([]uint64, (n+7)/8)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), n)
}

// asString views bytes that do not change while the string is in use.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// asBytes undoes asString. The result is nil only if s has no address.
func asBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
