// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// The general search knows nothing of elements. It follows the method of the fast
// encoders in Yann Collet's zstd and in klauspost/compress: one table, two positions
// for each round, the latest offset tried first, and a step that grows while nothing
// is found.

const (
	// skipLog lengthens the step by one for each 128 bytes without a match, as zstd does.
	skipLog = 7

	// The limits of that are odd, so that the probes meet every phase of a record.
	// shortSkip still finds the first few keys that recur among random ones: longSkip
	// makes such a column 11% larger at the thorough effort, but halves the time for noise.
	shortSkip = 29
	longSkip  = 253
)

// addByteMatches looks up the key bytes at each position, and takes the first match of
// four or more.
func (l *matchList) addByteMatches(table *hashTable, src []byte, gap span) {
	table.enter(gap)
	last := gap.to - 9 // so that i+1 can be loaded too
	anchor := gap.from // the end of the last match
	for i := max(gap.from, int(table.recent.first)); i <= last; {
		word := load64(src, i)
		offset := table.exchange(word, i)
		next := load64(src, i+1)
		ahead := table.exchange(next, i+1)
		switch {
		case load32(src, i+2-int(table.recent.first)) == uint32(word>>16): // nearly free, so worth two literals
			offset = int(table.recent.first)
			i += 2
		case load32(src, i-offset) == uint32(word) && inWindow(offset):
			table.recent.push(offset)
		case load32(src, i+1-ahead) == uint32(next) && inWindow(ahead):
			offset = ahead
			table.recent.push(offset)
			i++
		default:
			i += 2 + min((i-anchor)>>skipLog, table.maxSkip)
			continue
		}
		from := wordsStart(src, i, offset, anchor)
		anchor = wordsEnd(src, i+4, offset, last)
		l.add(from, anchor, offset)
		if anchor > last {
			break
		}
		table.insert(load64(src, i+2), i+2)
		table.insert(load64(src, anchor-2), anchor-2)
		// Records often alternate between two offsets.
		for anchor <= last && load32(src, anchor) == load32(src, anchor-int(table.recent.second)) {
			if after := load64(src, anchor+1); after != 0 && after == load64(src, anchor+1-offset) {
				break // one literal, and the same match goes on, through more than zeros
			}
			offset = int(table.recent.second)
			table.recent.push(offset)
			table.insert(load64(src, anchor), anchor)
			from = anchor
			anchor = wordsEnd(src, from+4, offset, last)
			l.add(from, anchor, offset)
		}
		i = anchor
	}
}
