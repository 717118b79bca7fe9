// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/codec/zstd"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// Each case makes a frame that lies on a limit, or with over = 1 just past it.
func TestEachLimitIsExact(t *testing.T) {
	alike := func(count int) []sequence {
		return slices.Repeat([]sequence{{literals: 2, offsetValue: 1, match: 6}}, count)
	}
	cases := map[string]func(c *composer, over int) (windowLog int){
		"the output's start": func(c *composer, over int) int {
			c.compressed(5, sequence{literals: 5, offsetValue: back(5 + over), match: 4})
			return 17
		},
		"the output's start, for a long match": func(c *composer, over int) int {
			c.raw(100).compressed(0, sequence{offsetValue: back(100 + over), match: 400})
			return 17
		},
		"the window": func(c *composer, over int) int {
			c.raw(1000).raw(1000).compressed(0, sequence{offsetValue: back(1024 + over), match: 4})
			return 10
		},
		"an offset of zero": func(c *composer, over int) int {
			c.compressed(9, sequence{literals: 9, offsetValue: back(2 - over), match: 4}, sequence{offsetValue: 3, match: 4})
			return 17
		},
		"the literals": func(c *composer, over int) int {
			c.compressed(40-over, sequence{literals: 40, offsetValue: 1, match: 4})
			c.size += over
			return 17
		},
		"the literals of alike sequences": func(c *composer, over int) int {
			c.compressed(100-over, alike(50)...)
			c.size += over
			return 17
		},
		"a block's sequences": func(c *composer, over int) int {
			c.compressed(1, sequence{literals: 1, offsetValue: 1, match: blockMax - 1 + over})
			return 20
		},
		"a block's alike sequences": func(c *composer, over int) int {
			c.compressed(2*(128+over), alike(128+over)...)
			return 10
		},
		"a block's last literals": func(c *composer, over int) int {
			c.compressed(2+over, sequence{literals: 1, offsetValue: 1, match: blockMax - 2})
			return 20
		},
		"a block of literals": func(c *composer, over int) int {
			c.compressedText(c.text(blockMax+over, 4))
			return 20
		},
		"a raw block": func(c *composer, over int) int {
			c.raw(blockMax + over)
			return 20
		},
		"a run in a small window": func(c *composer, over int) int {
			c.run(1024 + over)
			return 10
		},
		"a block's compressed size": func(c *composer, over int) int {
			c.rawLiterals = true
			c.compressed(1024 - 3 + over)
			return 10
		},
		"the bits of the sequences": func(c *composer, over int) int {
			c.spareBits = over
			c.compressed(100, alike(50)...)
			return 17
		},
		"the largest window": func(c *composer, _ int) int {
			c.raw(1)
			return maxWindowLog
		},
	}
	r := newRig(t, largestTest)
	for name, build := range cases {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(4) {
				for over := range 2 {
					c := newComposer(seed)
					windowLog := build(c, over)
					frame := c.frame(windowLog)
					if windowLog == maxWindowLog {
						frame[5] += byte(over) // an eighth more
					}
					if got := r.try(t, frame, c.size); got != (over == 0) {
						t.Fatalf("seed %d, over by %d: accepted is %v", seed, over, got)
					}
				}
			}
		})
	}
}

// Every way to copy meets both guard pages, with its longest overrun. The literals
// stay in the frame once enough of it follows them.
func TestShortFramesAtEveryLengthAndOffset(t *testing.T) {
	r := newRig(t, largestTest)
	lengths := []int{1, 15, 16, 17, 33, 48, 49, 65}
	for offset := 1; offset <= 2*wideVector+2; offset++ {
		if testing.Short() && offset%vector > 1 {
			continue
		}
		for i, literals := range lengths {
			for k, match := range lengths {
				c := newComposer(uint64(offset))
				c.rawLiterals = true
				if offset > literals {
					c.raw(offset - literals)
				}
				c.compressed(literals, sequence{literals: literals, offsetValue: back(offset), match: max(match, minMatch)})
				for range (offset + i + k) % 2 * (9 + i) {
					c.raw(0)
				}
				r.accept(t, c.frame(17), c.size)
			}
		}
	}
}

