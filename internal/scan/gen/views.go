// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	viewSize    = 16
	inlineSize  = 12
	groupSize   = 8 * viewSize // the views that one turn takes, in four vectors
	lengthField = 8            // where a slice's header, of three words, has its length
)

// viewConstants holds the constants of the kernels for views.
type viewConstants struct{ inlineSize, three, byteIndexes, topTwoBits, continuation operand.Mem }

func newViewConstants() *viewConstants {
	return &viewConstants{
		inlineSize:   constant("inlineSize", inlineSize, 0, 0, 0),
		three:        constant("three", 3, 0, 0, 0),
		byteIndexes:  constant("byteIndexes", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
		topTwoBits:   constant("topTwoBits", 0xC0, 0, 0, 0),
		continuation: constant("continuation", 0x80, 0, 0, 0),
	}
}

// eachGroup emits a loop over the parameter views, and returns whether check set no
// bit of its faults. The last group overlaps the one before it, so views must fill one.
func eachGroup(check func(at operand.Mem, faults reg.VecVirtual)) {
	at := build.Load(build.Param("views").Base(), build.GP64())
	last := build.Load(build.Param("views").Len(), build.GP64())
	build.LEAQ(operand.Mem{Base: at, Index: last, Scale: 1, Disp: -groupSize}, last)
	faults := zero()

	build.Label("group")
	check(operand.Mem{Base: at}, faults)
	build.CMPQ(at, last)
	build.JAE(operand.LabelRef("done"))
	build.ADDQ(operand.U32(groupSize), at)
	build.CMPQ(at, last)
	build.CMOVQHI(last, at)
	build.JMP(operand.LabelRef("group"))
	build.Label("done")
	returnIsZero(faults)
}

// apply returns the result of an instruction, whose operands are in Go's order.
func apply(op instruction, operands ...operand.Op) reg.VecVirtual {
	result := build.YMM()
	op(append(operands, result)...)
	return result
}

// apply2 is apply for the instructions that avo declares with a fixed number of operands.
func apply2(op func(a, b, result operand.Op), a, b operand.Op) reg.VecVirtual {
	result := build.YMM()
	op(a, b, result)
	return result
}

func andNot(mask, v reg.VecVirtual) reg.VecVirtual { return apply2(build.VPANDN, v, mask) }
func note(fault, faults reg.VecVirtual)            { build.VPOR(fault, faults, faults) }

func allOnes() reg.VecVirtual {
	v := zero()
	build.VPCMPEQD(v, v, v)
	return v
}

func (c *viewConstants) isInline(sizes reg.VecVirtual) reg.VecVirtual {
	return apply(build.VPCMPEQD, sizes, apply(build.VPMINUD, c.inlineSize, sizes))
}

// viewDepth is how far a kernel looks into the views that are not inline.
type viewDepth int

const (
	toRange viewDepth = iota
	toPrefix
	toRunes
)

// longViews emits a kernel for the views that point into buffers, of which there must
// be at least one.
//
// Its loads are in bounds whatever the views hold. A header is read at an index that
// is clamped to the last buffer. The bytes of a buffer are read only after all of the
// group's long views have proved to be in range, and only for those.
func (c *viewConstants) longViews(name string, depth viewDepth) {
	build.TEXT(name, build.NOSPLIT, "func(views []byte, buffers [][]byte) bool")
	build.Pragma("noescape")
	headers := build.Load(build.Param("buffers").Base(), build.GP64())
	count := build.Load(build.Param("buffers").Len(), build.GP64())
	lastBuffer := build.YMM()
	build.DECQ(count)
	build.VMOVQ(count, lastBuffer.AsX())
	build.VPBROADCASTD(lastBuffer.AsX(), lastBuffer)

	eachGroup(func(at operand.Mem, faults reg.VecVirtual) {
		// Four vectors of two views each become one vector for each of their words.
		v0, v1, v2, v3 := load(at), load(at.Offset(32)), load(at.Offset(64)), load(at.Offset(96))
		front01, front23 := apply(build.VPUNPCKLDQ, v1, v0), apply(build.VPUNPCKLDQ, v3, v2)
		back01, back23 := apply(build.VPUNPCKHDQ, v1, v0), apply(build.VPUNPCKHDQ, v3, v2)
		sizes := apply(build.VPUNPCKLQDQ, front23, front01)
		inline := c.isInline(sizes)
		sizes = andNot(inline, sizes)
		buffers := andNot(inline, apply(build.VPUNPCKLQDQ, back23, back01))
		starts := andNot(inline, apply(build.VPUNPCKHQDQ, back23, back01))

		ends := apply(build.VPADDD, starts, sizes)
		anySign := apply2(build.VPOR, ends, apply2(build.VPOR, starts, sizes))
		note(apply(build.VPSRLD, operand.U8(31), anySign), faults)

		clamped := apply(build.VPMINUD, lastBuffer, buffers)
		note(apply2(build.VPXOR, clamped, buffers), faults)
		words := apply(build.VPADDD, clamped, apply(build.VPADDD, clamped, clamped)) // three to a header
		lengths := zero()
		build.VPGATHERDD(allOnes(), operand.Mem{Base: headers, Index: words, Scale: 8, Disp: lengthField}, lengths)
		note(apply2(build.VPXOR, lengths, apply(build.VPMAXUD, ends, lengths)), faults)
		if depth == toRange {
			return
		}

		build.VPTEST(faults, faults)
		build.JNE(operand.LabelRef("done"))
		bases := gatherBases(headers, words)
		first := gatherWords(bases, starts, andNot(inline, allOnes()))
		prefixes := andNot(inline, apply(build.VPUNPCKHQDQ, front23, front01))
		note(apply2(build.VPXOR, prefixes, first), faults)
		if depth == toPrefix {
			return
		}

		// The byte after a value is the top one of the word that starts three before it.
		c.noteContinuation(first, faults)
		hasNext := andNot(apply2(build.VPOR, inline, apply(build.VPCMPEQD, ends, lengths)), allOnes())
		next := gatherWords(bases, apply(build.VPSUBD, c.three, ends), hasNext)
		c.noteContinuation(apply(build.VPSRLD, operand.U8(24), next), faults)
	})
}

// noteContinuation notes each word whose low byte continues a rune.
func (c *viewConstants) noteContinuation(words, faults reg.VecVirtual) {
	note(apply(build.VPCMPEQD, c.continuation, apply2(build.VPAND, c.topTwoBits, words)), faults)
}

// halves returns the two halves of v, of which the first shares its register.
func halves(v reg.VecVirtual) [2]reg.Register {
	high := build.XMM()
	build.VEXTRACTI128(operand.U8(1), v, high)
	return [2]reg.Register{v.AsX(), high}
}

// gatherBases returns the eight pointers at the given words of headers, in two vectors.
func gatherBases(headers reg.Register, words reg.VecVirtual) (bases [2]reg.VecVirtual) {
	for i, half := range halves(words) {
		bases[i] = zero()
		build.VPGATHERDQ(allOnes(), operand.Mem{Base: headers, Index: half, Scale: 8}, bases[i])
	}
	return bases
}

// gatherWords returns the four bytes at each offset from its base, or zero where mask
// is clear. It uses mask up.
func gatherWords(bases [2]reg.VecVirtual, offsets, mask reg.VecVirtual) reg.VecVirtual {
	origin := build.GP64()
	build.XORQ(origin, origin)
	masks := halves(mask)
	var words [2]reg.VecVirtual
	for i, half := range halves(offsets) {
		addresses := apply(build.VPADDQ, bases[i], apply(build.VPMOVZXDQ, half))
		words[i] = zero()
		build.VPGATHERQD(masks[i], operand.Mem{Base: origin, Index: addresses, Scale: 1}, words[i].AsX())
	}
	build.VINSERTI128(operand.U8(1), words[1].AsX(), words[0], words[0])
	return words[0]
}

// inlineViews emits a kernel for the views that hold their values. It checks their
// padding, and their text too unless text is nil.
func (c *viewConstants) inlineViews(name string, text *utf8Checker) {
	build.TEXT(name, build.NOSPLIT, "func(views []byte) bool")
	build.Pragma("noescape")
	eachGroup(func(at operand.Mem, faults reg.VecVirtual) {
		// Each value moves to the start of its half, where at least four zeros follow it.
		var values [4]reg.VecVirtual
		all := zero()
		for i := range values {
			v := load(at.Offset(32 * i))
			inline := c.isInline(apply(build.VPSHUFD, operand.U8(0), v))
			values[i] = apply2(build.VPAND, inline, apply2(build.VPSRLDQ, operand.U8(4), v))
			used := apply(build.VPCMPGTB, c.byteIndexes, apply(build.VPSHUFB, zero(), v))
			note(andNot(used, values[i]), faults)
			note(values[i], all)
		}
		if text == nil {
			return
		}
		build.VPTEST(text.signs, all)
		build.JE(operand.LabelRef("ascii"))
		for _, v := range values {
			var before [3]reg.VecVirtual
			for i := range before {
				before[i] = apply2(build.VPSLLDQ, operand.U8(i+1), v)
			}
			text.check(v, before, faults)
		}
		build.Label("ascii")
	})
}
