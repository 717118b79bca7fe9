// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command gen writes the AVX2 kernels of package scan. It is a module of its
// own so that avo stays out of users' builds.
package main

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// instruction is a vector operation, whose last operand is its result.
type instruction func(...operand.Op)

func main() {
	build.ConstraintExpr("!purego")
	ascending(4, build.VPCMPGTD)
	ascending(8, build.VPCMPGTQ)
	largest(1, build.VPMAXUB)
	largest(2, build.VPMAXUW)
	largest(4, build.VPMAXUD)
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
	build.Generate()

	for _, output := range []string{"out", "stubs"} {
		if err := addLicence(flag.Lookup(output).Value.String()); err != nil {
			log.Fatal(err)
		}
	}
}

func addLicence(path string) error {
	const licence = "// Copyright 2026 The arrowwire Authors\n// SPDX-License-Identifier: Apache-2.0\n\n"
	code, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append([]byte(licence), code...), 0o644)
}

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

// sweep emits a function whose fold runs on every 32 bytes of s but its last
// reserve. The last vector overlaps the one before it, so there is no scalar
// tail, and s must fill one vector. It returns what fold accumulated.
func sweep(name, signature string, size, reserve int, fold func(at operand.Mem, acc reg.VecVirtual)) reg.VecVirtual {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	at := build.Load(build.Param("s").Base(), build.GP64())
	count := build.Load(build.Param("s").Len(), build.GP64())
	last, limit := build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: at, Index: count, Scale: uint8(size), Disp: -32 - reserve}, last)
	build.LEAQ(operand.Mem{Base: last, Disp: -96}, limit)
	acc := zero()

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

func ascending(size int, greater instruction) {
	name, signature := fmt.Sprintf("ascending%dAVX2", 8*size), fmt.Sprintf("func(s []int%d) bool", 8*size)
	returnNoSigns(sweep(name, signature, size, size, func(at operand.Mem, acc reg.VecVirtual) {
		v := build.YMM()
		build.VMOVDQU(at, v)
		greater(at.Offset(size), v, v)
		build.VPOR(v, acc, acc)
	}))
}

func largest(size int, maximum instruction) {
	name, signature := fmt.Sprintf("max%dAVX2", 8*size), fmt.Sprintf("func(s []uint%d) uint%[1]d", 8*size)
	acc := sweep(name, signature, size, 0, func(at operand.Mem, acc reg.VecVirtual) { maximum(at, acc, acc) })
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

func ascii() {
	returnNoSigns(sweep("asciiAVX2", "func(s []byte) bool", 1, 0, func(at operand.Mem, acc reg.VecVirtual) {
		build.VPOR(at, acc, acc)
	}))
}

func prefetch() {
	build.TEXT("prefetchSSE", build.NOSPLIT, "func(s []byte)")
	build.Pragma("noescape")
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
