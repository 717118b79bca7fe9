// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package codec compresses and decompresses single buffers as LZ4 and zstd
// frames, without allocating.
//
// It is the one face of both formats. A [Coder] handles a buffer, and a [Queue] the
// buffers of a message. The formats themselves are in the packages below this one.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/codec/lz4"
	"github.com/arrowwire/arrowwire/internal/codec/unzstd"
)

// Format is a frame format, numbered as in Arrow's metadata.
type Format int8

// The frame formats.
const (
	LZ4 Format = iota
	Zstd
)

// Settings say how frames are written.
type Settings struct {
	Format   Format
	Level    int  // zero or less is the format's default
	Checksum bool // end each frame with the format's checksum of its content
}

// Slack is how many bytes past its output decompression may overwrite.
const Slack = max(lz4.Slack, unzstd.Slack)

var le = binary.LittleEndian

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

// skipSkippable drops the frames at the start of src that carry no data. Both
// formats have them.
func skipSkippable(src []byte) []byte {
	const (
		magic      = 0x184D2A50 // the low four bits are free
		headerSize = 8          // the magic, and the size of what follows
	)
	for len(src) >= headerSize && le.Uint32(src)&^0xF == magic {
		size := uint64(le.Uint32(src[4:]))
		if size > uint64(len(src)-headerSize) {
			break
		}
		src = src[headerSize+size:]
	}
	return src
}

// Coder holds the codecs' working state, for one goroutine at a time. What it
// did before has no effect on its output.
type Coder struct {
	lz4          lz4.Encoder
	zstd         zstdEncoders
	zstdDecoders zstdDecoders
}

var coders = sync.Pool{New: func() any { return new(Coder) }}

// Get takes a Coder from the pool.
func Get() *Coder { return coders.Get().(*Coder) }

// Put gives the Coder back.
func (c *Coder) Put() { coders.Put(c) }

// Bound returns the room that Compress needs for n bytes: a round figure above the need of
// either format, of which LZ4's n/255 for a block that grows is the largest part.
func Bound(n int) int { return n + n/128 + 64 }

// Compress appends src to dst as one frame. dst must have room for
// Bound(len(src)) more bytes.
func (c *Coder) Compress(s Settings, hint content.Hint, dst, src []byte) []byte {
	if s.Format == LZ4 {
		return c.lz4.Append(dst, src, hint, lz4.Settings{Level: s.Level, Checksum: s.Checksum})
	}
	return c.zstd.append(dst, src, hint, s)
}

// Decompress fills dst exactly from the frames in src. dst must have [Slack]
// bytes of spare capacity.
func (c *Coder) Decompress(f Format, dst, src []byte) error {
	if f == LZ4 {
		return decompressLZ4(dst, src)
	}
	return c.zstdDecoders.decompress(dst, src)
}

// VerifySize fails unless src really yields at least declared/ratio bytes.
// It uses memory in proportion to what src does yield, so it can
// run before the declared size is allocated.
func (c *Coder) VerifySize(f Format, src []byte, declared, ratio int) error {
	if f == LZ4 {
		return verifySizeLZ4(src, declared)
	}
	return c.zstdDecoders.verifySize(src, declared, declared/ratio)
}
