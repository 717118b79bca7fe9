// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command scan writes the AVX2 kernels of package scan.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

func main() {
	build.ConstraintExpr("!purego,!arrowwire_checked")
	ascending(4, build.VPCMPGTD)
	ascending(8, build.VPCMPGTQ)
	strictlyAscending(4, build.VPCMPGTD)
	strictlyAscending(8, build.VPCMPGTQ)
	membersWithin()
	largest(1, build.VPMAXUB)
	largest(2, build.VPMAXUW)
	largest(4, build.VPMAXUD)
	rangesWithin(4, build.VPBROADCASTD, build.VPSUBD, build.VPSRLD)
	rangesWithin(8, build.VPBROADCASTQ, build.VPSUBQ, build.VPSRLQ)
	ascii()
	prefetch()
	text := newUTF8Checker()
	utf8Kernel(text)
	views := newViewConstants()
	views.longViews("viewsInRangeAVX2", toRange)
	views.longViews("viewsPrefixedAVX2", toPrefix)
	views.longViews("viewsOfWholeRunesAVX2", toRunes)
	views.inlineViews("inlineViewsPaddedAVX2", nil)
	views.inlineViews("inlineViewsUTF8AVX2", text)
	views.follow()
	emit.Files()
}

// sweep emits a loop whose fold runs on every 32 bytes of s but its last
// reserve. The last vector overlaps the one before it, so there is no scalar
// tail, and s must fill one vector. It returns what fold accumulated.
func sweep(size, reserve int, fold func(at operand.Mem, acc reg.VecVirtual)) reg.VecVirtual {
	at := build.Load(build.Param("s").Base(), build.GP64())
	count := build.Load(build.Param("s").Len(), build.GP64())
	last, limit := build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: at, Index: count, Scale: uint8(size), Disp: -32 - reserve}, last)
	build.LEAQ(operand.Mem{Base: last, Disp: -96}, limit)
	acc := emit.Zero()

	loop := func(label string, vectors int, end reg.Register) {
		build.JMP(operand.LabelRef(label + "_test"))
		build.Label(label)
		for i := range vectors {
			fold(operand.Mem{Base: at, Disp: 32 * i}, acc)
		}
		build.ADDQ(operand.U32(32*vectors), at)
		build.Label(label + "_test")
		build.CMPQ(at, end)
		build.JB(operand.LabelRef(label))
	}
	loop("four", 4, limit)
	loop("one", 1, last)
	fold(operand.Mem{Base: last}, acc)
	return acc
}

// returnNoSigns returns whether no byte of acc has its top bit set.
func returnNoSigns(acc reg.VecVirtual) {
	signs, result := build.GP32(), build.GP8()
	build.VPMOVMSKB(acc, signs)
	build.TESTL(signs, signs)
	build.SETEQ(result)
	finish(result)
}

// returnIsZero returns whether no bit of acc is set.
func returnIsZero(acc reg.VecVirtual) {
	result := build.GP8()
	build.VPTEST(acc, acc)
	build.SETEQ(result)
	finish(result)
}

