// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// A look-up takes the top bits of a register as an index, and shifts out as many
// as the cell's low byte says. Each waits for the one before, about 7 cycles, so
// speed comes from running four streams at once, and from cells of two symbols.

// indexShift returns the shift that leaves an index of log bits.
func indexShift(log Op) reg.GPVirtual {
	shift := load(imm(64))
	SUBQ(log, shift)
	return shift
}

func nextIndex(shift, bits reg.Register) reg.GPVirtual {
	index := GP64()
	SHRXQ(shift, bits, index)
	return index
}

// takeSingle returns the cell at an index, and shifts its code out of bits.
func takeSingle(w workspace, index, bits reg.Register) reg.GPVirtual {
	cell := GP64()
	MOVWLZX(w.field("singles").Idx(index, 2), cell.As32())
	SHLXQ(cell, bits, bits)
	return cell
}

// storeSymbol stores the high byte of a cell.
func storeSymbol(cell reg.GPVirtual, out Mem) {
	SHRQ(U8(8), cell)
	MOVB(cell.As8(), out)
}

// decodeStream fills dst from one stream, and reports whether that took exactly
// its bits. The caller ensures that the position is within the stream, that log is
// the table's, and that 7 bytes before the stream can be read.
func decodeStream() {
	emit.Kernel("decodeStream", "func(w *workspace, dst []byte, stream []byte, position int, log int) (ok bool)")
	w := loadWorkspace()
	shift := indexShift(arg("log"))
	stream, position := load(baseOf("stream")), load(arg("position"))
	out, left := load(baseOf("dst")), load(lenOf("dst"))
	bits := peek(stream, position)

	// A round fetches the bits that follow while it decodes, so it never waits for them.
	Label("round")
	CMPQ(left, imm(roundLookups))
	JB(to("tail"))
	CMPQ(position, imm(peekBits))
	JB(to("tail"))
	SUBQ(imm(peekBits), position)
	ahead := peek(stream, position)
	unused := load(imm(peekBits)) // in the low 6 bits
	for i := range roundLookups {
		cell := takeSingle(w, nextIndex(shift, bits), bits)
		SUBQ(cell, unused)
		storeSymbol(cell, at(out, i))
	}
	SHRXQ(unused, ahead, ahead)
	ORQ(ahead, bits)
	ANDQ(imm(63), unused)
	ADDQ(unused, position)
	ADDQ(imm(roundLookups), out)
	SUBQ(imm(roundLookups), left)
	JMP(to("round"))

	// The register has enough bits for what is left, or else all that the stream has.
	Label("tail")
	TESTQ(left, left)
	JZ(to("done"))
	Label("symbol")
	cell := takeSingle(w, nextIndex(shift, bits), bits)
	SUBQ(lowByte(cell.As8()), position)
	storeSymbol(cell, at(out, 0))
	INCQ(out)
	DECQ(left)
	JNZ(to("symbol"))

	Label("done")
	TESTQ(position, position)
	SETEQ(result("ok"))
	RET()
}

// lane decodes one of four streams. There are no registers left to count its bits,
// so a marker does, as in libzstd: it starts as bit 0 of the word that was loaded,
// and moves up with every shift.
//
//	bits:  [ unread ............ 1 0 0 0 0 0 0 0 ]
//	                               as many as were read of the word
type lane struct {
	number     int
	word, bits reg.GPVirtual // the address of the 8 bytes at hand, and what is left of them
	out        reg.Register

	savedPosition, savedOut Mem
}

func loadLane(w workspace, i int) lane {
	l := lane{
		number:        i,
		word:          GP64(),
		bits:          GP64(),
		out:           GP64(),
		savedPosition: w.within("lanes", "lane_position").Offset(i * sizeOf("lane")),
		savedOut:      w.within("lanes", "lane_out").Offset(i * sizeOf("lane")),
	}
	position := load(l.savedPosition)
	LEAQ(wordAt(load(baseOf("src")), position), l.word)
	read := unreadInWord(position)
	NEGQ(read)
	SHLXQ(read, load(imm(1)), l.bits)
	MOVQ(baseOf("dst"), l.out)
	ADDQ(l.savedOut, l.out)
	return l
}

