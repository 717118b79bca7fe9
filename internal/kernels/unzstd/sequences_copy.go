// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// A short sequence, with at most a vector of literals and of match, is copied with
// one store for each, and no branch. Its match is made in one of two ways:
//
//   - From memory, with a shuffle that repeats the bytes of a near offset.
//   - From the history, a register that holds the last 16 bytes of the output. A
//     load of bytes that several stores have just written waits for them all, and
//     in a column of numbers most matches are such. But keeping the history takes
//     four more shuffles, so it only pays where near offsets are common.
//
// The totals are checked, so each sequence ends within the literals and the output.
// A copy loads less than literalSlack past the one, and touches less than Slack
// past the other. It stores nothing before its own place.

// nearShareLog is the share of near offsets from which the history pays: 1 in 4.
const nearShareLog = 2

// copyChunk copies the current chunk and walks the next. The index must be zero.
func (s *sequencer) copyChunk(near reg.Register) {
	SHLQ(U8(nearShareLog), near)
	CMPQ(near, s.current)
	JAE(to("history"))
	s.copyLoops("memory", nil)
	Label("history")
	s.copyLoops("history", s.loadHistory())
}

// loadHistory loads nothing from before the output. If that has fewer than 16 bytes,
// it loads from its start, and moves those that count to the top.
func (s *sequencer) loadHistory() reg.VecVirtual {
	known := load(s.out)
	SUBQ(s.outStart, known)
	atMost(known, load(imm(vector)))
	from := load(s.out)
	SUBQ(known, from)
	return emit.X(shuffleBy, s.w.shuffle("slide").Idx(known, 1), emit.X(emit.Load, at(from, 0)))
}

// copyLoops emits a loop that copies and walks, and one that copies what is left.
func (s *sequencer) copyLoops(name string, history reg.VecVirtual) {
	both, alone := name+"_both", name+"_alone"
	CMPQ(s.index, s.next)
	JAE(to(alone))

	hotLoop(both)
	s.walk(both)
	s.copySequence(both, history)
	repeatBelow(both, s.index, 1, s.next)
	CMPQ(s.index, s.current)
	JAE(to("chunk"))

	Label(alone)
	s.copySequence(alone, history)
	repeatBelow(alone, s.index, 1, s.current)
	JMP(to("chunk"))
}

// copier emits the copy of one sequence.
type copier struct {
	*sequencer
	name    string
	history reg.VecVirtual // or nil

	literalLength, matchLength reg.GPVirtual
	from                       reg.GPVirtual // where the match starts
}

func (c copier) label(name string)       { Label(c.name + "_" + name) }
func (c copier) to(name string) LabelRef { return to(c.name + "_" + name) }

func (s *sequencer) copySequence(name string, history reg.VecVirtual) {
	c := copier{
		sequencer:     s,
		name:          name,
		history:       history,
		literalLength: load32(s.slot("literalLengths")),
		matchLength:   load32(s.slot("matchLengths")),
		from:          GP64(),
	}
	literals := emit.X(emit.Load, at(s.literals, 0))
	VMOVDQU(literals, at(s.out, 0))
	ADDQ(c.literalLength, s.literals)
	ADDQ(c.literalLength, s.out)

	// The comparison is signed, in case from is below address zero.
	MOVLQSX(s.slot("offsets"), c.from)
	ADDQ(s.out, c.from)
	CMPQ(c.from, s.outStart)
	JLT(to("refuse"))

	row := load32(s.slot("rows"))
	CMPQ(row, imm(farOffset*vector))
	JA(c.to("long"))
	if history == nil {
		match := emit.X(shuffleBy, s.w.shuffle("repeat").Idx(row, 2), emit.X(emit.Load, at(c.from, 0)))
		VMOVDQU(match, at(s.out, 0))
	} else {
		// A near match loads zeros, and a far one shuffles to zeros.
		CMOVQCS(s.zeros, c.from)
		c.remember(literals, c.literalLength)
		match := emit.X(emit.Or, at(c.from, 0), emit.X(shuffleBy, s.w.shuffle("recall").Idx(row, 1), history))
		VMOVDQU(match, at(s.out, 0))
		c.remember(match, c.matchLength)
	}
	ADDQ(c.matchLength, s.out)
	c.label("copied")

	s.cold = append(s.cold, c.longSequence)
}

