// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// fseBuilder turns the description of an FSE table into its cells:
//
//	counts  a:3 b:1 c:4         readCounts
//	runs    a a a b c c c c     readCounts
//	cells   a c b a c c a c     rankCells: the format's fixed scattering of the runs
//	ranks   3 4 1 4 5 6 5 7     rankCells: each symbol counts on from its count
//	                            finishCells: a rank gives the next state's bits and base
type fseBuilder struct {
	w        workspace
	alphabet reg.Register
	size     Mem           // of the table
	filled   reg.GPVirtual // bytes of the runs
	rare     reg.GPVirtual // symbols whose count is "less than one"
}

// buildFSE returns the size of the description, or 0. That size may pass the end
// of src, and the table is then of no use. The caller ensures that log suits the
// alphabet, that src is not empty, and that 7 bytes before it can be read.
func buildFSE() {
	emit.Kernel("buildFSE", "func(w *workspace, src []byte, a *alphabet, log int, unscatter int) (size int)")
	b := fseBuilder{w: loadWorkspace(), alphabet: load(arg("a")), filled: zero(), rare: zero()}
	size := load(imm(1))
	SHLXQ(load(arg("log")), size, size)
	b.size = local(size)

	b.readCounts()
	first := load(member(b.alphabet, "alphabet_first"))
	cells := lea(b.w.field("cells").Idx(first, 4))
	b.rankCells(cells)
	b.finishCells(cells, first)
	VZEROUPPER()
	RET()

	Label("refuse")
	MOVQ(imm(0), result("size"))
	VZEROUPPER()
	RET()
}

// description reads bits forwards.
type description struct {
	src      reg.Register
	lastWord Mem // the position of the last 8 bytes of src
	position reg.GPVirtual
	bits     reg.GPVirtual // from the position on: 47 or more after a count
}

// peek returns 57 bits or more, or all that are left. Past the end it gives
// garbage, which the size that buildFSE returns gives away.
func (d *description) peek() reg.GPVirtual {
	word := load(d.position)
	ANDQ(imm(-8), word)
	atMost(word, d.lastWord)
	bits := load(d.position)
	SUBQ(word, bits)
	SARQ(U8(3), word)
	SHRXQ(bits, sum(d.src, word, 0), bits)
	return bits
}

// readValue returns a value from 0 to most. It takes as many bits as most has, or
// one less for the smallest values, as far as there are codes to spare.
func (d *description) readValue(most reg.Register) reg.GPVirtual {
	ahead := d.peek() // early, so that the next value does not wait for a load
	width := GP64()
	LZCNTQ(most, width)
	XORQ(imm(63), width)
	spare := load(most)
	NOTQ(spare)
	BZHIQ(width, spare, spare)

	value := lowBits(d.bits, width)
	long := lowBits(most, width)
	LEAQ(sum(long, value, 1), long)
	BTQ(width, d.bits)
	CMOVQCC(value, long)
	CMPQ(value, spare)
	CMOVQCC(long, value)
	SBBQ(imm(-1), width) // adds one for a long code

	SHRXQ(width, ahead, d.bits)
	ADDQ(width, d.position)
	return value
}

// skipAbsent moves on past the symbols that follow one whose count is zero. Pairs
// of bits say how many, and a pair of ones says that more follow. A run that
// stays within an alphabet takes at most 36 bits, which leaves enough for a count.
func (d *description) skipAbsent(symbol reg.Register) {
	ones := load(d.bits)
	NOTQ(ones)
	TZCNTQ(ones, ones)
	ANDQ(imm(-2), ones)
	SHRXQ(ones, d.bits, d.bits)
	last := load(d.bits)
	ANDQ(imm(3), last)
	SHRQ(U8(2), d.bits)
	LEAQ(sum(d.position, ones, 2), d.position)

	LEAQ(sum(symbol, last, 1), symbol)
	ADDQ(ones, symbol)
	SHRQ(U8(1), ones)
	ADDQ(ones, symbol)
}

// readCounts fills the runs, the list of rare symbols and each symbol's first rank.
// No count can exceed the cells that are left, so together they equal the size.
func (b *fseBuilder) readCounts() {
	const logBits = 4 // which the caller has read
	lastWord := load(lenOf("src"))
	SUBQ(imm(8), lastWord)
	SHLQ(U8(3), lastWord)
	d := description{src: load(baseOf("src")), lastWord: local(lastWord), position: load(imm(logBits))}
	d.bits = d.peek()
	symbol := zero()
	most := load(b.size) // the largest value: one more than the cells that are left
	INCQ(most)

	Label("count")
	CMPQ(symbol, member(b.alphabet, "alphabet_size"))
	JAE(to("refuse"))
	count := d.readValue(most)
	SUBQ(imm(1), count)
	JBE(to("absent_or_rare"))
	SUBQ(count, most)
	b.appendRun(symbol, count)

	Label("counted")
	SHLQ(U8(cellNext), count)
	ADDL(member(b.alphabet, "alphabet_cells").Idx(symbol, 4), count.As32())
	MOVL(count.As32(), b.w.field("ranked").Idx(symbol, 4))
	INCQ(symbol)
	CMPQ(most, imm(1))
	JA(to("count"))
	JMP(to("described"))

	Label("absent_or_rare")
	JB(to("rare"))
	d.skipAbsent(symbol)
	JMP(to("count"))

	Label("rare")
	MOVB(symbol.As8(), b.w.field("rare").Idx(b.rare, 1))
	INCQ(b.rare)
	DECQ(most)
	MOVQ(imm(1), count)
	JMP(to("counted"))

	Label("described")
	ADDQ(imm(7), d.position)
	SHRQ(U8(3), d.position)
	MOVQ(d.position, result("size"))
}

