// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// Real data comes nowhere near most of the bounds that unchecked.go argues for. These
// tests make the worst case for each, below the level at which the encoder would choose.

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return data
}

// everyStrategy has each method for elements of that width.
func everyStrategy(width int) []strategy {
	return []strategy{
		{method: noMatches},
		{method: byStride, stride: stride{width: width, keep: 1, offset: width}},
		{method: byStride, stride: stride{width: width, phase: width - 1, keep: 1, offset: 1}},
		{method: byElements, width: width, key: min(width, 8)},
		{method: byBytes, key: min(width, 7)},
	}
}

// appendCompressed ends the work on a block as appendBlock does.
func (e *guardedEncoder) appendCompressed(frame, src []byte, block span, size int) []byte {
	if size < blockHeaderSize+block.size() {
		return append(frame, e.out[:size]...)
	}
	e.dropBlock(decoderState{recent: recentOffsets{first: 1, second: 4}}) // only a first or last block is stored
	return appendRawBlock(frame, src[block.from:block.to], block.to == len(src))
}

func TestATableForgetsWhatLiesAheadOfASearch(t *testing.T) {
	const size = 4096
	e := newGuardedEncoder(t)
	src := e.input.Copy(guard.Before, columns.New(1, size, 0))
	for _, width := range []int{4, 16} {
		for _, s := range everyStrategy(width) {
			search := func() []match {
				e.list.count = 0
				s.search(&e.list, &e.table, src, span{from: 0, to: size})
				return slices.Clone(e.list.all())
			}
			for name, spoil := range map[string]func(){
				"a search":  func() { search() },
				"inserting": func() { e.table.insertEvery(4, src, span{from: size / 2, to: size}) },
				"a repeat":  func() { e.table.noteRepeat(span{from: size - 100, to: size}, size-100) },
			} {
				e.table.reset(10, s.key)
				want := search()
				e.table.reset(10, s.key)
				spoil()
				if !slices.Equal(search(), want) {
					t.Errorf("%+v finds other matches after %s", s, name)
				}
			}
		}
	}
}

func TestAnyStrategyCanRedoTheBlockOfAnyOther(t *testing.T) {
	const size, width = 8 << 10, 8
	// The second block ends with copies of the start, whose offsets are too far for its own start.
	data := columns.Changing(2, 2*size, width)
	copy(data, noise(size/2))
	copy(data[2*size-2048:], data[1024:2048])
	copy(data[2*size-1024:], data[:1024])
	repeats := []match{newMatch(2*size-2048, 2*size-1024, 2*size-3072), newMatch(2*size-1024, 2*size, 2*size-1024)}
	first, second := span{from: 0, to: size}, span{from: size, to: 2 * size}

	e := newGuardedEncoder(t)
	src := e.input.Copy(guard.Before, data)
	for _, opening := range everyStrategy(width) {
		for _, dropped := range everyStrategy(width) {
			for _, final := range everyStrategy(width) {
				e.startFrame(len(src), content.Hint{Kind: content.Integers, Width: width}, Thorough)
				e.strategy = opening
				frame := e.appendCompressed(appendFrameHeader(nil, len(src)), src, first, e.compress(src, first, nil))
				before := e.decoderState
				e.strategy = dropped
				e.compress(src, second, repeats)
				e.checkFrame(t, e.appendCompressed(frame, src, second, e.recompress(final, before, src, second, repeats)), src)
			}
		}
	}
}

func TestEveryStrategyStaysWithinASourceOfAnyLength(t *testing.T) {
	e := newGuardedEncoder(t)
	for _, width := range []int{4, 8, 16, 32} {
		for size := minCompressible; size < minCompressible+4*width+20; size++ {
			// Matches run to the last byte in the first, and none is found in the second.
			sparse := make([]byte, size)
			sparse[size/2] = 1
			for _, data := range [][]byte{sparse, noise(size), columns.New(uint64(size), size, width)} {
				for _, side := range guard.Sides {
					src, all := e.input.Copy(side, data), span{from: 0, to: size}
					newSurvey(src, []span{all}, width, width)
					e.table.insertEvery(width, src, all)
					for _, s := range everyStrategy(width) {
						e.startFrame(size, content.Hint{}, Fast)
						e.strategy = s
						e.checkFrame(t, e.appendCompressed(appendFrameHeader(nil, size), src, all, e.compress(src, all, nil)), src)
						if s.method == byStride {
							e.section.reset(recentOffsets{})
							e.section.packStride(src, all, s.stride)
						}
					}
				}
			}
		}
	}
}

func TestRepeatsAreFoundAtBothEndsOfASourceOfAnyLength(t *testing.T) {
	e := newGuardedEncoder(t)
	const sizes = 80
	total := 0
	for size := 2 * minRepeatSource; size < 2*minRepeatSource+sizes; size++ {
		half := noise(size - size/2)
		for _, data := range [][]byte{noise(size), slices.Concat(half, half)[:size]} {
			for _, side := range guard.Sides {
				e.repeats.reset(size, content.Hint{Kind: content.Integers, Width: 1})
				found := e.repeats.find(e.input.Copy(side, data), span{from: 0, to: size})
				if len(found) > 0 && !slices.Equal(found, []match{newMatch(len(half), size, len(half))}) {
					t.Fatalf("%d bytes: found %v", size, found)
				}
				total += len(found)
			}
		}
	}
	// Two places may share a slot, so a repeat this short is now and then missed.
	if all := sizes * len(guard.Sides); total > all || total < all*9/10 {
		t.Errorf("found %d repeats of %d", total, all)
	}
}

