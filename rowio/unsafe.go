// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"unsafe"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// This file holds every use of package unsafe in rowio. All rest on three rules:
//
//   - Offsets and sizes come from reflect, and counts from a slice's length or a
//     pool's, so an address never leaves its allocation. None is made past the end.
//   - Memory is accessed as the type that its shape found there, or one with the
//     same layout. Pointers are stored as pointers, so the collector sees each write.
//   - Memory that holds pointers is allocated with its true type. Only memory that
//     holds none is viewed as bytes.
//
// Every load and store states its bound, which unsafe_checked.go enforces.

// address points to a Go value whose type a shape knows, or into one.
type address struct {
	room    room // from here to the end of that value
	pointer unsafe.Pointer
}

func addressOf[T any](value *T) address {
	return address{room: roomOf(unsafe.Sizeof(*value)), pointer: unsafe.Pointer(value)}
}

func (a address) isNil() bool { return a.pointer == nil }

func advance(a address, bytes uintptr) address {
	return address{room: a.room.after(bytes), pointer: unsafe.Add(a.pointer, bytes)}
}

// fieldAt returns the T that lies offset bytes into the value at a.
func fieldAt[T any](a address, offset uintptr) *T {
	field := (*T)(unsafe.Add(a.pointer, offset))
	a.room.need(offset + unsafe.Sizeof(*field))
	return field
}

// bytesAt views n bytes that hold no pointer.
func bytesAt(a address, n int) []byte {
	a.room.need(uintptr(n))
	return unsafe.Slice((*byte)(a.pointer), n)
}

// pointerTo returns a as a pointer to t, its true type.
func pointerTo(t reflect.Type, a address) reflect.Value {
	a.room.need(t.Size())
	return reflect.NewAt(t, a.pointer)
}

// follow returns where the pointer at an offset leads, to a value of the given size.
// A slice starts with a pointer, and a map is one, so it also tells if those are nil.
func follow(a address, offset, size uintptr) address {
	return address{room: roomOf(size), pointer: *fieldAt[unsafe.Pointer](a, offset)}
}

func setPointer(dst, target address) { *fieldAt[unsafe.Pointer](dst, 0) = target.pointer }

func setMap(dst address, m reflect.Value) { *fieldAt[unsafe.Pointer](dst, 0) = m.UnsafePointer() }

// sliceHeader is the layout of every slice. Its first two words are a string's,
// so a []byte can be read as one.
type sliceHeader struct {
	items            unsafe.Pointer
	length, capacity int
}

// sliceAt returns the items of the slice at an offset. It takes their place and their
// number together, so they stay sound if a method of the caller's replaces the slice.
func sliceAt(a address, offset, itemSize uintptr) strided {
	slice := fieldAt[sliceHeader](a, offset)
	return adjacentAt(slice.items, slice.length, itemSize)
}

// setSlice makes a slice of adjacent items. It has no spare capacity, so an append copies.
func setSlice(dst address, items strided) {
	*fieldAt[sliceHeader](dst, 0) = sliceHeader{items: items.first.pointer, length: items.length, capacity: items.length}
}

// arrayAt returns the n items that lie side by side from a on.
func arrayAt(a address, n int, itemSize uintptr) strided {
	a.room.need(uintptr(n) * itemSize)
	return adjacentAt(a.pointer, n, itemSize)
}

// strided is values of one type at a fixed distance from each other, such as one
// field of each struct in a slice. The idea is that of parquet-go's sparse.Array.
type strided struct {
	first  address
	stride uintptr
	length int
}

func adjacentAt(first unsafe.Pointer, n int, size uintptr) strided {
	return strided{first: address{room: roomOf(size), pointer: first}, stride: size, length: n}
}

func stridedOf[T any](values []T) strided {
	return adjacentAt(unsafe.Pointer(unsafe.SliceData(values)), len(values), sizeOf[T]())
}

func stridedOfSlice(slice reflect.Value) strided {
	return adjacentAt(slice.UnsafePointer(), slice.Len(), slice.Type().Elem().Size())
}

// stridedOfBytes views zero bytes as n values that hold no pointer.
func stridedOfBytes(b []byte, n int, size uintptr) strided {
	if uintptr(n)*size == 0 {
		return adjacentAt(unsafe.Pointer(nothing), n, size)
	}
	return arrayAt(address{room: roomOf(uintptr(len(b))), pointer: unsafe.Pointer(&b[0])}, n, size)
}

// nothing is where values that take no bytes lie, as they are not nil. It is a word so
// as to be aligned for any type.
var nothing = new(uint64)

// address returns that of value i.
func (s strided) address(i int) address {
	checkRange(i, 1, s.length)
	return address{room: s.first.room, pointer: unsafe.Add(s.first.pointer, uintptr(i)*s.stride)}
}

// valueAt returns value i.
func valueAt[T any](s strided, i int) *T { return fieldAt[T](s.address(i), 0) }

// part returns n values from value i on. If they are none, it points at the first
// value, and so never past the last.
func (s strided) part(i, n int) strided {
	i *= oneIf(n > 0)
	checkRange(i, n, s.length)
	s.first.pointer = unsafe.Add(s.first.pointer, uintptr(i)*s.stride)
	s.length = n
	return s
}

// from drops the values before i.
func (s strided) from(i int) strided { return s.part(i, s.length-i) }

// field returns what lies offset bytes into each value. There must be one.
func (s strided) field(offset uintptr) strided {
	s.first = advance(s.first, offset)
	return s
}

// everyNth returns value i of each n.
func (s strided) everyNth(i, n int) strided {
	checkRange(i, 1, n)
	return strided{first: s.address(i), stride: s.stride * uintptr(n), length: s.length / n}
}

// bytes views values that are adjacent, and hold no pointer.
func (s strided) bytes() []byte {
	s.first.room.need(s.stride)
	return unsafe.Slice((*byte)(s.first.pointer), uintptr(s.length)*s.stride)
}

func sizeOf[T any]() uintptr {
	var value *T
	return unsafe.Sizeof(*value)
}

// asBytes undoes [mem.String]. The result is nil only if s has no address.
func asBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// alignedBytes returns n zero bytes that are aligned for any number.
func alignedBytes(n int) []byte { return mem.Bytes(make([]uint64, (n+7)/8))[:n:n] }
