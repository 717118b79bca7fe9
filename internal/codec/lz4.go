// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/pierrec/lz4/v4"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// An LZ4 frame:
//
//	magic  flags  block-max  [content size]  header-sum  block...  0000  [content sum]
//	block: size (top bit: stored)  bytes  [block sum]

const (
	lz4Magic       = 0x184D2204
	skippableMagic = 0x184D2A50 // the low four bits are free; zstd has the same frames

	lz4Independent = 1 << 5
	lz4BlockSums   = 1 << 4
	lz4ContentSize = 1 << 3
	lz4ContentSum  = 1 << 2
	lz4Dictionary  = 1 << 0

	lz4Stored = 1 << 31
	lz4Window = 64 << 10

	// lz4Smallest is the size below which a block saves too little to try.
	lz4Smallest = 32
	// lz4HighLevel is the first level of high compression, as in the reference library.
	lz4HighLevel = 3
)

var le = binary.LittleEndian

// lz4Header opens a frame of independent 64 KiB blocks with no checksums.
const lz4Header = "\x04\x22\x4D\x18\x60\x40\x82"

var (
	errLZ4Cut     = errors.New("LZ4 frame is cut short")
	errLZ4Corrupt = errors.New("LZ4 block is corrupt")
)

type lz4Coder struct {
	lz4Fast  *lz4.CompressorCCompat
	lz4High  *lz4.CompressorHC
	lz4Short lz4Table
}

func (c *Coder) compressLZ4(level int, _ content.Hint, dst, src []byte) []byte {
	dst = append(dst, lz4Header...)
	for len(src) > 0 {
		block := src[:min(len(src), lz4Window)]
		src = src[len(block):]
		at := len(dst) + 4
		if n := c.compressLZ4Block(level, dst[at:cap(dst)], block); n > 0 && n < len(block) {
			dst = le.AppendUint32(dst, uint32(n))[:at+n]
		} else {
			dst = append(le.AppendUint32(dst, uint32(len(block))|lz4Stored), block...)
		}
	}
	return le.AppendUint32(dst, 0)
}

// compressLZ4Block returns 0 if it gives up, and the block is then stored.
func (c *Coder) compressLZ4Block(level int, dst, src []byte) int {
	var n int
	switch {
	case len(src) < lz4Smallest:
	case level < lz4HighLevel && len(src) < lz4Short:
		n = c.lz4Short.compress(dst, src)
	case level < lz4HighLevel:
		if c.lz4Fast == nil {
			c.lz4Fast = new(lz4.CompressorCCompat)
		}
		n, _ = c.lz4Fast.CompressBlock(src, dst)
	default:
		if c.lz4High == nil {
			c.lz4High = new(lz4.CompressorHC)
		}
		c.lz4High.Level = lz4.Level1 << (min(level, 11) - lz4HighLevel)
		n, _ = c.lz4High.CompressBlock(src, dst)
	}
	return n
}

// lz4Frame walks the blocks of one frame.
type lz4Frame struct {
	rest     []byte
	flags    byte
	blockMax int
	size     uint64 // if flags has lz4ContentSize
}

// skipSkippable drops the frames at the start of src that carry no data.
func skipSkippable(src []byte) []byte {
	for len(src) >= 8 && le.Uint32(src)&^0xF == skippableMagic {
		size := uint64(le.Uint32(src[4:]))
		if size > uint64(len(src)-8) {
			break
		}
		src = src[8+size:]
	}
	return src
}

func (f *lz4Frame) open(src []byte) error {
	if len(src) < len(lz4Header) {
		return errLZ4Cut
	}
	if le.Uint32(src) != lz4Magic {
		return errors.New("not an LZ4 frame")
	}
	flags, sizes := src[4], src[5]
	if flags&0xC2 != 0x40 || sizes&0xCF != 0x40 {
		return errors.New("LZ4 frame header is corrupt or of an unknown version")
	}
	if flags&lz4Dictionary != 0 {
		return errors.New("LZ4 frame needs an outside dictionary")
	}
	f.flags, f.blockMax = flags, 1<<(8+2*(sizes>>4))
	end := 6
	if flags&lz4ContentSize != 0 {
		if end += 8; len(src) <= end {
			return errLZ4Cut
		}
		f.size = le.Uint64(src[6:])
	}
	if byte(xxh32(src[4:end])>>8) != src[end] {
		return errors.New("LZ4 checksum mismatch in the frame header")
	}
	f.rest = src[end+1:]
	return nil
}