// remember slides the first bytes of a vector, at most all, into the top of the history.
func (c copier) remember(bytes reg.VecVirtual, length reg.Register) {
	slide := c.w.shuffle("slide").Idx(length, 1)
	VPSHUFB(slide.Offset(vector), c.history, c.history)
	VPOR(emit.X(shuffleBy, slide, bytes), c.history, c.history)
}

// longSequence goes on after the first vector of literals. Each round of a match's
// loop starts before its end, and covers a wide vector at most.
func (c copier) longSequence() {
	c.label("long")
	c.longLiterals()

	next := load(c.out)
	ADDQ(c.matchLength, c.out)
	offset := load(next)
	SUBQ(c.from, offset)
	CMPQ(offset, imm(wideVector))
	JB(c.to("overlap"))

	// Each load ends before the store that follows it starts.
	c.label("far")
	VMOVDQU(emit.Y(emit.Load, at(c.from, 0)), at(next, 0))
	ADDQ(imm(wideVector), c.from)
	repeatBelow(c.name+"_far", next, wideVector, c.out)

	c.label("matched")
	if c.history != nil {
		VMOVDQU(at(c.out, -vector), c.history) // the sequence alone is longer than that
	}
	JMP(c.to("copied"))

	c.label("overlap")
	CMPQ(offset, imm(vector))
	JA(c.to("middle"))
	c.nearMatch(next, offset)
	c.label("middle")
	c.middleMatch(next, offset)
}

// longLiterals copies a wide vector even if none is needed, which saves a branch.
// The match is long then, and covers all but the last 31 bytes of that.
func (c copier) longLiterals() {
	back := load(imm(vector)) // from the end of the literals
	SUBQ(c.literalLength, back)
	c.label("literals")
	VMOVDQU(emit.Y(emit.Load, sum(c.literals, back, 0)), sum(c.out, back, 0))
	ADDQ(imm(wideVector), back)
	JLT(c.to("literals"))
}

// nearMatch repeats one wide vector, at a stride that keeps its phase.
func (c copier) nearMatch(next, offset reg.Register) {
	stride := lowByte(c.w.shuffle("stride").Idx(offset, 1))
	pattern := YMM()
	VBROADCASTI128(at(c.from, 0), pattern)
	SHLQ(U8(5), offset)
	VPSHUFB(c.w.shuffle("repeat").Idx(offset, 1), pattern, pattern)
	c.label("near")
	VMOVDQU(pattern, at(next, 0))
	ADDQ(stride, next)
	CMPQ(next, c.out)
	JB(c.to("near"))
	JMP(c.to("matched"))
}

// middleMatch repeats from 17 to 31 bytes, as their first and their last vector.
func (c copier) middleMatch(next, offset reg.Register) {
	head, tail := emit.X(emit.Load, at(c.from, 0)), emit.X(emit.Load, at(next, -vector))
	c.label("period")
	VMOVDQU(head, at(next, 0))
	ADDQ(offset, next)
	VMOVDQU(tail, at(next, -vector))
	CMPQ(next, c.out)
	JB(c.to("period"))
	JMP(c.to("matched"))
}

// runAlike appends count equal sequences, at least one, to the 16 bytes that dst
// starts with. Each makes the next history from the last and from the literals. The
// caller ensures that they fit in dst, and that a vector can be read after the literals.
func runAlike() {
	emit.Kernel("runAlike", "func(dst []byte, literals []byte, a *alike, count int)")
	out, literals, count := load(baseOf("dst")), load(baseOf("literals")), load(arg("count"))
	a := load(arg("a"))
	fromHistory, fromLiterals := emit.X(emit.Load, member(a, "alike_fromHistory")), emit.X(emit.Load, member(a, "alike_fromLiterals"))
	literalLength, length := load(member(a, "alike_literalLength")), load(member(a, "alike_length"))
	history := emit.X(emit.Load, at(out, 0))

	hotLoop("sequence")
	fresh := emit.X(shuffleBy, fromLiterals, emit.X(emit.Load, at(literals, 0)))
	VPSHUFB(fromHistory, history, history)
	VPOR(fresh, history, history)
	ADDQ(literalLength, literals)
	ADDQ(length, out)
	VMOVDQU(history, at(out, 0))
	DECQ(count)
	JNZ(to("sequence"))
	RET()
}
