// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"math/bits"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// This file holds what the strategies share: the table of places seen, and running one over
// a block. choose.go says which one runs.

// strategy is a way to find matches. Each writes the sequences of one block, and returns
// where they end in the output and in the input.
type strategy uint8

const (
	byBytes      strategy = iota // matchBytes
	byElements                   // matchElements
	byViews                      // matchViews
	byRepeats                    // matchRepeats
	byNeighbours                 // matchNeighbours
)

func (s strategy) looksUpElements() bool { return s == byElements || s == byViews }

func (s strategy) hasTable() bool { return s != byRepeats && s != byNeighbours }

const (
	// tableLog gives a table of 16 KiB, which stays in the first-level cache.
	tableLog = 13
	// hashFactor is xxHash's first 64-bit prime: odd, with its bits well mixed.
	hashFactor = 0x9E3779B185EBCA87
)

// search finds the matches of one frame at a time.
type search struct {
	strategy    strategy
	width       int
	identifiers bool   // the elements are binary values, which byViews looks up whole
	near        int    // the width, if matchBytes should try that offset too
	key         uint64 // the hash factor that makes a key of a word's low bytes
	firstStep   int    // how far matchBytes moves after its first miss
	misses      int    // how many more elements may go without a match
	reach       int    // the offset of the last match that may run on into the next block, or zero

	mask  uint64
	table [1 << tableLog]uint16 // where each key was last seen, modulo 64 KiB
	trial [blockSize + blockSize/128]byte
}

// begin readies the search for a frame.
func (s *search) begin(size int, hint content.Hint) {
	s.strategy = strategyFor(size, hint)
	s.reach = 0
	if !s.strategy.hasTable() || size < smallestBlock {
		return
	}
	s.width = int(hint.Width)
	s.identifiers = areIdentifiers(size, hint)
	s.firstStep = 1
	s.near = 0
	if s.width == 2 || s.width == 4 {
		s.near = s.width
	}
	// The fuller the table, the longer a key must be to find a match that lasts.
	keySize := minMatch
	if size > blockSize {
		keySize++
	}
	s.key = uint64(hashFactor) << (64 - 8*keySize)
	s.mask = 1<<min(tableLog, bits.Len(uint(size))) - 1 // a short frame has little to clear
	s.clearTable()
}

func (s *search) clearTable() { clear(s.table[:s.mask+1]) }

func (s *search) slot(hash uint64) *uint16 { return &s.table[hash>>(64-tableLog)&s.mask] }

// exchange notes a hash at a position, and returns how far back it was last seen.
// The bytes there may be others, and zero stands for no match.
func (s *search) exchange(hash uint64, at int) (offset int) {
	slot := s.slot(hash)
	offset = int(uint16(at) - *slot)
	*slot = uint16(at)
	return offset
}

// block is the part of a frame that is being compressed.
type block struct {
	in         input
	start, end int
}

func (b block) size() int { return b.end - b.start }

func (b block) isFirst() bool { return b.start == 0 }

// last is the last position at which a strategy looks for a match.
func (b block) last() int { return b.end - margin }

// run compresses a block into room under the strategy at hand, and returns its size. That
// is the size of the input, and room holds nothing, if the block would not shrink.
func (s *search) run(room []byte, b block) int {
	s.resumeMatch(b)
	first := outputOf(room[:b.size()+blockGrowth(b.size())]) // the stores rely on this check
	var out output
	var anchor int
	switch s.strategy {
	case byRepeats:
		out, anchor = matchRepeats(first, b.in, b.start, b.last())
	case byNeighbours:
		out, anchor = matchNeighbours(first, b.in, b.start, b.last())
	case byElements:
		out, anchor = s.matchElements(first, b.in, b.start, b.last())
	case byViews:
		out, anchor = s.matchViews(first, b.in, b.start, b.last())
	case byBytes:
		out, anchor = s.matchBytes(first, b.in, b.start, b.last())
	}
	closing := b.end - anchor
	if out.since(first)+closing >= b.size() {
		return b.size()
	}
	return min(out.literals(b.in, anchor, closing, 0).since(first), b.size())
}

// resumeMatch lets the first probe find the match that the last block ended in. Nothing
// within a match enters the table, so a long one would otherwise be lost.
func (s *search) resumeMatch(b block) {
	if s.reach == 0 {
		return
	}
	factor := s.key
	if s.strategy.looksUpElements() {
		factor = hashFactor
	}
	s.exchange(b.in.word(b.start)*factor, b.start-s.reach)
	s.reach = 0
}
