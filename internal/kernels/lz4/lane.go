// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	minMatch   = 4
	longLength = 15 // in a token: the length goes on in bytes
)

// lane emits the code that decodes one cursor's block.
type lane struct {
	name     string
	tables   reg.Register
	src, dst reg.GPVirtual

	// The limits stay on the stack, since they are only compared.
	lastVector operand.Mem // srcEnd - vector
	srcEnd     operand.Mem
	history    operand.Mem
	dstEnd     operand.Mem
	longToken  operand.Mem // where the last sequence with long literals starts

	// Of the sequence at hand.
	literals reg.GPVirtual
	length   reg.GPVirtual // the token, and then the match's length less minMatch
	offset   reg.GPVirtual
	from     reg.GPVirtual // where the match starts
}

func at(base reg.Register, disp int) operand.Mem { return operand.Mem{Base: base, Disp: disp} }

func sum(base, index reg.Register, disp int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 1, Disp: disp}
}

func (l *lane) label(name string)                { build.Label(l.name + "_" + name) }
func (l *lane) ref(name string) operand.LabelRef { return operand.LabelRef(l.name + "_" + name) }

func load(c gotypes.Component) reg.GPVirtual {
	r := build.GP64()
	build.Load(c, r)
	return r
}

// local returns a stack slot that holds an address.
func local(address operand.Mem) operand.Mem {
	r, slot := build.GP64(), build.AllocLocal(8)
	build.LEAQ(address, r)
	build.MOVQ(r, slot)
	return slot
}

func loadLane(name string, tables reg.Register) *lane {
	cursor := build.Dereference(build.Param(name))
	l := &lane{name: name, tables: tables, literals: build.GP64(), length: build.GP64(), offset: build.GP64(), from: build.GP64()}

	l.src = load(cursor.Field("src").Base())
	size := load(cursor.Field("src").Len())
	l.lastVector = local(sum(l.src, size, -vector))
	l.srcEnd = local(sum(l.src, size, 0))
	build.ADDQ(load(cursor.Field("read")), l.src)

	l.dst = load(cursor.Field("dst").Base())
	l.history = local(at(l.dst, 0))
	written, room, limit := load(cursor.Field("written")), load(cursor.Field("dst").Len()), build.GP64()
	build.LEAQ(at(written, stride), limit)
	build.CMPQ(room, limit)
	build.CMOVQLT(room, limit)
	l.dstEnd = local(sum(l.dst, limit, 0))
	build.ADDQ(written, l.dst)
	l.longToken = build.AllocLocal(8)
	return l
}

func (l *lane) save() {
	cursor := build.Dereference(build.Param(l.name))
	build.SUBQ(load(cursor.Field("src").Base()), l.src)
	build.Store(l.src, cursor.Field("read"))
	build.SUBQ(l.history, l.dst)
	build.Store(l.dst, cursor.Field("written"))
}

// shortSequence emits the usual case, which takes no branch: up to 14 literals
// and a match of up to one vector, away from the block's end.
func (l *lane) shortSequence() {
	// Before lastVector, 17 bytes remain: the token and a vector, which holds
	// the literals and the offset. The store ends by dstEnd+16.
	l.label("sequence")
	build.CMPQ(l.src, l.lastVector)
	build.JAE(l.ref("near_end"))
	l.readToken()
	build.JEQ(l.ref("long_literals"))
	copyVector(at(l.src, 1), at(l.dst, 0))
	build.MOVWLZX(sum(l.src, l.literals, 1), l.offset.As32())
	build.ADDQ(operand.U8(3), l.src)
	build.ADDQ(l.literals, l.src)
	build.ADDQ(l.literals, l.dst)

	// Here dst <= dstEnd+14. The comparison is signed, in case from is below address zero.
	l.label("match")
	build.MOVQ(l.dst, l.from)
	build.SUBQ(l.offset, l.from)
	build.CMPQ(l.from, l.history)
	build.JLT(l.ref("undo_literals"))
	build.ANDL(operand.U8(15), l.length.As32())
	build.CMPL(l.length.As32(), operand.U8(vector-minMatch))
	build.JA(l.ref("long_match"))

	// The load and the store end by dstEnd+30.
	pattern, _ := l.loadPattern()
	build.VMOVDQU(pattern, at(l.dst, 0))
	build.ADDQ(operand.U8(minMatch), l.dst)
	build.ADDQ(l.length, l.dst)
	build.CMPQ(l.dst, l.dstEnd)
	build.JA(l.ref("undo_match"))
	l.label("next")
}