func TestRawLiteralsNearTheFramesEnd(t *testing.T) {
	r := newRig(t, largestTest)
	for following := range 2 * literalSlack {
		c := newComposer(1)
		c.rawLiterals = true
		c.compressed(1, sequence{literals: 1, offsetValue: 1, match: 3}, sequence{offsetValue: back(1), match: 40})
		r.accept(t, c.raw(following).frame(17), c.size)
	}
}

// The first stream of a frame is as near its start as can be, and far too short.
func TestStreamsThatRunDry(t *testing.T) {
	header := append(le.AppendUint32(nil, magic), 0, 10<<3)
	code := []byte{firstPlainHeader, 0x10} // two symbols
	huffman := func(form, count int, streams ...byte) []byte {
		width := max(10, 6+4*form)
		fields := (uint64(len(code)+len(streams))<<width|uint64(count))<<4 | uint64(form<<2|newCodeLiterals)
		return slices.Concat(appendNumber(nil, fields, (4+2*width)/8), code, streams, []byte{0})
	}
	fourStreams := []byte{1, 0, 1, 0, 1, 0, 0xFF, 0xFF, 0xFF, 0xFF}
	blocks := [][]byte{
		huffman(0, 1000, 0xFF),
		huffman(0, 1000, bytes.Repeat([]byte{0xFF}, 9)...),
		huffman(1, 1000, fourStreams...),
		huffman(2, 10000, fourStreams...),
		huffman(1, 5, 1, 0, 1, 0, 1, 0, 0b100, 0b100, 0b10, 0b1), // three quarters, rounded up, exceed 5
	}
	// With codes of 6 bits, the first call for pairs takes 765 bytes of each stream.
	code = append([]byte{firstPlainHeader + 62}, bytes.Repeat([]byte{0x11}, 32)...)
	for first := 750; first < 770; first++ {
		sizes := appendNumber(nil, uint64(first)|800<<16|800<<32, streamSizesSize)
		blocks = append(blocks, huffman(2, 8192, append(sizes, bytes.Repeat([]byte{0xFF}, first+3*800)...)...))
	}
	for count := byte(1); count < 100; count++ {
		blocks = append(blocks, []byte{0, count, 0, 0x01}, []byte{0, count, 0, 0xFF}, []byte{0, count, 0x54, 35, 30, 52, 0x01})
	}
	r := newRig(t, largestTest)
	for _, block := range blocks {
		frame := slices.Concat(header, appendNumber(nil, uint64(len(block)<<3|compressedBlock<<1|1), blockHeaderSize), block)
		if r.try(t, frame, 10000) {
			t.Errorf("accepted %x", frame)
		}
	}
}

func TestContentMustFitExactly(t *testing.T) {
	r := newRig(t, 2*largestTest)
	for seed := range uint64(40) {
		frame, size := composed(seed)
		for _, wrong := range []int{size + 1, size - 1, size - Slack, size / 2} {
			if wrong >= 0 && wrong != size && r.try(t, frame, wrong) {
				t.Errorf("seed %d: %d bytes passed for %d", seed, size, wrong)
			}
		}
	}
	if _, ok := r.Decode(make([]byte, 1, Slack), newComposer(0).raw(1).frame(10)); ok {
		t.Error("accepted an output without its slack")
	}
}