// next returns the next block, or nil at the end mark.
func (f *lz4Frame) next() (block []byte, stored bool, err error) {
	word, err := f.word()
	if err != nil || word == 0 {
		return nil, false, err
	}
	size := int(word &^ lz4Stored)
	if size > f.blockMax {
		return nil, false, errLZ4Corrupt
	}
	if size > len(f.rest) {
		return nil, false, errLZ4Cut
	}
	block, f.rest = f.rest[:size], f.rest[size:]
	if f.flags&lz4BlockSums != 0 {
		err = f.verify(block, "a block")
	}
	return block, word&lz4Stored != 0, err
}

func (f *lz4Frame) word() (uint32, error) {
	if len(f.rest) < 4 {
		return 0, errLZ4Cut
	}
	word := le.Uint32(f.rest)
	f.rest = f.rest[4:]
	return word, nil
}

func (f *lz4Frame) verify(data []byte, what string) error {
	sum, err := f.word()
	if err == nil && sum != xxh32(data) {
		return fmt.Errorf("LZ4 checksum mismatch in %s", what)
	}
	return err
}

// decode writes the frame's content to the start of dst, and returns its size.
func (f *lz4Frame) decode(dst []byte) (int, error) {
	n := 0
	for {
		block, stored, err := f.next()
		if err != nil {
			return 0, err
		}
		if block == nil {
			break
		}
		if stored {
			if len(block) > len(dst)-n {
				return 0, errTooLong
			}
			n += copy(dst[n:], block)
			continue
		}
		var history []byte
		if f.flags&lz4Independent == 0 {
			history = dst[max(0, n-lz4Window):n]
		}
		size, err := lz4.UncompressBlockWithDict(block, dst[n:], history)
		if err != nil {
			if size, ok := lz4BlockSize(block); ok && size > int64(len(dst)-n) {
				return 0, errTooLong
			}
			return 0, errLZ4Corrupt
		}
		n += size
	}
	if f.flags&lz4ContentSize != 0 && f.size != uint64(n) {
		return 0, fmt.Errorf("%w: an LZ4 frame of %d bytes says that it has %d", ErrLength, n, f.size)
	}
	if f.flags&lz4ContentSum != 0 {
		return n, f.verify(dst[:n], "the content")
	}
	return n, nil
}

func decompressLZ4(dst, src []byte) error {
	n := 0
	for src = skipSkippable(src); moreFrames(src); {
		var f lz4Frame
		if err := f.open(src); err != nil {
			return err
		}
		size, err := f.decode(dst[n:])
		if err != nil {
			return err
		}
		n += size
		src = skipSkippable(f.rest)
	}
	return checkLength(len(dst), int64(n))
}

// verifySizeLZ4 adds up the exact size, which takes no memory at all.
func verifySizeLZ4(src []byte, declared int) error {
	var total int64
	for src = skipSkippable(src); moreFrames(src); {
		var f lz4Frame
		if err := f.open(src); err != nil {
			return err
		}
		for {
			block, stored, err := f.next()
			if err != nil {
				return err
			}
			if block == nil {
				break
			}
			size, ok := int64(len(block)), true
			if !stored {
				size, ok = lz4BlockSize(block)
			}
			if !ok {
				return errLZ4Corrupt
			}
			total += size
		}
		if f.flags&lz4ContentSum != 0 {
			if _, err := f.word(); err != nil {
				return err
			}
		}
		src = skipSkippable(f.rest)
	}
	return checkLength(declared, total)
}
