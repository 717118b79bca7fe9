// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"
)

// These steps take eight sequences at once. The lanes past the end of a chunk
// become sequences of no bytes that repeat the last offset, and so change nothing.

const (
	group    = 8
	minMatch = 3
	repeats  = 3 // the offset values that stand for a recent offset
)

// eachGroup emits a loop over the chunk, in which the index is a group's first.
func (s *sequencer) eachGroup(label string, count reg.Register, body func()) {
	XORL(s.index.As32(), s.index.As32())
	Label(label)
	body()
	repeatBelow(label, s.index, group, count)
}

// expand stores the lengths of the chunk's sequences, and for their offsets a move
// and an addend. It refuses a chunk that needs more literals or output than there
// is. It returns a vector that is zero if every offset repeats the last.
func (s *sequencer) expand(count reg.GPVirtual) (anyMove reg.VecVirtual) {
	remaining := y(VPSUBD, words(0, 1, 2, 3, 4, 5, 6, 7), broadcast(VPBROADCASTD, count))
	literalTotals, matchTotals, anyMove := zeroY(), zeroY(), zeroY()

	s.eachGroup("expand", count, func() {
		present := y(VPCMPGTD, each(0), remaining)
		VPSUBD(each(group), remaining, remaining)

		// Each length has at most 16 extra bits, so both lie in the low half.
		low, high := s.extraBits()
		literal := expandField(s.slot(literalCells), low)
		match := expandField(s.slot(matchCells), literal.rest)
		lowLeft := y(VPSUBD, match.width, y(VPSUBD, literal.width, loadY(each(32))))
		offset := expandField(s.slot(offsetCells), y(or, match.rest, y(VPSLLVD, lowLeft, high)))

		literalLengths := y(and, present, literal.value)
		matchLengths := y(and, present, y(VPADDD, each(minMatch), match.value))
		VMOVDQU(literalLengths, s.slot("literalLengths"))
		VMOVDQU(matchLengths, s.slot("matchLengths"))
		VPADDD(literalLengths, literalTotals, literalTotals)
		VPADDD(matchLengths, matchTotals, matchTotals)
		VPOR(s.planMoves(y(and, present, offset.value), literalLengths), anyMove, anyMove)
	})
	s.checkTotals(literalTotals, matchTotals)
	return anyMove
}

// extraBits returns the low and the high halves of a group's extra bits.
func (s *sequencer) extraBits() (low, high reg.VecVirtual) {
	const evenWords, oddWords = 0b10_00_10_00, 0b11_01_11_01
	extras := s.w.field("extras").Idx(s.index, 8)
	var pairs [2]reg.VecVirtual // sequences 0 1 4 5, and 2 3 6 7, as a shuffle stays in its half
	for i := range pairs {
		pairs[i] = YMM()
		VBROADCASTI128(extras.Offset(i*vector), pairs[i])
		VINSERTI128(U8(1), extras.Offset(i*vector+wideVector), pairs[i], pairs[i])
	}
	return y(VSHUFPS, U8(evenWords), pairs[1], pairs[0]), y(VSHUFPS, U8(oddWords), pairs[1], pairs[0])
}

// field is a length or an offset value of eight sequences.
type field struct {
	value reg.VecVirtual
	width reg.VecVirtual // how many extra bits it took
	rest  reg.VecVirtual // the bits above those
}

// expandField puts each cell's value on top of its extra bits, in place of the rest.
func expandField(from Mem, bits reg.VecVirtual) field {
	cells := loadY(from)
	width := y(and, each(0xFF), y(VPSUBD, y(VPSRLD, U8(cellStateBits), cells), cells))
	top := y(and, each(1<<(cellNext-cellValue)-1), y(VPSRLD, U8(cellValue), cells))
	rest := y(VPSRLVD, width, bits)
	value := y(VPADDD, bits, y(VPSLLVD, width, y(VPSUBD, rest, top)))
	return field{value: value, width: width, rest: rest}
}

