// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// To count each byte takes longer than to code it. So many literals are judged by a
// sample: one piece out of every window, at a place that follows no period.
//
//	|..#.....|.......#|...#....|#.......|.....#..|
//
// That is enough to see that noise is not worth a code, and often to build the code too.

const (
	samplePiece = 64 // a cache line, and whole elements of every width that has a strategy
	sampleShare = 8
	// glanceShare is for a block that is expected to be noise, and so needs no code.
	glanceShare = 32

	// minSampled is the number of bytes from which a sample tells their entropy to
	// within a few hundredths of a bit.
	minSampled = 16 << 10
	// minSamplesPerSymbol keeps the loss from a sample's code to about 0.02 bits a byte.
	minSamplesPerSymbol = 32
	// nearlyAllSymbols is how many a sample must have for the rest to get codes too, in
	// case they occur. Those then take at most 1/64 of all codes.
	nearlyAllSymbols = 256 - 32
	// minTelling is the count below which a symbol suggests others that the sample
	// missed, as in Good and Turing's estimate of unseen species.
	minTelling = 3

	// minTallied is the number of bytes from which a tally repays clearing and summing it.
	minTallied = 1 << 10
)

// histogram counts bytes.
type histogram struct {
	counts          [256]uint32
	symbols         [256]uint8
	total, distinct int
	isEstimate      bool // so bytes of no count may occur
}

// used returns the bytes that occur, rising.
func (h *histogram) used() []uint8 { return h.symbols[:h.distinct] }

// count counts all of data.
func (h *histogram) count(data []byte) {
	h.total = len(data)
	h.isEstimate = false
	if len(data) >= minTallied {
		var t tally
		data = t.add(data)
		t.sum(&h.counts)
	} else {
		clear(h.counts[:])
	}
	for _, b := range data {
		h.counts[b]++
	}
	h.listSymbols()
}

// sample counts one part in share of data.
func (h *histogram) sample(data []byte, share int) {
	var t tally
	window := share * samplePiece
	windows := len(data) / window
	for n := range windows {
		piece := int(uint64(n) * hashFactor >> 32 * uint64(share) >> 32)
		t.add(data[n*window+piece*samplePiece:][:samplePiece])
	}
	t.sum(&h.counts)
	h.total = windows * samplePiece
	h.isEstimate = true
	h.listSymbols()
}

// isNoise reports whether the sample, of one part in share, promises too little for a code.
func (h *histogram) isNoise(share int) bool {
	return h.huffmanCost(ratio(share)*whole) >= cost(worthCoding(h.total*share))*oneByte
}

// isPlainlyNoise is isNoise at a glance, for data that is long enough for that.
func (h *histogram) isPlainlyNoise(data []byte) bool {
	if len(data)/glanceShare < minSampled/sampleShare {
		return false
	}
	h.sample(data, glanceShare)
	return h.isNoise(glanceShare)
}

// extrapolate turns a sample of sampleShare into counts for all of its data, if it is
// likely to give a good code that covers every byte.
func (h *histogram) extrapolate() bool {
	if h.distinct < 2 || h.total < minSamplesPerSymbol*h.distinct {
		return false
	}
	least := uint32(0)
	if h.distinct >= nearlyAllSymbols {
		least = 1
	}
	h.total = 0
	for b, n := range h.counts {
		if hintsAtUnseen := n > 0 && n < minTelling; hintsAtUnseen && least == 0 {
			return false
		}
		h.counts[b] = max(n*sampleShare, least)
		h.total += int(h.counts[b])
	}
	h.listSymbols()
	return true
}

func (h *histogram) listSymbols() {
	distinct := uint32(0)
	for b := range h.counts {
		h.symbols[uint8(distinct)] = uint8(b)
		distinct += -h.counts[b] >> 31 // one unless the count is zero, with no branch
	}
	h.distinct = int(distinct)
}

// tally counts in four tables by turns, as libzstd does. With one, each byte of a run
// would wait for the count before it.
type tally [4][256]uint32

// add counts the whole words of data, and returns the rest.
func (t *tally) add(data []byte) []byte {
	i := 0
	for ; i <= len(data)-8; i += 8 {
		word := load64(data, i)
		t[0][uint8(word)]++
		t[1][uint8(word>>8)]++
		t[2][uint8(word>>16)]++
		t[3][uint8(word>>24)]++
		t[0][uint8(word>>32)]++
		t[1][uint8(word>>40)]++
		t[2][uint8(word>>48)]++
		t[3][word>>56]++
	}
	return data[i:]
}

func (t *tally) sum(counts *[256]uint32) {
	for b := range counts {
		counts[b] = t[0][b] + t[1][b] + t[2][b] + t[3][b]
	}
}
