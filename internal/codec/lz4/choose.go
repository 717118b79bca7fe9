// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "github.com/arrowwire/arrowwire/internal/codec/content"

// A frame starts with the strategy that its hint suggests. The search by bytes suits any
// data but is the slowest, so the others give way to it, for the rest of the frame, only
// when a block shows that they do badly. It hurries where it saves next to nothing.

// A constant that is named a share divides a size: 12 stands for a twelfth.
const (
	// fewFloats is the size below which floats are too few for many to repeat whole.
	fewFloats = 8 << 10

	// missShare of a block's elements may have no match. A miss costs several probes, so
	// a search that will not pay must end early.
	missShare = 12
	// missedShare of a compressed block may be elements that had no match, in which the
	// search by bytes might find one.
	missedShare = 6

	// A first block of trialSize or more that shrinks to trialShare is mostly runs, which
	// are quick to search again.
	trialSize  = 1 << 10
	trialShare = 5
	// tieShare is how much smaller such a block must be by bytes, to pay for the slower search.
	tieShare = 32

	// A block that saves less than barrenShare is barren, as prices, coordinates and random
	// text are. Its rare matches each reset the step, so it takes as long as text that halves.
	barrenShare = 24
	// hurriedStep is the first step after a barren block. It still enters enough positions
	// in the table to notice when the data changes.
	hurriedStep = 16
)

func strategyFor(size int, hint content.Hint) strategy {
	switch {
	case hint.Kind == content.Offsets && hint.Width == 4:
		return byRepeats
	case hint.Kind == content.Offsets && hint.Width == 8:
		return byNeighbours
	case hint.Kind == content.Views && hint.Width == 16, areIdentifiers(size, hint):
		return byViews
	case hint.Kind == content.Bytes, hint.Kind == content.Floats && size < fewFloats:
		return byBytes
	case hint.Width == 8 || hint.Width == 16 || hint.Width == 32:
		return byElements
	}
	return byBytes
}

// areIdentifiers reports whether a frame may hold UUIDs or digests, and enough to pay for a trial.
func areIdentifiers(size int, hint content.Hint) bool {
	return hint.Kind == content.Bytes && (hint.Width == 16 || hint.Width == 32) && size > blockSize
}

// compress writes src[start:] as a block, and returns its size. That is the size
// of the input, and room holds nothing, if the block would not shrink.
func (s *search) compress(room, src []byte, start int) int {
	b := block{in: inputOf(src), start: start, end: len(src)}
	switch {
	case s.strategy == byBytes:
		return s.compressBytes(room, b)
	case !s.strategy.looksUpElements():
		return s.run(room, b)
	case s.identifiers:
		return s.compressIdentifiers(room, b)
	}
	return s.compressElements(room, b)
}

// compressBytes is compress by bytes. It hurries through the blocks that follow a barren
// one, and goes over the first that is not barren again.
func (s *search) compressBytes(room []byte, b block) int {
	size := s.run(room, b)
	savedWithCare := (b.size() - size) * s.firstStep // about, as savings follow the number of probes
	switch {
	case savedWithCare < b.size()/barrenShare:
		s.firstStep = hurriedStep
	case s.firstStep == hurriedStep:
		// This is never a frame's first block, so the table may keep positions that lie ahead.
		s.firstStep = 1
		s.reach = 0
		return s.compressBytes(room, b)
	}
	return size
}

// compressElements is compress by elements, for as long as that suits the frame.
func (s *search) compressElements(room []byte, b block) int {
	allowed := b.size() / s.width / missShare
	s.misses = allowed
	size := s.run(room, b)
	missedBytes := 8 * (allowed - s.misses) // a miss leaves about a word of literals
	if s.strategy == byViews {
		missedBytes *= 2
	}
	gaveUp := s.misses < 0
	isMostlyRuns := b.size() >= trialSize && size < b.size()/trialShare
	switch {
	case gaveUp || missedBytes > size/missedShare:
		s.switchToBytes()
		return s.compressBytes(room, b)
	case b.isFirst() && isMostlyRuns:
		return s.tryBytes(room, b, size, size-size/tieShare)
	}
	return size
}

// compressIdentifiers looks up whole values however many are new, since parts of random ones
// never match. The first block must beat the search by bytes, and every block must shrink.
func (s *search) compressIdentifiers(room []byte, b block) int {
	s.misses = b.size()
	size := s.run(room, b)
	switch {
	case size == b.size():
		s.switchToBytes()
		return s.compressBytes(room, b)
	case b.isFirst():
		return s.tryBytes(room, b, size, size+1)
	}
	return size
}

func (s *search) switchToBytes() {
	s.strategy = byBytes
	s.reach = 0
	s.clearTable() // it holds positions that lie ahead of the new search
}

// tryBytes compresses by bytes a block that room holds in size bytes. If that gives fewer
// than toBeat, it replaces the block and the frame's strategy. It returns the size that stays.
func (s *search) tryBytes(room []byte, b block, size, toBeat int) int {
	before, reach := s.strategy, s.reach
	s.switchToBytes()
	if tried := s.run(s.trial[:], b); tried < min(toBeat, b.size()) {
		return copy(room, s.trial[:tried])
	}
	s.strategy = before
	s.reach = reach
	return size
}
