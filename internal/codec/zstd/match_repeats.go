// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"math/bits"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// A repeat is a long copy of earlier bytes, such as a cycle of values or a duplicated
// list. A sample would miss it, and a stride never looks for it.
//
// As in Bentley and McIlroy's method, only places at one step are indexed. Here the probes
// are sparse too, at a step that is one element longer. So the two fall in phase before
// long, whatever the distance between the copies.

const (
	// probeSize is how many bytes identify a repeat.
	probeSize = 64
	// minChanges is how many words of a repeat must differ from the element before.
	// Less is a run or a chance likeness, which a strategy codes for fewer bits.
	minChanges = 12

	minRepeat         = 8 * minChanges
	minRepeatSource   = 1 << 10 // in less, the trial sees the repeats
	maxRepeatTableLog = 14      // a slot for each place in 2 MiB of text

	// The steps are as long as still brings the two in phase within one part in
	// sureRepeatShare of a block, or twice that where the step is rounded up.
	sureRepeatShare = 16
	// minTextStep is longer than that for short text, where the general search finds
	// most repeats by itself.
	minTextStep = 128
	// maxUnit is the widest element that a repeat is taken to be aligned to.
	maxUnit = 32

	// Repeats that cover less than this share of a block save less than a uniform stride does.
	minCoveredShare = 32
)

// repeatFinder holds the places of a frame that it has indexed.
type repeatFinder struct {
	indexStep int // a power of two
	step      int // between probes; zero if the source is too short to search
	lag       int // whole elements, and at least a word
	offset    int // of the last repeat, or zero
	mask      uint64
	slots     [1 << maxRepeatTableLog]repeatSlot
	found     [blockSize / minRepeat]match
}

// repeatSlot has more bits of the hash, so that a miss reads no distant bytes.
type repeatSlot struct{ position, check uint32 }

func (f *repeatFinder) reset(size int, hint content.Hint) {
	f.step = 0
	f.offset = 0
	if size < minRepeatSource || hint.Kind == content.Offsets {
		return
	}
	width := max(1, int(hint.Width))
	unit := min(width&-width, maxUnit)
	// The phases meet once in indexStep²/unit bytes.
	f.indexStep = 1 << (bits.Len(uint(min(size, blockSize)*unit/sureRepeatShare)) / 2)
	if hint.Kind == content.Bytes {
		f.indexStep = max(f.indexStep, minTextStep)
	}
	f.step = f.indexStep + unit
	f.lag = max(width, 8)
	slots := 1 << min(maxRepeatTableLog, bits.Len(uint(size/f.indexStep)))
	f.mask = uint64(slots - 1)
	clear(f.slots[:slots])
}

// slot returns the slot and the check for the probeSize bytes at i.
func (f *repeatFinder) slot(src []byte, i int) (*repeatSlot, uint32) {
	// The turns are any that differ, so that the same words in another order hash apart.
	word := func(n, turn int) uint64 { return bits.RotateLeft64(load64(src, i+8*n), turn) }
	even := word(0, 0) + word(2, 17) + word(4, 31) + word(6, 47)
	odd := word(1, 0) + word(3, 17) + word(5, 31) + word(7, 47)
	hash := (bits.RotateLeft64(even*hashFactor, 29) + odd) * hashFactor
	return &f.slots[hash>>(64-maxRepeatTableLog)&f.mask], uint32(hash >> (32 - maxRepeatTableLog))
}

// find returns the repeats in the next block, in order. They are valid until the next call.
func (f *repeatFinder) find(src []byte, block span) []match {
	found := f.found[:0]
	if f.step == 0 {
		return found
	}
	rest := block // what follows the last repeat
	indexed := block.from
	for i := block.from; i <= block.to-probeSize; {
		for ; indexed < i; indexed += f.indexStep {
			slot, check := f.slot(src, indexed)
			*slot = repeatSlot{position: uint32(indexed), check: check}
		}
		word := load64(src, i)
		if isLikelyRun := word == load64(src, i+probeSize/2) && word == load64(src, i+probeSize-8); isLikelyRun {
			i += min(f.step, block.to-i)
			continue
		}
		offset := f.offset
		if offset == 0 || matchEnd(src, i, offset, i+probeSize) < i+probeSize {
			slot, check := f.slot(src, i)
			offset = int(uint32(i) - slot.position)
			if slot.check != check || !inWindow(offset) {
				i += min(f.step, block.to-i)
				continue
			}
		}
		repeat := span{from: matchStart(src, i, offset, rest.from), to: matchEnd(src, i, offset, rest.to)}
		if f.isVaried(src, repeat) {
			found = append(found, newMatch(repeat.from, repeat.to, offset))
			f.offset = offset
			rest.from = repeat.to
		}
		// The probes keep their phase, and nothing is searched twice.
		i += min(f.step*(1+(repeat.to-i)/f.step), block.to-i)
		indexed = max(indexed, repeat.to&-f.indexStep)
	}
	return found
}

// isVaried reports whether a repeat holds minChanges changes.
func (f *repeatFinder) isVaried(src []byte, repeat span) bool {
	if repeat.size() < minRepeat {
		return false
	}
	changes := 0
	for i := repeat.from; i <= repeat.to-8-f.lag && changes < minChanges; i += 8 {
		if load64(src, i) != load64(src, i+f.lag) {
			changes++
		}
	}
	return changes == minChanges
}

// coversLittle reports whether the repeats are too few to give up a uniform stride for.
func coversLittle(repeats []match, block span) bool {
	return coveredBytes(repeats) < block.size()/minCoveredShare
}

func coveredBytes(matches []match) (n int) {
	for _, m := range matches {
		n += int(m.length)
	}
	return n
}