// readToken leaves src at the token, and the flags equal if the literals are long.
func (l *lane) readToken() {
	build.MOVBLZX(at(l.src, 0), l.length.As32())
	build.MOVL(l.length.As32(), l.literals.As32())
	build.SHRL(operand.U8(4), l.literals.As32())
	build.CMPL(l.literals.As32(), operand.U8(longLength))
}

func copyVector(from, to operand.Mem) {
	bytes := build.XMM()
	build.VMOVDQU(from, bytes)
	build.VMOVDQU(bytes, to)
}

// loadPattern returns the first vector of the match, and its row in the tables.
// The shuffle keeps only bytes before dst, and an offset of zero is refused.
func (l *lane) loadPattern() (pattern reg.VecVirtual, row reg.GPVirtual) {
	pattern, row = build.XMM(), build.GP64()
	build.MOVL(operand.U32(vector), row.As32())
	build.CMPL(l.offset.As32(), row.As32())
	build.CMOVLLT(l.offset.As32(), row.As32())
	build.SHLL(operand.U8(4), row.As32())
	build.JEQ(l.ref("undo_literals"))
	build.VMOVDQU(at(l.from, 0), pattern)
	build.VPSHUFB(sum(l.tables, row, repeatTable), pattern, pattern)
	return pattern, row
}

// readLength adds the bytes at next to a length, and checks each against srcEnd. If they
// run out, or add up to more than a stride, it jumps to fail.
func (l *lane) readLength(loop string, next, length reg.Register, fail string) {
	more := build.GP64()
	l.label(loop)
	build.CMPQ(next, l.srcEnd)
	build.JAE(l.ref(fail))
	build.MOVBLZX(at(next, 0), more.As32())
	build.INCQ(next)
	build.ADDQ(more, length)
	build.CMPQ(length, operand.U32(stride))
	build.JA(l.ref(fail))
	build.CMPB(more.As8(), operand.U8(255))
	build.JEQ(l.ref(loop))
}

// carefulLiterals emits the literals that are long, or near the block's end. It moves
// src and dst only once it knows that they, and the offset after them, are whole.
func (l *lane) carefulLiterals() {
	next := build.GP64()
	l.label("near_end")
	build.CMPQ(l.src, l.srcEnd)
	build.JAE(l.ref("stop"))
	l.readToken()
	build.JEQ(l.ref("long_literals"))
	build.LEAQ(at(l.src, 1), next)
	build.JMP(l.ref("check_literals"))
	l.label("long_literals")
	build.MOVQ(l.src, l.longToken)
	build.LEAQ(at(l.src, 1), next)
	l.readLength("literals_length", next, l.literals, "stop")

	// The literals end the block, or leave two bytes or more of it.
	l.label("check_literals")
	srcAfter, dstAfter, left := build.GP64(), build.GP64(), build.GP64()
	build.LEAQ(sum(next, l.literals, 0), srcAfter)
	build.MOVQ(l.srcEnd, left)
	build.SUBQ(srcAfter, left)
	build.JB(l.ref("stop"))
	build.CMPQ(left, operand.U8(1))
	build.JEQ(l.ref("stop"))
	build.LEAQ(sum(l.dst, l.literals, 0), dstAfter)
	build.CMPQ(dstAfter, l.dstEnd)
	build.JA(l.ref("stop"))
	build.MOVQ(next, l.src)

	// Each load starts by lastVector, and each store by dstAfter.
	l.label("copy_literals")
	build.CMPQ(l.src, l.lastVector)
	build.JA(l.ref("last_literals"))
	copyVector(at(l.src, 0), at(l.dst, 0))
	build.ADDQ(operand.U8(vector), l.src)
	build.ADDQ(operand.U8(vector), l.dst)
	build.CMPQ(l.src, srcAfter)
	build.JB(l.ref("copy_literals"))
	build.JMP(l.ref("after_literals"))

	// The rest start 1 to 16 bytes into the block's last vector.
	l.label("last_literals")
	last, bytes := build.GP64(), build.XMM()
	build.MOVQ(l.lastVector, last)
	build.VMOVDQU(at(last, 0), bytes)
	build.SUBQ(last, l.src)
	build.VPSHUFB(sum(l.tables, l.src, rampTable), bytes, bytes)
	build.VMOVDQU(bytes, at(l.dst, 0))

	l.label("after_literals")
	build.MOVQ(srcAfter, l.src)
	build.MOVQ(dstAfter, l.dst)
	build.CMPQ(l.src, l.srcEnd)
	build.JEQ(l.ref("stop"))
	build.ADDQ(operand.U8(2), l.src)
	build.MOVWLZX(at(l.src, -2), l.offset.As32())
	build.JMP(l.ref("match"))
}

