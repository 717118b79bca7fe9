// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	pierrec "github.com/pierrec/lz4/v4"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// This file cuts a buffer into blocks, and writes the frame around them.

// Headers for blocks of up to blockSize. Some readers set more memory aside for
// linked blocks, so a frame of one block says independent.
const (
	independentHeader       = magic + "\x60\x40\x82"
	linkedHeader            = magic + "\x40\x40\xC0"
	summedIndependentHeader = magic + "\x64\x40\xA7"
	summedLinkedHeader      = magic + "\x44\x40\x5E"
)

const (
	// blockSize is the format's smallest maximum, for which readers set least memory aside.
	blockSize = 64 << 10
	// smallestBlock is the size below which a block saves too little to try.
	smallestBlock = 32

	// Levels as in the reference library.
	firstHighLevel = 3
	lastLevel      = 12
)

// Settings say how a frame is written.
type Settings struct {
	Level    int
	Checksum bool // end the frame with the checksum of its content
}

// Encoder writes frames. What it writes depends only on the arguments of
// [Encoder.Append]. The zero value is ready.
type Encoder struct {
	search search
	high   *highEncoder // made on first use
}

// Bound returns the room that [Encoder.Append] needs for n bytes. A frame is
// never longer than its stored blocks, but a block must be tried in place.
func Bound(n int) int {
	words := n/blockSize + 3 // the size of each block, the end mark and the checksum
	return shortestHeader + words*wordSize + n + blockGrowth(min(n, blockSize))
}

// Append appends src to dst as one frame. dst must have room for
// Bound(len(src)) more bytes, all of which may be overwritten.
func (e *Encoder) Append(dst, src []byte, hint content.Hint, settings Settings) []byte {
	dst = append(dst, header(len(src), settings)...)
	e.search.begin(len(src), hint)
	for start, end := 0, 0; start < len(src); start = end {
		end = start + min(len(src)-start, blockSize)
		dst = e.appendBlock(dst, src[:end], start, settings.Level)
	}
	dst = le.AppendUint32(dst, endMark)
	if settings.Checksum {
		dst = le.AppendUint32(dst, xxh32(src))
	}
	return dst
}

// appendBlock appends src[start:] as a block, which is stored unless it shrinks.
func (e *Encoder) appendBlock(dst, src []byte, start, level int) []byte {
	block := src[start:]
	if len(block) >= smallestBlock {
		at := len(dst) + wordSize
		size := e.search.compress(dst[at:cap(dst)], src, start)
		if level >= firstHighLevel {
			size = e.improve(dst[at:at+size], block, level)
		}
		if size < len(block) {
			return le.AppendUint32(dst, uint32(size))[:at+size]
		}
	}
	dst = le.AppendUint32(dst, uint32(len(block))|storedBit)
	return append(dst, block...)
}

func header(size int, settings Settings) string {
	linked := size > blockSize
	switch {
	case linked && settings.Checksum:
		return summedLinkedHeader
	case linked:
		return linkedHeader
	case settings.Checksum:
		return summedIndependentHeader
	}
	return independentHeader
}

type highEncoder struct {
	compressor pierrec.CompressorCCompatHC
	block      [blockSize]byte
}

// improve overwrites compressed with the library's deeper search of the block, if
// that is shorter, and returns the size of what it then holds. The library sees
// no earlier block and no width, so it can lose.
func (e *Encoder) improve(compressed, block []byte, level int) int {
	if e.high == nil {
		e.high = new(highEncoder)
	}
	e.high.compressor.Level = pierrec.CompressionLevel(min(level, lastLevel))
	size, err := e.high.compressor.CompressBlock(block, e.high.block[:len(compressed)])
	if err != nil || size == 0 { // it did not fit
		return len(compressed)
	}
	return copy(compressed, e.high.block[:size])
}
