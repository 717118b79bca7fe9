// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "math/bits"

const (
	prime1 uint32 = 2654435761
	prime2 uint32 = 2246822519
	prime3 uint32 = 3266489917
	prime4 uint32 = 668265263
	prime5 uint32 = 374761393
)

// xxh32 is xxHash-32 with seed 0, the checksum of LZ4 frames. pierrec/lz4 does not export
// its own. Being Go, it can be interrupted, and so takes a buffer of any size.
func xxh32(b []byte) uint32 {
	h, size := prime5, uint32(len(b))
	if len(b) >= 16 {
		round := func(lane, word uint32) uint32 { return bits.RotateLeft32(lane+word*prime2, 13) * prime1 }
		v1, v2, v3, v4 := prime1, prime2, uint32(0), uint32(0)
		v1 += prime2
		v4 -= prime1
		for ; len(b) >= 16; b = b[16:] {
			v1 = round(v1, le.Uint32(b))
			v2 = round(v2, le.Uint32(b[4:]))
			v3 = round(v3, le.Uint32(b[8:]))
			v4 = round(v4, le.Uint32(b[12:]))
		}
		h = bits.RotateLeft32(v1, 1) + bits.RotateLeft32(v2, 7) + bits.RotateLeft32(v3, 12) + bits.RotateLeft32(v4, 18)
	}
	h += size
	for ; len(b) >= 4; b = b[4:] {
		h = bits.RotateLeft32(h+le.Uint32(b)*prime3, 17) * prime4
	}
	for _, c := range b {
		h = bits.RotateLeft32(h+uint32(c)*prime5, 11) * prime1
	}
	h = (h ^ h>>15) * prime2
	h = (h ^ h>>13) * prime3
	return h ^ h>>16
}
