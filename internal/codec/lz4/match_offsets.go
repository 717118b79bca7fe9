// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "math/bits"

// Offsets only rise, so nothing in them repeats but the element before. These
// strategies need no table.

// matchRepeats is for 32-bit offsets. Their shared high bytes are too few for a match,
// so it takes only those that are equal, as for empty values.
//
//	[10 00 00 00][17 00 00 00][17 00 00 00][17 00 00 00][2C 00 00 00]
//	 literals         match, 4 bytes back                literals
func matchRepeats(out output, in input, anchor, last int) (output, int) {
	const width = 4
	misses := 1 << skipLog
	for at := anchor + width; at <= last; {
		if pair := in.word(at - width); uint32(pair) != uint32(pair>>32) {
			at += misses >> skipLog * width
			misses++
			continue
		}
		misses = 1 << skipLog
		from := at - in.sharedBefore(at, width, at-anchor)
		to := in.matchEnd(at+width, width, last)
		if isShort(from-anchor, to-from) {
			out = out.shortLiterals(in, anchor, from-anchor, to-from).shortMatch(width, to-from)
		} else {
			out = out.sequence(in, anchor, from-anchor, width, to-from)
		}
		anchor = to
		at = to&-width + width
	}
	return out, anchor
}

// matchEnd returns where a match that has got as far as at must end.
func (in input) matchEnd(at, offset, last int) int {
	for ; at <= last+8; at += 8 {
		if diff := in.word(at) ^ in.word(at-offset); diff != 0 {
			at += bits.TrailingZeros64(diff) >> 3
			break
		}
	}
	return min(at, last+margin-closingLiterals)
}

// matchNeighbours is for 64-bit offsets. Each takes its high bytes from the one before.
//
//	[10 27 00 00 00 00 00 00][17|27 00 00 00 00 00 00][03 28|00 00 00 00 00 00]
//	 literals                    match, 8 bytes back   lit.  match
func matchNeighbours(out output, in input, anchor, last int) (output, int) {
	const width = 8
	for at := max(anchor, width); at <= last; {
		differing := (bits.Len64(in.word(at)^in.word(at-width)) + 7) >> 3
		from := at + differing
		at += width
		if differing > width-minMatch {
			continue
		}
		for at <= last && in.word(at) == in.word(at-width) {
			at += width
		}
		if isShort(from-anchor, at-from) {
			out = out.shortLiterals(in, anchor, from-anchor, at-from).shortMatch(width, at-from)
		} else {
			out = out.sequence(in, anchor, from-anchor, width, at-from)
		}
		anchor = at
	}
	return out, anchor
}
