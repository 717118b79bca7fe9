// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"math/bits"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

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

const (
	tableLog = 13
	// hashFactor is odd, with its bits well mixed.
	hashFactor = 0x9E3779B185EBCA87
)

// search finds the matches of one frame at a time.
type search struct {
	strategy strategy
	width    int
	near     int    // the width, if matchBytes should try that offset too
	key      uint64 // the hash factor that makes a key of a word's low bytes
	misses   int    // how many more elements may go without a match
	reach    int    // the offset of the last match that may run on into the next block, or zero

	mask  uint64
	table [1 << tableLog]uint16 // where each key was last seen, modulo 64 KiB
	trial [blockSize + blockSize/128]byte
}

// begin picks the strategy for a frame.
func (s *search) begin(size int, hint content.Hint) {
	s.width = int(hint.Width)
	s.strategy = strategyFor(size, hint)
	s.reach = 0
	if s.strategy == byRepeats || s.strategy == byNeighbours || size < smallestBlock {
		return
	}
	// The fuller the table, the longer a key must be to find a match that lasts.
	keySize := 4
	if size > blockSize {
		keySize = 5
	}
	s.near = 0
	if s.width == 2 || s.width == 4 {
		s.near = s.width
	}
	s.key = uint64(hashFactor) << (64 - 8*keySize)
	s.mask = 1<<min(tableLog, bits.Len(uint(size))) - 1 // a short frame has little to clear
	s.clearTable()
}

func strategyFor(size int, hint content.Hint) strategy {
	switch {
	case hint.Kind == content.Offsets && hint.Width == 4:
		return byRepeats
	case hint.Kind == content.Offsets && hint.Width == 8:
		return byNeighbours
	case hint.Kind == content.Views && hint.Width == 16:
		return byViews
	case hint.Kind == content.Bytes:
		return byBytes
	case hint.Kind == content.Floats && size < 8<<10: // too few for many to repeat whole
		return byBytes
	case hint.Width == 8 || hint.Width == 16 || hint.Width == 32:
		return byElements
	}
	return byBytes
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

// last is the last position at which a strategy looks for a match.
func (b block) last() int { return b.end - margin }

// compress writes src[start:] as a block, and returns its size. That is the size
// of the input, and room holds nothing, if the block would not shrink.
func (s *search) compress(room, src []byte, start int) int {
	b := block{in: inputOf(src), start: start, end: len(src)}
	if s.strategy.looksUpElements() {
		return s.compressElements(room, b)
	}
	return s.run(room, b)
}

// run is compress under the strategy at hand.
func (s *search) run(room []byte, b block) int {
	_ = room[b.size()+blockGrowth(b.size())-1] // the stores rely on it
	s.resumeMatch(b)
	first := outputOf(room)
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
	if out.since(first)+b.end-anchor >= b.size() {
		return b.size()
	}
	return out.literals(b.in, anchor, b.end-anchor, 0).since(first)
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

// compressElements is compress by elements, for as long as that suits the frame.
func (s *search) compressElements(room []byte, b block) int {
	allowed := b.size() / s.width / 12
	s.misses = allowed
	size := s.run(room, b)
	missed := 8 * (allowed - s.misses) // about the bytes that they take
	if s.strategy == byViews {
		missed *= 2
	}
	switch {
	case s.misses < 0 || missed > size/6:
		s.switchToBytes()
		return s.run(room, b)
	case b.start == 0 && b.size() >= 1<<10 && size < b.size()/5:
		return s.tryBytes(room[:size], b)
	}
	return size
}

func (s *search) switchToBytes() {
	s.strategy = byBytes
	s.reach = 0
	s.clearTable() // it holds positions that lie ahead of the new search
}

// tryBytes is for a first block that shrank far by elements. Such data is quick to search,
// and its runs may suit bytes better. The clearly smaller result sets the frame's strategy.
func (s *search) tryBytes(compressed []byte, b block) int {
	before, reach := s.strategy, s.reach
	s.switchToBytes()
	if size := s.run(s.trial[:], b); size < len(compressed)-len(compressed)/32 {
		return copy(compressed, s.trial[:size])
	}
	s.strategy = before
	s.reach = reach
	return len(compressed)
}