// appendRun stores less than a wide vector too much.
func (b *fseBuilder) appendRun(symbol reg.GPVirtual, count reg.Register) {
	run := broadcast(VPBROADCASTB, symbol)
	next := load(b.filled)
	ADDQ(count, b.filled)
	Label("run")
	VMOVDQU(run, b.w.field("runs").Idx(next, 1))
	repeatBelow("run", next, wideVector, b.filled)
}

// rankCells gives each cell its symbol and rank. The format scatters the runs by a
// fixed step. Stepping through them by its inverse visits the cells in order.
func (b *fseBuilder) rankCells(cells reg.Register) {
	mask := load(b.size)
	DECQ(mask)
	symbols := lea(b.w.field("runs"))
	step := load(arg("unscatter"))
	TESTQ(b.rare, b.rare)
	JZ(to("scattered"))
	b.scatterAroundRare(mask)
	LEAQ(b.w.field("scattered"), symbols)
	MOVQ(imm(1), step)

	Label("scattered")
	const unrolled = 4
	from, cell := zero(), zero()
	Label("rank")
	var group [unrolled]reg.Register
	for i := range group {
		group[i] = lowByte(sum(symbols, from, 0))
		ADDQ(step, from)
		ANDQ(mask, from)
	}
	for i, symbol := range group {
		ranked := load32(b.w.field("ranked").Idx(symbol, 4))
		MOVL(ranked.As32(), at(cells, 4*i).Idx(cell, 4))
		ADDL(imm(1<<cellNext), ranked.As32())
		MOVL(ranked.As32(), b.w.field("ranked").Idx(symbol, 4))
	}
	repeatBelow("rank", cell, unrolled, b.size)
}

// scatterAroundRare serves a table with rare symbols. They take the last cells,
// which the scattering skips, so that it has no simple inverse.
func (b *fseBuilder) scatterAroundRare(mask reg.Register) {
	step := load(b.size) // 5/8 of the size, and 3
	SHRQ(U8(3), step)
	LEAQ(at(step, 3).Idx(step, 4), step)

	// The step is odd, so it visits every cell before it returns to the first.
	from, cell := zero(), zero()
	Label("scatter")
	MOVB(lowByte(b.w.field("runs").Idx(from, 1)).As8(), b.w.field("scattered").Idx(cell, 1))
	CMPQ(cell, b.filled)
	ADCQ(imm(0), from) // a rare symbol's cell uses nothing up
	ADDQ(step, cell)
	ANDQ(mask, cell)
	JNZ(to("scatter"))

	Label("place_rare")
	DECQ(b.rare)
	MOVB(lowByte(b.w.field("rare").Idx(b.rare, 1)).As8(), b.w.field("scattered").Idx(b.filled, 1))
	repeatBelow("place_rare", b.filled, 1, b.size)
}

// finishCells replaces each rank with the next state's bits and base. The bits are
// as many as shift the rank into [size, 2*size), and the base is where it lands,
// less the size. So whatever those bits are, the next state lies in this table.
func (b *fseBuilder) finishCells(cells, first reg.GPVirtual) {
	const exponentAt, exponentBias = 23, 127 // of a float32, which gives a rank's logarithm
	log := load(arg("log"))
	ADDQ(imm(exponentBias), log)
	sizeExponent := broadcast(VPBROADCASTD, log)
	SUBQ(b.size, first)
	origin := broadcast(VPBROADCASTD, first)

	index := zero()
	Label("finish")
	place := at(cells, 0).Idx(index, 4)
	cell := emit.Y(emit.Load, place)
	rank := emit.Y(VPSRLD, U8(cellNext), cell)
	exponent := emit.Y(VPSRLD, U8(exponentAt), emit.Y(VCVTDQ2PS, rank))
	stateBits := emit.Y(VPSUBD, exponent, sizeExponent)
	base := emit.Y(VPADDD, origin, emit.Y(VPSLLVD, stateBits, rank))

	VPAND(each(1<<cellNext-1), cell, cell)
	VPADDD(emit.Y(VPMULLW, each(1|1<<cellStateBits), stateBits), cell, cell) // both counts of bits
	VPADDD(emit.Y(VPSLLD, U8(cellNext), base), cell, cell)
	VMOVDQU(cell, place)
	repeatBelow("finish", index, wideVector/4, b.size)
}
