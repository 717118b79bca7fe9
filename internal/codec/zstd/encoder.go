// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "github.com/arrowwire/arrowwire/internal/codec/content"

// An Encoder cuts its source into blocks, and builds each in an array of its own. Only a
// block that shrank is appended to the frame; any other is stored as it is.

const (
	// minCompressible is the size below which a block saves too little to try.
	minCompressible = 32

	// minStrideBlock is the size from which a stride pays for a block to open it.
	minStrideBlock = 1 << 10

	// minUnhurried is the size of frame from which the fast effort can afford a trial.
	minUnhurried = 1 << 10

	// maxBarrenMatches is the most matches in a block that can be put down to chance.
	// Half or twice the number changes no size.
	maxBarrenMatches = 16
	// If they cover less than this share of it they are dropped, which spares both ends
	// a copy of all the literals.
	leastMatchedShare = 1024

	// A table that starts within a frame takes every refillStep-th position of the
	// refillSize bytes before. Half or twice that size moves no column by 1%.
	refillStep = 4
	refillSize = blockSize / 4

	// maxEncoded bounds a compressed block, even one that is then dropped for having
	// grown. A literal takes at most 11 bits. A sequence takes at most 26 bits of states
	// and 23 of offset for the 3 or more bytes that it matches, and under one more bit for
	// each byte that its lengths count. So no byte takes 3. Headers, tables, the opening
	// block of a uniform stride and the last store of 8 bytes fit in 1 KiB.
	maxEncoded = 3*blockSize + 1<<10
)

// Effort is how hard an [Encoder] searches.
type Effort uint8

// The efforts.
const (
	Fast     Effort = iota // small tables, and the quicker strategy unless it is clearly larger
	Thorough               // large tables, and the smaller strategy unless it is nearly a tie
)

// Encoder is the working memory for one frame at a time. The zero value is ready.
type Encoder struct {
	frameState

	table      hashTable // of the frame's matches
	trialTable hashTable
	repeats    repeatFinder
	list       matchList
	section    sequenceSection
	literals   literalCoder
	samples    [maxSamples]span
	out        [maxEncoded]byte
	afterOut   canary
}

// frameState is all that one block hands to the next, besides the contents of the
// tables that it marks as started. Each frame begins with a new one.
type frameState struct {
	hint   content.Hint
	effort Effort
	// hurried is for a short frame at the fast effort. A trial or a large Huffman code
	// would take longer than all the rest.
	hurried bool

	strategy      strategy
	blocksToTrial int  // how many more blocks may use strategy without a trial
	lastSize      int  // of the block before, once compressed
	isBarren      bool // the last general search of a block found next to nothing

	tableKey int // the size of the keys that the table holds, or zero before it is started
	decoderState
}

// decoderState is what a decoder remembers from the blocks so far.
type decoderState struct {
	recent     recentOffsets
	hasHuffman bool // it holds the code that literalCoder sent last
}

// Append appends src to dst as one frame. It writes nothing past the frame, and
// keeps neither slice.
func (e *Encoder) Append(dst, src []byte, hint content.Hint, effort Effort) []byte {
	dst = appendFrameHeader(dst, len(src))
	if len(src) < minCompressible {
		return appendRawBlock(dst, src, true)
	}
	e.startFrame(len(src), hint, effort)
	for from := 0; from < len(src); {
		block := span{from: from, to: from + min(blockSize, len(src)-from)}
		dst = e.appendBlock(dst, src, block)
		from = block.to
	}
	return dst
}

func (e *Encoder) startFrame(size int, hint content.Hint, effort Effort) {
	e.frameState = frameState{hint: hint, effort: effort, hurried: effort == Fast && size < minUnhurried}
	e.recent = recentOffsets{first: 1, second: 4} // as the format starts them
	e.repeats.reset(size, hint)
}

