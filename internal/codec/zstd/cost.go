// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "math/bits"

// Strategies and codes are compared by Shannon's entropy of their symbols, which a
// Huffman or an FSE code comes close to, plus a guess at the table that describes them.

// cost is an estimated size in fixed point, which unlike floating point is the same
// on every host.
type cost int64

const (
	oneBit  cost = 1 << 8
	oneByte      = 8 * oneBit
)

// more returns c and one part in share of it.
func (c cost) more(share cost) cost { return c + c/share }

// less returns c without one part in share of it.
func (c cost) less(share cost) cost { return c - c/share }

// The description of a table costs about this much. A Huffman code's weights take more
// bits each while they are few and far between, and few once FSE has many to code.
const (
	huffmanHeaderCost = 8 * oneByte // with the sizes of the streams
	sparseWeightCost  = 5 * oneBit
	denseWeightsCost  = 20 * oneByte
	denseWeightCost   = oneBit

	fseHeaderCost = 3 * oneByte // with the first state
	fseShareCost  = 6 * oneBit

	sequencesHeaderCost = 2 * oneByte
)

// ratio is the size of some data over that of its sample, in fixed point.
type ratio int64

const whole ratio = 1 << 8

func (r ratio) of(c cost) cost { return c * cost(r) / cost(whole) }

// smallLog2 holds log2 of the numbers below 1024.
var smallLog2 = func() (logs [1 << 10]uint16) {
	for n := 1; n < len(logs); n++ {
		log := bits.Len(uint(n)) - 1
		// Each squaring of the mantissa yields the next bit of its logarithm.
		mantissa := uint64(n) << (30 - log)
		for range 8 {
			mantissa = mantissa * mantissa >> 30
			carry := mantissa >> 31
			mantissa >>= carry
			log = log<<1 | int(carry)
		}
		logs[n] = uint16(log)
	}
	return logs
}()

func log2(n uint32) cost {
	if n < 1<<10 {
		return cost(smallLog2[n])
	}
	dropped := bits.Len32(n >> 10)
	return cost(smallLog2[n>>dropped]) + cost(dropped)*oneBit
}

// literalsCost estimates scale times as many literals as these, raw or under a code.
func (h *histogram) literalsCost(literals []byte, scale ratio) cost {
	raw := scale.of(cost(len(literals)) * oneByte)
	switch {
	case raw < minHuffman*oneByte:
		return raw
	case len(literals) >= minSampled:
		h.sample(literals, sampleShare)
		scale = scale * ratio(len(literals)) / ratio(h.total)
	default:
		h.count(literals)
	}
	return min(raw, h.huffmanCost(scale))
}

// huffmanCost estimates bytes of these counts under a Huffman code, with its table.
func (h *histogram) huffmanCost(scale ratio) cost {
	var sum cost
	var most uint32
	for _, symbol := range h.used() {
		n := h.counts[symbol]
		sum += cost(n) * log2(n)
		most = max(most, n)
	}
	total := uint32(h.total)
	coded := cost(total)*log2(total) - sum
	if 2*most > total {
		// No code is shorter than a bit, and that one takes half of all codes.
		rest := total - most
		coded = cost(total)*oneBit + cost(rest)*log2(rest) - (sum - cost(most)*log2(most))
	}
	distinct := cost(h.distinct)
	if scale > whole {
		// A sample fits its own counts too well, by about this much (Miller and Madow).
		coded += distinct * oneBit * cost(scale-whole) / cost(scale)
	}
	table := huffmanHeaderCost + min(distinct*sparseWeightCost, denseWeightsCost+distinct*denseWeightCost)
	return scale.of(coded) + table
}

// cost estimates the sequences, without the literals.
func (s *sequenceSection) cost(scale ratio) cost {
	if s.count == 0 {
		return 0
	}
	_, literalLength := literalLengthAlphabet.cheapestMode(&s.literalLength.counts, s.count, scale)
	_, offset := offsetAlphabet.cheapestMode(&s.offset.counts, s.count, scale)
	_, matchLength := matchLengthAlphabet.cheapestMode(&s.matchLength.counts, s.count, scale)
	return sequencesHeaderCost + literalLength + offset + matchLength
}
