// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package emit is what the generators of our assembly kernels share. Each of those writes the
// kernels of the package that it is named for. They are a module of their own, so that avo stays
// out of users' builds.
//
// Operands are in Go's order, with the destination last.
package emit

import (
	"bytes"
	"encoding/binary"
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Files writes the assembly and its stubs, and adds the licence. The assembly also includes
// go_asm.h, in which the compiler gives the offsets of fields.
func Files() {
	const (
		licence = "// Copyright 2026 The arrowwire Authors\n// SPDX-License-Identifier: Apache-2.0\n\n"
		flags   = "#include \"textflag.h\"\n"
		offsets = "#include \"go_asm.h\"\n"
	)
	build.Generate()
	for _, output := range []string{"out", "stubs"} {
		path := flag.Lookup(output).Value.String()
		code, err := os.ReadFile(path)
		Must(err)
		code = bytes.Replace(code, []byte(flags), []byte(offsets+flags), 1)
		Must(os.WriteFile(path, append([]byte(licence), code...), 0o644))
	}
}

// Must ends the generator on an error.
func Must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Kernel starts a function.
func Kernel(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// AlignToLine makes what follows start a line of the instruction cache.
func AlignToLine() {
	build.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(64)}})
}

// Instruction is a vector operation, whose last operand is its result.
type Instruction func(...operand.Op)

// Binary adapts an instruction that avo gives exactly three operands.
func Binary(op func(a, b, result operand.Op)) Instruction {
	return func(ops ...operand.Op) { op(ops[0], ops[1], ops[2]) }
}

// Some of those. AndNot gives its first operand, where the second is clear.
var (
	And    = Binary(build.VPAND)
	AndNot = Binary(build.VPANDN)
	Or     = Binary(build.VPOR)
	Xor    = Binary(build.VPXOR)
)

// Load is the instruction that fills a vector from memory.
func Load(ops ...operand.Op) { build.VMOVDQU(ops[0], ops[1]) }

// X emits an instruction whose result is a new vector of 16 bytes.
func X(op Instruction, sources ...operand.Op) reg.VecVirtual {
	result := build.XMM()
	op(append(sources, result)...)
	return result
}

// Y is X for 32 bytes.
func Y(op Instruction, sources ...operand.Op) reg.VecVirtual {
	result := build.YMM()
	op(append(sources, result)...)
	return result
}

// Zero returns a new vector of 32 zero bytes.
func Zero() reg.VecVirtual {
	v := build.YMM()
	build.VPXOR(v, v, v)
	return v
}

// Data declares some read-only bytes, which are whole words.
func Data(name string, data []byte) operand.Mem {
	start := build.GLOBL(name, build.RODATA|build.NOPTR)
	for at := 0; at < len(data); at += 8 {
		build.DATA(at, operand.U64(binary.LittleEndian.Uint64(data[at:])))
	}
	return start
}
