// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command gen writes the kernels that decode LZ4 blocks. It is a module of its
// own so that avo stays out of users' builds.
//
// The kernels read strangers' bytes. Before each sequence, a lane has
//
//	block start <= src <= srcEnd    and    history <= dst <= dstEnd
//
// and each step in lane.go says why it keeps that, reads only the block and the
// output, and writes nothing before dst or from dstEnd+32 on. No length can wrap
// an address: a block of under 2^48 bytes adds at most 255 for each. A byte of
// the block is checked after it is loaded, so one that changes does no harm.
//
// What a kernel stores, even past the end of a sequence, is made of the block's
// bytes and of output that is already decoded, never of what dst held before.
package main

import (
	"encoding/binary"
	"flag"
	"log"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// As in package lz4.
const (
	stopSecond = 1 << iota
	stopCorrupt
)

const vector = 16 // bytes; wider copies are slower on the short matches of columns

func main() {
	build.Package("../cursor.go") // for the layout of a cursor
	build.ConstraintExpr("!purego")
	tables := declareTables()
	kernel("decodeOneAVX2", tables, "a")
	kernel("decodeTwoAVX2", tables, "a", "b")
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

// Where each table starts. Row n of the first two is for an offset of n, up to
// one vector.
const (
	repeatTable = 0                               // a shuffle that repeats the first n bytes
	strideTable = repeatTable + (vector+1)*vector // the largest multiple of n in a vector
	rampTable   = strideTable + (vector+1)*vector // 0, 1, 2...: from byte n on, a shuffle that drops n bytes
)

func declareTables() operand.Mem {
	var data [rampTable + 2*vector]byte
	for n := 1; n <= vector; n++ {
		for i := range vector {
			data[repeatTable+n*vector+i] = byte(i % n)
		}
		data[strideTable+n*vector] = byte(vector / n * n)
	}
	for i := range 2 * vector {
		data[rampTable+i] = byte(i)
	}
	tables := build.GLOBL("tables", build.RODATA|build.NOPTR)
	for at := 0; at < len(data); at += 8 {
		build.DATA(at, operand.U64(binary.LittleEndian.Uint64(data[at:])))
	}
	return tables
}

// kernel emits a function that decodes a sequence for each cursor in turn, until
// the block of one ends or proves corrupt.
func kernel(name string, tables operand.Mem, cursors ...string) {
	build.TEXT(name, build.NOSPLIT, "func("+strings.Join(cursors, ", ")+" *cursor) int")
	build.Pragma("noescape")
	base := build.GP64()
	build.LEAQ(tables, base)
	var lanes []*lane
	for _, cursor := range cursors {
		lanes = append(lanes, loadLane(cursor, base))
	}

	build.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(64)}})
	for _, l := range lanes {
		l.shortSequence()
	}
	build.JMP(lanes[0].ref("sequence"))

	stop := build.GP64()
	for i, l := range lanes {
		l.carefulLiterals()
		l.longMatch()
		l.label("corrupt")
		build.MOVQ(operand.U32(i*stopSecond|stopCorrupt), stop)
		build.JMP(operand.LabelRef("stop"))
		l.label("end")
		build.MOVQ(operand.U32(i*stopSecond), stop)
		build.JMP(operand.LabelRef("stop"))
	}

	build.Label("stop")
	for _, l := range lanes {
		l.save()
	}
	build.Store(stop, build.ReturnIndex(0))
	build.RET()
}
