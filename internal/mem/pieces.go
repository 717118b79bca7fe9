// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import "bytes"

// The runtime cannot interrupt assembly, and copy, clear and bytes.Equal are assembly. When
// the collector wants to stop the world, every goroutine waits for the longest such call.
// So work on a buffer of any size goes through this file, a piece at a time.

// Piece is the most bytes that one call of a kernel may cover. Even a check that misses the
// cache at every value gets through it in about a millisecond.
const Piece = 256 << 10

// copyPiece takes about as long to copy. The runtime's copy bypasses the cache from 1 MiB on, and
// in smaller pieces was 1.7 times as slow.
const copyPiece = 4 << 20

// EachPiece calls do with consecutive ranges of at most size, which together cover 0 up to n,
// until do returns false. It reports whether every call returned true.
func EachPiece(n, size int, do func(from, to int) bool) bool {
	for from := 0; from < n; {
		to := from + min(size, n-from)
		if !interruptibly(do, from, to) {
			return false
		}
		from = to
	}
	return true
}

// interruptibly starts with a stack check, as does any function that is not inlined and calls
// another. That is where a goroutine yields; a bare loop over calls of assembly has no such place.
//
//go:noinline
func interruptibly(do func(from, to int) bool, from, to int) bool { return do(from, to) }

// Copy is copy for slices of any size that do not overlap. dst must be long enough.
func Copy(dst, src []byte) {
	if len(src) <= copyPiece {
		copy(dst, src)
	} else {
		copyPieces(dst, src)
	}
}

// copyPieces stays out of line, so that Copy inlines.
//
//go:noinline
func copyPieces(dst, src []byte) {
	EachPiece(len(src), copyPiece, func(from, to int) bool {
		copy(dst[from:to], src[from:to])
		return true
	})
}

// Clear is clear for a slice of any size.
func Clear(b []byte) {
	if len(b) <= Piece {
		clear(b)
		return
	}
	EachPiece(len(b), Piece, func(from, to int) bool {
		clear(b[from:to])
		return true
	})
}

// Equal is [bytes.Equal] for slices of any size.
func Equal(a, b []byte) bool {
	if len(a) <= Piece || len(a) != len(b) {
		return bytes.Equal(a, b)
	}
	return EachPiece(len(a), Piece, func(from, to int) bool { return bytes.Equal(a[from:to], b[from:to]) })
}
