// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package mem provides aligned memory, its pools, and typed views of bytes.
package mem

import "encoding/binary"

// Alignment is the boundary on which every buffer made here starts.
const Alignment = 64

// LittleEndian reports whether the host stores the low byte first.
var LittleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Aligned returns n zero bytes that start on an [Alignment] boundary. It has no
// branch, and inlines.
func Aligned(n int) []byte {
	b := make([]byte, n+Alignment)
	skip := int(-Address(b) & (Alignment - 1))
	return b[skip : skip+n : skip+n]
}

// Pad8 rounds n up to a multiple of 8.
func Pad8[T int | int64](n T) T { return (n + 7) &^ 7 }

// Pad64 rounds n up to a multiple of 64.
func Pad64[T int | int64](n T) T { return (n + 63) &^ 63 }
