// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// constant emits a vector that repeats a pattern of bytes.
func constant(name string, pattern ...byte) operand.Mem {
	return emit.Data(name, bytes.Repeat(pattern, 32/len(pattern)))
}

func andNot(mask, v reg.VecVirtual) reg.VecVirtual { return emit.Y(emit.AndNot, v, mask) }
func note(fault, faults reg.VecVirtual)            { build.VPOR(fault, faults, faults) }

func allOnes() reg.VecVirtual {
	v := emit.Zero()
	build.VPCMPEQD(v, v, v)
	return v
}

// broadcast fills a vector from a 64-bit register, in lanes of the instruction's width.
func broadcast(value reg.Register, spread emit.Instruction) reg.VecVirtual {
	v := build.YMM()
	build.VMOVQ(value, v.AsX())
	spread(v.AsX(), v)
	return v
}
