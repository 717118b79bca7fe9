// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/reg"
)

// Streams are read from their end to their start. A position counts the bits that
// are still unread, so the next bit is the one below it:
//
//	       start                      position      end mark
//	headers | unread bits ............... | read bits | 1 0 0 |
//	                    [ the 8 bytes loaded ]
//
// A load ends with the byte that the position is in, so it never passes the
// stream's end. It starts at most 7 bytes before the stream, among the headers.

// peekBits is how many bits a load is sure to give.
const peekBits = 56

// wordAt addresses the 8 bytes that end with the byte of a position, which must
// not be negative.
func wordAt(stream, position reg.Register) Mem {
	index := load(position)
	SHRQ(U8(3), index)
	return sum(stream, index, -7)
}

// unreadInWord returns, in its low 6 bits, how many bits of that word are unread.
func unreadInWord(position reg.Register) reg.GPVirtual {
	unread := load(position)
	ORQ(imm(peekBits), unread)
	return unread
}

// peek returns the next bits at the top of a register, with zeros below them.
func peek(stream, position reg.Register) reg.GPVirtual {
	word := wordAt(stream, position)
	bits := unreadInWord(position)
	NEGQ(bits)
	SHLXQ(bits, word, bits)
	return bits
}

// take shifts the top bits out of a register, and returns them. The low 6 bits of
// count say how many. It takes two shifts, since one of 64 would do nothing.
func take(bits, count reg.Register) reg.GPVirtual {
	top := load(bits)
	SHRQ(U8(1), top)
	SHLXQ(count, bits, bits)
	others := load(count)
	NOTQ(others)
	SHRXQ(others, top, top)
	return top
}
