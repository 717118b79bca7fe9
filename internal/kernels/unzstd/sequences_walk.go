// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"
)

// The bits of one sequence, with the first to be read on the right:
//
//	offset state | match state | literal state | literal extra | match extra | offset extra
//
// The three cells say how many there are in all. So one load and one shift bring
// them to the bottom of a register, and no branch depends on the data.

// The last sequence has no bits for states, but is walked like the others. So the
// walker takes its stream to start this many bytes early, which covers those 26 bits.
const overrun = 4

// walker follows the three FSE states.
type walker struct {
	w                workspace
	stream, position reg.GPVirtual

	// Each is the index of a cell, and during a step the cell itself.
	literal, offset, match reg.GPVirtual
}

// The arrays in which a step notes its cells.
const (
	literalCells = "literalCells"
	offsetCells  = "offsetCells"
	matchCells   = "matchCells"
)

func newWalker(w workspace) walker {
	k := walker{w: w, stream: load(baseOf("stream")), position: load(arg("position"))}
	SUBQ(imm(overrun), k.stream)
	ADDQ(imm(8*overrun), k.position)

	// The first states take at most 26 bits too, so the position stays above zero.
	bits := peek(k.stream, k.position)
	firstState := func(table int) reg.GPVirtual {
		log := load(w.within("tables", "table_log").Offset(table * sizeOf("table")))
		state := take(bits, log)
		ADDQ(w.within("tables", "table_first").Offset(table*sizeOf("table")), state)
		SUBQ(log, k.position)
		return state
	}
	k.literal = firstState(shared("literalTable"))
	k.offset = firstState(shared("offsetTable"))
	k.match = firstState(shared("matchTable"))
	return k
}

// walk emits the step for the sequence at the index.
func (s *sequencer) walk(name string) {
	k := s.walker
	fetch := func(state reg.GPVirtual, array string) {
		MOVL(s.w.field("cells").Idx(state, 4), state.As32())
		MOVL(state.As32(), s.slot(array))
	}
	fetch(k.literal, literalCells)
	fetch(k.offset, offsetCells)
	fetch(k.match, matchCells)

	// The low bytes of the cells add up without a carry, and a shift ignores the others.
	word := wordAt(k.stream, k.position)
	bits := unreadInWord(k.position)
	cells := lea(sum(k.offset, k.match, 0))
	SUBQ(k.literal, bits)
	SUBQ(cells, bits)
	SHRXQ(bits, word, bits)
	ADDQ(k.literal, cells)
	size := lowByte(cells.As8())
	SUBQ(size, k.position)
	JB(to("refuse"))
	CMPQ(size, imm(peekBits))
	JA(to(name + "_wide"))
	k.advance(bits)
	Label(name + "_walked")
	MOVQ(bits, s.w.field("extras").Idx(s.index, 8))

	s.cold = append(s.cold, func() {
		Label(name + "_wide")
		k.wideStep(bits, cells, size)
		JMP(to(name + "_walked"))
	})
}

// advance turns each cell into the next state, and leaves the extra bits.
func (k walker) advance(bits reg.Register) {
	for _, state := range []reg.Register{k.offset, k.match, k.literal} {
		count := GP64()
		RORXQ(U8(cellStateBits), state, count)
		SHRQ(U8(cellNext), state)
		ADDQ(lowBits(bits, count), state)
		SHRXQ(count, bits, bits)
	}
}

// wideStep serves a sequence of over 56 bits, with one load for its states and
// one for its extra bits. It refuses over 56 of those alone, which takes an offset
// of 32 MiB or more beside lengths that nearly fill the block.
func (k walker) wideStep(bits, cells, size reg.GPVirtual) {
	// This load goes upwards, and ends within the sequence's own bits.
	index := load(k.position)
	SHRQ(U8(3), index)
	MOVQ(k.position, bits)
	ANDQ(imm(7), bits)
	SHRXQ(bits, sum(k.stream, index, 0), bits)
	k.advance(bits)

	before := lea(sum(k.position, size, 0))
	extra := size
	SHRQ(U8(cellStateBits), cells)
	SUBQ(lowByte(cells.As8()), extra)
	CMPQ(extra, imm(peekBits))
	JA(to("refuse"))
	shift := unreadInWord(before)
	SUBQ(extra, shift)
	SHRXQ(shift, wordAt(k.stream, before), bits)
}

// checkEnd refuses the stream unless the sequences took exactly its bits, once the
// last has given back those of its states. That one ends a chunk of the given size.
func (k walker) checkEnd(size Mem) {
	count := load(size)
	for _, array := range []string{literalCells, offsetCells, matchCells} {
		ADDQ(lowByte(k.w.field(array).Idx(count, 4).Offset(-4+cellStateBits/8)), k.position)
	}
	CMPQ(k.position, imm(8*overrun))
	JNE(to("refuse"))
}
