// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "math/bits"

// Numbers recur whole, so a search by elements looks up each one once, and not at every
// byte. A match of a single element is too short for the general search's key.

// maxNulls is how many elements back a new value may look for the last new one. Farther
// offsets are too rare to be cheap, and twice as far saves nothing.
const maxNulls = 16

// addElementMatches looks up each element of 4 or 8 bytes, once. One that is new still
// takes its high bytes from the element before, if they are equal, or from the last new
// one, if the zeros of a few nulls lie between.
//
//	[a a a a][b b b b][a a a a][c|a a a]
//	 literals          match    lit, and a match one element back
func (l *matchList) addElementMatches(table *hashTable, src []byte, gap span, width int) {
	table.enter(gap)
	mask, last := lowBytesMask(width), gap.to-8
	lastNew := 0
	for i := alignUp(max(gap.from, width), width); i <= last; {
		word := load64(src, i)
		offset := table.exchange(word, i)
		from := i
		if isNew := (word^load64(src, i-offset))&mask != 0 || !inWindow(offset); isNew {
			offset = width
			before := load64(src, i-width) & mask
			differing := differingBytes(word&mask ^ before)
			if before == 0 && i-lastNew <= maxNulls*width {
				if fewer := differingBytes((word ^ load64(src, lastNew)) & mask); fewer < differing {
					offset = i - lastNew
					differing = fewer
				}
			}
			from += differing
			lastNew = i
		}
		i += width
		for i <= last && (load64(src, i)^load64(src, i-offset))&mask == 0 {
			i += width
		}
		if i-from >= minMatch {
			l.add(from, i, offset)
		}
	}
}

// addWideMatches is addElementMatches for elements of 16 or 32 bytes. It looks up their
// first 8, and a match may end within one: views of equal text differ in its place.
func (l *matchList) addWideMatches(table *hashTable, src []byte, gap span, width int) {
	table.enter(gap)
	anchor := gap.from // the end of the last match
	last := gap.to - 8
	for i := alignUp(max(gap.from, width), width); i <= last; {
		word := load64(src, i)
		offset := table.exchange(word, i)
		var from int
		if word == load64(src, i-offset) && inWindow(offset) {
			from = wordsStart(src, i, offset, anchor)
		} else {
			offset = width
			from = i + differingBytes(word^load64(src, i-width))
		}
		to := wordsEnd(src, i+8, offset, last)
		// A few bytes of the next element would only spoil that one's own match.
		if spill := to & (width - 1); spill < 8 {
			to -= spill
		}
		if to-from >= minMatch {
			l.add(from, to, offset)
			anchor = to
		}
		i = alignUp(to, width)
	}
}

// differingBytes returns how many bytes of diff are left once its high zeros are dropped.
func differingBytes(diff uint64) int { return (bits.Len64(diff) + 7) >> 3 }

// alignUp rounds i up to a multiple of width, a power of two.
func alignUp(i, width int) int { return (i + width - 1) & -width }

// lowBytesMask selects the low n bytes of a word, from 1 to 8.
func lowBytesMask(n int) uint64 { return ^uint64(0) >> (uint(64-8*n) & 63) }
