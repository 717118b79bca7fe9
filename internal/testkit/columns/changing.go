// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columns

import "math/rand/v2"

// An encoder carries state from block to block, and judges a block by a sample. A
// buffer of one character never makes it switch strategy or go back on a choice, so
// the buffers of this file keep changing, at two scales:
//
//	era      |------ about a block or two ------|-------------------|---
//	stretch  |aaaa|aa|copy|bbbbb|copy|aa|aaaaaaa|cccc|copy|cccccc|dd|eee
//
// A copy repeats bytes from anywhere before it, with a few of them edited.

// blockSize is zstd's, and two of LZ4's.
const blockSize = 128 << 10

// Changing returns size bytes of elements of that width, or of text for a width of
// zero, whose character changes within blocks and between them, with copies of earlier
// bytes scattered among them. Sizes of 300 KB and more show the most.
func Changing(seed uint64, size, width int) []byte {
	rng := rand.New(rand.NewPCG(seed, 1))
	data := make([]byte, 0, size+2*width+16)
	for len(data) < size {
		// An era that ends with a block gives the next one a clear best strategy.
		end := (len(data)/blockSize + 1) * blockSize
		if rng.UintN(3) == 0 {
			end = len(data) + 1 + rng.IntN(min(size, 2*blockSize))
		}
		data = appendEra(rng, data, min(size, end), width)
	}
	return data[:size:size]
}

// filler appends to data until it is at least end bytes long.
type filler func(data []byte, end int) []byte

// appendEra appends stretches of one character, among which may be copies, and guests
// of another character that a sample can overlook or overrate.
func appendEra(rng *rand.Rand, data []byte, end, width int) []byte {
	longestStretch := max(256, (end-len(data))/4>>rng.UintN(7))
	copiesPer100 := []uint{0, 5, 25, 25, 60}[rng.UintN(5)]
	guestsPer100 := []uint{0, 0, 10, 30}[rng.UintN(4)]
	host, guest := newFiller(rng, width), newFiller(rng, width)
	for len(data) < end {
		stretchEnd := min(end, len(data)+1+rng.IntN(longestStretch))
		switch {
		case len(data) > 0 && rng.UintN(100) < copiesPer100:
			data = appendEditedCopy(rng, data, stretchEnd, max(width, 1))
		case rng.UintN(100) < guestsPer100:
			data = guest(data, stretchEnd)
			if rng.UintN(8) == 0 {
				guest = newFiller(rng, width)
			}
		default:
			data = host(data, stretchEnd)
		}
	}
	return data
}

// newFiller picks a character. Each way to find matches has one that suits it best.
func newFiller(rng *rand.Rand, width int) filler {
	kind := rng.UintN(8)
	switch {
	case kind < 2:
		symbols := 1 + rng.UintN(256>>rng.UintN(5))
		return func(data []byte, end int) []byte { return appendNoise(rng, data, end, max(width, 1), symbols) }
	case width == 0:
		return newText(rng)
	case kind < 4:
		// Numbers of which only the low bytes vary.
		base, span := rng.Uint64()<<16, uint64(256)<<(8*rng.UintN(uint(min(width/8, 1))+1))
		return func(data []byte, end int) []byte { return appendRange(rng, data, end, width, base, span) }
	case kind < 5:
		// The child of a list column, in which each list has its own range.
		return func(data []byte, end int) []byte {
			span := uint64(2) << rng.UintN(30)
			return appendRange(rng, data, end, width, -rng.Uint64N(2)*(span/2), span)
		}
	}
	return newElements(rng, width)
}

func appendRange(rng *rand.Rand, data []byte, end, width int, low, span uint64) []byte {
	for len(data) < end {
		data = appendElement(data, low+rng.Uint64N(span), width)
	}
	return data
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
		// Many edits leave a rest that is too short for a long repeat, but still a match.
		data[len(data)-1-rng.IntN(len(data)-start)>>rng.UintN(8)]++
	}
	return data
}
