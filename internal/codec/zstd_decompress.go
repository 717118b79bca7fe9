// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"errors"
	"fmt"
	"math"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/unzstd"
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

	zstdGibibyteWindow = (30 - 10) << 3

	zstdRaw, zstdRun = 0, 1 // block types
	zstdBlockMax     = 128 << 10
)

var errZstdCut = errors.New("zstd frame is cut short")

// zstdDecoders are each made on first use, as they are large. Ours takes the usual
// frames. The library takes the rest, says what is wrong with damaged ones, and does
// all on hosts without our kernels.
type zstdDecoders struct {
	own     *unzstd.Decoder
	library *klauspost.Decoder
}

func newZstdLibrary(options ...klauspost.DOption) (*klauspost.Decoder, error) {
	// Decoding a whole buffer keeps no window, so any size of one is free.
	return klauspost.NewReader(nil, append(options, klauspost.WithDecoderConcurrency(1),
		klauspost.WithDecodeAllCapLimit(true), klauspost.WithDecoderMaxWindow(1<<41))...)
}

// decode has the library decode into dst's capacity, and never into a larger buffer. With an
// error it returns what it had decoded.
func (z *zstdDecoders) decode(dst, src []byte) ([]byte, error) {
	if z.library == nil {
		z.library, _ = newZstdLibrary() // it accepts its constant options
	}
	out, err := z.library.DecodeAll(src, dst[:0])
	switch {
	case err == nil:
		return out, nil
	case errors.Is(err, klauspost.ErrDecoderSizeExceeded):
		return out, errTooLong
	case errors.Is(err, klauspost.ErrCRCMismatch):
		return nil, errors.New("zstd checksum mismatch")
	}
	// Not wrapped: a cut frame must not pass for io.ErrUnexpectedEOF, a cut stream.
	return out, errors.New("zstd frame is corrupt: " + err.Error())
}

func (z *zstdDecoders) decompress(dst, src []byte) error {
	if n := len(dst); n < 256 && len(src) == 9+n && src[4] == zstdSingleSegment &&
		string(src[:4]) == zstdMagic && le.Uint32(src[5:]) == uint32(n|(n<<3|1)<<8) {
		copy(dst, src[9:]) // one raw block, as we and libzstd write it
		return nil
	}
	if unzstd.Supported {
		if z.own == nil {
			z.own = unzstd.New()
		}
		if rest, ok := z.own.Decode(dst, src); ok && !moreFrames(rest) {
			return nil
		}
	}
	return z.decompressByLibrary(dst, src)
}

func (z *zstdDecoders) decompressByLibrary(dst, src []byte) error {
	out, err := z.decode(dst[:0:len(dst)+Slack], src)
	if err != nil {
		var scratch mem.Scratch
		defer scratch.Free()
		frames, ok := appendPlainZstd(scratch.Take(len(src))[:0], src)
		if !ok {
			return err
		}
		out, err = z.decode(dst[:0:len(dst)+Slack], frames)
	}
	if err != nil {
		return err
	}
	return checkLength(len(dst), int64(len(out)))
}

// zstdFrame is what the headers of a frame and of its blocks tell.
type zstdFrame struct {
	klauspost.Header
	blocks []byte // with the checksum
	most   int64  // that the blocks can yield
}

func nextZstdFrame(src []byte) (f zstdFrame, rest []byte, err error) {
	rest, err = f.DecodeAndStrip(src)
	if err != nil || f.Skippable {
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
		at += 3 + size
		last = header&1 != 0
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

// appendPlainZstd appends the frames of src without two things that the library takes for
// damage: padding after the last, and a window too large for the int of a 32-bit host,
// which no buffer there could fill. It reports whether the headers were whole.
func appendPlainZstd(dst, src []byte) ([]byte, bool) {
	const windowAt = len(zstdMagic) + 1
	for src = skipSkippable(src); moreFrames(src); {
		f, rest, err := nextZstdFrame(src)
		if err != nil {
			return nil, false
		}
		start := len(dst)
		dst = append(dst, src[:f.HeaderSize+len(f.blocks)]...)
		if !f.SingleSegment && f.WindowSize > math.MaxInt {
			dst[start+windowAt] = zstdGibibyteWindow
		}
		src = rest
	}
	return dst, true
}

// verifySize decodes into ever larger buffers until one of need bytes overflows.
// The library refuses a frame that declares more than the buffer holds, so it
// gets a copy whose headers declare nothing.
func (z *zstdDecoders) verifySize(src []byte, declared, need int) error {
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
		frames = append(append(frames, zstdMagic...), descriptor, zstdGibibyteWindow)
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
		out, err := z.decode(output.Take(size), frames)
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
