// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"math/bits"
	"unsafe"
)

// These are the encoder's only loads and stores without a bounds check.
//
// Loads. A strategy gets last, which lies margin bytes before the end of its block.
// It loads a word at no position after last+8, and emits a sequence only while its
// literals start by last, so the 16 bytes that are copied for them lie in the block.
// It loads at position-offset only for an offset of at most that position:
//   - The offset of a neighbour is a width, and the search starts that far in.
//   - In a frame's first block, the table starts empty and takes only positions that
//     the search has reached. In later blocks, a position is 64 KiB or more, and the
//     table's offsets have 16 bits.
//
// Stores. A sequence's token and offset take 3 bytes for a match of at least 4, and the
// byte saved pays for the first one of a long length. So the sequences for n bytes
// take at most n+n/255, the closing literals 2 more, and no store reaches more than 19
// bytes past the end of the sequences before it. search.compress checks that the
// output has room for that, which is blockGrowth.

const margin = 16

func blockGrowth(n int) int { return n/255 + 24 }

// input is the content of a frame, from its first byte.
type input struct{ first unsafe.Pointer }

func inputOf(b []byte) input { return input{first: unsafe.Pointer(unsafe.SliceData(b))} }

func (in input) word(at int) uint64 { return le.Uint64((*[8]byte)(unsafe.Add(in.first, at))[:]) }

// output is where the next sequence goes. It is passed by value, to stay in a register.
type output struct{ next unsafe.Pointer }

func outputOf(b []byte) output { return output{next: unsafe.Pointer(unsafe.SliceData(b))} }

func (out output) since(start output) int { return int(uintptr(out.next) - uintptr(start.next)) }

// isShort reports whether shortLiterals and shortMatch can write a sequence. They are
// two so that each inlines, which one function with a call to sequence would not.
func isShort(literals, length int) bool {
	return literals < longLength && length < minMatch+longLength+255
}

// shortLiterals writes the token of a short sequence, and its literals from anchor.
func (out output) shortLiterals(in input, anchor, literals, length int) output {
	*(*byte)(out.next) = byte(literals<<4 + min(length-minMatch, longLength))
	*(*[16]byte)(unsafe.Add(out.next, 1)) = *(*[16]byte)(unsafe.Add(in.first, anchor))
	return output{next: unsafe.Add(out.next, 1+literals)}
}

// noLiterals is shortLiterals for none.
func (out output) noLiterals(length int) output { return out.byte(min(length-minMatch, longLength)) }

// shortMatch writes the rest. It keeps the byte after the offset unless more is negative.
func (out output) shortMatch(offset, length int) output {
	more := length - minMatch - longLength
	le.PutUint32((*[4]byte)(out.next)[:], uint32(offset|more<<16))
	return output{next: unsafe.Add(out.next, 3+more>>(bits.UintSize-1))}
}

// sequence writes a sequence of any lengths.
func (out output) sequence(in input, anchor, literals, offset, length int) output {
	out = out.literals(in, anchor, literals, length-minMatch)
	out = out.byte(offset).byte(offset >> 8)
	return out.moreLength(length - minMatch)
}

// literals writes a token, and n literals from anchor.
func (out output) literals(in input, anchor, n, matchCode int) output {
	out = out.byte(min(n, longLength)<<4 | min(matchCode, longLength))
	out = out.moreLength(n)
	copy(unsafe.Slice((*byte)(out.next), n), unsafe.Slice((*byte)(unsafe.Add(in.first, anchor)), n))
	return output{next: unsafe.Add(out.next, n)}
}

// moreLength writes what a token cannot hold of a length.
func (out output) moreLength(n int) output {
	for n -= longLength; n >= 0; n -= 255 {
		out = out.byte(min(n, 255))
	}
	return out
}

func (out output) byte(b int) output {
	*(*byte)(out.next) = byte(b)
	return output{next: unsafe.Add(out.next, 1)}
}
