// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// A sequence has three symbols: for its literals' length, its offset and its match's
// length. For each, a block picks the cheapest of the format's ways to give an FSE table.

// tableMode is how a block gives the table for one of a sequence's three symbols.
type tableMode uint8

const (
	predefinedTable tableMode = iota
	singleSymbol
	describedTable
)

// alphabet is what the format fixes for one of the three symbols.
type alphabet struct {
	maxLog     int
	predefined fseTable
	costs      [maxSymbols]cost // of each symbol under the predefined table
	extraBits  [maxSymbols]uint8
	size       int
}

// The predefined distributions (RFC 8878, 3.1.1.3.2.2).
var (
	literalLengthAlphabet = newAlphabet(literalLengths.extraBits, 9, 6, []int16{
		4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1,
		rare, rare, rare, rare,
	})
	matchLengthAlphabet = newAlphabet(matchLengths.extraBits, 9, 6, []int16{
		1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
		1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, rare, rare, rare, rare, rare, rare, rare,
	})
	offsetAlphabet = newAlphabet(offsetExtraBits(), 8, 5, []int16{
		1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, rare, rare, rare, rare, rare,
	})
)

func offsetExtraBits() (extraBits [maxSymbols]uint8) {
	for symbol := range extraBits {
		extraBits[symbol] = uint8(symbol)
	}
	return extraBits
}

func newAlphabet(extraBits [maxSymbols]uint8, maxLog, log int, shares []int16) alphabet {
	a := alphabet{extraBits: extraBits, maxLog: maxLog, size: len(shares)}
	a.predefined.build(shares, log)
	for symbol, share := range shares {
		a.costs[symbol] = cost(log)*oneBit - log2(uint32(max(share, 1)))
	}
	return a
}

// cheapestMode returns the best mode for symbols of these counts, and their cost in it
// with its table and their extra bits. The counts are of a sample that stands for scale times as many.
func (a *alphabet) cheapestMode(counts *[maxSymbols]uint32, total int, scale ratio) (tableMode, cost) {
	var predefined, sum, extra cost
	used := 0
	for symbol, left := 0, uint32(total); left > 0; symbol++ {
		if n := counts[symbol]; n != 0 {
			predefined += cost(n) * a.costs[symbol]
			sum += cost(n) * log2(n)
			extra += cost(n) * cost(a.extraBits[symbol])
			used++
			left -= n
		}
	}
	extra = scale.of(extra * oneBit)
	predefined = scale.of(predefined)
	mode, own := singleSymbol, oneByte
	if used > 1 {
		mode = describedTable
		own = scale.of(cost(total)*log2(uint32(total))-sum) + fseHeaderCost + cost(used)*fseShareCost
	}
	if predefined <= own {
		return predefinedTable, predefined + extra
	}
	return mode, own + extra
}

// symbolCoder codes one of the three symbols through a block.
type symbolCoder struct {
	counts [maxSymbols]uint32
	mode   tableMode
	table  fseTable
}

// putTable builds the table for the counts, writes it at out[at], and returns its end.
func (c *symbolCoder) putTable(out []byte, at int, a *alphabet, total int) int {
	c.mode, _ = a.cheapestMode(&c.counts, total, whole)
	switch c.mode {
	case predefinedTable:
		c.table = a.predefined
		return at
	case singleSymbol:
		symbol := len(trimZeros(c.counts[:a.size])) - 1
		c.table.buildSingle(symbol)
		out[at] = byte(symbol)
		return at + 1
	}
	return c.table.putFitted(out, at, c.counts[:a.size], total, a.maxLog)
}

func trimZeros(counts []uint32) []uint32 {
	for len(counts) > 0 && counts[len(counts)-1] == 0 {
		counts = counts[:len(counts)-1]
	}
	return counts
}
