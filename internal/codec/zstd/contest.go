// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "github.com/arrowwire/arrowwire/internal/codec/content"

// In a contest, each strategy that may suit the hint is scored on the trial's sample. The
// general search starts in the lead, as it is what other writers would use. A score is a
// size plus a price for time, so a stride wins a near tie against a search.

const (
	// A winner that leads the general search by less than this share is tried again on
	// more: on the whole block if its elements are narrow, and else on closeSampleGrowth
	// times the sample, at the thorough effort alone. Half or twice either lead changes no size.
	narrowCloseLead   = 4
	closeLead         = 8
	closeSampleGrowth = 4

	// Data that shrinks to this share shows few matches in a sample, but is quick to
	// search, so it gets sparseSampleGrowth times as much. At negligibleSize, no other
	// strategy has enough left to save. Half or twice sparseSize changes no size.
	sparseSize         = 16
	sparseSampleGrowth = 8
	negligibleSize     = 256

	// A tight stride matches bytes that change in at most one element in tightMisfits,
	// and a loose one bytes that change in up to looseMisfitsPer100. At 20, a column of
	// keys grew by 16%.
	tightMisfits       = 32
	looseMisfitsPer100 = 40

	// doubtfulLead is the share by which a strategy must beat the general search, where
	// a sample is known to flatter it. Half or twice that changes no size.
	doubtfulLead = 8

	// At the thorough effort, a search must save this share to be worth its time. At 12 some
	// floats grow by 17%, and at 48 more columns are searched to save 0.5% in all.
	thoroughSearchPrice = 24
	// At the fast effort it must save fastSearchPrice and fastSequencePrice for each
	// match, which is where its time goes, but never more than maxFastPrice. Half or
	// twice either share moves no column by over 1%.
	fastSearchPrice   = 32
	fastSequencePrice = 2 * oneBit
	maxFastPrice      = 4
)

// run finds the best strategy, from a larger sample if the first leaves doubt.
func (t *trial) run() {
	t.tryAll()
	shrinksTo := func(share int) bool { return t.bestSize < cost(t.gaps()/share)*oneByte }
	switch {
	case t.scale == whole:
	case !t.hasElements() && t.generalMatches == 0:
		// To search the block is then as quick as to try it, and does no harm.
		t.best = t.general
	case !t.hasElements() && t.leadsByLessThan(narrowCloseLead):
		// A sample misses too many of the short matches among narrow elements.
		t.sample(t.gaps())
		t.tryAgain()
	case shrinksTo(negligibleSize) && t.best == t.general:
	case shrinksTo(sparseSize):
		t.sample(sparseSampleGrowth * t.sampled)
		t.tryAll()
	case t.e.effort == Thorough && t.leadsByLessThan(closeLead):
		t.sample(closeSampleGrowth * t.sampled)
		t.tryAgain()
	}
}

// leadsByLessThan reports whether another strategy beats the general search, but barely.
func (t *trial) leadsByLessThan(share cost) bool {
	return t.best != t.general && t.generalSize < t.bestSize.more(share)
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
	if t.mayNeedNoMatches() {
		t.try(strategy{method: noMatches})
	}
	if !t.hasElements() {
		return
	}
	t.try(strategy{method: byElements, width: t.width(), key: min(t.width(), 8)})
	if fits := t.tryStrides(&t.changes); !fits && t.e.hint.Kind == content.Integers {
		signs := newSurvey(t.src, t.samples, t.width(), 1)
		t.tryStrides(&signs)
	}
}

// mayNeedNoMatches reports whether a code alone may do. Wide elements nearly always have
// bytes in common, but measured doubles have few. The fast effort gives up those that a
// sample does not show: a column of prices grows by 7%, and takes a quarter of the time.
func (t *trial) mayNeedNoMatches() bool {
	isFastFloats := t.e.effort == Fast && t.e.hint.Kind == content.Floats
	return t.width() <= 4 || !t.hasElements() || isFastFloats
}

// tryStrides tries the strides that a survey suggests, and reports whether one fits
// nearly every element.
func (t *trial) tryStrides(s *survey) bool {
	tight, fits := s.stride(s.elements / tightMisfits)
	if fits {
		t.try(strategy{method: byStride, stride: tight})
	}
	if loose, ok := s.stride(s.elements * looseMisfitsPer100 / 100); ok && loose != tight {
		t.try(strategy{method: byStride, stride: loose})
	}
	return fits
}

// tryGeneral starts a contest, with the general search in the lead.
func (t *trial) tryGeneral() {
	t.best = t.general
	t.bestSize, t.bestScore = t.score(t.general)
	t.generalSize = t.bestSize
	t.generalMatches = t.e.section.count
}

// try puts s in the lead if it scores lower. Speed buys no size above the general search's.
func (t *trial) try(s strategy) {
	size, score := t.score(s)
	limit := t.generalSize.more(tieMargin)
	if t.flatters(s) {
		limit = limit.less(doubtfulLead)
	}
	if score < t.bestScore && size <= limit {
		t.best = s
		t.bestSize = size
		t.bestScore = score
	}
}

// flatters reports whether s tends to do better on a sample than on the block.
func (t *trial) flatters(s strategy) bool {
	switch t.e.hint.Kind {
	case content.Floats:
		return s.method == byStride // which of a float's bytes vary shifts with its exponent
	case content.Views:
		// The general search finds more in a whole block, if its table is large.
		return s.method == byElements && t.e.effort == Thorough
	}
	return false
}

// score returns the estimated size under s, and that plus a price for the time of a search.
func (t *trial) score(s strategy) (size, score cost) {
	size = t.estimate(s)
	t.note(s, size)
	if !s.usesTable() {
		return size, size
	}
	if t.e.effort == Thorough {
		return size, size.more(thoroughSearchPrice)
	}
	sequences := t.scale.of(cost(t.e.section.count) * fastSequencePrice)
	return size, min(size.more(fastSearchPrice)+sequences, size.more(maxFastPrice))
}
