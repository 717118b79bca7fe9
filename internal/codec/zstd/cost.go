// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "math/bits"

// cost is an estimated size in fixed point, which unlike floating point is the same
// on every host.
type cost int64

const (
	oneBit  cost = 1 << 8
	oneByte      = 8 * oneBit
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
		// A sample fits its own counts too well, by about this much.
		coded += distinct * oneBit * cost(scale-whole) / cost(scale)
	}
	table := 8*oneByte + min(distinct*5*oneBit, 20*oneByte+distinct*oneBit)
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
	return 2*oneByte + literalLength + offset + matchLength
}
