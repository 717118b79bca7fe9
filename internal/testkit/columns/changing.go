// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columns

import "math/rand/v2"

// An encoder carries state from block to block, and judges a block by a sample. A
// buffer of one character never makes it switch strategy or go back on a choice, so
// the buffers of this file keep changing, at two scales:
//
//	era      |------ about a block or two ------|-------------------|---
//	stretch  |aaaa|bb|copy|ccccc|copy|dd|eeeeeee|ffff|copy|ffffff|ff|ggg
//
// A copy repeats bytes from anywhere before it, with a few of them edited.

// longestEra is twice zstd's block, so that some blocks lie within one era and some do not.
const longestEra = 256 << 10

// Changing returns size bytes of elements of that width, or of text for a width of
// zero, whose character changes within blocks and between them, with copies of earlier
// bytes scattered among them. Sizes of 300 KB and more show the most.
func Changing(seed uint64, size, width int) []byte {
	rng := rand.New(rand.NewPCG(seed, 1))
	data := make([]byte, 0, size+2*width+16)
	for len(data) < size {
		length := 1 + rng.IntN(min(size, longestEra))
		data = appendEra(rng, data, min(size, len(data)+length), width)
	}
	return data[:size:size]
}

// filler appends to data until it is at least end bytes long.
type filler func(data []byte, end int) []byte

func appendEra(rng *rand.Rand, data []byte, end, width int) []byte {
	longestStretch := 256 << rng.UintN(8)
	copiesPer100 := []uint{0, 5, 25, 25, 60}[rng.UintN(5)]
	changesPer100 := []uint{0, 0, 10, 100}[rng.UintN(4)]
	fill := newFiller(rng, width)
	for len(data) < end {
		stretchEnd := min(end, len(data)+1+rng.IntN(longestStretch))
		if len(data) > 0 && rng.UintN(100) < copiesPer100 {
			data = appendEditedCopy(rng, data, stretchEnd, max(width, 1))
			continue
		}
		if rng.UintN(100) < changesPer100 {
			fill = newFiller(rng, width)
		}
		data = fill(data, stretchEnd)
	}
	return data
}

// newFiller picks a character for the stretches to come.
func newFiller(rng *rand.Rand, width int) filler {
	switch kind := rng.UintN(16); {
	case kind == 0:
		return func(data []byte, end int) []byte { return appendNoise(rng, data, end, max(width, 1), 256) }
	case kind == 1 || kind < 5 && width == 0:
		symbols := 1 + rng.UintN(1<<rng.UintN(9))
		return func(data []byte, end int) []byte { return appendNoise(rng, data, end, max(width, 1), symbols) }
	case width == 0:
		return newText(rng)
	case kind < 7:
		// Like the child of a list column, in which each list has its own range.
		return func(data []byte, end int) []byte {
			span := uint64(2) << rng.UintN(30)
			low := -rng.Uint64N(2) * (span / 2)
			for len(data) < end {
				data = appendElement(data, low+rng.Uint64N(span), width)
			}
			return data
		}
	}
	return newElements(rng, width)
}

// appendNoise appends whole elements of bytes below symbols, which no search can shrink.
func appendNoise(rng *rand.Rand, data []byte, end, width int, symbols uint) []byte {
	for len(data) < end || len(data)%width != 0 {
		data = append(data, byte(rng.UintN(symbols)))
	}
	return data
}

// appendEditedCopy favours the start of the buffer as its source. Such a copy has an
// offset that would reach before the buffer if it were tried any earlier.
func appendEditedCopy(rng *rand.Rand, data []byte, end, width int) []byte {
	start := len(data)
	source := rng.IntN(start) >> rng.UintN(8)
	if isAligned := rng.UintN(8) > 0; isAligned {
		source -= source % width
	}
	data = appendRepeat(data, (end+width-1)/width*width, start-source)
	for range rng.UintN(4) {
		data[start+rng.IntN(len(data)-start)]++
	}
	return data
}
