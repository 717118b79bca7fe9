// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "github.com/arrowwire/arrowwire/internal/codec/content"

// A strategy is chosen for a few blocks at a time, in up to three steps:
//
//  1. Some need no trial: the general search for text, and a stride for most offsets.
//  2. Otherwise the strategies compete on a sample (contest.go).
//  3. If the block comes out larger than another strategy promised, that rival gets the
//     whole block too, and the smaller result stays.

const (
	// trialPeriod is the most blocks that use one trial's choice. Halving it saves nothing.
	trialPeriod = 4
	// changedSize is the share by which a block must outgrow its neighbour to end the period.
	// Half or twice that changes no column of a steady character.
	changedSize = 8

	// A first sample is one part in firstSampleShare of the gaps, so that five strategies
	// cost a small part of one search. Half that sample made a column of dates 34% larger.
	firstSampleShare = 32

	// A sample holds no repeats and no headers, so these bytes of a block's size do not
	// count against its promise.
	repeatOverhead = 3
	blockOverhead  = 16

	// A rival must promise this share less than the winner gave, to be worth a second
	// pass. The general search needs less, as a sample understates it. Half
	// of either lead saves under 2% on any column.
	generalRivalLead = 24
	otherRivalLead   = 14
	// brokenPromise is the share by which the winner must miss its own estimate for the
	// general search to be tried, whatever that promised. At 3, a column of dates grew by 34%.
	brokenPromise = 6
	// tieMargin is the share within which two sizes count as equal. It saves a third pass.
	tieMargin = 64

	// A stride needs no trial if its matched bytes change in at most this share of the
	// elements. For narrow offsets nothing else finds a match, so it may fit loosely.
	// For wide ones a search by elements may do better, so it must fit closely. In a
	// hurried frame, 4 and 16 both gave more bytes than 8.
	narrowOffsetMisfits = 4
	wideOffsetMisfits   = 48
	hurriedMisfits      = 8
)

// noteSize counts a block, and calls for a trial when its size shows that the data changed.
func (e *Encoder) noteSize(size int) {
	isFirst := e.blocksToTrial == trialPeriod
	smaller, larger := min(size, e.lastSize), max(size, e.lastSize)
	e.blocksToTrial--
	if !isFirst && larger > smaller+smaller/changedSize {
		e.blocksToTrial = 0
	}
	e.lastSize = size
}

// chooseAndCompress is compress under a strategy that it picks for the gaps between repeats.
func (e *Encoder) chooseAndCompress(src []byte, block span, repeats []match) int {
	general, incumbent := generalStrategy(len(src)), e.strategy
	gaps := block.size() - coveredBytes(repeats)
	e.strategy = general
	e.blocksToTrial = trialPeriod
	if gaps < block.size()/2 {
		e.blocksToTrial = 1 // the gaps of the next block may be quite unlike these
	}
	if isText := e.hint == (content.Hint{Kind: content.Bytes}); isText || gaps < minCompressible {
		return e.compress(src, block, repeats)
	}

	t := trial{e: e, src: src, block: block, repeats: repeats, general: general}
	t.sample(max(gaps/firstSampleShare, minSampleSize))
	if pattern, ok := t.evidentStride(); ok {
		e.strategy = strategy{method: byStride, stride: pattern}
		return e.compress(src, block, repeats)
	}
	if e.hurried {
		return e.compress(src, block, repeats)
	}
	t.run()
	if isLikeLast := e.lastSize > 0 && block.size() == blockSize && len(repeats) == 0; isLikeLast {
		t.note(incumbent, cost(e.lastSize)*oneByte)
	}

	before := e.decoderState
	e.strategy = t.best
	size := e.compress(src, block, repeats)
	rival := t.rival(cost(size-repeatOverhead*len(repeats)-blockOverhead) * oneByte)
	if rival == t.best {
		return size
	}
	// The sample flattered its winner, so the whole block decides.
	if rivalSize := e.recompress(rival, before, src, block, repeats); rivalSize < size+size/tieMargin {
		return rivalSize
	}
	return e.recompress(t.best, before, src, block, repeats)
}

// rival returns a strategy that may beat what the winner actually gave, or else the winner.
func (t *trial) rival(actual cost) strategy {
	if t.best != t.general && t.generalSize < actual.less(generalRivalLead) {
		return t.general
	}
	if t.e.effort == Fast {
		return t.best
	}
	lowest := result{strategy: t.best, size: actual.less(otherRivalLead)}
	for _, r := range t.results[:t.resultCount] {
		if r.strategy != t.best && r.size < lowest.size {
			lowest = r
		}
	}
	if lowest.strategy == t.best && t.bestSize < actual.less(brokenPromise) {
		return t.general
	}
	return lowest.strategy
}

// recompress drops the block in e.out, and compresses it under another strategy.
func (e *Encoder) recompress(s strategy, before decoderState, src []byte, block span, repeats []match) int {
	e.dropBlock(before)
	e.strategy = s
	return e.compress(src, block, repeats)
}

// evidentStride returns a stride that needs no trial.
func (t *trial) evidentStride() (stride, bool) {
	if !t.hasElements() || t.changes.hasRuns() {
		return stride{}, false
	}
	switch {
	case t.e.hint.Kind == content.Offsets && t.width() == 4:
		// Offsets only rise, so a search would find nothing in them but runs.
		return t.changes.stride(t.changes.elements / narrowOffsetMisfits)
	case t.e.hint.Kind == content.Offsets:
		pattern, ok := t.changes.stride(t.changes.elements / wideOffsetMisfits)
		return pattern, ok && pattern.keep == 1
	case t.e.hurried:
		return t.changes.stride(t.changes.elements / hurriedMisfits)
	}
	return stride{}, false
}