// refill moves the word down by the whole bytes that were read, which leaves 56 bits or more.
func (l lane) refill(lowestWord Mem) {
	read := l.bits
	TZCNTQ(l.bits, read)
	bytes := load(read)
	SHRQ(U8(3), bytes)
	SUBQ(bytes, l.word)
	ANDQ(imm(7), read)
	CMPQ(l.word, lowestWord)
	JB(to("refuse"))
	marked := load(at(l.word, 0))
	ORQ(imm(1), marked)
	SHLXQ(read, marked, l.bits)
}

func (l lane) save() {
	SUBQ(baseOf("src"), l.word)
	SHLQ(U8(3), l.word)
	ADDQ(imm(64), l.word)
	TZCNTQ(l.bits, l.bits)
	SUBQ(l.bits, l.word)
	MOVQ(l.word, l.savedPosition)
	SUBQ(baseOf("dst"), l.out)
	MOVQ(l.out, l.savedOut)
}

// laneKernel emits a function that moves the four lanes of the workspace on by some
// rounds, at least one. The caller ensures that each lane has its position within
// src and room for them in dst, and that 8 bytes before src can be read. A lane may
// run on into the stream before it, which the caller sees from its position.
func laneKernel(name string, lookUp func(w workspace, shift reg.Register, l lane, turn int)) {
	emit.Kernel(name, "func(w *workspace, dst []byte, src []byte, rounds int, log int) (ok bool)")
	w := loadWorkspace()
	rounds := local(load(arg("rounds")))
	lowestWord := local(lea(at(load(baseOf("src")), -8)))
	var lanes []lane
	for i := range laneCount {
		lanes = append(lanes, loadLane(w, i))
	}
	shift := indexShift(arg("log"))

	hotLoop("round")
	for _, l := range lanes {
		l.refill(lowestWord)
	}
	for turn := range roundLookups {
		for _, l := range lanes {
			lookUp(w, shift, l, turn)
		}
	}
	DECQ(rounds)
	JNZ(to("round"))

	for _, l := range lanes {
		l.save()
	}
	MOVB(U8(1), result("ok"))
	RET()

	Label("refuse")
	MOVB(U8(0), result("ok"))
	RET()
}

// decodeSingles gives one byte for each look-up. It gathers a round's in a vector,
// since on AMD's Zen a store for each takes a sixth more time. That one store has
// roundExcess zeros too, for which each lane must have room.
func decodeSingles() {
	symbols := make([]reg.VecVirtual, laneCount)
	laneKernel("decodeSingles", func(w workspace, shift reg.Register, l lane, turn int) {
		if turn == 0 {
			symbols[l.number] = XMM()
			VPXOR(symbols[l.number], symbols[l.number], symbols[l.number])
		}
		gathered, index := symbols[l.number], nextIndex(shift, l.bits)
		VPINSRB(U8(turn), w.field("singles").Idx(index, 2).Offset(1), gathered, gathered)
		takeSingle(w, index, l.bits)
		if turn == roundLookups-1 {
			VMOVQ(gathered, at(l.out, 0))
			ADDQ(imm(roundLookups), l.out)
		}
	})
}

// decodePairs stores two bytes for each look-up, and keeps one or both.
func decodePairs() {
	laneKernel("decodePairs", func(w workspace, shift reg.Register, l lane, _ int) {
		cell := load32(w.field("pairs").Idx(nextIndex(shift, l.bits), 4))
		SHLXQ(cell, l.bits, l.bits)
		SHRL(U8(8), cell.As32()) // hasSecond becomes the carry
		MOVW(cell.As16(), at(l.out, 0))
		ADCQ(imm(1), l.out)
	})
}
