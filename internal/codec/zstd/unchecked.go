// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !purego && !arrowwire_checked

package zstd

import "unsafe"

// These and the kernels are the package's only accesses without a bounds check. The tag
// arrowwire_checked swaps in checked twins, as purego does, under which the tests and
// the fuzzer try the same bounds by running.
//
// Loads from the source. A search looks at position i only while i+8 <= len(src),
// or i+probeSize for a long repeat, and at i-offset only for 0 <= offset <= i:
//   - A stride, a survey and a search by elements start at an i that is at least their
//     fixed offset.
//   - A block may be searched up to three times, so an earlier search may have been
//     farther than this one. A hashTable then empties itself, of positions and of
//     recent offsets alike (table.go). All else that it holds, the search has passed.
//   - The repeatFinder is emptied for each frame, and passes over each block once.
//
// A tally loads only whole words of its slice. The kernel that copies literals gets only
// the matches that start copySize bytes or more before the end of the source.
//
// Stores. The literals of a block number at most its size, and their array has
// copySize bytes more, for the widest store. The sequences number at most the matches,
// whose list is checked and no longer than their array. maxEncoded shows that no block
// can overrun the output array. The caller's memory is only ever written by append.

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
