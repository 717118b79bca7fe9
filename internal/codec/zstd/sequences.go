// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "math/bits"

// The format does not list matches, but sequences: each copies some literals and then a
// match. This file turns the one into the other, and counts symbols on the way.

// sequence has each of its three numbers as a symbol and some extra bits.
type sequence struct {
	extra                              uint64 // in stream order
	literalLength, matchLength, offset uint8  // symbols
	extraBits                          uint8
}

// The lengths below these are their own symbols, with no extra bits. A match's length
// is counted from minMatch.
const (
	plainLiteralLengths = 16
	plainMatchLengths   = 32
)

// The extra bits of each symbol for a length (RFC 8878, 3.1.1.3.2.1.1).
var (
	literalLengths = newLengthCode([]uint8{plainLiteralLengths: 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16})
	matchLengths   = newLengthCode([]uint8{plainMatchLengths: 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16})
)

// lengthCode gives the symbol of a length. A symbol's lengths start at a multiple of
// their number, so the extra bits are the length's low ones.
type lengthCode struct {
	short     [128]uint8 // by length; from there on, each power of two has the next symbol
	extraBits [maxSymbols]uint8
}

func newLengthCode(extraBits []uint8) (c lengthCode) {
	copy(c.extraBits[:], extraBits)
	short := c.short[:0]
	for symbol, n := range extraBits {
		for range min(1<<n, cap(short)-len(short)) {
			short = append(short, uint8(symbol))
		}
	}
	return c
}

func (c *lengthCode) symbol(length uint32) uint8 {
	return c.short[min(length, 127)] + uint8(bits.Len32(length>>7))
}

// split returns the symbol of a length, and puts its extra bits before the sequence's others.
func (q *sequence) split(c *lengthCode, length uint32) uint32 {
	symbol := c.symbol(length)
	n := c.extraBits[symbol%maxSymbols] & 31
	q.extra = q.extra<<n | uint64(length&(1<<n-1))
	q.extraBits += n
	return uint32(symbol)
}

// recentOffsets are the two latest offsets, which a sequence can name by rank. The
// format has a third, which is never named here and so need not be followed.
type recentOffsets struct{ first, second uint32 }

func (r *recentOffsets) push(offset int) {
	r.second = r.first
	r.first = uint32(offset)
}

// use returns the value that stands for an offset, and the recent offsets after it.
// After no literals the first rank is skipped, as that match would just have gone on.
func (r recentOffsets) use(offset, literals uint32) (uint32, recentOffsets) {
	if offset == r.first && literals != 0 {
		return 1, r
	}
	value := offset + 3
	if offset == r.second {
		value = 1 + min(literals, 1)
	}
	return value, recentOffsets{first: offset, second: r.first}
}

// copySize is how many literals are copied at once, however few are wanted.
const copySize = 16

// sequenceSection gathers the literals and the sequences of a block or of a sample.
type sequenceSection struct {
	literalCount, count int
	anchor              uint32 // the position after the last match
	recent              recentOffsets

	literalLength, offset, matchLength symbolCoder

	sequences      [maxSequences]sequence
	afterSequences canary
	literalEnds    [maxSequences]uint32 // a stride's sequences, in short
	literalBytes   [blockSize + copySize]byte
	afterLiterals  canary
}

func (s *sequenceSection) reset(recent recentOffsets) {
	s.literalCount = 0
	s.count = 0
	s.recent = recent
	clear(s.literalLength.counts[:])
	clear(s.offset.counts[:])
	clear(s.matchLength.counts[:])
}

func (s *sequenceSection) literals() []byte { return s.literalBytes[:s.literalCount] }

func (s *sequenceSection) addLiterals(literals []byte) {
	s.literalCount += copy(s.literalBytes[s.literalCount:], literals)
}

// collect adds the matches, which lie in part, and the bytes around them.
func (s *sequenceSection) collect(src []byte, part span, matches []match) {
	s.anchor = uint32(part.from)
	if useKernels {
		// The kernel would read past the source for the last few.
		n := len(matches)
		for n > 0 && matches[n-1].span(part).from > len(src)-copySize {
			n--
		}
		if n > 0 {
			watch.assembly(part.size())
			collectBMI2(s, &src[part.from], matches[:n])
			part.from = matches[n-1].span(part).to
			matches = matches[n:]
		}
	}
	s.addMatches(matches)
	s.addLiteralsAround(src, part, matches)
}

// addMatches adds a sequence for each match, and counts its symbols.
func (s *sequenceSection) addMatches(matches []match) {
	sequences := s.sequences[s.count:][:len(matches)]
	s.count += len(matches)
	anchor, recent := s.anchor, s.recent
	for i := range matches {
		m, q := &matches[i], &sequences[i]
		literals, length := m.position-anchor, m.length-minMatch
		anchor = m.position + m.length

		var value uint32
		value, recent = recent.use(m.offset, literals)
		q.offset = uint8(bits.Len32(value) - 1)
		q.extra = uint64(value &^ (1 << (q.offset & 31)))
		q.extraBits = q.offset
		s.offset.counts[q.offset%maxSymbols]++

		if length >= plainMatchLengths {
			length = q.split(&matchLengths, length)
		}
		q.matchLength = uint8(length)
		s.matchLength.counts[length%maxSymbols]++

		if literals >= plainLiteralLengths {
			literals = q.split(&literalLengths, literals)
		}
		q.literalLength = uint8(literals)
		s.literalLength.counts[literals%maxSymbols]++
	}
	s.recent = recent
}

// addLiteralsAround adds the bytes of part that no match covers.
func (s *sequenceSection) addLiteralsAround(src []byte, part span, matches []match) {
	out, count := s.literalBytes[:], s.literalCount
	anchor := part.from
	for i := range matches {
		n := int(matches[i].position - uint32(anchor))
		if n <= copySize && anchor <= len(src)-copySize {
			*bytes16(out, count) = *bytes16(src, anchor)
		} else {
			copy(out[count:], src[anchor:anchor+n])
		}
		count += n
		anchor += n + int(matches[i].length)
	}
	s.literalCount = count
	s.addLiterals(src[anchor:part.to])
}