// planMoves says how each offset value changes the recent offsets: by a move, and
// then by an addend to the first. It returns the moves.
//
//	value   with literals   without
//	1       move 0          move 1
//	2       move 1          move 2
//	3       move 2          move 3, and add -1
//	more    newOffset, and add the value less 3
func (s *sequencer) planMoves(values, literalLengths reg.VecVirtual) reg.VecVirtual {
	isNew := y(VPCMPGTD, each(repeats), values)
	hasLiterals := y(VPCMPGTD, each(0), literalLengths) // -1 where so
	moves := y(VPADDD, y(andNot, hasLiterals, isNew), y(VPMINUD, each(newOffset), values))
	VMOVDQU(y(VPSLLD, U8(4), moves), s.slot("rows"))

	offsets := y(and, isNew, y(VPSUBD, each(repeats), values))
	VMOVDQU(y(or, offsets, y(VPCMPEQD, each(repeats), moves)), s.slot("offsets"))
	return moves
}

// checkTotals is what keeps the copies in bounds. A length is below 2^18, so the
// totals of a chunk cannot wrap.
func (s *sequencer) checkTotals(literalTotals, matchTotals reg.VecVirtual) {
	totals := addQuadwords(y(VPADDD, // literals in the low half, and matches in the high
		y(VPUNPCKLDQ, matchTotals, literalTotals),
		y(VPUNPCKHDQ, matchTotals, literalTotals)))
	matches := load(totals)
	SHRQ(U8(32), matches)
	literals := GP64()
	MOVLQSX(totals.As32(), literals) // avo would drop a MOVL within one register
	ADDQ(literals, matches)

	CMPQ(lea(sum(s.literals, literals, 0)), s.literalsEnd)
	JA(to("refuse"))
	CMPQ(lea(sum(s.out, matches, 0)), s.outEnd)
	JA(to("refuse"))
}

// resolve replaces each addend with the sequence's offset.
func (s *sequencer) resolve(count reg.Register, anyMove reg.VecVirtual) {
	recent := loadX(s.w.field("recent"))
	VPTEST(anyMove, anyMove)
	JNZ(to("moves"))
	same := y(VPBROADCASTD, recent)
	s.eachGroup("same_offset", count, func() { VMOVDQU(same, s.slot("offsets")) })
	JMP(to("resolved"))

	Label("moves")
	s.eachGroup("resolve", count, func() {
		for i := range group {
			offset, addend := s.slot("offsets").Offset(4*i), XMM()
			VMOVD(offset, addend)
			VPSHUFB(s.w.shuffle("moves").Idx(load32(s.slot("rows").Offset(4*i)), 1), recent, recent)
			VPADDD(addend, recent, recent)
			VMOVD(recent, offset)
		}
	})
	VMOVDQU(recent, s.w.field("recent"))
	Label("resolved")
}

// classify prepares the copies. It negates each offset, and notes its row in the
// shuffles, or all ones if a length is over a vector. It refuses an offset that is
// zero or beyond the window, and returns how many are near.
func (s *sequencer) classify(count reg.Register) (near reg.GPVirtual) {
	// With one taken from each, an offset of zero is the largest.
	limit := y(VPSUBD, each(1), y(VPBROADCASTD, s.w.field("window")))
	largest := y(or, limit, limit)
	far, none := loadY(each(farOffset)), zeroY()
	near = zero()

	s.eachGroup("classify", count, func() {
		offsets := loadY(s.slot("offsets"))
		VPMAXUD(y(VPSUBD, each(1), offsets), largest, largest)
		VMOVDQU(y(VPSUBD, offsets, none), s.slot("offsets"))

		longer := y(VPMAXUD, s.slot("matchLengths"), loadY(s.slot("literalLengths")))
		rows := y(VPSLLD, U8(4), y(VPMINUD, far, offsets))
		VMOVDQU(y(or, rows, y(VPCMPGTD, each(vector), longer)), s.slot("rows"))

		nearHere := signs(y(VPCMPGTD, offsets, far))
		POPCNTQ(nearHere, nearHere)
		ADDQ(nearHere, near)
	})
	CMPQ(signs(y(VPCMPEQD, limit, largest)), imm(1<<group-1))
	JNE(to("refuse"))
	return near
}

func signs(lanes reg.VecVirtual) reg.GPVirtual {
	mask := GP64()
	VMOVMSKPS(lanes, mask.As32())
	return mask
}
