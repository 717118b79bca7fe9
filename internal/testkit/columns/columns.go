// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package columns makes buffers like those of real columns, to test the codecs on.
// The same seed gives the same bytes on every host.
package columns

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// Hints has each kind of content at each width that a writer gives it, and a few that none does.
var Hints = []content.Hint{
	{Kind: content.Bytes}, {Kind: content.Bytes, Width: 3}, {Kind: content.Bytes, Width: 16},
	{Kind: content.Bytes, Width: 255}, {Kind: content.Bits}, {Kind: content.Views, Width: 16},
	{Kind: content.Offsets, Width: 2}, {Kind: content.Offsets, Width: 4}, {Kind: content.Offsets, Width: 8},
	{Kind: content.Floats, Width: 2}, {Kind: content.Floats, Width: 4}, {Kind: content.Floats, Width: 8},
	{Kind: content.Integers, Width: 1}, {Kind: content.Integers, Width: 2}, {Kind: content.Integers, Width: 4},
	{Kind: content.Integers, Width: 8}, {Kind: content.Integers, Width: 16}, {Kind: content.Integers, Width: 32},
	{Kind: content.Integers, Width: 12}, {Kind: content.Offsets, Width: 32},
}

// shape returns a value, given the one before.
type shape func(before uint64) uint64

func newShape(rng *rand.Rand) shape {
	span := uint64(1) << rng.UintN(50)
	base := rng.Uint64() >> rng.UintN(64)
	known := make([]uint64, 1+rng.UintN(1<<rng.UintN(11)))
	for i := range known {
		known[i] = rng.Uint64() >> (base % 64)
	}
	turn := 0
	shapes := []shape{
		func(uint64) uint64 { return rng.Uint64() },
		func(uint64) uint64 { return base },
		func(uint64) uint64 { return base + rng.Uint64N(span) },
		func(uint64) uint64 { return rng.Uint64N(span) - span/2 },
		func(uint64) uint64 { return rng.Uint64() >> rng.UintN(64) },
		func(uint64) uint64 { return math.Float64bits(float64(rng.Uint64N(span)) / 4) },
		func(uint64) uint64 { return known[rng.IntN(len(known))] },
		func(before uint64) uint64 { return before + span%1000 },
		func(before uint64) uint64 { return before + rng.Uint64N(span%300+1) },
		func(before uint64) uint64 { return before + rng.Uint64N(20)/19*rng.Uint64N(span) },
		func(uint64) uint64 {
			turn = (turn + 1) % len(known)
			return known[turn]
		},
	}
	return shapes[rng.IntN(len(shapes))]
}

// New returns size bytes of elements of that width, or of text for a width of zero.
// Their shape may change on the way, and parts may repeat from far back.
func New(seed uint64, size, width int) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	data := make([]byte, 0, size+width+8)
	for len(data) < size {
		end := size
		if rng.UintN(3) == 0 {
			end = len(data) + 1 + rng.IntN(size-len(data))
		}
		switch {
		case len(data) > 0 && rng.UintN(4) == 0:
			data = appendRepeat(data, end, 1+rng.IntN(len(data)))
		case width == 0:
			data = newText(rng)(data, end)
		default:
			data = newElements(rng, width)(data, end)
		}
	}
	return data[:size:size]
}

func appendRepeat(data []byte, end, back int) []byte {
	for len(data) < end {
		data = append(data, data[len(data)-back])
	}
	return data
}

// newText returns a filler of words from one vocabulary.
func newText(rng *rand.Rand) filler {
	letters := 2 + rng.UintN(1<<rng.UintN(9))
	words := make([][]byte, 1+rng.UintN(1<<rng.UintN(12)))
	return func(data []byte, end int) []byte {
		for len(data) < end {
			word := &words[rng.IntN(1+rng.IntN(len(words)))]
			for len(*word) == 0 || len(*word) < 9 && rng.UintN(50) == 0 {
				for range 1 + rng.UintN(14) {
					*word = append(*word, byte('a'+rng.UintN(1+rng.UintN(letters))))
				}
			}
			data = append(data, *word...)
		}
		return data
	}
}

// newElements returns a filler of values of one shape, with zeros for nulls.
func newElements(rng *rand.Rand, width int) filler {
	next := newShape(rng)
	nullsPer100 := []uint{0, 0, 1, 20, 90}[rng.UintN(5)]
	value := rng.Uint64() >> rng.UintN(64)
	return func(data []byte, end int) []byte {
		for len(data) < end {
			value = next(value)
			stored := value
			if rng.UintN(100) < nullsPer100 {
				stored = 0
			}
			data = appendElement(data, stored, width)
		}
		return data
	}
}

// appendElement cuts a value to a narrow element, or spreads its sign over a wide one.
func appendElement(data []byte, value uint64, width int) []byte {
	data = binary.LittleEndian.AppendUint64(data, value)[:len(data)+min(width, 8)]
	for range width - 8 {
		data = append(data, byte(int64(value)>>63))
	}
	return data
}
