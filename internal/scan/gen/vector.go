// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"encoding/binary"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// instruction is a vector operation, whose last operand is its result.
type instruction func(...operand.Op)

// constant emits a vector that repeats a pattern of bytes.
func constant(name string, pattern ...byte) operand.Mem {
	vector := bytes.Repeat(pattern, 32/len(pattern))
	at := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i := 0; i < len(vector); i += 8 {
		build.DATA(i, operand.U64(binary.LittleEndian.Uint64(vector[i:])))
	}
	return at
}

func zero() reg.VecVirtual {
	v := build.YMM()
	build.VPXOR(v, v, v)
	return v
}

func load(at operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VMOVDQU(at, v)
	return v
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

// broadcast fills a vector from a 64-bit register, in lanes of the instruction's width.
func broadcast(value reg.Register, spread instruction) reg.VecVirtual {
	v := build.YMM()
	build.VMOVQ(value, v.AsX())
	spread(v.AsX(), v)
	return v
}
