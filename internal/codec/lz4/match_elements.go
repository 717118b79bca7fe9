// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "math/bits"

// matchElements looks up the first word of each element of 8 bytes or more, once. If that
// is new, it settles for the word's high bytes. It gives up when s.misses runs out.
//
//	[a a a a a a a a][b b b b b b b b][a a a a a a a a][c|a a a a a a a]
//	 literals                          match            lit, and a match
func (s *search) matchElements(out output, in input, anchor, last int) (output, int) {
	// A match may run up to 3 bytes into the next element, and so past at.
	for at := max(anchor, s.width); at <= last && anchor <= last; {
		word := in.word(at)
		offset := s.exchange(word*hashFactor, at)
		from := at
		if word != in.word(at-offset) || offset == 0 {
			from, offset = s.matchHighBytes(in, at)
			if offset == 0 {
				s.misses--
				if s.misses < 0 {
					break
				}
				at += s.width
				continue
			}
		}

		at += 8
		diff := in.word(at) ^ in.word(at-offset)
		for diff == 0 && at <= last {
			at += 8
			diff = in.word(at) ^ in.word(at-offset)
			s.reach = offset
		}
		to := at
		if byte(diff) == 0 {
			to += bits.TrailingZeros64(diff|1<<24) >> 3 // at most 3 bytes
		}
		from = max(from, anchor)
		isKnown := from == anchor && to == at
		if isShort(from-anchor, to-from) {
			out = out.shortLiterals(in, anchor, from-anchor, to-from).shortMatch(offset, to-from)
		} else {
			out = out.sequence(in, anchor, from-anchor, offset, to-from)
		}
		anchor = to
		if isMidElement := at&(s.width-1) != 0; isMidElement { // the rest is left as literals
			s.misses--
			at = (at + s.width - 1) & -s.width
		} else if isKnown {
			out, at = s.matchKnownElements(out, in, at, last)
			anchor = at
		}
	}
	return out, anchor
}

// matchHighBytes finds the most high bytes of a word that the element before has too, or
// else an earlier one. The offset is zero if they are too few for a match.
func (s *search) matchHighBytes(in input, at int) (from, offset int) {
	word := in.word(at)
	near := word ^ in.word(at-s.width)
	for dropped := uint(1); dropped <= 8-minMatch; dropped++ {
		shift := dropped * 8 & 63
		if near>>shift == 0 {
			return at + int(dropped), s.width
		}
		offset = s.exchange((word>>shift+uint64(dropped)<<56)*hashFactor, at)
		if offset != 0 && (word^in.word(at-offset))>>shift == 0 {
			return at + int(dropped), offset
		}
	}
	return at, 0
}

// matchKnownElements is the usual case of matchElements, in a loop with no call:
// whole elements that were seen before, with no literals between them. It returns at the
// first that is not.
func (s *search) matchKnownElements(out output, in input, at, last int) (output, int) {
	const longestRun = 256 // so that the match is short, as isShort has it
	for at <= last {
		word := in.word(at)
		slot := s.slot(word * hashFactor)
		offset := int(uint16(at) - *slot)
		if word != in.word(at-offset) || offset == 0 {
			break
		}
		to := at + 8
		diff := in.word(to) ^ in.word(to-offset)
		for diff == 0 && to <= last && to-at < longestRun {
			to += 8
			diff = in.word(to) ^ in.word(to-offset)
		}
		if endsWithElement := byte(diff) != 0 && to&(s.width-1) == 0; !endsWithElement {
			break
		}
		*slot = uint16(at)
		out = out.noLiterals(to-at).shortMatch(offset, to-at)
		at = to
	}
	return out, at
}
