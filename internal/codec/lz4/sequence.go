// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "math/bits"

// This file writes sequences, for every strategy. Most are short, and are written with wide
// stores of which only a part is kept:
//
//	token  literals (16 bytes stored)  offset, and a byte of length (4 bytes stored)

// margin is how far before the end of its block a strategy stops looking. The widest
// load fits in it, and it keeps the last match as far from the end as the format demands.
const margin = 16

// blockGrowth returns how much room a block of n bytes needs, beyond n.
//
// A sequence's token and offset take 3 bytes for a match of at least 4, and the byte saved
// pays for the first one of a long length. So the sequences for k bytes take at most
// k+k/255. A short sequence stores 17 bytes after those before it, which cover at most
// n-margin. The closing literals are written only if they and the sequences come to less
// than n, and add a token and at most n/255+1 bytes of length. Either way no store passes
// n+n/255+1, and one byte more keeps the pointer to the next one inside the room.
func blockGrowth(n int) int { return n/255 + 2 }

// isShort reports whether shortLiterals and shortMatch can write a sequence. They are
// two so that each inlines, which one function with a call to sequence would not.
func isShort(literals, length int) bool {
	return literals < longLength && length < minMatch+longLength+255
}

// shortLiterals writes the token of a short sequence, and its literals from anchor.
func (out output) shortLiterals(in input, anchor, literals, length int) output {
	return out.byte(literals<<4+min(length-minMatch, longLength)).upTo16(in, anchor, literals)
}

// noLiterals is shortLiterals for none.
func (out output) noLiterals(length int) output { return out.byte(min(length-minMatch, longLength)) }

// shortMatch writes the rest. It keeps the byte after the offset unless more is negative,
// when the shift gives -1.
func (out output) shortMatch(offset, length int) output {
	more := length - minMatch - longLength
	return out.upTo4(uint32(offset|more<<16), offsetSize+1+more>>(bits.UintSize-1))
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
	return out.moreLength(n).bytes(in, anchor, n)
}

// moreLength writes what a token cannot hold of a length.
func (out output) moreLength(n int) output {
	for n -= longLength; n >= 0; n -= 255 {
		out = out.byte(min(n, 255))
	}
	return out
}