func TestLiteralsAreCopiedUpToAGuardPage(t *testing.T) {
	e := newGuardedEncoder(t)
	eachBuild(func() {
		for literals := range 3*copySize + 2 {
			for after := minMatch; after < 2*copySize+2; after++ {
				src := e.input.Copy(guard.After, noise(literals+after))
				e.section.reset(recentOffsets{})
				e.section.collect(src, span{from: 0, to: len(src)}, []match{newMatch(literals, literals+minMatch, 1)})
				if want := slices.Concat(src[:literals], src[literals+minMatch:]); !bytes.Equal(e.section.literals(), want) {
					t.Fatalf("%d literals before a match that starts %d bytes from the end: got others", literals, after)
				}
			}
		}
	})
}

func TestLiteralsAreCountedAndCodedUpToAGuardPage(t *testing.T) {
	e := newGuardedEncoder(t)
	// Each literal takes the most bits that one can.
	var code huffmanCode
	for b := range code.entries {
		code.entries[b] = newCodeEntry(uint64(b)<<3|5, maxCodeLength)
	}
	for _, first := range []int{0, minTallied, minSampled + sampleShare*samplePiece - 20} {
		for n := first; n < first+40; n++ {
			for _, side := range guard.Sides {
				literals := e.input.Copy(side, noise(n))
				var want [256]uint32
				for _, b := range literals {
					want[b]++
				}
				h := &e.literals.histogram
				if h.count(literals); h.counts != want {
					t.Fatalf("%d literals are miscounted", n)
				}
				if n >= minSampled {
					h.sample(literals, sampleShare)
				}
				var streams [][]byte
				eachBuild(func() {
					out := e.output.Slice(side, n*maxCodeLength/8+8)
					end, ok := code.putStream(out, 0, literals)
					streams = append(streams, bytes.Clone(out[:end]))
					if !ok || end != n*maxCodeLength/8+1 || !bytes.Equal(out[:end], streams[0]) {
						t.Fatalf("%d literals gave %d bytes, or not those of the kernel", n, end)
					}
				})
			}
		}
	}
}

func TestAStreamIsRefusedTooLittleRoom(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	const n = 40
	new(huffmanCode).putStream(make([]byte, n*maxCodeLength/8+7), 0, make([]byte, n))
}

func TestABlockOfAlmostOnlyLiteralsFitsTheirArray(t *testing.T) {
	e := newGuardedEncoder(t)
	src, block := noise(blockSize+2*copySize), span{from: 0, to: blockSize}
	eachBuild(func() {
		// The last store of literals starts as late as it can, and few of its bytes are wanted.
		for gap := range 2 * copySize {
			last := blockSize - minMatch
			e.section.reset(recentOffsets{})
			e.section.collect(src, block, []match{newMatch(last-gap-minMatch, last-gap, 1), newMatch(last, blockSize, 1)})
			e.checkCanaries(t)
			if got := len(e.section.literals()); got != blockSize-2*minMatch {
				t.Fatalf("%d literals", got)
			}
		}
	})
	for _, width := range []int{4, 8, 16, 32} {
		e.section.reset(recentOffsets{})
		e.section.packStride(src, block, stride{width: width, keep: 1, offset: width})
		e.checkCanaries(t)
		if !bytes.Equal(e.section.literals(), src[:blockSize]) {
			t.Errorf("width %d: noise fits a stride", width)
		}
	}
}

func TestABlockWithAMatchInEachElementFitsTheSequences(t *testing.T) {
	e := newGuardedEncoder(t)
	src := make([]byte, 2*blockSize+copySize)
	for i := 0; i < len(src); i += 4 {
		src[i] = byte(i / 4)
	}
	eachBuild(func() {
		e.list.count = 0
		block := span{from: blockSize, to: 2 * blockSize}
		// A stride loads 8 bytes, so it needs a longer gap to reach the last element.
		e.list.addStrideMatches(src, span{from: block.from, to: block.to + 4}, stride{width: 4, keep: 1, offset: 4}, blockSize)
		e.section.reset(recentOffsets{})
		e.section.collect(src, block, e.list.all())
		e.checkCanaries(t)
		if e.section.count != blockSize/4 {
			t.Errorf("%d sequences", e.section.count)
		}
	})
}

func TestABlockThatGrowsFitsTheOutput(t *testing.T) {
	e := newGuardedEncoder(t)
	src := noise(blockSize + copySize)
	eachBuild(func() {
		// The shortest matches, at offsets and distances that no code can predict.
		rng := rand.New(rand.NewPCG(7, 7))
		e.startFrame(len(src), content.Hint{}, Thorough)
		e.list.count = 0
		for i := 0; i+minMatch <= blockSize; i += minMatch + rng.IntN(8) {
			e.list.add(i, i+minMatch, 1+rng.IntN(windowSize))
		}
		size := e.putMatches(0, src, span{from: 0, to: blockSize})
		e.checkCanaries(t)
		if size < blockSize+blockSize/32 {
			t.Errorf("the block took only %d bytes, and is no worst case", size)
		}
	})
}

func TestNoCallOfAssemblyCoversMoreThan256KiB(t *testing.T) {
	const size, most = 1 << 20, 256 << 10
	var largest, total int
	watch.onAssembly = func(bytes int) {
		largest = max(largest, bytes)
		total += bytes
	}
	defer func() { watch = watcher{} }()

	src := columns.New(4, size, 0)
	new(Encoder).Append(nil, src, content.Hint{}, Fast)
	if hasKernels && total == 0 {
		t.Error("no kernel was counted")
	}
	total = 0
	Checksum(src)
	if total != size || largest > most {
		t.Errorf("hashed %d of %d bytes, and one call covered %d", total, size, largest)
	}
}
