// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// The searches load from wherever the table sends them, without a bounds check. So the
// table itself sees to it that all it holds lies behind the search: whoever reads or
// fills it must first enter a part of the source, and to enter one that is not ahead of
// all the others empties it. No order of strategies, trials and retries can break that.

const (
	// The thorough effort's table takes 256 KiB, and so fits in a second-level cache.
	maxTableLog = 16
	// smallTableLog is for the fast effort and for trials. It is zstd's at level 1.
	smallTableLog = 14

	// hashFactor is odd, and 2^64 over the golden ratio, as in Knuth's multiplicative hashing.
	hashFactor = 0x9E3779B97F4A7C15
)

// hashTable holds the last position at which each key was seen, or another of its hash.
type hashTable struct {
	factor  uint64
	mask    uint64
	maxSkip int // of the general search
	// reached is the end of the last part entered. No position lies beyond it, and
	// each recent offset is 1 or has matched before it.
	reached   int
	recent    recentOffsets // what the general search tries first
	positions [1 << maxTableLog]uint32
}

// reset empties the table, limits it to 2^log slots, and makes the low keySize bytes of
// a word its key.
func (t *hashTable) reset(log, keySize int) {
	t.mask = 1<<log - 1
	t.factor = hashFactor << (64 - 8*keySize)
	t.empty()
}

func (t *hashTable) empty() {
	t.reached = 0
	t.recent = recentOffsets{first: 1, second: 1}
	clear(t.positions[:t.mask+1])
}

// isBehind reports whether all that the table holds comes from before part.
func (t *hashTable) isBehind(part span) bool { return t.reached <= part.from }

// enter readies the table for a pass over part, from its start to its end.
func (t *hashTable) enter(part span) {
	if !t.isBehind(part) {
		t.empty()
	}
	t.reached = part.to
}

// noteRepeat makes the offset of a long repeat the first to be tried after it.
func (t *hashTable) noteRepeat(repeat span, offset int) {
	t.enter(repeat)
	t.recent.push(offset)
}

// insertEvery inserts the words of part that lie at multiples of step, a power of two.
func (t *hashTable) insertEvery(step int, src []byte, part span) {
	t.enter(part)
	for i, last := alignUp(part.from, step), part.to-8; i <= last; i += step {
		t.insert(load64(src, i), i)
	}
}

func (t *hashTable) slot(word uint64) *uint32 {
	return &t.positions[word*t.factor>>(64-maxTableLog)&t.mask]
}

// insert notes that word was seen at i, which the pass has reached.
func (t *hashTable) insert(word uint64, i int) { *t.slot(word) = uint32(i) }

// exchange is insert, and returns how far back the slot pointed, which is at most i.
func (t *hashTable) exchange(word uint64, i int) int {
	slot := t.slot(word)
	offset := uint32(i) - *slot
	*slot = uint32(i)
	return int(offset)
}
