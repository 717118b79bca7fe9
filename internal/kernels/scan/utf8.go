// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/arrowwire/arrowwire/internal/kernels/emit"
)

// UTF-8 is checked by the method of Keiser and Lemire. Whether a byte may stand where
// it does depends only on the three before it. Nearly every fault shows in three
// nibbles: both of the byte before, and the high one of the byte itself. A table for
// each nibble gives the faults that it could be part of, one to a bit, and the fault
// is there if all three agree.

// nibbles is a set of the values 0 to 15.
type nibbles uint16

func through(first, last int) nibbles { return nibbles(1<<(last+1) - 1<<first) }
func only(n int) nibbles              { return through(n, n) }

var (
	anyNibble        = through(0x0, 0xF)
	continuationHigh = through(0x8, 0xB)
)

// pairs lists the faults in the order of their bits, each as the high and low nibbles
// of the first byte, and the high ones of the second.
var pairs = [8][3]nibbles{
	{through(0xC, 0xF), anyNibble, ^continuationHigh},     // a lead byte alone
	{through(0x0, 0x7), anyNibble, continuationHigh},      // a continuation of ASCII
	{only(0xC), through(0x0, 0x1), continuationHigh},      // two bytes where one would do
	{only(0xE), only(0x0), through(0x8, 0x9)},             // three where two would
	{only(0xE), only(0xD), through(0xA, 0xB)},             // a surrogate
	{only(0xF), through(0x4, 0xF), through(0x9, 0xB)},     // beyond U+10FFFF
	{only(0xF), only(0x0) | through(0x5, 0xF), only(0x8)}, // four where three would, or beyond
	{continuationHigh, anyNibble, continuationHigh},       // two continuations: right only after a long lead
}

// utf8Checker holds the constants of the check.
type utf8Checker struct {
	tables                                  [3]operand.Mem
	lowNibble, belowThree, belowFour, signs operand.Mem
}

func newUTF8Checker() *utf8Checker {
	c := &utf8Checker{
		lowNibble:  constant("lowNibble", 0x0F),
		belowThree: constant("belowThreeByteLead", 0xE0-0x80),
		belowFour:  constant("belowFourByteLead", 0xF0-0x80),
		signs:      constant("signs", 0x80),
	}
	for which, name := range []string{"firstHighFaults", "firstLowFaults", "secondHighFaults"} {
		table := make([]byte, 16)
		for nibble := range table {
			for bit, fault := range pairs {
				table[nibble] |= byte(fault[which]>>nibble&1) << bit
			}
		}
		c.tables[which] = constant(name, table...)
	}
	return c
}

// check sets bits of faults where a byte of text cannot follow those at the same
// place in before, which holds the text moved by one, two and three bytes.
func (c *utf8Checker) check(text reg.VecVirtual, before [3]reg.VecVirtual, faults reg.VecVirtual) {
	lookUp := func(table operand.Mem, v reg.VecVirtual, high bool) reg.VecVirtual {
		nibble, found := build.YMM(), build.YMM()
		if high {
			build.VPSRLW(operand.U8(4), v, nibble)
			v = nibble
		}
		build.VPAND(c.lowNibble, v, nibble)
		build.VMOVDQU(table, found)
		build.VPSHUFB(nibble, found, found)
		return found
	}
	found := lookUp(c.tables[0], before[0], true)
	build.VPAND(lookUp(c.tables[1], before[0], false), found, found)
	build.VPAND(lookUp(c.tables[2], text, true), found, found)

	// The top bit is set where a third or a fourth byte is due, and must equal that of
	// two continuations.
	third, fourth := build.YMM(), build.YMM()
	build.VPSUBUSB(c.belowThree, before[1], third)
	build.VPSUBUSB(c.belowFour, before[2], fourth)
	build.VPOR(fourth, third, third)
	build.VPAND(c.signs, third, third)
	build.VPXOR(third, found, found)
	build.VPOR(found, faults, faults)
}

// utf8Kernel checks every byte but the first three against the three before it.
func utf8Kernel(c *utf8Checker) {
	emit.Kernel("utf8FollowsAVX2", "func(s []byte) bool")
	returnIsZero(sweep(1, 3, func(at operand.Mem, faults reg.VecVirtual) {
		before := [3]reg.VecVirtual{emit.Y(emit.Load, at.Offset(2)), emit.Y(emit.Load, at.Offset(1)), emit.Y(emit.Load, at)}
		c.check(emit.Y(emit.Load, at.Offset(3)), before, faults)
	}))
}
