// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// A frame:
//
//	magic  descriptor  [window]  [content size]  block...  [checksum]
//	block: 3 bytes (last:1 type:2 size:21)  bytes

const (
	magic = 0xFD2FB528

	// Bits of the descriptor. Its top two give the width of the content size.
	singleSegment = 1 << 5 // there is no window, and always a content size
	reservedFlag  = 1 << 3
	hasChecksum   = 1 << 2
	hasDictionary = 3

	maxWindowLog = 31 // the most that libzstd writes
	minWindow    = 1 << 10
	maxWindow    = 1 << maxWindowLog

	blockHeaderSize = 3
	checksumSize    = 4
)

// The types of block.
const (
	rawBlock = iota
	runBlock
	compressedBlock
)

var le = binary.LittleEndian

// Decoder decodes one frame at a time. What it did before has no effect on the result.
type Decoder struct {
	w *workspace

	// Of the frame at hand.
	blockLimit int  // on a block's size, compressed or not
	hasTables  bool // an earlier block has set w.tables
	huffmanLog int  // of w.singles, or 0 if no block has built it
	hasPairs   bool // w.pairs has the same code
	digest     xxhash.Digest

	// watch lets tests see each call into assembly, and how many bytes it covers.
	watch func(kernel string, size int)
}

// New returns a Decoder, which takes about 160 KB. The host must be [Supported].
func New() *Decoder { return newDecoder(new(workspace)) }

func newDecoder(w *workspace) *Decoder {
	w.shuffles = *constantShuffles()
	copy(w.cells[predefinedCells:], format().predefinedCells)
	return &Decoder{w: w}
}

func (d *Decoder) calling(kernel string, size int) {
	if d.watch != nil {
		d.watch(kernel, size)
	}
}

// Decode fills dst exactly from the frame that src starts with, and returns what
// follows that. dst must have [Slack] bytes of spare capacity. If it refuses the
// frame, dst holds garbage. It keeps neither slice.
func (d *Decoder) Decode(dst, src []byte) (rest []byte, ok bool) {
	if cap(dst)-len(dst) < Slack {
		return nil, false
	}
	// From here on, the capacity of a part of src tells how much of it follows.
	rest, summed, ok := d.startFrame(src[:len(src):len(src)], len(dst))
	if !ok {
		return nil, false
	}

	// A large frame is hashed a block at a time, while that is in the cache.
	sumsBlocks := summed && len(dst) > blockMax
	if sumsBlocks {
		d.digest.Reset()
	}
	written := 0
	for last := false; !last; {
		if len(rest) < blockHeaderSize {
			return nil, false
		}
		header := int(le.Uint16(rest)) | int(rest[2])<<16
		last = header&1 != 0
		start := written
		room := dst[:min(len(dst), start+d.blockLimit)]
		if written, rest, ok = d.decodeBlock(room, start, header>>1&3, header>>3, rest[blockHeaderSize:]); !ok {
			return nil, false
		}
		if sumsBlocks {
			d.calling("xxhash", written-start)
			_, _ = d.digest.Write(dst[start:written]) // it never fails
		}
	}

	switch {
	case written != len(dst):
		return nil, false
	case !summed:
		return rest, true
	case sumsBlocks:
		return cutChecksum(rest, d.digest.Sum64())
	}
	d.calling("xxhash", len(dst))
	return cutChecksum(rest, xxhash.Sum64(dst))
}

func cutChecksum(src []byte, hash uint64) (rest []byte, ok bool) {
	if len(src) < checksumSize || le.Uint32(src) != uint32(hash) {
		return nil, false
	}
	return src[checksumSize:], true
}

// startFrame reads the header of a frame that must hold size bytes, and forgets the frame before.
func (d *Decoder) startFrame(src []byte, size int) (blocks []byte, summed, ok bool) {
	const shortestHeader = 6
	if len(src) < shortestHeader || le.Uint32(src) != magic {
		return nil, false, false
	}
	descriptor, rest := src[4], src[5:]
	if descriptor&(reservedFlag|hasDictionary) != 0 {
		return nil, false, false
	}

	window := max(uint64(size), minWindow)
	width := 1 << (descriptor >> 6)
	if descriptor&singleSegment == 0 {
		exponent, eighths := rest[0]>>3, uint64(rest[0]&7)
		window = minWindow / 8 * (8 + eighths) << exponent
		rest = rest[1:]
		width &^= 1 // the size is optional then
	}
	if window > maxWindow || len(rest) < width || width > 0 && contentSize(rest[:width]) != uint64(size) {
		return nil, false, false
	}

	d.w.window = uint32(min(window, math.MaxInt32))
	d.w.recent = [4]uint32{1, 4, 8}
	d.blockLimit = int(min(window, blockMax))
	d.hasTables = false
	d.huffmanLog = 0
	return rest[width:], descriptor&hasChecksum != 0, true
}

func contentSize(field []byte) uint64 {
	switch len(field) {
	case 1:
		return uint64(field[0])
	case 2:
		return uint64(le.Uint16(field)) + 256
	case 4:
		return uint64(le.Uint32(field))
	}
	return le.Uint64(field)
}

// decodeBlock appends the block that src starts with to dst[:start], within dst's
// length. It returns the new length, and what follows the block.
func (d *Decoder) decodeBlock(dst []byte, start, kind, size int, src []byte) (end int, rest []byte, ok bool) {
	fits := size <= len(dst)-start
	switch {
	case kind == rawBlock && fits && size <= len(src):
		return start + copy(dst[start:], src[:size]), src[size:], true
	case kind == runBlock && fits && len(src) > 0:
		fill(dst[start:start+size], src[0])
		return start + size, src[1:], true
	case kind == compressedBlock && size <= d.blockLimit && size <= len(src):
		end, ok = d.decodeCompressed(dst, start, src[:size])
		return end, src[size:], ok
	}
	return 0, nil, false
}

func (d *Decoder) decodeCompressed(dst []byte, start int, block []byte) (end int, ok bool) {
	section, sequences, ok := cutLiterals(block)
	if !ok || section.count > len(dst)-start {
		return 0, false
	}
	if len(sequences) == 1 && sequences[0] == 0 {
		end = start + section.count
		return end, d.decodeLiterals(dst[start:end], &section)
	}
	literals, ok := d.literalsWithSlack(&section)
	if !ok {
		return 0, false
	}
	return d.decodeSequences(dst, start, literals, sequences)
}

// streamBits returns how many bits a stream has below its end mark, which is the
// top set bit of its last byte.
func streamBits(stream []byte) (n int, ok bool) {
	if len(stream) == 0 {
		return 0, false
	}
	last := stream[len(stream)-1]
	return 8*(len(stream)-1) + bits.Len8(last) - 1, last != 0
}
