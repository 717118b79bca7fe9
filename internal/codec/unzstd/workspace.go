// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

// This file has all that the kernels share with the Go code. The generator reads
// it, so it imports nothing and uses no name from another file.

// Slack is how many bytes past its output the decoder may overwrite.
const Slack = wideVector

const (
	vector     = 16 // bytes
	wideVector = 32

	// literalSlack is how many bytes past the literals a kernel may load.
	literalSlack = vector + wideVector

	// chunk is how many sequences take each step together. Fewer pay more for the
	// steps' loops, and more leave longer stretches in which nothing is copied.
	chunk = 32

	// farOffset is the first offset whose match does not overlap its own vector.
	farOffset = vector + 1

	// newOffset is the last of the moves: the one that makes room for an offset.
	newOffset = 4

	// roundLookups is how many Huffman codes are sure to lie in one load.
	roundLookups = 56 / maxCodeLength
	// roundExcess is how much more than their symbols a store of 8 bytes covers.
	roundExcess = 8 - roundLookups
)

// Limits of the format.
const (
	blockMax      = 128 << 10
	maxCodeLength = 11  // of a Huffman code
	maxWeights    = 255 // that a description lists
	laneCount     = 4   // streams of a literals section
	maxSymbols    = 53  // of an FSE table
	maxTableSize  = 512
)

// An FSE cell is one state of a table:
//
//	 31         21 20    16 15          8 7         0
//	[ next state  | value  | state bits  | all bits  ]
//
// The next state is an index in workspace.cells, to which that many state bits
// are added. The other bits are extra: every length and offset of the format is
// value<<extra | those bits, for a value that fits in five. So a cell is all
// that a sequence needs, and there is no second table to look in.
const (
	cellStateBits = 8
	cellValue     = 16
	cellNext      = 21
)

// Where each FSE table starts in workspace.cells.
const (
	literalCells    = 0
	matchCells      = literalCells + maxTableSize
	offsetCells     = matchCells + maxTableSize
	weightCells     = offsetCells + 256
	predefinedCells = weightCells + 64
	cellCount       = predefinedCells + 64 + 32 + 64
)

// The tables of a block's sequences, in the format's order.
const (
	literalTable = iota
	offsetTable
	matchTable
	tableCount
)

// table is an FSE table in workspace.cells.
type table struct {
	first int
	log   int // of its size
}

// alphabet is what the format fixes for one kind of FSE table.
type alphabet struct {
	cells  [maxSymbols]uint32 // each symbol's value and extra bits
	size   int                // how many symbols there are
	first  int                // where its table is built
	maxLog int
}

// lane is how far one of four Huffman streams has come.
type lane struct {
	position, start int // in bits of the streams. The position falls to the start
	out, end        int // in the literals. Out rises to the end
}

// alike is a sequence that a whole block repeats. Its two shuffles say where each
// of the last 16 bytes of the output comes from, once one more is appended.
type alike struct {
	fromHistory, fromLiterals [vector]byte
	literalLength, length     int
}

// shuffles are constants, mostly orders for PSHUFB.
type shuffles struct {
	// From byte n, it moves a vector's first n bytes to its top. From byte 16+n, it
	// moves all down by n.
	slide [3 * vector]byte
	zeros [vector]byte

	// By offset, up to farOffset.
	repeat [farOffset + 1][wideVector]byte // the match, from the bytes at its start
	recall [farOffset + 1][vector]byte     // the match from the history, or zeros if it is far
	stride [wideVector]byte                // the largest multiple in a wide vector

	moves   [newOffset + 2][vector]byte         // of the recent offsets. The last row only aligns
	stretch [maxCodeLength + 1][wideVector]byte // by weight: symbols to the high bytes of their cells
	ramp    [256]byte                           // 0, 1, 2...
	setBits [256 + 4][8]byte                    // the places of a byte's set bits, and room for a wide load
}

// fence is never written. Guard pages cannot see a store that strays from one
// array into the next, so the tests look here.
type fence [wideVector]byte

// workspace is one struct so that one register reaches all of it. An array has a
// wide vector to spare where a kernel stores whole vectors past its end.
type workspace struct {
	shuffles shuffles

	// The chunk at hand.
	literalCells, offsetCells, matchCells [chunk]uint32
	extras                                [chunk]uint64
	literalLengths, matchLengths          [chunk]uint32
	offsets                               [chunk]uint32 // an addend, then the offset, then its negative
	rows                                  [chunk]uint32 // in bytes: of the moves, and then of the match's shuffle
	_                                     fence

	// What a frame's blocks hand on to each other.
	recent  [4]uint32 // offsets. The fourth only fills the vector
	window  uint32    // the largest offset: at least 1, and below 2^31
	_       [3]uint32
	cells   [cellCount]uint32
	_       fence
	singles [1<<maxCodeLength + wideVector/2]uint16 // Huffman cells: symbol<<8 | length
	_       fence

	// For building an FSE table.
	runs      [maxTableSize + wideVector]byte
	_         fence
	scattered [maxTableSize]byte
	_         fence
	ranked    [64]uint32 // by symbol: its cell, with its next rank in place of a state
	rare      [64]byte
	_         fence

	// For building a Huffman table.
	weights     [256 + wideVector]byte
	_           fence
	usedWeights [256 + wideVector]byte
	_           fence
	usedSymbols [256 + wideVector]byte
	_           fence
	picked      [256 + wideVector]byte
	_           fence

	lanes  [laneCount]lane
	tables [tableCount]table
	_      [2]uint64

	pairs    [1 << maxCodeLength]uint32 // Huffman cells: second<<16 | first<<8 | hasSecond | length
	literals [blockMax + literalSlack]byte
	_        fence
}
