// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"bytes"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

func TestEachStrategyIsChosenWhereItPays(t *testing.T) {
	const count = 8192
	rng := rand.New(rand.NewPCG(5, 5))
	keys := make([]uint64, 200)
	for i := range keys {
		keys[i] = rng.Uint64()
	}
	total := uint64(0)
	for _, tc := range []struct {
		name     string
		hint     content.Hint
		next     func() uint64
		want     method
		mostBits int // for each value
	}{
		{
			name: "offsets", hint: content.Hint{Kind: content.Offsets, Width: 8}, want: byStride, mostBits: 9,
			next: func() uint64 {
				total += 1 + rng.Uint64N(5)
				return total
			},
		},
		{
			name: "keys", hint: content.Hint{Kind: content.Integers, Width: 8}, want: byElements, mostBits: 14,
			next: func() uint64 { return keys[rng.IntN(len(keys))] },
		},
		{
			name: "four values", hint: content.Hint{Kind: content.Integers, Width: 1}, want: noMatches, mostBits: 17,
			next: func() uint64 { return rng.Uint64() & 0x0303030303030303 },
		},
		{
			name: "text", hint: content.Hint{Kind: content.Bytes}, want: byBytes, mostBits: 16,
			next: func() uint64 { return keys[rng.IntN(len(keys))] },
		},
	} {
		var src []byte
		for range count {
			src = le.AppendUint64(src, tc.next())
		}
		e := new(Encoder)
		frame := e.Append(nil, src, tc.hint, Thorough)
		if e.strategy.method != tc.want || 8*len(frame) > count*tc.mostBits {
			t.Errorf("%s: method %d gave %d bytes", tc.name, e.strategy.method, len(frame))
		}
		got, err := klauspost.DecodeTo(nil, frame)
		fixture.Must(t, err)
		if !bytes.Equal(got, src) {
			t.Errorf("%s: read back as other bytes", tc.name)
		}
	}
}

func TestABlockThatWouldGrowIsStored(t *testing.T) {
	src := make([]byte, 2*blockSize+100)
	_, err := rand.NewChaCha8([32]byte{}).Read(src)
	fixture.Must(t, err)
	for _, hint := range columns.Hints {
		const header = len(magic) + 1 + 4
		if got, want := len(new(Encoder).Append(nil, src, hint, Thorough)), header+len(src)+3*blockHeaderSize; got != want {
			t.Errorf("%v: %d bytes, want %d", hint, got, want)
		}
	}
}

// A block of hex digits is coded by a sample, which misses most single bytes.
func TestALiteralThatTheSampleMissedReadsBack(t *testing.T) {
	const size = minSampled + 3 // each stream has whole groups and a few literals more
	src := []byte(hex.EncodeToString(noise(size)))[:size]
	e := newGuardedEncoder(t)
	eachBuild(func() {
		missed := 0
		for stream := range 4 {
			for i := range 2 * groupSize {
				odd := slices.Clone(src)
				odd[stream*(size+3)/4+i] = 'x'
				e.literals.histogram.sample(odd, sampleShare)
				if e.literals.histogram.counts['x'] == 0 {
					missed++
				}
				frame := e.Append(nil, odd, content.Hint{}, Fast)
				e.checkFrame(t, frame, odd)
				if len(frame) > size*52/100 {
					t.Fatalf("%d digits took %d bytes", size, len(frame))
				}
			}
		}
		if missed < 2*groupSize {
			t.Errorf("only %d were missed", missed)
		}
	})
}

func TestManyLiteralsAreCodedWithoutCountingThemAll(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	var floats []byte
	for len(floats) < blockSize {
		floats = le.AppendUint32(floats, math.Float32bits(float32(rng.NormFloat64())))
	}
	for _, tc := range []struct {
		name        string
		literals    []byte
		mostPer1000 int
	}{
		{name: "noise", literals: noise(blockSize), mostPer1000: 1001},
		{name: "floats", literals: floats, mostPer1000: 930},
		{name: "hex digits", literals: []byte(hex.EncodeToString(noise(blockSize / 2))), mostPer1000: 502},
	} {
		e := new(Encoder)
		size := e.putLiterals(0, tc.literals)
		if !e.literals.histogram.isEstimate || size > blockSize*tc.mostPer1000/1000 {
			t.Errorf("%s: %d bytes; by a sample: %t", tc.name, size, e.literals.histogram.isEstimate)
		}
	}
}

func TestNoMatchReachesFartherThanTheWindow(t *testing.T) {
	part := columns.New(3, 1<<16, 0)
	src := append(append(bytes.Clone(part), make([]byte, 9<<20)...), part...)
	frame := new(Encoder).Append(nil, src, content.Hint{}, Thorough)
	strict, err := klauspost.NewReader(bytes.NewReader(frame), klauspost.WithDecoderMaxWindow(8<<20))
	fixture.Must(t, err)
	defer strict.Close()
	var got bytes.Buffer
	if _, err := strict.WriteTo(&got); err != nil || !bytes.Equal(got.Bytes(), src) {
		t.Errorf("a decoder with the window that all must have: %v", err)
	}
}

func TestAKeptEncoderWritesWhatANewOneDoes(t *testing.T) {
	// The same bytes under other hints leave tables full of places that would match.
	src := columns.Changing(3, blockSize+blockSize/4, 8)
	kept := new(Encoder)
	for _, hint := range columns.Hints {
		if !bytes.Equal(kept.Append(nil, src, hint, Fast), new(Encoder).Append(nil, src, hint, Fast)) {
			t.Errorf("%v: the frames differ", hint)
		}
	}
}

func TestABlockAfterNoiseIsStillCoded(t *testing.T) {
	digits := []byte(hex.EncodeToString(noise(3 * blockSize)))[4*blockSize:]
	src := slices.Concat(noise(2*blockSize), digits)
	e := newGuardedEncoder(t)
	frame := e.Append(nil, src, content.Hint{}, Fast)
	e.checkFrame(t, frame, src)
	if most := 2*blockSize + len(digits)*51/100; len(frame) > most {
		t.Errorf("%d bytes, want at most %d", len(frame), most)
	}
}
