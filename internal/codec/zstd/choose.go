// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "github.com/arrowwire/arrowwire/internal/codec/content"

// trialPeriod is the most blocks that use one trial's choice.
const trialPeriod = 4

// noteSize counts a block, and calls for a trial when its size shows that the data changed.
func (e *Encoder) noteSize(size int) {
	isFirst := e.blocksToTrial == trialPeriod
	e.blocksToTrial--
	if !isFirst && max(size, e.lastSize) > min(size, e.lastSize)*9/8 {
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
	t.sample(min(max(gaps/32, minSampleSize), 4<<10))
	if pattern, ok := t.evidentStride(); ok {
		e.strategy = strategy{method: byStride, stride: pattern}
		return e.compress(src, block, repeats)
	}
	if e.hurried {
		return e.compress(src, block, repeats)
	}
	t.run()
	if e.lastSize > 0 && block.size() == blockSize && len(repeats) == 0 {
		t.note(incumbent, cost(e.lastSize)*oneByte)
	}

	before := e.decoderState
	e.strategy = t.best
	size := e.compress(src, block, repeats)
	actual := cost(size-3*len(repeats)-16) * oneByte // without the repeats and the headers
	rival := t.rival(actual)
	if rival == t.best {
		return size
	}
	// The sample flattered its winner, so the whole block decides.
	if rivalSize := e.recompress(rival, before, src, block, repeats); rivalSize < size+size/64 {
		return rivalSize
	}
	return e.recompress(t.best, before, src, block, repeats)
}

// rival returns a strategy that may beat what the winner actually gave, or else the winner.
func (t *trial) rival(actual cost) strategy {
	if t.best != t.general && t.generalSize < actual-actual/24 {
		return t.general
	}
	if t.e.effort == Fast {
		return t.best
	}
	lowest := result{strategy: t.best, size: actual - actual/14}
	for _, r := range t.results[:t.resultCount] {
		if r.strategy != t.best && r.size < lowest.size {
			lowest = r
		}
	}
	if lowest.strategy == t.best && actual-actual/6 > t.bestSize {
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
	elements := t.changes.elements
	switch {
	case t.e.hint.Kind == content.Offsets && t.width() == 4:
		// Offsets only rise, so a search would find nothing in them but runs.
		return t.changes.stride(elements / 4)
	case t.e.hint.Kind == content.Offsets:
		pattern, ok := t.changes.stride(elements / 48)
		return pattern, ok && pattern.keep == 1
	case t.e.hurried:
		return t.changes.stride(elements / 8)
	}
	return stride{}, false
}

// run finds the best strategy, from a larger sample if the first leaves doubt.
func (t *trial) run() {
	t.tryAll()
	isClose := func(lead cost) bool { return t.best != t.general && t.generalSize < t.bestSize+t.bestSize/lead }
	switch {
	case t.scale == whole:
	case !t.hasElements() && isClose(4):
		// A sample misses too many of the short matches among narrow elements.
		t.sample(t.gaps())
		t.tryAgain()
	case t.bestSize < cost(t.gaps()/256)*oneByte && t.best == t.general:
	case t.bestSize < cost(t.gaps()/16)*oneByte:
		// Data that shrinks this far shows little in a sample, but is quick to search.
		t.sample(8 * t.sampled)
		t.tryAll()
	case t.e.effort == Thorough && isClose(8):
		t.sample(4 * t.sampled)
		t.tryAgain()
	}
}

// tryAgain tries the best strategy so far against the general one.
func (t *trial) tryAgain() {
	best := t.best
	t.tryGeneral()
	t.try(best)
}

// tryAll tries the strategies that may suit the sample.
func (t *trial) tryAll() {
	t.tryGeneral()
	if t.width() <= 4 || !t.hasElements() {
		t.try(strategy{method: noMatches})
	}
	if !t.hasElements() {
		return
	}
	t.try(strategy{method: byElements, width: t.width(), key: min(t.width(), 8)})
	if !t.tryStrides(&t.changes) && t.e.hint.Kind == content.Integers {
		signs := newSurvey(t.src, t.samples, t.width(), 1)
		t.tryStrides(&signs)
	}
}

// tryStrides tries the strides that a survey suggests, and reports whether one fits
// nearly every element.
func (t *trial) tryStrides(s *survey) bool {
	tight, fits := s.stride(s.elements / 32)
	if fits {
		t.try(strategy{method: byStride, stride: tight})
	}
	if loose, ok := s.stride(s.elements * 2 / 5); ok && loose != tight {
		t.try(strategy{method: byStride, stride: loose})
	}
	return fits
}
