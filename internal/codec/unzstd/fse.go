// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	minTableLog = 5

	// minTableInput is the least that the complete decoder needs from a table's start
	// on. Refusing less means that no frame reads on one host and fails on another.
	minTableInput = 4

	// rare is the count "less than one": a single cell, at the table's end.
	rare = -1
)

// unscatter has, by a table's log, the inverse of its scatterStep modulo its size.
var unscatter = [...]int{5: 7, 6: 3, 7: 91, 8: 11, 9: 363}

// scatterStep is the distance at which the format places successive symbols.
func scatterStep(size int) int { return size/2 + size/8 + 3 }

// readTable builds the FSE table that src starts with, and returns what follows.
func (d *Decoder) readTable(a *alphabet, src []byte) (t table, rest []byte, ok bool) {
	if len(src) < minTableInput {
		return t, nil, false
	}
	t = table{first: a.first, log: minTableLog + int(src[0]&15)}
	if t.log > a.maxLog {
		return t, nil, false
	}
	d.calling("buildFSE", 1<<t.log)
	size := buildFSE(d.w, src, a, t.log, unscatter[t.log])
	oneSymbol := uint8(d.w.cells[t.first]>>cellStateBits) == 0 // which the format forbids
	if size == 0 || size > len(src) || oneSymbol {
		return t, nil, false
	}
	return t, src[size:], true
}

// formatTables are the alphabets and the predefined tables of RFC 8878.
type formatTables struct {
	weights         alphabet
	sequences       [tableCount]alphabet
	predefined      [tableCount]table
	predefinedCells []uint32
}

var predefinedCounts = [tableCount][]int{
	literalTable: slices.Concat([]int{4, 3}, times(11, 2), times(3, 1), times(9, 2), []int{3, 2}, times(5, 1), times(4, rare)),
	offsetTable:  slices.Concat(times(6, 1), times(3, 2), times(15, 1), times(5, rare)),
	matchTable:   slices.Concat([]int{1, 4, 3}, times(6, 2), times(37, 1), times(7, rare)),
}

func times(n, value int) []int { return slices.Repeat([]int{value}, n) }

var format = sync.OnceValue(func() *formatTables {
	literalExtras := append(times(16, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)
	matchExtras := append(times(32, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)
	offsetExtras := make([]int, 31) // so an offset is below 2^31
	for i := range offsetExtras {
		offsetExtras[i] = i
	}

	f := new(formatTables)
	f.weights = alphabet{first: weightCells, maxLog: 6}.with(0, times(maxCodeLength+1, 0))
	f.sequences[literalTable] = alphabet{first: literalCells, maxLog: 9}.with(0, literalExtras)
	f.sequences[offsetTable] = alphabet{first: offsetCells, maxLog: 8}.with(1, offsetExtras)
	f.sequences[matchTable] = alphabet{first: matchCells, maxLog: 9}.with(0, matchExtras)
	for i, log := range [tableCount]int{literalTable: 6, offsetTable: 5, matchTable: 6} {
		f.predefined[i] = table{first: predefinedCells + len(f.predefinedCells), log: log}
		f.predefinedCells = append(f.predefinedCells, f.sequences[i].build(f.predefined[i], predefinedCounts[i])...)
	}
	return f
})

// with adds symbols that cover the numbers from lowest on, each with its extra bits.
func (a alphabet) with(lowest uint32, extras []int) alphabet {
	for symbol, extra := range extras {
		a.cells[symbol] = lowest>>extra<<cellValue | uint32(extra)
		lowest += 1 << extra
	}
	a.size = len(extras)
	return a
}

// build returns the cells of a table. It is the plain twin of the kernel buildFSE.
func (a *alphabet) build(t table, counts []int) []uint32 {
	size := 1 << t.log
	symbols := make([]int, size)
	common := size // cells before those of the rare symbols
	for symbol, count := range counts {
		if count == rare {
			common--
			symbols[common] = symbol
		}
	}
	at := 0
	for symbol, count := range counts {
		for count > 0 {
			if at < common {
				symbols[at] = symbol
				count--
			}
			at = (at + scatterStep(size)) % size
		}
	}

	cells := make([]uint32, size)
	seen := make([]int, len(counts))
	for i, symbol := range symbols {
		rank := max(counts[symbol], 1) + seen[symbol]
		seen[symbol]++
		stateBits := t.log + 1 - bits.Len(uint(rank))
		next := t.first + rank<<stateBits - size
		cells[i] = a.cells[symbol] + uint32(stateBits|stateBits<<cellStateBits) + uint32(next)<<cellNext
	}
	return cells
}
