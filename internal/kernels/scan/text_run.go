// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// follow emits the kernel of TextRun.Follow. It stops before the first group that does not go on
// with the run as a whole, and returns how many it took, with the run's new end.
//
// No address depends on what the views hold: a turn takes one group of src and of dst, and one
// byte of valid. src has a whole number of groups, at least one.
func (c *viewConstants) follow() {
	// The low half of a vector has an even view, and the high half the next.
	var bitsOfViews [len(group{})]operand.Mem
	for i := range bitsOfViews {
		half := func(view int) []byte { return bytes.Repeat([]byte{1 << view}, viewSize) }
		bitsOfViews[i] = constant(fmt.Sprint("bitsOfViews", i), slices.Concat(half(2*i), half(2*i+1))...)
	}

	emit.Kernel("followAVX2", "func(dst, src, valid []byte, stride int, buffer, start, shift uint64) (groups int, end uint64)")
	dst := build.Load(build.Param("dst").Base(), build.GP64())
	src := build.Load(build.Param("src").Base(), build.GP64())
	srcEnd := build.Load(build.Param("src").Len(), build.GP64())
	build.ADDQ(src, srcEnd)
	valid := build.Load(build.Param("valid").Base(), build.GP64())
	stride := build.Load(build.Param("stride"), build.GP64())
	buffer := broadcast(build.Load(build.Param("buffer"), build.GP64()), build.VPBROADCASTD)
	end := broadcast(build.Load(build.Param("start"), build.GP64()), build.VPBROADCASTD)
	shifts := broadcast(build.Load(build.Param("shift"), build.GP64()), build.VPBROADCASTQ)
	shiftOfPlace := emit.Y(emit.Binary(build.VPSLLDQ), operand.U8(8), shifts)
	groups := build.GP64()
	build.XORL(groups.As32(), groups.As32())

	build.Label("group")
	prefetchGroup(src)
	prefetchGroup(dst)
	views, bits := loadGroup(operand.Mem{Base: src}), emit.Y(build.VPBROADCASTB, operand.Mem{Base: valid})
	for i, bit := range bitsOfViews {
		isValid := emit.Y(build.VPCMPEQB, bit, emit.Y(emit.And, bit, bits))
		build.VPAND(isValid, views[i], views[i])
	}
	sizes, buffers, starts := transpose(views)
	inline := c.isInline(sizes)
	sizes = andNot(inline, sizes)
	ends, total := runningSums(sizes)
	build.VPADDD(end, ends, ends)
	elsewhere := emit.Y(emit.Xor, ends, emit.Y(build.VPADDD, starts, sizes))
	note(emit.Y(emit.Xor, buffer, buffers), elsewhere)
	faults := andNot(inline, elsewhere)
	// Eight sizes below 1<<27 cannot make an end below 1<<31 wrap around. The twin takes any others.
	note(emit.Y(build.VPSRLD, operand.U8(27), sizes), faults)
	note(emit.Y(build.VPSRLD, operand.U8(31), ends), faults)
	stopAtFault(faults)

	build.VPADDD(total, end, end)
	for i, v := range views {
		const everyWord = 0b01_01_01_01
		isInline := emit.Y(build.VPSHUFD, operand.U8(i*everyWord), inline)
		build.VMOVDQU(emit.Y(build.VPADDQ, andNot(isInline, shiftOfPlace), v), operand.Mem{Base: dst, Disp: 32 * i})
	}
	build.INCQ(groups)
	build.ADDQ(stride, valid)
	build.ADDQ(operand.U32(groupSize), dst)
	build.ADDQ(operand.U32(groupSize), src)
	build.CMPQ(src, srcEnd)
	build.JB(operand.LabelRef("group"))

	build.Label("done")
	last := build.GP64()
	build.VMOVD(end.AsX(), last.As32())
	build.Store(last, build.Return("end"))
	finish(groups)
}

// runningSums takes sizes in the order of transpose. It returns the sum up to and with each view,
// and the sum of all in every lane.
func runningSums(sizes reg.VecVirtual) (sums, total reg.VecVirtual) {
	const swapHalves, highHalfAndZeros, lastWord = 0x01, 0x81, 0xFF
	moveHalves := func(how uint8) reg.VecVirtual {
		moved := build.YMM()
		build.VPERM2I128(operand.U8(how), sizes, sizes, moved)
		return moved
	}
	// Both halves sum whole pairs of views. The even view of each then gives back the odd one's size.
	pairs := emit.Y(build.VPADDD, sizes, moveHalves(swapHalves))
	build.VPADDD(emit.Y(emit.Binary(build.VPSLLDQ), operand.U8(4), pairs), pairs, pairs)
	build.VPADDD(emit.Y(emit.Binary(build.VPSLLDQ), operand.U8(8), pairs), pairs, pairs)
	return emit.Y(build.VPSUBD, moveHalves(highHalfAndZeros), pairs), emit.Y(build.VPSHUFD, operand.U8(lastWord), pairs)
}
