// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"errors"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// The encoder of release 769521f could write a match that starts before its
// buffer, where it had found equal bytes in the memory that lay there. No decoder
// accepts that. Those bytes are most often zeros, so salvage supplies zeros.

// releasedZstdWindow is the largest offset that the release wrote.
const releasedZstdWindow = 8 << 20

// DecompressZstdAfterZeros is [Coder.Decompress] for a zstd frame whose matches
// may start before dst: they copy zeros from there. That is a guess, so what it
// yields is in doubt even if it succeeds. It borrows at most 8 MiB for the zeros.
func DecompressZstdAfterZeros(dst, src []byte) error {
	var scratch mem.Scratch
	defer scratch.Free()
	zeros := scratch.Take(min(len(dst), releasedZstdWindow))
	clear(zeros)

	// A frame that names no dictionary gets the one numbered 0.
	library, err := newZstdLibrary(klauspost.WithDecoderDictRaw(0, zeros))
	if err != nil {
		return errors.New("zstd decoder: " + err.Error())
	}
	defer library.Close()
	z := zstdDecoders{library: library}
	return z.decompressByLibrary(dst, src)
}
