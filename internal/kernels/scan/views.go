// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

const (
	viewSize    = 16
	inlineSize  = 12
	groupSize   = 8 * viewSize // the views that one turn takes, in four vectors
	lengthField = 8            // where a slice's header, of three words, has its length
)

// viewConstants holds the constants of the kernels for views.
type viewConstants struct{ inlineSize, byteIndexes operand.Mem }

func newViewConstants() *viewConstants {
	return &viewConstants{
		inlineSize:  constant("inlineSize", inlineSize, 0, 0, 0),
		byteIndexes: constant("byteIndexes", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
	}
}

// eachGroup emits a loop over the parameter views, and returns whether check set no
// bit of its faults. The last group overlaps the one before it, so views must fill one.
// check may jump to "next" for the next group, or to "done".
func eachGroup(check func(at operand.Mem, faults reg.VecVirtual)) {
	at := build.Load(build.Param("views").Base(), build.GP64())
	last := build.Load(build.Param("views").Len(), build.GP64())
	build.LEAQ(operand.Mem{Base: at, Index: last, Scale: 1, Disp: -groupSize}, last)
	faults := emit.Zero()

	build.Label("group")
	prefetchGroup(at)
	check(operand.Mem{Base: at}, faults)
	build.Label("next")
	build.CMPQ(at, last)
	build.JAE(operand.LabelRef("done"))
	build.ADDQ(operand.U32(groupSize), at)
	build.CMPQ(at, last)
	build.CMOVQHI(last, at)
	build.JMP(operand.LabelRef("group"))
	build.Label("done")
	returnIsZero(faults)
}

func (c *viewConstants) isInline(sizes reg.VecVirtual) reg.VecVirtual {
	return emit.Y(build.VPCMPEQD, sizes, emit.Y(build.VPMINUD, c.inlineSize, sizes))
}

// prefetchGroup asks for a later group to be cached. A prefetch never faults, so it may look past
// the end. The processor's own prefetcher stops at each page, and a long column is seldom in cache.
func prefetchGroup(at reg.Register) {
	const ahead, line = 2048, 64
	for i := 0; i < groupSize; i += line {
		build.PREFETCHT0(operand.Mem{Base: at, Disp: ahead + i})
	}
}

// group is eight views, two to a vector.
type group [4]reg.VecVirtual

func loadGroup(at operand.Mem) (g group) {
	for i := range g {
		g[i] = emit.Y(emit.Load, at.Offset(32*i))
	}
	return g
}

// transpose returns a vector for each word of the views but their prefix. Its low half has views
// 0, 2, 4 and 6, and its high half the others.
func transpose(g group) (sizes, buffers, starts reg.VecVirtual) {
	sizes = emit.Y(build.VPUNPCKLQDQ, emit.Y(build.VPUNPCKLDQ, g[3], g[2]), emit.Y(build.VPUNPCKLDQ, g[1], g[0]))
	back01, back23 := emit.Y(build.VPUNPCKHDQ, g[1], g[0]), emit.Y(build.VPUNPCKHDQ, g[3], g[2])
	return sizes, emit.Y(build.VPUNPCKLQDQ, back23, back01), emit.Y(build.VPUNPCKHQDQ, back23, back01)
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
// Its loads are in bounds whatever the views hold. A header is read only at an index
// that has been compared with the number of buffers, and the bytes of a buffer only after
// all of the group's views have proved to be in range.
func (c *viewConstants) longViews(name string, depth viewDepth) {
	emit.Kernel(name, "func(views []byte, buffers [][]byte) bool")
	headers := build.Load(build.Param("buffers").Base(), build.GP64())
	count := build.Load(build.Param("buffers").Len(), build.GP64())
	build.DECQ(count)
	lastBuffer := broadcast(count, build.VPBROADCASTD)

	// A gather is slow on many processors, and neighbours mostly share their buffer. So
	// each lane remembers its last buffer, with the low 32 bits of that one's length.
	buffers, lengths := emit.Zero(), build.YMM()
	build.VPBROADCASTD(operand.Mem{Base: headers, Disp: lengthField}, lengths)

	eachGroup(func(at operand.Mem, faults reg.VecVirtual) {
		sizes, indexes, starts := transpose(loadGroup(at))
		inline := c.isInline(sizes)
		sizes = andNot(inline, sizes)
		starts = andNot(inline, starts)

		changes := andNot(inline, emit.Y(emit.Xor, buffers, indexes))
		build.VPTEST(changes, changes)
		build.JE(operand.LabelRef("known"))
		build.VPXOR(changes, buffers, buffers)
		note(emit.Y(emit.Xor, buffers, emit.Y(build.VPMINUD, lastBuffer, buffers)), faults)
		stopAtFault(faults)
		words := emit.Y(build.VPADDD, buffers, emit.Y(build.VPADDD, buffers, buffers)) // three to a header
		build.VPGATHERDD(allOnes(), operand.Mem{Base: headers, Index: words, Scale: 8, Disp: lengthField}, lengths)
		build.Label("known")

		ends := emit.Y(build.VPADDD, starts, sizes)
		anySign := emit.Y(emit.Or, ends, emit.Y(emit.Or, starts, sizes))
		note(emit.Y(build.VPSRLD, operand.U8(31), anySign), faults)
		note(emit.Y(emit.Xor, lengths, emit.Y(build.VPMAXUD, ends, lengths)), faults)
		if depth == toRange {
			return
		}

		stopAtFault(faults)
		build.VPTEST(sizes, sizes)
		build.JE(operand.LabelRef("next"))
		wrong := build.GP32()
		build.XORL(wrong, wrong)
		for view := 0; view < groupSize; view += viewSize {
			lookAtValue(at.Offset(view), headers, depth, wrong)
		}
		note(broadcast(wrong.As64(), build.VPBROADCASTD), faults)
	})
}

func stopAtFault(faults reg.VecVirtual) {
	build.VPTEST(faults, faults)
	build.JNE(operand.LabelRef("done"))
}

// lookAtValue sets bits of wrong if a view that is in range disagrees with its value.
// Inline and long views mix unpredictably, so it does not branch: for an inline one it
// reads the view's own bytes, which agree with themselves.
func lookAtValue(view operand.Mem, headers reg.Register, depth viewDepth, wrong reg.GPVirtual) {
	const prefixField, bufferField, startField = 4, 8, 12
	size, words, start, value, own := build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.MOVL(view, size.As32())
	build.MOVL(view.Offset(startField), start.As32())
	build.LEAQ(view.Offset(prefixField), own)
	build.XORL(words.As32(), words.As32())
	build.CMPL(size.As32(), operand.U8(inlineSize))
	build.CMOVLHI(view.Offset(bufferField), words.As32())
	build.LEAQ(operand.Mem{Base: words, Index: words, Scale: 2}, words)
	header := operand.Mem{Base: headers, Index: words, Scale: 8}
	build.MOVQ(header, value)
	build.LEAQ(operand.Mem{Base: value, Index: start, Scale: 1}, value)
	build.CMOVQLS(own, value)

	prefix := build.GP32()
	if depth == toRunes {
		// Where no byte follows the value, the top byte of the size stands in for one.
		next, end := build.GP64(), build.GP64()
		build.LEAQ(view.Offset(prefixField-1), own)
		build.LEAQ(operand.Mem{Base: value, Index: size, Scale: 1}, next)
		build.CMOVQLS(own, next)
		first := build.GP64()
		build.MOVQ(value, first)
		build.CMOVQLS(own, first)
		build.LEAQ(operand.Mem{Base: start, Index: size, Scale: 1}, end)
		build.CMPQ(end, header.Offset(lengthField))
		build.CMOVQCC(own, next)
		noteContinuation(first, wrong)
		noteContinuation(next, wrong)
	}
	build.MOVL(operand.Mem{Base: value}, prefix)
	build.XORL(view.Offset(prefixField), prefix)
	build.ORL(prefix, wrong)
}

// noteContinuation sets a bit of wrong if the byte at an address continues a rune, which
// are those below -64.
func noteContinuation(address, wrong reg.GPVirtual) {
	b := build.GP32()
	build.MOVBLSX(operand.Mem{Base: address}, b)
	build.ADDL(operand.U8(64), b)
	build.SHRL(operand.U8(31), b)
	build.ORL(b, wrong)
}

// inlineViews emits a kernel for the views that hold their values. It checks their
// padding, and their text too unless text is nil.
func (c *viewConstants) inlineViews(name string, text *utf8Checker) {
	emit.Kernel(name, "func(views []byte) bool")
	eachGroup(func(at operand.Mem, faults reg.VecVirtual) {
		// Each value moves to the start of its half, where at least four zeros follow it.
		var values [4]reg.VecVirtual
		all := emit.Zero()
		for i := range values {
			v := emit.Y(emit.Load, at.Offset(32*i))
			inline := c.isInline(emit.Y(build.VPSHUFD, operand.U8(0), v))
			values[i] = emit.Y(emit.And, inline, emit.Y(emit.Binary(build.VPSRLDQ), operand.U8(4), v))
			used := emit.Y(build.VPCMPGTB, c.byteIndexes, emit.Y(build.VPSHUFB, emit.Zero(), v))
			note(andNot(used, values[i]), faults)
			note(values[i], all)
		}
		if text == nil {
			return
		}
		build.VPTEST(text.signs, all)
		build.JE(operand.LabelRef("next"))
		for _, v := range values {
			var before [3]reg.VecVirtual
			for i := range before {
				before[i] = emit.Y(emit.Binary(build.VPSLLDQ), operand.U8(i+1), v)
			}
			text.check(v, before, faults)
		}
	})
}
