// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !purego

package zstd

import "unsafe"

// These are the package's only accesses without a bounds check. The purego tag
// swaps in checked twins, under which the tests and the fuzzer prove the same
// bounds by running.
//
// Loads from the source. A search looks at position i only while i+8 <= len(src),
// or i+probeSize for a long repeat, and at i-offset only for 0 <= offset <= i:
//   - A stride starts at an i that is at least its offset.
//   - A table is cleared before its first use in a frame or a trial, and then takes
//     only positions that the search has reached, so none lies ahead of i.
//   - A remembered offset is one that matched at an earlier position.
//
// Stores. The literals of a block number at most its size, and their array has
// literalSlack bytes more, for the widest store. maxEncoded shows that no block can
// overrun the output array. The caller's memory is only ever written by append.

func load32(b []byte, i int) uint32 {
	return le.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))[:])
}

func load64(b []byte, i int) uint64 {
	return le.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))[:])
}

func store64(b []byte, i int, v uint64) {
	le.PutUint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))[:], v)
}

// bytes16 returns the 16 bytes at b[i].
func bytes16(b []byte, i int) *[16]byte {
	return (*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
}
