// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "math/bits"

// matchViews looks up the size and the first four bytes of each view, once. The match goes
// on as far as the text is equal, or up to its place. The next view to look at does not
// depend on that, so the processor works on several at a time. It gives up when s.misses runs out.
// Identifiers of 16 bytes, or of two such halves, are looked up in the same way.
//
//	[size "Nort" buffer 10 27 00 00][size "Nort" buffer 2B 27 00 00]
//	 literals                        match               lit.  the next match
func (s *search) matchViews(out output, in input, anchor, last int) (output, int) {
	const width = 16
	for at := max(anchor, width); at <= last-8; {
		word := in.word(at)
		offset := s.exchange(word*hashFactor, at)
		if word != in.word(at-offset) || offset == 0 {
			s.misses--
			if s.misses < 0 {
				break
			}
			at += width
			if in.word(at-8) == in.word(at-8-width) { // the zeros after a short text
				from := at - 8 - in.sharedBefore(at-8, width, 8)
				out = out.sequence(in, anchor, from-anchor, width, at-from)
				anchor = at
			}
			continue
		}
		from := at - in.sharedBefore(at, offset, at-anchor)
		diff := in.word(at+8) ^ in.word(at+8-offset)
		to := at + 8 + bits.TrailingZeros64(diff)>>3
		at += width
		if runsIntoNext := diff|(in.word(at)^in.word(at-offset)) == 0; runsIntoNext {
			to = in.matchEnd(at, offset, last)
			at = (to + width - 1) & -width
			s.reach = offset
		}
		if isShort(from-anchor, to-from) {
			out = out.shortLiterals(in, anchor, from-anchor, to-from).shortMatch(offset, to-from)
		} else {
			out = out.sequence(in, anchor, from-anchor, offset, to-from)
		}
		anchor = to
	}
	return out, anchor
}
