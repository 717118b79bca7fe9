// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"math/bits"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

const (
	// probeSize is how many bytes identify a repeat.
	probeSize = 64
	// minChanges is how many words of a repeat must differ from the element before.
	// Less is a run or a chance likeness, which a strategy codes for fewer bits.
	minChanges = 12

	minRepeat         = 8 * minChanges
	minRepeatSource   = 1 << 10 // in less, the trial sees the repeats
	maxRepeatTableLog = 14
)

// repeatFinder finds long copies of earlier bytes, such as a cycle of values or a
// duplicated list. A sample would miss them, and a stride never looks for them.
//
// It indexes places at one step, and probes at a step that is one element longer. So the
// two fall in phase before long, whatever the distance between the copies.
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
	unit := min(width&-width, 32)
	// A repeat is sure to be found once it is indexStep²/unit long: an eighth of a block or less.
	f.indexStep = 1 << (bits.Len(uint(min(size, blockSize)*unit/16)) / 2)
	if hint.Kind == content.Bytes {
		f.indexStep = max(f.indexStep, 128) // the general search finds most repeats by itself
	}
	f.step = f.indexStep + unit
	f.lag = max(width, 8)
	slots := 1 << min(maxRepeatTableLog, bits.Len(uint(size/f.indexStep)))
	f.mask = uint64(slots - 1)
	clear(f.slots[:slots])
}

// slot returns the slot and the check for the probeSize bytes at i.
func (f *repeatFinder) slot(src []byte, i int) (*repeatSlot, uint32) {
	word := func(n, turn int) uint64 { return bits.RotateLeft64(load64(src, i+8*n), turn) }
	even := word(0, 0) + word(2, 17) + word(4, 31) + word(6, 47)
	odd := word(1, 0) + word(3, 17) + word(5, 31) + word(7, 47)
	hash := (bits.RotateLeft64(even*hashFactor, 29) + odd) * hashFactor
	return &f.slots[hash>>(64-maxRepeatTableLog)&f.mask], uint32(hash >> 18)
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
		if word := load64(src, i); word == load64(src, i+32) && word == load64(src, i+56) {
			i += min(f.step, block.to-i) // likely within a run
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
	return coveredBytes(repeats) < block.size()/32
}

func coveredBytes(matches []match) (n int) {
	for _, m := range matches {
		n += int(m.length)
	}
	return n
}