func finish(result reg.Register) {
	build.Store(result, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

func ascending(size int, greater emit.Instruction) {
	emit.Kernel(fmt.Sprintf("ascending%dAVX2", 8*size), fmt.Sprintf("func(s []int%d) bool", 8*size))
	returnNoSigns(sweep(size, size, func(at operand.Mem, acc reg.VecVirtual) {
		v := build.YMM()
		build.VMOVDQU(at, v)
		greater(at.Offset(size), v, v)
		build.VPOR(v, acc, acc)
	}))
}

func strictlyAscending(size int, greater emit.Instruction) {
	emit.Kernel(fmt.Sprintf("strictlyAscending%dAVX2", 8*size), fmt.Sprintf("func(s []int%d) bool", 8*size))
	no := emit.Zero()
	returnNoSigns(sweep(size, size, func(at operand.Mem, acc reg.VecVirtual) {
		rises := build.YMM()
		build.VMOVDQU(at.Offset(size), rises)
		greater(at, rises, rises)
		build.VPCMPEQB(no, rises, rises)
		build.VPOR(rises, acc, acc)
	}))
}

// membersWithin takes at least 8 tags, each below 8, so that one register holds their lengths.
func membersWithin() {
	emit.Kernel("membersWithinAVX2", "func(s []int32, tags []byte, lengths *[256]int32) bool")
	first := build.Load(build.Param("s").Base(), build.GP64())
	tags := build.Load(build.Param("tags").Base(), build.GP64())
	lengths := build.Load(build.Param("lengths"), build.GP64())
	lastRows := emit.Zero()
	build.VPCMPEQD(lastRows, lastRows, lastRows)
	build.VPADDD(operand.Mem{Base: lengths}, lastRows, lastRows)
	returnNoSigns(sweep(4, 0, func(at operand.Mem, acc reg.VecVirtual) {
		index, room := build.GP64(), build.YMM()
		build.LEAQ(at, index)
		build.SUBQ(first, index)
		build.SHRQ(operand.U8(2), index)
		build.VPMOVZXBD(operand.Mem{Base: tags, Index: index, Scale: 1}, room)
		build.VPERMD(lastRows, room, room)
		build.VPSUBD(at, room, room)
		build.VPOR(at, room, room)
		build.VPSRAD(operand.U8(31), room, room)
		build.VPOR(room, acc, acc)
	}))
}

func largest(size int, maximum emit.Instruction) {
	emit.Kernel(fmt.Sprintf("max%dAVX2", 8*size), fmt.Sprintf("func(s []uint%d) uint%[1]d", 8*size))
	acc := sweep(size, 0, func(at operand.Mem, acc reg.VecVirtual) { maximum(at, acc, acc) })
	low, high := acc.AsX(), build.XMM()
	build.VEXTRACTI128(operand.U8(1), acc, high)
	maximum(high, low, low)
	for shift := 8; shift >= size; shift /= 2 {
		build.VPSRLDQ(operand.U8(shift), low, high)
		maximum(high, low, low)
	}
	result := build.GP32()
	build.VMOVD(low, result)
	finish(map[int]reg.Register{1: result.As8(), 2: result.As16(), 4: result}[size])
}

// rangesWithin emits a kernel over the starts in s, and as many sizes.
func rangesWithin(size int, spread, subtract, shiftRight emit.Instruction) {
	emit.Kernel(fmt.Sprintf("rangesWithin%dAVX2", 8*size), fmt.Sprintf("func(s, sizes []int%d, limit int64) bool", 8*size))
	limit := broadcast(build.Load(build.Param("limit"), build.GP64()), spread)
	toSizes := build.Load(build.Param("sizes").Base(), build.GP64())
	build.SUBQ(build.Load(build.Param("s").Base(), build.GP64()), toSizes)
	signs := sweep(size, 0, func(at operand.Mem, signs reg.VecVirtual) {
		starts, sizes := emit.Y(emit.Load, at), emit.Y(emit.Load, at.Idx(toSizes, 1))
		room := emit.Y(subtract, starts, limit)
		note(emit.Y(emit.Or, emit.Y(emit.Or, starts, sizes), emit.Y(emit.Or, room, emit.Y(subtract, sizes, room))), signs)
	})
	returnIsZero(emit.Y(shiftRight, operand.U8(8*size-1), signs))
}

func ascii() {
	emit.Kernel("asciiAVX2", "func(s []byte) bool")
	returnNoSigns(sweep(1, 0, func(at operand.Mem, acc reg.VecVirtual) {
		build.VPOR(at, acc, acc)
	}))
}

func prefetch() {
	emit.Kernel("prefetchSSE", "func(s []byte)")
	at := build.Load(build.Param("s").Base(), build.GP64())
	end := build.Load(build.Param("s").Len(), build.GP64())
	build.ADDQ(at, end)
	build.ANDQ(operand.I8(-64), at)
	build.Label("line")
	build.PREFETCHT0(operand.Mem{Base: at})
	build.ADDQ(operand.U8(64), at)
	build.CMPQ(at, end)
	build.JB(operand.LabelRef("line"))
	build.RET()
}
