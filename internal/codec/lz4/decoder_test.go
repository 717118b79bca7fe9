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

// agree fails unless the kernel has decoded the block as the library does, or both refuse it.
func (l *lane) agree(t *testing.T, stop int) {
	t.Helper()
	c := &l.cursor
	theirs := make([]byte, len(c.dst))
	size, err := pierrec.UncompressBlock(c.src, theirs)
	refused := stop&stopCorrupt != 0
	switch {
	case refused != (err != nil):
		t.Fatalf("block %x into %d bytes: refused is %v, but the library says %v", c.src, len(c.dst), refused, err)
	case !refused && !bytes.Equal(c.dst[:c.written], theirs[:size]):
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
		l.a.agree(t, decodeOneAVX2(&l.a.cursor))

		l.a.start(side, a, roomA)
		l.b.start(side, b, roomB)
		stop := decodeTwoAVX2(&l.a.cursor, &l.b.cursor)
		stopped, other := l.a, l.b
		if stop&stopSecond != 0 {
			stopped, other = l.b, l.a
		}
		stopped.agree(t, stop)
		other.agree(t, decodeOneAVX2(&other.cursor))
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
	for range 3000 {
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

func FuzzDecoder(f *testing.F) {
	for seed := range 20 {
		size := 40 << (seed % 6)
		f.Add(sampleBlock(f, uint64(seed), size), sampleBlock(f, uint64(seed+100), size), uint16(size), uint16(size))
	}
	l := newLanes(f)
	f.Fuzz(func(t *testing.T, a, b []byte, roomA, roomB uint16) {
		l.decode(t, a, b, int(roomA), int(roomB))
		// An output that just fits is the likeliest to be overrun.
		sizeA, _ := decodedSize(a)
		sizeB, _ := decodedSize(b)
		l.decode(t, b, a, int(min(sizeB, blockSize)), int(min(sizeA, blockSize)))
	})
}
