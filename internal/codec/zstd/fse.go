// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "math/bits"

// Finite State Entropy (RFC 8878, 4.1) gives each symbol a share of 2^log states.
// Coding a symbol writes a few low bits of the state, and the rest pick the next one.
// It is Yann Collet's form of Jarek Duda's asymmetric numeral systems, and the two
// biases that make coding free of branches are Collet's too.

const (
	maxSymbols = 64 // a power of two, above the size of every alphabet
	minFSELog  = 5
	maxFSELog  = 9

	// rare is the share of a symbol that is less likely than one state. It gets one.
	rare = -1
)

// fseState is a state's number plus 2^log.
type fseState uint32

type fseTable struct {
	log     int
	symbols [maxSymbols]fseSymbol
	states  [1 << maxFSELog]uint16 // those of each symbol in turn, rising
}

type fseSymbol struct {
	// bitsBias plus a state, over 2^16, is how many bits to write: the number that
	// leaves the state between the symbol's share and twice that.
	bitsBias uint32
	// indexBias plus what is left is the index of the next state.
	indexBias uint32
}

// putFitted builds the table for counts of two or more symbols, writes its description
// at out[at], and returns the end of that.
func (t *fseTable) putFitted(out []byte, at int, counts []uint32, total, maxLog int) int {
	counts = trimZeros(counts)
	used := 0
	for _, n := range counts {
		used += int(min(n, 1))
	}
	// Fewer states are quicker to build, for the decoder too, and shorter to describe. So
	// there are two for each symbol, or one for about every four that are coded.
	log := max(minFSELog, bits.Len(uint(used))+1, bits.Len(uint(total))-2)
	log = min(log, maxLog)
	var room [maxSymbols]int16
	shares := room[:len(counts)]
	apportion(shares, counts, total, log)
	t.build(shares, log)
	return putShares(out, at, shares, log)
}

// apportion divides 2^log states by the counts. Each symbol that occurs gets at least one.
func apportion(shares []int16, counts []uint32, total, log int) {
	left, largest := 1<<log, 0
	scale := uint64(left) << 32 / uint64(total)
	for symbol, n := range counts {
		if n == 0 {
			continue
		}
		shares[symbol] = max(1, int16((uint64(n)*scale+1<<31)>>32))
		left -= int(shares[symbol])
		if n > counts[largest] {
			largest = symbol
		}
	}
	for ; left < 0; left++ {
		for symbol, share := range shares {
			if share > shares[largest] {
				largest = symbol
			}
		}
		shares[largest]--
	}
	shares[largest] += int16(left)
}

// putShares writes a table's description (RFC 8878, 4.1.1). The last share is not zero.
func putShares(out []byte, at int, shares []int16, log int) int {
	w := bitWriter{at: at}.add(uint64(log-minFSELog), 4)
	left := uint64(1) << log
	for symbol := 0; symbol < len(shares); symbol++ {
		// The value is at most left+1. The codes to spare make the lowest values a bit shorter.
		value := uint64(shares[symbol] + 1)
		n := uint64(bits.Len64(left + 1))
		spare := 1<<n - 1 - (left + 1)
		switch {
		case value < spare:
			w = w.add(value, n-1)
		case value < 1<<(n-1):
			w = w.add(value, n)
		default:
			w = w.add(value+spare, n)
		}
		left -= uint64(shares[symbol])
		if shares[symbol] == 0 {
			zeros := uint64(0)
			for ; shares[symbol+1] == 0; symbol++ {
				zeros++
			}
			for ; zeros >= 3; zeros -= 3 {
				w = w.add(3, 2)
			}
			w = w.add(zeros, 2)
		}
		w = w.flush(out)
	}
	return w.pad(out)
}

// build spreads the symbols over the states as the decoder will.
func (t *fseTable) build(shares []int16, log int) {
	size := 1 << log
	t.log = log
	var owners [1 << maxFSELog]uint8
	var next [maxSymbols]uint16 // each symbol's next index in t.states

	common, first := size, 0 // rare symbols take the states from common on
	for symbol, share := range shares {
		if share == rare {
			common--
			owners[common] = uint8(symbol)
			share = 1
		}
		if share == 0 {
			continue
		}
		most := log + 1 - bits.Len16(uint16(share))
		t.symbols[symbol] = fseSymbol{
			bitsBias:  uint32(most<<16 - int(share)<<most),
			indexBias: uint32(first - int(share)),
		}
		next[symbol] = uint16(first)
		first += int(share)
	}

	state, step := 0, size>>1+size>>3+3 // as the format fixes it
	for symbol, share := range shares {
		for range share {
			owners[state] = uint8(symbol)
			state = (state + step) & (size - 1)
			for state >= common {
				state = (state + step) & (size - 1)
			}
		}
	}
	for state, symbol := range owners[:size] {
		t.states[next[symbol%maxSymbols]] = uint16(size + state)
		next[symbol%maxSymbols]++
	}
}

// buildSingle makes a table of one state, which writes no bits.
func (t *fseTable) buildSingle(symbol int) {
	t.log = 0
	t.symbols[symbol] = fseSymbol{}
	t.states[0] = 0
}

// start returns a state for the symbol that is coded first, and decoded last. It is the
// symbol's lowest, from which the decoder would read at least one more bit. That is how
// it finds the end of a Huffman code's weights.
func (t *fseTable) start(symbol uint8) fseState {
	s := t.symbols[symbol]
	most := (s.bitsBias + 1<<15) >> 16
	share := (most<<16 - s.bitsBias) >> most
	return fseState(t.states[share+s.indexBias])
}

// encode must stay small enough to inline.
func (t *fseTable) encode(state fseState, symbol uint8, w bitWriter) (fseState, bitWriter) {
	s := &t.symbols[symbol%maxSymbols]
	n := uint8((uint32(state) + s.bitsBias) >> 16)
	w.pending |= uint64(uint16(state)&lowBits[n]) << (w.count & 63)
	w.count += uint64(n)
	return fseState(t.states[(uint32(state)>>(n&31)+s.indexBias)%(1<<maxFSELog)]), w
}

// lowBits[n] masks n bits, in fewer instructions than a shift takes.
var lowBits = [256]uint16{0, 1, 3, 7, 15, 31, 63, 127, 255, 511}

// end writes the state that the decoder starts from.
func (t *fseTable) end(state fseState, w bitWriter) bitWriter {
	return w.add(uint64(uint16(state)&lowBits[t.log]), uint64(t.log))
}
