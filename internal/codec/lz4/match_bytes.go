// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "math/bits"

// skipLog makes a search lengthen its step by one for each 64 probes that fail in a row.
const skipLog = 6

// matchBytes is the general search. It looks up the key at each position, and takes the
// first match. The method, with its lengthening step, is that of liblz4's fast encoder.
func (s *search) matchBytes(out output, in input, anchor, last int) (output, int) {
	for at := anchor; ; anchor = at {
		var offset int
		var diff uint64
		for misses := s.firstStep << skipLog; ; misses++ {
			if at > last {
				return out, anchor
			}
			word := in.word(at)
			offset = s.exchange(word*s.key, at)
			diff = word ^ in.word(at-offset)
			if uint32(diff) == 0 && offset != 0 {
				break
			}
			// Sorted numbers match the element before, in fewer bytes than a key has.
			if s.near != 0 && at >= s.near {
				offset = s.near
				diff = word ^ in.word(at-offset)
				if uint32(diff) == 0 {
					break
				}
			}
			at += misses >> skipLog
		}

		from := at
		if at > anchor {
			from -= in.sharedBefore(at, offset, at-anchor)
		}
		for diff == 0 && at <= last {
			at += 8
			diff = in.word(at) ^ in.word(at-offset)
		}
		// The added bit keeps the count under 8, and spares the processor a test for zero.
		at += bits.TrailingZeros64(diff|1<<63) >> 3
		if at > last {
			at = min(at, last+margin-closingLiterals)
			s.reach = offset
		}

		if isShort(from-anchor, at-from) {
			out = out.shortLiterals(in, anchor, from-anchor, at-from).shortMatch(offset, at-from)
		} else {
			out = out.sequence(in, anchor, from-anchor, offset, at-from)
		}
	}
}

// sharedBefore returns how many of the bytes before a match belong to it too, up to 7.
func (in input) sharedBefore(at, offset, most int) int {
	if at-offset < 8 {
		return 0
	}
	return min(most, bits.LeadingZeros64(in.word(at-8)^in.word(at-8-offset)|1)>>3)
}
