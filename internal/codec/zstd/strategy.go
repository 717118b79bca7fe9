// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "math/bits"

// Each block has one strategy for the gaps between its long repeats. They are drawn in
// docs/compression.md.

// method is a way to find matches.
type method uint8

const (
	noMatches  method = iota // every byte is a literal
	byStride                 // match_stride.go
	byElements               // match_elements.go
	byBytes                  // match_bytes.go
)

// strategy is a method with its settings.
type strategy struct {
	method method
	stride stride
	width  int // of the elements that are looked up
	key    int // how many bytes a table's hash covers
}

func (s *strategy) usesTable() bool { return s.method == byElements || s.method == byBytes }

// search adds the matches within gap to the list.
func (s *strategy) search(list *matchList, table *hashTable, src []byte, gap span) {
	before := list.count
	switch {
	case s.method == byStride:
		list.addStrideMatches(src, gap, s.stride, maxSequences)
	case s.method == byElements && s.width <= 8:
		list.addElementMatches(table, src, gap, s.width)
	case s.method == byElements:
		list.addWideMatches(table, src, gap, s.width)
	case s.method == byBytes:
		list.addByteMatches(table, src, gap)
	}
	if s.usesTable() && list.count > before {
		widenEnds(list.all()[before:], src, gap)
	}
}

// tableLog sizes a hash table for n bytes. A short buffer has little to clear.
func (e *Encoder) tableLog(n int) int {
	most := maxTableLog
	if e.effort == Fast {
		most = smallTableLog
	}
	return min(most, bits.Len(uint(n)))
}

// maxSkip keeps the general search patient only while that may pay.
func (e *Encoder) maxSkip() int {
	if e.effort == Fast || e.isBarren {
		return longSkip
	}
	return shortSkip
}

// generalStrategy returns the general search for n bytes. The farther back a match
// lies, the longer it must be to pay for its offset. The sizes and keys are those of
// zstd's level 1.
func generalStrategy(n int) strategy {
	switch {
	case n <= 16<<10:
		return strategy{method: byBytes, key: 5}
	case n <= 256<<10:
		return strategy{method: byBytes, key: 6}
	}
	return strategy{method: byBytes, key: 7}
}
