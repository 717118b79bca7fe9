// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// This file reads what lies around a frame's blocks: the header, each block's size and
// checksum, and the end mark. doc.go has the layout.

const magic = "\x04\x22\x4D\x18"

// The bits of a frame's flags.
const (
	flagDictionary  = 1 << 0
	flagContentSum  = 1 << 2
	flagContentSize = 1 << 3
	flagBlockSums   = 1 << 4
	flagIndependent = 1 << 5
)

const (
	shortestHeader = len(magic) + 3
	wordSize       = 4       // of a block's size, or a checksum
	storedBit      = 1 << 31 // of a block's size
	endMark        = 0       // in place of a block's size

	minMatch   = 4
	offsetSize = 2
	// From longLength on, a length in a token goes on in bytes, up to one below 255.
	longLength = 15

	// A block that has a match ends in closingLiterals literals or more, and its last
	// match starts at least lastMatchDistance bytes before its end.
	closingLiterals   = 5
	lastMatchDistance = 12
)

var le = binary.LittleEndian

var (
	// ErrTooLong is returned for a frame that holds more than its output has room for.
	ErrTooLong = errors.New("LZ4 frame is longer than its output")

	errCut     = errors.New("LZ4 frame is cut short")
	errCorrupt = errors.New("LZ4 block is corrupt")
)

// frame walks the blocks of one frame.
type frame struct {
	rest        []byte
	flags       byte
	blockMax    int
	contentSize uint64 // with flagContentSize
}

func (f *frame) has(flag byte) bool { return f.flags&flag != 0 }

// open reads the header at the start of src.
func (f *frame) open(src []byte) error {
	if len(src) < shortestHeader {
		return errCut
	}
	if string(src[:len(magic)]) != magic {
		return errors.New("not an LZ4 frame")
	}
	flags, sizes := src[4], src[5]
	isVersion1 := flags&0xC2 == 0x40  // with its reserved bit clear
	isKnownSize := sizes&0xCF == 0x40 // 4 to 7, in the high half
	if !isVersion1 || !isKnownSize {
		return errors.New("LZ4 frame header is corrupt or of an unknown version")
	}
	f.flags = flags
	f.blockMax = 1 << (8 + 2*(sizes>>4))
	sumAt := shortestHeader - 1
	if f.has(flagContentSize) {
		sumAt += 8
	}
	if f.has(flagDictionary) {
		sumAt += 4 // only a block that reaches into the dictionary fails for lack of it
	}
	if len(src) <= sumAt {
		return errCut
	}
	if f.has(flagContentSize) {
		f.contentSize = le.Uint64(src[6:])
	}
	if byte(xxh32(src[len(magic):sumAt])>>8) != src[sumAt] {
		return errors.New("LZ4 checksum mismatch in the frame header")
	}
	f.rest = src[sumAt+1:]
	return nil
}

// next returns the next block, or nil at the end mark.
func (f *frame) next() (block []byte, stored bool, err error) {
	word, err := f.word()
	if err != nil || word == endMark {
		return nil, false, err
	}
	size := int(word &^ storedBit)
	if size > f.blockMax {
		return nil, false, errCorrupt
	}
	if size > len(f.rest) {
		return nil, false, errCut
	}
	block = f.rest[:size]
	f.rest = f.rest[size:]
	if f.has(flagBlockSums) {
		err = f.verifySum(block, "a block")
	}
	return block, word&storedBit != 0, err
}

func (f *frame) word() (uint32, error) {
	if len(f.rest) < wordSize {
		return 0, errCut
	}
	word := le.Uint32(f.rest)
	f.rest = f.rest[wordSize:]
	return word, nil
}

// verifySum reads a checksum, which must be that of data.
func (f *frame) verifySum(data []byte, what string) error {
	sum, err := f.word()
	if err == nil && sum != xxh32(data) {
		return fmt.Errorf("LZ4 checksum mismatch in %s", what)
	}
	return err
}
