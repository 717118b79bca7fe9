// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "slices"

// A survey counts, for each byte of an element, how often it differs from the byte at
// some offset before it. That shows which strides may fit, without trying any.
//
//	changes  [64 61 2 0 0 0 0 0]  of 64 elements: keep two bytes, and match six

// minRunsPer100 is how many elements must equal the one before for a search to be
// tried. It takes a run as one match, where a stride spends literals on each element.
const minRunsPer100 = 25

// survey holds those counts for one offset.
type survey struct {
	width, offset int
	elements      int
	changes       [32]int
}

func newSurvey(src []byte, samples []span, width, offset int) survey {
	s := survey{width: width, offset: offset}
	step := max(width, 8)
	for _, sample := range samples {
		from := alignUp(max(sample.from, width), width)
		count := min((sample.to-from)/step, 255) // so that a byte can count them
		if count <= 0 {
			continue
		}
		for word := 0; word < step; word += 8 {
			var lanes uint64
			for n := range count {
				i := from + n*step + word
				lanes += nonzeroBytes(load64(src, i) ^ load64(src, i-offset))
			}
			for lane := range 8 {
				s.changes[(word+lane)&(width-1)] += int(uint8(lanes >> (8 * lane)))
			}
		}
		s.elements += count * step / width
	}
	return s
}

// nonzeroBytes turns each byte of a word that is not 0 into 1.
func nonzeroBytes(word uint64) uint64 {
	const low7, ones = 0x7F7F7F7F7F7F7F7F, 0x0101010101010101
	return (word&low7 + low7 | word) >> 7 & ones
}

// stride returns the stride that matches the longest row of bytes which change in at
// most limit elements. The row may wrap around into the next element.
func (s *survey) stride(limit int) (stride, bool) {
	longest, end, length := 0, 0, 0
	for i := range 2 * s.width {
		length++
		if s.changes[i&(s.width-1)] > limit {
			length = 0
		}
		if length > longest {
			longest = length
			end = i + 1
		}
	}
	found := stride{width: s.width, phase: end & (s.width - 1), keep: s.width - longest, offset: s.offset}
	return found, longest >= minMatch && found.keep >= 1 && found.keep <= maxKept
}

// hasRuns reports whether a good share of the elements may equal the one before.
func (s *survey) hasRuns() bool {
	return slices.Max(s.changes[:s.width]) <= s.elements*(100-minRunsPer100)/100
}