func TestHeadersAndChecksums(t *testing.T) {
	r := newRig(t, largestTest)
	for _, size := range []int{0, 255, 256, 256 + 1<<16, blockMax, 5*blockMax + 1} {
		data := columns.New(1, size, 8)
		frame := zstd.AddChecksum(new(zstd.Encoder).Append(nil, data, content.Hint{}, zstd.Fast), 0, uint32(xxhash.Sum64(data)))
		r.accept(t, frame, size)
		rest, _ := r.Decode(make([]byte, size, size+Slack), append(frame, "more"...))
		if string(rest) != "more" {
			t.Errorf("%d bytes: %q follows the frame", size, rest)
		}

		flips := map[string]struct {
			at   int
			bits byte
		}{
			"magic":        {at: 0, bits: 1},
			"reserved bit": {at: 4, bits: reservedFlag},
			"dictionary":   {at: 4, bits: 1},
			"content size": {at: 5, bits: 1},
			"checksum":     {at: len(frame) - 1, bits: 0x80},
		}
		for name, flip := range flips {
			damaged := slices.Clone(frame)
			damaged[flip.at] ^= flip.bits
			if r.try(t, damaged, size) {
				t.Errorf("%d bytes: accepted a wrong %s", size, name)
			}
		}
		if r.try(t, frame[:len(frame)-1], size) {
			t.Errorf("%d bytes: accepted a cut checksum", size)
		}
	}
	if r.calls["xxhash"] == 0 || r.largest < blockMax {
		t.Errorf("calls %v, of at most %d bytes", r.calls, r.largest)
	}
}

func TestTheLargestBlocks(t *testing.T) {
	r := newRig(t, largestTest)
	c := newComposer(1).raw(1)
	c.compressed(0, slices.Repeat([]sequence{{offsetValue: back(1), match: minMatch}}, blockMax/minMatch)...)
	c.compressedText(c.text(blockMax-minMatch, 256), sequence{literals: blockMax - minMatch, offsetValue: 1, match: minMatch})
	c.compressedText(c.text(blockMax, 2))
	r.accept(t, c.frame(20), c.size)
}

// A sequence's extra bits must fit one load. Its states come on top of that.
func TestTheWidestSequences(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 64 MiB of output")
	}
	const distance = 64 << 20
	r := newRig(t, distance+largestTest)
	for offset, fits := range map[int]bool{distance / 2: true, distance: false} {
		c := newComposer(1).raw(1000)
		for c.size < offset {
			c.run(blockMax)
		}
		wide := sequence{literals: 1<<16 + 1, match: 1<<15 + 1000} // 16 and 15 extra bits
		wide.offsetValue = back(c.size + wide.literals - 1)
		c.compressed(wide.literals+1, wide, sequence{literals: 1, offsetValue: 1, match: 4})
		if got := r.try(t, c.frame(27), c.size); got != fits {
			t.Errorf("offset %d: accepted is %v", offset, got)
		}
	}
}

func TestNothingCarriesOverFromTheFrameBefore(t *testing.T) {
	r := newRig(t, largestTest)
	for seed := range uint64(40) {
		// The second of two like blocks often leans on the first one's tables.
		c := newComposer(seed)
		text := c.text(300, 8)
		sequences := []sequence{{literals: 20, offsetValue: back(3), match: 5}, {literals: 9, offsetValue: back(20), match: 9}}
		if seed%2 == 0 {
			sequences = nil
		}
		c.compressedText(text, sequences...).compressedText(text, sequences...)
		r.accept(t, c.frame(17), c.size)

		// If the second block alone is accepted, the library must agree.
		c.blocks = c.blocks[c.lastBlock:]
		c.lastBlock = 0
		r.try(t, c.frame(17), c.size/2)
	}

	// Nor does the slack get literals that an earlier frame left.
	secret := bytes.Repeat([]byte{0xEE}, 200)
	c := newComposer(1).compressedText(secret, sequence{literals: 1, offsetValue: 1, match: 3})
	r.accept(t, c.frame(17), c.size)
	c = newComposer(1).compressedText([]byte("a"), sequence{literals: 1, offsetValue: 1, match: 3}, sequence{offsetValue: back(1), match: 17})
	dst := make([]byte, c.size+Slack)
	if _, ok := r.Decode(dst[:c.size], c.frame(17)); !ok || bytes.Contains(dst, secret[:1]) {
		t.Errorf("accepted is %v, and the output with its slack is %x", ok, dst)
	}
}

