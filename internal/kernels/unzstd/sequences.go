// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// Sequences go through four steps, a chunk at a time:
//
//	walk      sequences_walk.go     follow the FSE states, and note the cells and extra bits
//	expand    sequences_expand.go   turn those into lengths and offsets, eight at once
//	resolve   sequences_expand.go   replace the repeats with offsets
//	copy      sequences_copy.go     write the output
//
// Walking and copying each wait on their own last result, and leave the processor
// mostly idle. So one loop copies a chunk while it walks the next.
//
// Before a chunk is copied, its totals are checked against the literals and the
// output, and its offsets against the window. That leaves one check for the loop:
// that a match starts within the output.
type sequencer struct {
	w      workspace
	walker walker
	index  reg.GPVirtual // of the sequence in its chunk

	out, literals reg.GPVirtual // the next byte of each

	outStart, outEnd, literalsEnd Mem
	zeros                         Mem // the address of a vector of them

	// Numbers of sequences.
	unclaimed Mem // that are in neither chunk
	current   Mem // in the chunk to copy
	next      Mem // in the chunk to walk: none, unless the current one is full

	cold []func() // emits the rare paths, which go after the loops
}

// runSequences decodes count sequences, at least one, and appends their bytes to
// dst[:start]. It returns the new length, and how many literals it used. The
// caller ensures that the three tables are built, that the position is within the
// stream, and that these bytes exist: 11 before the stream, literalSlack after the
// literals, and Slack after dst. The last may be overwritten.
func runSequences() {
	emit.Kernel("runSequences", "func(w *workspace, dst []byte, start int, literals []byte, stream []byte, "+
		"position int, count int) (end int, used int, ok bool)")
	s := newSequencer()

	s.claimNext()
	Label("first_chunk")
	s.walk("first")
	repeatBelow("first_chunk", s.index, 1, s.next)

	Label("chunk")
	count := load(s.next)
	TESTQ(count, count)
	JZ(to("done"))
	MOVQ(count, s.current)
	s.resolve(count, s.expand(count))
	near := s.classify(count)
	s.claimNext()
	s.copyChunk(near)

	Label("done")
	s.walker.checkEnd(s.current)
	SUBQ(s.outStart, s.out)
	MOVQ(s.out, result("end"))
	SUBQ(baseOf("literals"), s.literals)
	MOVQ(s.literals, result("used"))
	MOVB(U8(1), result("ok"))
	VZEROUPPER()
	RET()

	Label("refuse")
	MOVB(U8(0), result("ok"))
	VZEROUPPER()
	RET()

	for _, emit := range s.cold {
		emit()
	}
}

func newSequencer() *sequencer {
	w := loadWorkspace()
	s := &sequencer{
		w:           w,
		index:       GP64(),
		out:         load(baseOf("dst")),
		literals:    load(baseOf("literals")),
		outStart:    baseOf("dst"),
		outEnd:      endOf("dst"),
		literalsEnd: endOf("literals"),
		zeros:       local(lea(w.shuffle("zeros"))),
		unclaimed:   local(load(arg("count"))),
		current:     AllocLocal(8),
		next:        AllocLocal(8),
		walker:      newWalker(w),
	}
	ADDQ(arg("start"), s.out)
	return s
}

// claimNext sizes the next chunk, and rewinds the index.
func (s *sequencer) claimNext() {
	count := load(imm(chunk))
	atMost(count, s.unclaimed)
	SUBQ(count, s.unclaimed)
	MOVQ(count, s.next)
	XORL(s.index.As32(), s.index.As32())
}

// slot addresses the entry at the index, in one of the chunk's arrays of 32 bits.
func (s *sequencer) slot(array string) Mem { return s.w.field(array).Idx(s.index, 4) }
