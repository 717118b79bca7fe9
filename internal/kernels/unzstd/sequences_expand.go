// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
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
	remaining := emit.Y(VPSUBD, words(0, 1, 2, 3, 4, 5, 6, 7), broadcast(VPBROADCASTD, count))
	literalTotals, matchTotals, anyMove := emit.Zero(), emit.Zero(), emit.Zero()

	s.eachGroup("expand", count, func() {
		present := emit.Y(VPCMPGTD, each(0), remaining)
		VPSUBD(each(group), remaining, remaining)

		// Each length has at most 16 extra bits, so both lie in the low half.
		low, high := s.extraBits()
		literal := expandField(s.slot(literalCells), low)
		match := expandField(s.slot(matchCells), literal.rest)
		lowLeft := emit.Y(VPSUBD, match.width, emit.Y(VPSUBD, literal.width, emit.Y(emit.Load, each(32))))
		offset := expandField(s.slot(offsetCells), emit.Y(emit.Or, match.rest, emit.Y(VPSLLVD, lowLeft, high)))

		literalLengths := emit.Y(emit.And, present, literal.value)
		matchLengths := emit.Y(emit.And, present, emit.Y(VPADDD, each(minMatch), match.value))
		VMOVDQU(literalLengths, s.slot("literalLengths"))
		VMOVDQU(matchLengths, s.slot("matchLengths"))
		VPADDD(literalLengths, literalTotals, literalTotals)
		VPADDD(matchLengths, matchTotals, matchTotals)
		VPOR(s.planMoves(emit.Y(emit.And, present, offset.value), literalLengths), anyMove, anyMove)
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
	return emit.Y(VSHUFPS, U8(evenWords), pairs[1], pairs[0]), emit.Y(VSHUFPS, U8(oddWords), pairs[1], pairs[0])
}

// field is a length or an offset value of eight sequences.
type field struct {
	value reg.VecVirtual
	width reg.VecVirtual // how many extra bits it took
	rest  reg.VecVirtual // the bits above those
}

// expandField puts each cell's value on top of its extra bits, in place of the rest.
func expandField(from Mem, bits reg.VecVirtual) field {
	cells := emit.Y(emit.Load, from)
	width := emit.Y(emit.And, each(0xFF), emit.Y(VPSUBD, emit.Y(VPSRLD, U8(cellStateBits), cells), cells))
	top := emit.Y(emit.And, each(1<<(cellNext-cellValue)-1), emit.Y(VPSRLD, U8(cellValue), cells))
	rest := emit.Y(VPSRLVD, width, bits)
	value := emit.Y(VPADDD, bits, emit.Y(VPSLLVD, width, emit.Y(VPSUBD, rest, top)))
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
	isNew := emit.Y(VPCMPGTD, each(repeats), values)
	hasLiterals := emit.Y(VPCMPGTD, each(0), literalLengths) // -1 where so
	moves := emit.Y(VPADDD, emit.Y(emit.AndNot, hasLiterals, isNew), emit.Y(VPMINUD, each(newOffset), values))
	VMOVDQU(emit.Y(VPSLLD, U8(4), moves), s.slot("rows"))

	offsets := emit.Y(emit.And, isNew, emit.Y(VPSUBD, each(repeats), values))
	VMOVDQU(emit.Y(emit.Or, offsets, emit.Y(VPCMPEQD, each(repeats), moves)), s.slot("offsets"))
	return moves
}

// checkTotals is what keeps the copies in bounds. A length is below 2^18, so the
// totals of a chunk cannot wrap.
func (s *sequencer) checkTotals(literalTotals, matchTotals reg.VecVirtual) {
	totals := addQuadwords(emit.Y(VPADDD, // literals in the low half, and matches in the high
		emit.Y(VPUNPCKLDQ, matchTotals, literalTotals),
		emit.Y(VPUNPCKHDQ, matchTotals, literalTotals)))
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
	recent := emit.X(emit.Load, s.w.field("recent"))
	VPTEST(anyMove, anyMove)
	JNZ(to("moves"))
	same := emit.Y(VPBROADCASTD, recent)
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
	limit := emit.Y(VPSUBD, each(1), emit.Y(VPBROADCASTD, s.w.field("window")))
	largest := emit.Y(emit.Or, limit, limit)
	far, none := emit.Y(emit.Load, each(farOffset)), emit.Zero()
	near = zero()

	s.eachGroup("classify", count, func() {
		offsets := emit.Y(emit.Load, s.slot("offsets"))
		VPMAXUD(emit.Y(VPSUBD, each(1), offsets), largest, largest)
		VMOVDQU(emit.Y(VPSUBD, offsets, none), s.slot("offsets"))

		longer := emit.Y(VPMAXUD, s.slot("matchLengths"), emit.Y(emit.Load, s.slot("literalLengths")))
		rows := emit.Y(VPSLLD, U8(4), emit.Y(VPMINUD, far, offsets))
		VMOVDQU(emit.Y(emit.Or, rows, emit.Y(VPCMPGTD, each(vector), longer)), s.slot("rows"))

		nearHere := signs(emit.Y(VPCMPGTD, offsets, far))
		POPCNTQ(nearHere, nearHere)
		ADDQ(nearHere, near)
	})
	CMPQ(signs(emit.Y(VPCMPEQD, limit, largest)), imm(1<<group-1))
	JNE(to("refuse"))
	return near
}

func signs(lanes reg.VecVirtual) reg.GPVirtual {
	mask := GP64()
	VMOVMSKPS(lanes, mask.As32())
	return mask
}
