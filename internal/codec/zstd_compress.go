// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/codec/zstd"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// The low levels are our own encoder's. The high ones also try klauspost/compress, and
// keep the smaller frame.

// The first zstd level of each effort. Levels below 1 are the default, 3.
const (
	fastLevel     = 1
	thoroughLevel = 3
	betterLevel   = 4
	bestLevel     = 10
)

// zstdEncoders are each made on first use, as they are large.
type zstdEncoders struct {
	own          *zstd.Encoder
	better, best *klauspost.Encoder
}

// append appends src to dst as one frame.
func (z *zstdEncoders) append(dst, src []byte, hint content.Hint, s Settings) []byte {
	if !s.Checksum {
		return z.appendWithoutChecksum(dst, src, hint, s.Level)
	}
	// The hash goes first, as it reads in order and so brings src into the cache for less.
	sum := zstd.Checksum(src)
	return zstd.AddChecksum(z.appendWithoutChecksum(dst, src, hint, s.Level), len(dst), sum)
}

func (z *zstdEncoders) appendWithoutChecksum(dst, src []byte, hint content.Hint, level int) []byte {
	if z.own == nil {
		z.own = new(zstd.Encoder)
	}
	if fastLevel <= level && level < thoroughLevel {
		return z.own.Append(dst, src, hint, zstd.Fast)
	}
	start := len(dst)
	dst = z.own.Append(dst, src, hint, zstd.Thorough)
	if level < betterLevel || len(src) == 0 {
		return dst
	}

	// The library searches deeper but sees no widths, and on numbers it often loses.
	var scratch mem.Scratch
	defer scratch.Free()
	frame := z.library(level).EncodeAll(src, scratch.Take(Bound(len(src)))[:0])
	if len(frame) < len(dst)-start {
		dst = dst[:start+len(frame)]
		mem.Copy(dst[start:], frame)
	}
	return dst
}

func (z *zstdEncoders) library(level int) *klauspost.Encoder {
	encoder, speed := &z.better, klauspost.SpeedBetterCompression
	if level >= bestLevel {
		encoder, speed = &z.best, klauspost.SpeedBestCompression
	}
	if *encoder == nil {
		// The options are constants that the library accepts. Its checksum is off, as
		// append adds one to whichever frame wins.
		*encoder, _ = klauspost.NewWriter(nil, klauspost.WithEncoderLevel(speed),
			klauspost.WithEncoderConcurrency(1), klauspost.WithEncoderCRC(false))
	}
	return *encoder
}
