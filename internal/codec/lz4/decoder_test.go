// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"bytes"
	"math/rand/v2"
	"testing"

	pierrec "github.com/pierrec/lz4/v4"

	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// lane decodes a block with guard pages against it, and against its output's slack.
type lane struct {
	input, output guard.Region
	cursor        cursor
}

func newLane(t testing.TB) *lane {
	return &lane{input: guard.New(t, blockSize), output: guard.New(t, blockSize+Slack)}
}

// stale fills the output beforehand. It stands for another request's bytes.
const stale = 0xA5

func (l *lane) start(side guard.Side, block []byte, room int) {
	dst := l.output.Slice(side, room+Slack)
	for i := range dst {
		dst[i] = stale
	}
	l.cursor = cursor{src: l.input.Copy(side, block), dst: dst[:room]}
}

// agree fails unless the kernel has stopped where its twin in Go does, with the same output,
// and the library gives the same verdict.
func (l *lane) agree(t *testing.T) {
	t.Helper()
	c := &l.cursor
	twin := cursor{src: c.src, dst: make([]byte, len(c.dst))}
	for next := twin; !next.atEnd() && next.decodeSequence(); {
		twin = next
	}
	if c.read != twin.read || !bytes.Equal(c.dst[:c.written], twin.dst[:twin.written]) {
		t.Fatalf("block %x into %d bytes: the kernel read %d and wrote %d, and its twin %d and %d",
			c.src, len(c.dst), c.read, c.written, twin.read, twin.written)
	}
	size, err := pierrec.UncompressBlock(c.src, twin.dst)
	switch {
	case c.atEnd() != (err == nil):
		t.Fatalf("block %x into %d bytes: decoded is %v, but the library says %v", c.src, len(c.dst), c.atEnd(), err)
	case c.atEnd() && !bytes.Equal(c.dst[:c.written], twin.dst[:size]):
		t.Fatalf("block %x: the library reads other bytes", c.src)
	}
}

type lanes struct{ a, b *lane }

func newLanes(t testing.TB) lanes {
	if !useAVX2 {
		t.Skip("this build has no kernels")
	}
	return lanes{a: newLane(t), b: newLane(t)}
}

// decode checks the first block alone, and then both in one loop.
func (l lanes) decode(t *testing.T, a, b []byte, roomA, roomB int) {
	t.Helper()
	if min(len(a), len(b)) < shortestKernelBlock || max(len(a), len(b)) > blockSize {
		return
	}
	for _, side := range guard.Sides {
		l.a.start(side, a, roomA)
		decodeOneAVX2(&l.a.cursor)
		l.a.agree(t)

		l.a.start(side, a, roomA)
		l.b.start(side, b, roomB)
		stopped, other := l.a, l.b
		if decodeTwoAVX2(&l.a.cursor, &l.b.cursor) == 1 {
			stopped, other = l.b, l.a
		}
		stopped.agree(t)
		decodeOneAVX2(&other.cursor)
		other.agree(t)
	}
}

// sampleBlock returns a block by the library.
func sampleBlock(t testing.TB, seed uint64, size int) []byte {
	src := columns.New(seed, size, int(columns.Hints[seed%uint64(len(columns.Hints))].Width))
	block := make([]byte, pierrec.CompressBlockBound(size))
	n, err := pierrec.CompressBlock(src, block, nil)
	fixture.Must(t, err)
	return block[:n]
}

func TestKernelsAgreeWithTheLibraryAgainstGuardPages(t *testing.T) {
	l := newLanes(t)
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		size := 20 + rng.IntN(1<<rng.UintN(14))
		good := sampleBlock(t, rng.Uint64(), size)
		damaged := bytes.Clone(good)
		damaged[rng.IntN(len(damaged))] = []byte{0, 0xFF, 0xF0, 0x0F, byte(rng.Uint32())}[rng.IntN(5)]
		l.decode(t, good, damaged, size, size)
		l.decode(t, damaged, good, size+rng.IntN(40), size-rng.IntN(20))
		l.decode(t, good[:rng.IntN(len(good))], good, size, size)
	}
}

func TestKernelsRepeatEveryShortOffsetAtEveryLength(t *testing.T) {
	l := newLanes(t)
	const literals = "abcdefghijklmnopqrstuvwxyz0123456789"
	for offset := range len(literals) + 2 {
		for length := minMatch; length < 90; length++ {
			block := []byte{0xF0 | byte(min(length-minMatch, longLength)), byte(len(literals) - longLength)}
			block = append(append(block, literals...), byte(offset), 0)
			if more := length - minMatch - longLength; more >= 0 {
				block = append(block, byte(more))
			}
			block = append(block, "\x50vwxyz"...)
			size := len(literals) + length + closingLiterals
			l.decode(t, block, block, size, size-1)
		}
	}
}

// Between them, the cuts leave every length of block and of output against a guard page.
func TestKernelsStopAtEveryCutOfABlockAndOfItsOutput(t *testing.T) {
	l := newLanes(t)
	var block []byte
	for _, literals := range []int{20, 0, 14, 15, 3, 270} {
		for _, match := range []int{4, 16, 17, 19, 274} {
			block = appendSequence(block, literals, 1+(literals+match)%19, match)
		}
	}
	block = appendSequence(block, 7, 0, 0)
	size := skim(block, blockSize).written
	for cut := range size + 1 {
		l.decode(t, block[:cut%(len(block)+1)], block, size, cut)
	}
}

// appendSequence appends a sequence of those lengths. A match of zero ends the block.
func appendSequence(block []byte, literals, offset, match int) []byte {
	appendLength := func(n int) {
		for n -= longLength; n >= 0; n -= 255 {
			block = append(block, byte(min(n, 255)))
		}
	}
	code := max(match-minMatch, 0)
	block = append(block, byte(min(literals, longLength)<<4|min(code, longLength)))
	appendLength(literals)
	for range literals {
		block = append(block, byte(len(block)%101))
	}
	if match > 0 {
		block = le.AppendUint16(block, uint16(offset))
		appendLength(code)
	}
	return block
}

func FuzzDecoder(f *testing.F) {
	for seed := range 20 {
		size := 40 << (seed % 6)
		f.Add(sampleBlock(f, uint64(seed), size), sampleBlock(f, uint64(seed+100), size), uint16(size), uint16(size))
	}
	l := newLanes(f)
	f.Fuzz(func(t *testing.T, a, b []byte, roomA, roomB uint16) {
		l.decode(t, a, b, int(roomA), int(roomB))
		// An output that just fits is the likeliest to be overrun.
		l.decode(t, b, a, skim(b, blockSize).written, skim(a, blockSize).written)
	})
}
