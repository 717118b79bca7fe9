// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "github.com/arrowwire/arrowwire/internal/codec/content"

const (
	maxSamples    = 64 // repeats may cut a few stretches into many
	minSampleSize = 512
	maxResults    = 2*7 + 1 // two rounds of tryAll, and the block before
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
	count := min(max(size/minSampleSize, 1), 4)
	take := size / count
	skip := (gaps - size) / count
	if skip < take/2 {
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

// tryGeneral starts a contest, with the general search in the lead.
func (t *trial) tryGeneral() {
	t.best = t.general
	t.bestSize, t.bestScore = t.score(t.general)
	t.generalSize = t.bestSize
}

// try puts s in the lead if it scores lower. Speed buys no size above the general
// search's, as that is what other writers would give.
func (t *trial) try(s strategy) {
	size, score := t.score(s)
	limit := t.generalSize + t.generalSize/64
	if s.method == byStride && t.e.hint.Kind == content.Floats {
		limit -= limit / 8 // which of a float's bytes vary shifts with its exponent
	}
	if s.method == byElements && t.e.hint.Kind == content.Views && t.e.effort == Thorough {
		limit -= limit / 8 // the general search finds more in a whole block than in a sample
	}
	if score < t.bestScore && size <= limit {
		t.best = s
		t.bestSize = size
		t.bestScore = score
	}
}

// score returns the estimated size under s, and that plus a price for the time of a search.
func (t *trial) score(s strategy) (size, score cost) {
	size = t.estimate(s)
	t.note(s, size)
	if !s.usesTable() {
		return size, size
	}
	if t.e.effort == Thorough {
		return size, size + size/24
	}
	return size, size + min(size/4, size/32+t.scale.of(cost(t.e.section.count)*2*oneBit))
}

func (t *trial) estimate(s strategy) cost {
	e := t.e
	if s.usesTable() {
		e.trialTable.reset(min(14, e.tableLog(t.block.size())), s.key)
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
	literals := e.section.literals()
	literalCost := t.scale.of(cost(len(literals)) * oneByte)
	if literalCost >= minHuffman*oneByte {
		e.literals.histogram.count(literals)
		literalCost = min(literalCost, e.literals.histogram.huffmanCost(t.scale))
	}
	size := literalCost + e.section.cost(t.scale)
	if s.usesTable() && t.scale > whole {
		// The ends of a sample cut a match in two.
		size -= min(size/8, t.scale.of(cost(len(t.samples))*oneByte))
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
		// From far back, only long matches are left that a search by elements would not find.
		near := max(part.from, part.to-1<<10)
		table.insertEvery(32, t.src, span{from: part.from, to: near})
		table.insertEvery(4, t.src, span{from: near, to: part.to})
	default:
		table.insertEvery(4, t.src, part)
	}
}
