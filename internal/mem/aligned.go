// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package mem provides aligned memory, its pools, and casts between bytes and numbers.
package mem

import (
	"bytes"
	"encoding/binary"
)

// Alignment is the boundary on which every buffer made here starts, but for the pieces
// of an [Arena], which are aligned to 8.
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

// Join returns a copy of the parts, one after another, that starts on an
// [Alignment] boundary.
func Join(parts ...[]byte) []byte {
	// Unlike make, bytes.Join does not zero its memory first. The runtime happens to align
	// objects from the first size on. It cannot interrupt bytes.Join, which above the second
	// would take more than a few milliseconds.
	const alignedByRuntime, quickToCopy = 1 << 10, 4 * copyPiece
	n := 0
	for _, part := range parts {
		n += len(part)
	}
	if alignedByRuntime <= n && n <= quickToCopy {
		if b := bytes.Join(parts, nil); Address(b)%Alignment == 0 {
			return b[:n:n]
		}
	}
	b := Aligned(n)
	rest := b
	for _, part := range parts {
		Copy(rest, part)
		rest = rest[len(part):]
	}
	return b
}

// Pad8 rounds n up to a multiple of 8.
func Pad8[T int | int64](n T) T { return (n + 7) &^ 7 }

// Pad64 rounds n up to a multiple of 64.
func Pad64[T int | int64](n T) T { return (n + 63) &^ 63 }