// appendBlock appends at most blockHeaderSize bytes more than the block has.
func (e *Encoder) appendBlock(dst, src []byte, block span) []byte {
	data := src[block.from:block.to]
	last := block.to == len(src)
	if len(data) < minCompressible {
		return appendRawBlock(dst, data, last)
	}
	if isRun := matchEnd(src, block.from+1, 1, block.to) == block.to; isRun {
		return append(appendBlockHeader(dst, runBlock, len(data), last), data[0])
	}
	repeats := e.repeats.find(src, block)
	before := e.decoderState
	var size int
	if e.blocksToTrial > 0 {
		size = e.compress(src, block, repeats)
	} else {
		size = e.chooseAndCompress(src, block, repeats)
	}
	e.noteSize(size)
	if size < blockHeaderSize+len(data) {
		return append(dst, e.out[:size]...)
	}
	e.dropBlock(before)
	return appendRawBlock(dst, data, last)
}

// dropBlock undoes a compressed block that the decoder will never see.
func (e *Encoder) dropBlock(before decoderState) {
	// The block may have overwritten the Huffman code.
	e.decoderState = decoderState{recent: before.recent}
}

// compress writes a block to e.out under e.strategy, with its header, and returns the size.
// If that is no less than a stored block's, e.out may hold nothing.
func (e *Encoder) compress(src []byte, block span, repeats []match) int {
	watch.attempt(block, &e.strategy)
	isOneStride := e.strategy.method == byStride && block.size() >= minStrideBlock && coversLittle(repeats, block)
	if isOneStride {
		if size, ok := e.compressStride(src, block, e.strategy.stride); ok {
			return size
		}
	}
	if e.strategy.usesTable() {
		e.readyTable(src, block)
	}
	e.list.count = 0
	gap := block
	for _, repeat := range repeats {
		found := repeat.span(block)
		e.strategy.search(&e.list, &e.table, src, span{from: gap.from, to: found.from})
		e.list.add(found.from, found.to, int(repeat.offset))
		if e.strategy.usesTable() {
			e.table.noteRepeat(found, int(repeat.offset))
		}
		gap.from = found.to
	}
	e.strategy.search(&e.list, &e.table, src, gap)
	e.isBarren = e.strategy.method == byBytes && e.list.count <= maxBarrenMatches
	if e.isBarren && coveredBytes(e.list.all()) < block.size()/leastMatchedShare {
		e.list.count = 0
	}
	if e.list.count == 0 {
		return e.putUnmatched(src, block)
	}
	return e.putMatches(0, src, block)
}

// putUnmatched is putMatches for none. It spares the copy of a block that will be stored.
func (e *Encoder) putUnmatched(src []byte, block span) int {
	data := src[block.from:block.to]
	stored := blockHeaderSize + len(data)
	if followsStored := e.lastSize >= blockHeaderSize+blockSize; followsStored && e.literals.histogram.isPlainlyNoise(data) {
		return stored
	}
	end, ok := e.putShrunkLiterals(blockHeaderSize, data)
	if !ok {
		return stored
	}
	return e.closeBlock(0, len(appendSequenceCount(e.out[:end], 0)), block.to == len(src))
}

// readyTable keeps the table of the blocks before, if it suits the strategy and no
// dropped attempt has touched it. Otherwise it starts one from the end of the last block.
func (e *Encoder) readyTable(src []byte, block span) {
	e.table.maxSkip = e.maxSkip()
	if e.tableKey == e.strategy.key && e.table.isBehind(block) {
		return
	}
	e.tableKey = e.strategy.key
	e.table.reset(e.tableLog(len(src)), e.tableKey)
	e.table.insertEvery(refillStep, src, span{from: max(0, block.from-refillSize), to: block.from})
}

// putMatches writes a compressed block of the listed matches at e.out[at], and returns its end.
func (e *Encoder) putMatches(at int, src []byte, block span) int {
	e.section.reset(e.recent)
	e.section.collect(src, block, e.list.all())
	e.recent = e.section.recent
	end := e.putLiterals(at+blockHeaderSize, e.section.literals())
	end = e.section.put(e.out[:], end)
	return e.closeBlock(at, end, block.to == len(src))
}

// closeBlock fills in the header of the compressed block e.out[at:end], and returns end.
func (e *Encoder) closeBlock(at, end int, last bool) int {
	appendBlockHeader(e.out[:at], compressedBlock, end-at-blockHeaderSize, last)
	return end
}
