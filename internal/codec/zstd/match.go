// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "math/bits"

// Every strategy lists its matches in the same form, and extends them a word at a time:
// the XOR of two words shows, by its zeros, how many bytes agree.

const (
	// minMatch is the shortest match that the format can express.
	minMatch = 3
	// maxSequences holds because a search finds no match under 4 bytes, and the other
	// methods find at most one for each element of 4 or more.
	maxSequences = blockSize / 4
)

// span is the bytes src[from:to].
type span struct{ from, to int }

func (s span) size() int { return s.to - s.from }

// match says that length bytes equal those offset bytes before them. Here and in the
// tables a position is kept modulo 2^32, and only ever subtracted from a later one.
type match struct{ position, length, offset uint32 }

func newMatch(from, to, offset int) match {
	return match{position: uint32(from), length: uint32(to - from), offset: uint32(offset)}
}

// span returns the place of a match that lies in block.
func (m match) span(block span) span {
	from := block.from + int(m.position-uint32(block.from))
	return span{from: from, to: from + int(m.length)}
}

// matchList holds matches of one block, in order and apart. It is no slice, because
// the searches have no registers to spare for one.
type matchList struct {
	count   int
	matches [maxSequences]match
}

func (l *matchList) all() []match { return l.matches[:l.count] }

func (l *matchList) add(from, to, offset int) {
	l.matches[l.count] = newMatch(from, to, offset)
	l.count++
}

// inWindow reports whether a match may use the offset.
func inWindow(offset int) bool { return uint(offset-1) < windowSize }

// wordsEnd returns the first position from i on whose byte differs from the one offset
// before it. It loads no word after last, so it may stop short near there.
func wordsEnd(src []byte, i, offset, last int) int {
	for ; i <= last; i += 8 {
		if diff := load64(src, i) ^ load64(src, i-offset); diff != 0 {
			return i + bits.TrailingZeros64(diff)>>3
		}
	}
	return i
}

// matchEnd is an exact wordsEnd, for a match that may reach limit.
func matchEnd(src []byte, i, offset, limit int) int {
	i = wordsEnd(src, i, offset, limit-8)
	for i < limit && src[i] == src[i-offset] {
		i++
	}
	return i
}

// wordsStart extends a match at i backwards, as far as limit. It may stop short of
// the first bytes of src.
func wordsStart(src []byte, i, offset, limit int) int {
	for ; i > limit && i-offset >= 8; i -= 8 {
		if diff := load64(src, i-8) ^ load64(src, i-8-offset); diff != 0 {
			i -= bits.LeadingZeros64(diff) >> 3
			break
		}
	}
	return max(i, limit)
}

// matchStart is an exact wordsStart.
func matchStart(src []byte, i, offset, limit int) int {
	i = wordsStart(src, i, offset, limit)
	for i > max(limit, offset) && src[i-1] == src[i-1-offset] {
		i--
	}
	return i
}

// widenEnds gives the first and the last match in gap the bytes that a search by whole
// words left out.
func widenEnds(matches []match, src []byte, gap span) {
	first, last := &matches[0], &matches[len(matches)-1]
	place, offset := first.span(gap), int(first.offset)
	*first = newMatch(matchStart(src, place.from, offset, gap.from), place.to, offset)
	place, offset = last.span(gap), int(last.offset)
	*last = newMatch(place.from, matchEnd(src, place.to, offset, gap.to), offset)
}
