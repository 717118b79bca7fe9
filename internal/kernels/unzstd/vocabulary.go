// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// This file is the vocabulary of the others. A function that returns a register
// emits the instructions that fill a new one.

func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	emit.Must(err)
	return resolved.Addr
}

func arg(name string) Mem      { return address(Param(name)) }
func baseOf(slice string) Mem  { return address(Param(slice).Base()) }
func lenOf(slice string) Mem   { return address(Param(slice).Len()) }
func result(name string) Mem   { return address(Return(name)) }
func imm(n int) Op             { return I32(n) }
func to(label string) LabelRef { return LabelRef(label) }

func at(base reg.Register, disp int) Mem { return Mem{Base: base, Disp: disp} }

func sum(base, index reg.Register, disp int) Mem {
	return Mem{Base: base, Index: index, Scale: 1, Disp: disp}
}

func load(from Op) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

func load32(from Mem) reg.GPVirtual {
	r := GP64()
	MOVL(from, r.As32())
	return r
}

// lowByte widens a byte of memory or of a register.
func lowByte(from Op) reg.GPVirtual {
	r := GP64()
	MOVBLZX(from, r.As32())
	return r
}

func zero() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func lea(m Mem) reg.GPVirtual {
	r := GP64()
	LEAQ(m, r)
	return r
}

// lowBits keeps as many bits as the low byte of count says.
func lowBits(bits, count reg.Register) reg.GPVirtual {
	r := GP64()
	BZHIQ(count, bits, r)
	return r
}

// atMost lowers r to limit, as signed numbers.
func atMost(r reg.Register, limit Op) {
	CMPQ(r, limit)
	CMOVQGT(limit, r)
}

// local returns a stack slot that holds r. Limits live there, since they are only compared.
func local(r reg.Register) Mem {
	slot := AllocLocal(8)
	MOVQ(r, slot)
	return slot
}

// endOf returns a stack slot that holds the address after a slice.
func endOf(slice string) Mem {
	end := load(baseOf(slice))
	ADDQ(lenOf(slice), end)
	return local(end)
}

// hotLoop is a label that starts a line of the instruction cache.
func hotLoop(label string) {
	emit.AlignToLine()
	Label(label)
}

// repeatBelow steps an index, and jumps back while it is below end.
func repeatBelow(label string, index reg.Register, step int, end Op) {
	ADDQ(imm(step), index)
	CMPQ(index, end)
	JB(to(label))
}

// shuffleBy gives its second operand, in the order that the first gives.
var shuffleBy = VPSHUFB

// broadcast fills a vector with a register's low part, by one of the VPBROADCASTs.
func broadcast(instruction func(...Op), r reg.GPVirtual) reg.VecVirtual {
	return emit.Y(instruction, emit.X(func(ops ...Op) { VMOVD(ops[0], ops[1]) }, r.As32()))
}

// vectors are the constants that the kernels have asked for.
var vectors [][8]uint32

const vectorsName = "vectors"

// words addresses a constant of 32 bytes, which repeats the given words.
func words(pattern ...uint32) Mem {
	v := [8]uint32(slices.Repeat(pattern, 8/len(pattern)))
	if !slices.Contains(vectors, v) {
		vectors = append(vectors, v)
	}
	return NewDataAddr(NewStaticSymbol(vectorsName), wideVector*slices.Index(vectors, v))
}

// each addresses a constant with n in each 32-bit lane.
func each(n int) Mem { return words(uint32(n)) }

func declareVectors() {
	GLOBL(vectorsName, RODATA|NOPTR)
	for i, v := range vectors {
		for k := 0; k < len(v); k += 2 {
			DATA(wideVector*i+4*k, U64(v[k])|U64(v[k+1])<<32)
		}
	}
}
