// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"bytes"
	"errors"
	"math"
	"testing"
	"unsafe"

	pierrec "github.com/pierrec/lz4/v4"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// mostPerCall is what one call into assembly may cover. Two lanes have half each.
const mostPerCall = 256 << 10

// largeBlock is such as other writers make, with what the library decodes it to.
type largeBlock struct {
	name           string
	block, content []byte
}

func largeBlocks(t *testing.T) (all []largeBlock) {
	add := func(name string, block []byte) {
		content := make([]byte, skim(block, math.MaxInt).written)
		size, err := pierrec.UncompressBlock(block, content)
		if err != nil || size != len(content) {
			t.Fatalf("%s: %d of %d bytes: %v", name, size, len(content), err)
		}
		all = append(all, largeBlock{name: name, block: block, content: content})
	}
	repeated := func(count, literals, match int) []byte {
		block := appendSequence(nil, 40, 33, minMatch)
		for i := range count {
			block = appendSequence(block, literals, 1+i%41, match)
		}
		return appendSequence(block, 20, 0, 0)
	}
	add("text", sampleBlock(t, 0, 600_000))
	add("short sequences", repeated(40_000, 5, 9))
	add("long sequences", repeated(1000, 300, 300))
	add("literals of several strides", repeated(2, 300_001, minMatch))
	add("matches of several strides", repeated(3, 2, 1_300_001))
	add("sequences of about a stride", repeated(4, stride/2, stride/2+1))
	return all
}

// frameOf returns a frame of one compressed block, that allows blocks of 4 MiB.
func frameOf(block []byte) []byte {
	frame := le.AppendUint32([]byte(magic+"\x60\x70\x73"), uint32(len(block)))
	return le.AppendUint32(append(frame, block...), endMark)
}

func startOn(block []byte, room int) *Decoder {
	d := new(Decoder)
	d.Start(bytes.Repeat([]byte{stale}, room+Slack)[:room], frameOf(block))
	return d
}

func (b largeBlock) check(t *testing.T, d *Decoder) {
	t.Helper()
	if size, _, err := d.Finish(); err != nil || !bytes.Equal(d.dst[:size], b.content) {
		t.Fatalf("%s: %d of %d bytes, or other ones: %v", b.name, size, len(b.content), err)
	}
}

func TestLargeBlocksDecodeAloneAndInPairs(t *testing.T) {
	blocks := largeBlocks(t)
	for i, a := range blocks {
		a.check(t, startOn(a.block, len(a.content)))

		b := blocks[(i+1)%len(blocks)]
		first, second := startOn(a.block, len(a.content)), startOn(b.block, len(b.content))
		DecodeBoth(first, second)
		a.check(t, first)
		b.check(t, second)

		if _, _, err := startOn(a.block, len(a.content)-1).Finish(); !errors.Is(err, ErrTooLong) {
			t.Errorf("%s, with too little room: %v", a.name, err)
		}
		badOffset := appendSequence(append(bytes.Clone(a.block), 0, 0), 20, 0, 0)
		if _, _, err := startOn(badOffset, len(a.content)+100).Finish(); !errors.Is(err, errCorrupt) {
			t.Errorf("%s, and then an offset of zero: %v", a.name, err)
		}
	}
}

func TestNoKernelCallCoversMoreThanItsShare(t *testing.T) {
	if !useAVX2 {
		t.Skip("this build has no kernels")
	}
	for _, b := range largeBlocks(t) {
		d, calls := startOn(b.block, len(b.content)), 0
		for ; !d.Done(); calls++ {
			before := d.block
			decodeOneAVX2(&d.block)
			beyond := d.dst[min(before.written+mostPerCall/2, len(d.dst)):]
			if d.block.read-before.read > mostPerCall/2 || bytes.Count(beyond, []byte{stale}) < len(beyond) {
				t.Fatalf("%s: one call read %d bytes, and wrote %d", b.name, d.block.read-before.read, d.block.written-before.written)
			}
			d.resume()
		}
		b.check(t, d)
		if calls > len(b.content)/stride+1 {
			t.Errorf("%s: %d calls for %d bytes", b.name, calls, len(b.content))
		}
	}
}

// A kernel that gives up on a sequence leaves no trace of how far it read. So this block
// claims 4 MiB, and all but its start lies on or past a guard page.
func TestKernelsDoNotReadAnEndlessLength(t *testing.T) {
	l := newLanes(t)
	for _, start := range []string{"\xF0", "\x1Fa\x01\x00"} {
		mapped := l.a.input.Copy(guard.After, append([]byte(start), bytes.Repeat([]byte{255}, 1000)...))
		c := cursor{src: unsafe.Slice(&mapped[0], 4<<20), dst: make([]byte, 100, 100+Slack)}
		if decodeOneAVX2(&c); c.read != 0 || c.written != 0 {
			t.Errorf("after %q, the kernel read %d bytes and wrote %d", start, c.read, c.written)
		}
	}
}

func TestNoLibraryCallCoversMoreThanItsShare(t *testing.T) {
	small := largeBlock{name: "the usual block", block: sampleBlock(t, 0, blockSize), content: make([]byte, blockSize)}
	_, err := pierrec.UncompressBlock(small.block, small.content)
	fixture.Must(t, err)
	for _, b := range append(largeBlocks(t), small) {
		calls, refusals := 0, 0
		c := cursor{src: b.block, dst: make([]byte, len(b.content))}
		ok := c.decodeWith(func(block, dst, history []byte) (int, error) {
			if len(block)+len(dst) > mostPerCall {
				t.Fatalf("%s: a call from %d bytes into %d", b.name, len(block), len(dst))
			}
			calls++
			size, err := pierrec.UncompressBlockWithDict(block, dst, history)
			if err != nil {
				refusals++
			}
			return size, err
		})
		if !ok || !bytes.Equal(c.dst[:c.written], b.content) {
			t.Errorf("%s: other bytes", b.name)
		}
		// Only the attempt at the whole block may fail.
		if refusals > 1 || calls-refusals > 2*len(b.content)/stride+1 {
			t.Errorf("%s: %d calls, of which %d failed", b.name, calls, refusals)
		}
	}
}
