// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A frame (RFC 8878, 3.1.1):
//
//	magic  descriptor  [window]  content size  block...  [checksum]
//	block: 3 bytes (last:1 type:2 size:21)  bytes
//	compressed block's bytes: literals section  sequences section

var le = binary.LittleEndian

const (
	magic          = "\x28\xB5\x2F\xFD"
	maxFrameHeader = len(magic) + 1 + 1 + 8

	// windowSize is the farthest that a match reaches back: the most that RFC 8878
	// asks every decoder to support.
	windowLog  = 23
	windowSize = 1 << windowLog

	blockSize       = 128 << 10
	blockHeaderSize = 3

	checksumFlag = 1 << 2 // in the descriptor
	checksumSize = 4
)

type blockType uint32

const (
	rawBlock blockType = iota
	runBlock
	compressedBlock
)

// Bound returns the most that [Encoder.Append] and [AddChecksum] append for n bytes.
// It holds because a block that does not shrink is stored.
func Bound(n int) int { return maxFrameHeader + n + blockHeaderSize*(n/blockSize+1) + checksumSize }

func appendFrameHeader(dst []byte, size int) []byte {
	// A single segment has no window descriptor: its window is its content.
	const singleSegment, size16, size32, size64 = 1 << 5, 1 << 6, 2 << 6, 3 << 6
	dst = append(dst, magic...)
	switch {
	case size < 256:
		return append(dst, singleSegment, byte(size))
	case size < 256+1<<16:
		return le.AppendUint16(append(dst, singleSegment|size16), uint16(size-256))
	case size <= windowSize:
		return le.AppendUint32(append(dst, singleSegment|size32), uint32(size))
	}
	return le.AppendUint64(append(dst, size64, (windowLog-10)<<3), uint64(size))
}

func appendBlockHeader(dst []byte, kind blockType, size int, last bool) []byte {
	header := uint32(size)<<3 | uint32(kind)<<1
	if last {
		header |= 1
	}
	return append(dst, byte(header), byte(header>>8), byte(header>>16))
}

func appendRawBlock(dst, data []byte, last bool) []byte {
	return append(appendBlockHeader(dst, rawBlock, len(data), last), data...)
}

// AddChecksum gives a [Checksum] to the frame dst[start:], which has none. The frame may
// be any encoder's.
func AddChecksum(dst []byte, start int, sum uint32) []byte {
	dst[start+len(magic)] |= checksumFlag
	return le.AppendUint32(dst, sum)
}

// Checksum returns the content checksum of src: the low half of its XXH64.
func Checksum(src []byte) uint32 {
	if len(src) <= blockSize {
		watch.assembly(len(src))
		return uint32(xxhash.Sum64(src))
	}
	var digest xxhash.Digest
	digest.Reset()
	for block := range slices.Chunk(src, blockSize) {
		hashBlock(&digest, block)
	}
	return uint32(digest.Sum64())
}

// hashBlock takes a block at a time, because the runtime cannot interrupt the library's
// assembly. It is not inlined, so that the goroutine can yield on entering it.
//
//go:noinline
func hashBlock(digest *xxhash.Digest, block []byte) {
	watch.assembly(len(block))
	_, _ = digest.Write(block) // it never fails
}
