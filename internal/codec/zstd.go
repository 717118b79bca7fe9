// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A zstd frame:
//
//	magic  descriptor  [window]  [content size]  block...  [checksum]
//	block: 3 bytes (last:1 type:2 size:21)  bytes

const (
	zstdMagic = "\x28\xB5\x2F\xFD"

	zstdSingleSegment = 1 << 5 // no window, and a content size of at least one byte
	zstdChecksum      = 1 << 2

	zstdRaw, zstdRun = 0, 1 // block types
	zstdBlockMax     = 128 << 10

	// zstdSmallest is the size below which a block saves too little to try.
	zstdSmallest = 64
	// zstdHuffman is the size below which the fastest levels leave literals as they
	// are. A Huffman table for so few doubles the time, to save a tenth.
	zstdHuffman = 1 << 10
)

var errZstdCut = errors.New("zstd frame is cut short")

type zstdCoder struct {
	zstdDecoder *zstd.Decoder
	zstdEncoder [zstd.SpeedBestCompression + 1]*zstd.Encoder // by speed; 0 has no Huffman codes
}

func (c *Coder) compressZstd(level int, _ content.Hint, dst, src []byte) []byte {
	if n := len(src); n < zstdSmallest {
		dst = append(dst, zstdMagic...)
		dst = append(dst, zstdSingleSegment, byte(n), byte(n<<3|1), byte(n>>5), 0)
		return append(dst, src...)
	}
	speed := zstd.SpeedDefault
	if level > 0 {
		speed = zstd.EncoderLevelFromZstd(level)
	}
	encoder, plain := &c.zstdEncoder[speed], speed == zstd.SpeedFastest && len(src) < zstdHuffman
	if plain {
		encoder = &c.zstdEncoder[0]
	}
	if *encoder == nil {
		// The options are constants that the library accepts.
		*encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(speed), zstd.WithNoEntropyCompression(plain),
			zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
	}
	return (*encoder).EncodeAll(src, dst)
}

// decodeZstd decodes into dst's capacity, and never into a larger buffer. With an
// error it returns what it had decoded.
func (c *Coder) decodeZstd(dst, src []byte) ([]byte, error) {
	if c.zstdDecoder == nil {
		// Decoding a whole buffer keeps no window, so any size of one is free.
		c.zstdDecoder, _ = zstd.NewReader(nil,
			zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(1<<41))
	}
	out, err := c.zstdDecoder.DecodeAll(src, dst[:0])
	switch {
	case err == nil:
		return out, nil
	case errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return out, errTooLong
	case errors.Is(err, zstd.ErrCRCMismatch):
		return nil, errors.New("zstd checksum mismatch")
	}
	// Not wrapped: a cut frame must not pass for io.ErrUnexpectedEOF, a cut stream.
	return out, errors.New("zstd frame is corrupt: " + err.Error())
}

func (c *Coder) decompressZstd(dst, src []byte) error {
	if n := len(dst); n < zstdSmallest && len(src) == 9+n && src[4] == zstdSingleSegment &&
		string(src[:4]) == zstdMagic && le.Uint32(src[5:]) == uint32(n|(n<<3|1)<<8) {
		copy(dst, src[9:]) // one raw block, as compressZstd and libzstd write it
		return nil
	}
	out, err := c.decodeZstd(dst[:0:len(dst)+Slack], src)
	if err != nil {
		// The library takes padding for a broken frame.
		frames := trimZstd(src)
		if len(frames) == len(src) {
			return err
		}
		if out, err = c.decodeZstd(dst[:0:len(dst)+Slack], frames); err != nil {
			return err
		}
	}
	return checkLength(len(dst), int64(len(out)))
}

// zstdFrame is what the headers of a frame and of its blocks tell.
type zstdFrame struct {
	zstd.Header
	blocks []byte // with the checksum
	most   int64  // that the blocks can yield
}

func nextZstdFrame(src []byte) (f zstdFrame, rest []byte, err error) {
	if rest, err = f.DecodeAndStrip(src); err != nil || f.Skippable {
		return f, nil, errors.New("zstd frame header is corrupt")
	}
	at := 0
	for last := false; !last; {
		if len(rest)-at < 3 {
			return f, nil, errZstdCut
		}
		header := int(le.Uint16(rest[at:])) | int(rest[at+2])<<16
		size, yields := header>>3, header>>3
		switch header >> 1 & 3 {
		case zstdRaw:
		case zstdRun:
			size = 1
		default:
			yields = zstdBlockMax
		}
		at, last = at+3+size, header&1 != 0
		f.most += int64(min(yields, zstdBlockMax))
	}
	if f.HasCheckSum {
		at += 4
	}
	if at > len(rest) {
		return f, nil, errZstdCut
	}
	f.blocks = rest[:at]
	return f, skipSkippable(rest[at:]), nil
}

// trimZstd drops the padding after the last frame.
func trimZstd(src []byte) []byte {
	rest := skipSkippable(src)
	for moreFrames(rest) {
		var err error
		if _, rest, err = nextZstdFrame(rest); err != nil {
			return src
		}
	}
	return src[:len(src)-len(rest)]
}

// verifySizeZstd decodes into ever larger buffers until one of need bytes overflows.
// The library refuses a frame that declares more than the buffer holds, so it
// gets a copy whose headers declare nothing.
func (c *Coder) verifySizeZstd(src []byte, declared, need int) error {
	var copied, output mem.Scratch
	defer copied.Free()
	defer output.Free()

	frames := copied.Take(len(src))[:0]
	var most int64
	for src = skipSkippable(src); moreFrames(src); {
		f, rest, err := nextZstdFrame(src)
		if err != nil {
			return err
		}
		descriptor := byte(0)
		if f.HasCheckSum {
			descriptor = zstdChecksum
		}
		const gibibyteWindow = (30 - 10) << 3
		frames = append(append(frames, zstdMagic...), descriptor, gibibyteWindow)
		frames = append(frames, f.blocks...)
		if f.HasFCS && f.FrameContentSize < uint64(f.most) {
			f.most = int64(f.FrameContentSize)
		}
		most += f.most
		src = rest
	}
	if most < int64(declared) {
		return fmt.Errorf("%w: %d bytes declared, but the frame holds at most %d", ErrLength, declared, most)
	}
	for size := min(need, 1<<20); ; size = 4 * min(size, need/4+1) {
		out, err := c.decodeZstd(output.Take(size), frames)
		switch {
		case err == nil:
			return checkLength(declared, int64(len(out)))
		case !errors.Is(err, errTooLong) && len(out)+zstdBlockMax < size:
			return err // in the last block, the library may report an overflow as corruption
		case size >= need:
			return nil
		}
	}
}
