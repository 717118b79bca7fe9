// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// A trial estimates what a strategy would make of a block. It runs the real search over
// a few stretches of the gaps between repeats, and adds up the entropy of what that lists.
//
//	block    |-----====---RRRRRRRRRR----====-------==RRRRR==---------====----|
//	          gaps  stretch  a repeat               a stretch in two samples

const (
	// minSampleSize is 64 elements of 8 bytes: enough to see which of their bytes vary.
	minSampleSize = 512
	// maxStretches sees a block that changes on the way. Two made a column of times 17%
	// larger, and eight saved nothing.
	maxStretches = 4
	maxSamples   = 64 // repeats may cut a few stretches into many

	maxResults = 2*7 + 1 // two rounds of tryAll, and the block before

	// The ends of a sample cut a match in two. That is made up for by cutMatchCost each,
	// up to the share maxCutMatches of the estimate.
	cutMatchCost  = oneByte
	maxCutMatches = 8

	// The general search's table gets every nearStep-th position before a sample. Beyond
	// nearSize, every farStep-th is enough for elements: all that a search by elements
	// would not find there is long matches.
	nearStep = 4
	nearSize = 1 << 10
	farStep  = 32
)

// trial runs strategies on samples of a block, and keeps the one that promises best.
// It borrows the encoder's working memory, and changes nothing that a frame depends on.
type trial struct {
	e       *Encoder
	src     []byte
	block   span
	repeats []match
	general strategy

	samples []span
	sampled int   // their total size
	scale   ratio // of the gaps to that
	changes survey

	best                strategy
	bestSize, bestScore cost
	generalSize         cost
	generalMatches      int // in the samples

	results     [maxResults]result // of all samples
	resultCount int
}

// result is the size that a strategy promises for the block.
type result struct {
	strategy strategy
	size     cost
}

func (t *trial) note(s strategy, size cost) {
	t.results[t.resultCount] = result{strategy: s, size: size}
	t.resultCount++
}

func (t *trial) width() int { return int(t.e.hint.Width) }

// hasElements reports whether the width is one that strides and element searches take.
func (t *trial) hasElements() bool {
	width := t.width()
	return width == 4 || width == 8 || width == 16 || width == 32
}

// gaps returns the number of bytes that no repeat covers.
func (t *trial) gaps() int { return t.block.size() - coveredBytes(t.repeats) }

// sample takes about size bytes in a few stretches, evenly from the gaps.
func (t *trial) sample(size int) {
	e, block, repeats, gaps := t.e, t.block, t.repeats, t.gaps()
	count := min(max(size/minSampleSize, 1), maxStretches)
	take := size / count
	skip := (gaps - size) / count
	if isMostOfIt := skip < take/2; isMostOfIt {
		take = gaps
		skip = 0
	}

	samples, sampled := e.samples[:0], 0
	toSkip, toTake := skip/2, take
	for i, from := 0, block.from; i <= len(repeats); i++ {
		next := span{from: block.to, to: block.to}
		if i < len(repeats) {
			next = repeats[i].span(block)
		}
		for from+toSkip < next.from && len(samples) < maxSamples {
			from += toSkip
			sample := span{from: from, to: from + min(toTake, next.from-from)}
			samples = append(samples, sample)
			sampled += sample.size()
			from = sample.to
			toSkip = 0
			toTake -= sample.size()
			if toTake == 0 {
				toSkip = skip
				toTake = take
			}
		}
		toSkip -= next.from - from
		from = next.to
	}
	t.samples = samples
	t.sampled = sampled
	t.scale = ratio(gaps) * whole / ratio(sampled)
	if t.hasElements() {
		t.changes = newSurvey(t.src, samples, t.width(), t.width())
	}
}

// estimate returns the size of the gaps under s, going by the samples.
func (t *trial) estimate(s strategy) cost {
	e := t.e
	if s.usesTable() {
		e.trialTable.reset(min(smallTableLog, e.tableLog(t.block.size())), s.key)
		e.trialTable.maxSkip = e.maxSkip()
	}
	e.section.reset(recentOffsets{})
	indexed := t.block.from
	for _, sample := range t.samples {
		if s.method == byStride {
			start := e.section.literalCount
			count := e.section.packStride(t.src, sample, s.stride)
			e.section.countStride(start, count, s.stride)
			continue
		}
		if s.usesTable() {
			t.index(span{from: indexed, to: sample.from}, s)
			indexed = sample.to
		}
		e.list.count = 0
		s.search(&e.list, &e.trialTable, t.src, sample)
		e.section.collect(t.src, sample, e.list.all())
	}
	size := e.literals.histogram.literalsCost(e.section.literals(), t.scale) + e.section.cost(t.scale)
	if s.usesTable() && t.scale > whole {
		size -= min(size/maxCutMatches, t.scale.of(cost(len(t.samples))*cutMatchCost))
	}
	return size
}

// index fills the trial's table from the bytes before a sample, much as searching them would.
func (t *trial) index(part span, s strategy) {
	table := &t.e.trialTable
	switch {
	case s.method == byElements:
		table.insertEvery(s.width, t.src, part)
	case t.hasElements():
		near := max(part.from, part.to-nearSize)
		table.insertEvery(farStep, t.src, span{from: part.from, to: near})
		table.insertEvery(nearStep, t.src, span{from: near, to: part.to})
	default:
		table.insertEvery(nearStep, t.src, part)
	}
}
