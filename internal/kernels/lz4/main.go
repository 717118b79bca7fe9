// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command lz4 writes the kernels that decode LZ4 blocks.
//
// The kernels read strangers' bytes. Before each sequence, a lane has
//
//	block start <= src <= srcEnd    and    history <= dst <= dstEnd
//
// and each step in lane.go says why it keeps that, reads only the block and the
// output, and writes nothing before dst or from dstEnd+32 on. No length can wrap
// an address, as none is read far past a stride. A byte of the block is checked
// after it is loaded, so one that changes does no harm.
//
// dstEnd is the end of the output, or of one stride if that is nearer. A lane that
// meets a sequence that does not fit, or is not sound, goes back to its start and stops.
//
// What a kernel stores, even past the end of a sequence, is made of the block's
// bytes and of output that is already decoded, never of what dst held before.
package main

import (
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

const stride = 127 << 10 // as in package lz4

const vector = 16 // bytes; wider copies are slower on the short matches of columns

func main() {
	build.Package("../../codec/lz4/cursor.go") // for the layout of a cursor
	build.ConstraintExpr("!purego")
	tables := declareTables()
	kernel("decodeOneAVX2", tables, "a")
	kernel("decodeTwoAVX2", tables, "a", "b")
	emit.Files()
}

// Where each table starts. Row n of the first two is for an offset of n, up to
// one vector.
const (
	repeatTable = 0                               // a shuffle that repeats the first n bytes
	stepTable   = repeatTable + (vector+1)*vector // the largest multiple of n in a vector
	rampTable   = stepTable + (vector+1)*vector   // 0, 1, 2...: from byte n on, a shuffle that drops n bytes
)

func declareTables() operand.Mem {
	var data [rampTable + 2*vector]byte
	for n := 1; n <= vector; n++ {
		for i := range vector {
			data[repeatTable+n*vector+i] = byte(i % n)
		}
		data[stepTable+n*vector] = byte(vector / n * n)
	}
	for i := range 2 * vector {
		data[rampTable+i] = byte(i)
	}
	return emit.Data("tables", data[:])
}

// kernel emits a function that decodes a sequence for each cursor in turn, until one
// stops. If there are several, it returns the index of that one.
func kernel(name string, tables operand.Mem, cursors ...string) {
	signature := "func(" + strings.Join(cursors, ", ") + " *cursor)"
	if len(cursors) > 1 {
		signature += " (stopped int)"
	}
	emit.Kernel(name, signature)
	base := build.GP64()
	build.LEAQ(tables, base)
	var lanes []*lane
	for _, cursor := range cursors {
		lanes = append(lanes, loadLane(cursor, base))
	}

	emit.AlignToLine()
	for _, l := range lanes {
		l.shortSequence()
	}
	build.JMP(lanes[0].ref("sequence"))

	for i, l := range lanes {
		l.carefulLiterals()
		l.longMatch()
		l.undo()
		l.label("stop")
		if len(lanes) > 1 {
			stopped := build.GP64()
			build.MOVQ(operand.U32(i), stopped)
			build.Store(stopped, build.ReturnIndex(0))
		}
		build.JMP(operand.LabelRef("stop"))
	}

	build.Label("stop")
	for _, l := range lanes {
		l.save()
	}
	build.RET()
}