// longMatch emits the matches of over one vector. Each round of its loops starts
// before dstAfter, and covers two vectors at most.
func (l *lane) longMatch() {
	next := build.GP64()
	l.label("long_match")
	build.MOVQ(l.src, next)
	build.CMPL(l.length.As32(), operand.U8(longLength))
	build.JNE(l.ref("check_match"))
	l.readLength("match_length", next, l.length, "undo_literals")
	l.label("check_match")
	dstAfter := build.GP64()
	build.LEAQ(sum(l.dst, l.length, minMatch), dstAfter)
	build.CMPQ(dstAfter, l.dstEnd)
	build.JA(l.ref("undo_literals"))
	build.CMPL(l.offset.As32(), operand.U8(vector))
	build.JBE(l.ref("near_match"))

	// Each load ends before the store that follows it starts.
	l.label("copy_match")
	copyVector(at(l.from, 0), at(l.dst, 0))
	copyVector(at(l.from, vector), at(l.dst, vector))
	build.ADDQ(operand.U8(2*vector), l.from)
	build.ADDQ(operand.U8(2*vector), l.dst)
	build.CMPQ(l.dst, dstAfter)
	build.JB(l.ref("copy_match"))
	build.MOVQ(next, l.src)
	build.MOVQ(dstAfter, l.dst)
	build.JMP(l.ref("next"))

	// The match repeats one vector, at a step that keeps its phase.
	l.label("near_match")
	pattern, row := l.loadPattern()
	step := build.GP64()
	build.MOVBLZX(sum(l.tables, row, stepTable), step.As32())
	l.label("repeat_match")
	build.VMOVDQU(pattern, at(l.dst, 0))
	build.VMOVDQU(pattern, sum(l.dst, step, 0))
	build.LEAQ(operand.Mem{Base: l.dst, Index: step, Scale: 2}, l.dst)
	build.CMPQ(l.dst, dstAfter)
	build.JB(l.ref("repeat_match"))
	build.MOVQ(next, l.src)
	build.MOVQ(dstAfter, l.dst)
	build.JMP(l.ref("next"))
}

// undo emits the way back to the start of a sequence: from the end of a short match, or
// from the end of the literals, with src after the offset.
func (l *lane) undo() {
	l.label("undo_match")
	build.SUBQ(operand.U8(minMatch), l.dst)
	build.SUBQ(l.length, l.dst)
	l.label("undo_literals")
	build.SUBQ(l.literals, l.dst)
	build.SUBQ(operand.U8(3), l.src)
	build.SUBQ(l.literals, l.src)
	build.CMPQ(l.literals, operand.U8(longLength))
	build.CMOVQCC(l.longToken, l.src)
}
