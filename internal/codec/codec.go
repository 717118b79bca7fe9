// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package codec compresses and decompresses single buffers as LZ4 and zstd
// frames, without allocating.
package codec

import (
	"errors"
	"fmt"
	"sync"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// Format is a frame format, numbered as in Arrow's metadata.
type Format int8

// The frame formats.
const (
	LZ4 Format = iota
	Zstd
)

// Slack is how many bytes past its output decompression may overwrite.
const Slack = 16

// ErrLength is matched when frames hold more or less than was declared.
var ErrLength = errors.New("uncompressed length mismatch")

var errTooLong = fmt.Errorf("%w: the frame holds more than was declared", ErrLength)

func checkLength(declared int, actual int64) error {
	if int64(declared) != actual {
		return fmt.Errorf("%w: %d bytes declared, but the frame holds %d", ErrLength, declared, actual)
	}
	return nil
}

// moreFrames reports whether src holds anything but padding, which a buffer's
// length may include.
func moreFrames(src []byte) bool {
	for _, b := range src {
		if b != 0 {
			return true
		}
	}
	return false
}

// Coder holds the libraries' working state, for one goroutine at a time. Each
// part is made on first use.
type Coder struct {
	lz4Coder
	zstdCoder
}

var coders = sync.Pool{New: func() any { return new(Coder) }}

// Get takes a Coder from the pool.
func Get() *Coder { return coders.Get().(*Coder) }

// Put gives the Coder back.
func (c *Coder) Put() { coders.Put(c) }

// Bound returns the most that Compress appends for n bytes.
func Bound(n int) int { return n + n/128 + 64 }

// Compress appends src to dst as one frame. dst must have room for
// Bound(len(src)) more bytes. Level 0 is the format's default.
func (c *Coder) Compress(f Format, level int, hint content.Hint, dst, src []byte) []byte {
	if f == LZ4 {
		return c.compressLZ4(level, hint, dst, src)
	}
	return c.compressZstd(level, hint, dst, src)
}

// Decompress fills dst exactly from the frames in src. dst must have [Slack]
// bytes of spare capacity.
func (c *Coder) Decompress(f Format, dst, src []byte) error {
	if f == LZ4 {
		return decompressLZ4(dst, src)
	}
	return c.decompressZstd(dst, src)
}

// VerifySize fails unless src really yields at least a share of the declared size,
// 1/ratio of it. It uses memory in proportion to what src does yield, so it can
// run before the declared size is allocated.
func (c *Coder) VerifySize(f Format, src []byte, declared, ratio int) error {
	if f == LZ4 {
		return verifySizeLZ4(src, declared)
	}
	return c.verifySizeZstd(src, declared, declared/ratio)
}