func TestTablesEqualTheirPlainTwin(t *testing.T) {
	r := newRig(t, largestTest)
	rng := rand.New(rand.NewPCG(1, 5))
	f := format()
	for range 200 {
		for _, a := range []*alphabet{&f.weights, &f.sequences[literalTable], &f.sequences[offsetTable], &f.sequences[matchTable]} {
			log, counts := randomCounts(rng, a, rng.Perm(a.size)[:rng.IntN(a.size)])
			description := describe(log, counts)
			if len(description) < minTableInput {
				continue
			}
			// A frame's headers lie before a table, and nothing need lie after it.
			src := r.input.Copy(guard.After, description)
			got, rest, ok := r.readTable(a, src)
			if !ok || len(rest) != 0 || !slices.Equal(r.w.cells[got.first:][:1<<log], a.build(got, counts)) {
				t.Fatalf("log %d, counts %v: accepted is %v, with %d bytes left", log, counts, ok, len(rest))
			}
			if _, _, ok := r.readTable(a, r.input.Copy(guard.After, description[:len(description)-1])); ok {
				t.Fatalf("log %d, counts %v: accepted it cut short", log, counts)
			}
			r.checkWorkspace(t)
		}
	}

	for _, a := range append(f.sequences[:], f.weights) {
		tooMany := slices.Concat([]int{31}, make([]int, a.size-1), []int{1})
		for name, description := range map[string][]byte{
			"a symbol too many": describe(minTableLog, tooMany),
			"too large a table": describe(a.maxLog+1, []int{1 << a.maxLog, 1 << a.maxLog}),
			"one symbol":        describe(minTableLog, []int{32}),
		} {
			if _, _, ok := r.readTable(&a, r.input.Copy(guard.After, append(description, 0, 0, 0))); ok {
				t.Errorf("accepted %s, for an alphabet of %d", name, a.size)
			}
		}
	}
}

func TestHuffmanCodesAtTheirLimits(t *testing.T) {
	r := newRig(t, largestTest)
	for i, c := range []struct {
		weights []byte
		log     int
	}{
		{weights: []byte{1}, log: 1},
		{weights: bytes.Repeat([]byte{1}, maxWeights), log: 8},
		{weights: bytes.Repeat([]byte{4}, maxWeights), log: 11},
		{weights: []byte{1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, log: 11},
		{weights: append(make([]byte, maxWeights-1), 1), log: 1},
		{weights: []byte{1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}, // codes of 12 bits
		{weights: []byte{15}},
		{weights: []byte{0}},
		{weights: []byte{3, 1}}, // 3 cells are missing
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			copy(r.w.weights[:], c.weights)
			if got := buildHuffman(r.w, len(c.weights)); got != c.log {
				t.Errorf("got %d, want %d", got, c.log)
			}
			r.checkWorkspace(t)
		})
	}

	// A stream of weights that takes no bits never ends.
	endless := slices.Concat(describe(minTableLog, []int{1, 31}), bytes.Repeat([]byte{0xFF}, 100))
	if _, ok := r.readCode(r.input.Copy(guard.After, append([]byte{byte(len(endless))}, endless...))); ok {
		t.Error("accepted too many weights")
	}
	r.checkWorkspace(t)
}

func TestDecodingAllocatesNothing(t *testing.T) {
	if !Supported {
		t.Skip("this host has no kernels")
	}
	d := New()
	for seed := range uint64(20) {
		frame, size := composed(seed)
		dst := make([]byte, size, size+Slack)
		fixture.AtMost(t, 0, "Decode", func() {
			if _, ok := d.Decode(dst, frame); !ok {
				t.Fatal("refused")
			}
		})
	}
}
