// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Text is valid if its whole buffer is UTF-8, and no row starts inside a character. Most text is
// ASCII, which is quicker to tell and settles both.

// ASCII reports whether every byte is below 128.
func ASCII(s []byte) bool {
	const worthACall = 256 // below that, the twin is about as fast
	switch {
	case len(s) > mem.Piece:
		return mem.EachPiece(len(s), mem.Piece, func(from, to int) bool { return ASCII(s[from:to]) })
	case suitsKernel(len(s), worthACall):
		return asciiAVX2(s)
	}
	return asciiGo(s)
}

const signBits = 0x8080808080808080

func asciiGo(s []byte) bool {
	var seen uint64
	for ; len(s) >= 32; s = s[32:] {
		seen |= le.Uint64(s) | le.Uint64(s[8:]) |
			le.Uint64(s[16:]) | le.Uint64(s[24:])
	}
	for _, b := range s {
		seen |= uint64(b)
	}
	return seen&signBits == 0
}

// UTF8 reports whether s is valid UTF-8, and whether it is even all ASCII.
func UTF8(s []byte) (valid, ascii bool) {
	// The test for ASCII has no early exit, so it gets no more than the cache holds at a time.
	const part = 8 << 10
	for len(s) > part && ASCII(s[:part]) {
		s = s[part:]
	}
	if len(s) <= part && ASCII(s) {
		return true, true
	}
	return validUTF8(s), false
}

// history is the most bytes of a character that come before its last. The kernel checks each
// byte against so many before it.
const history = utf8.UTFMax - 1

// validUTF8 has [utf8.Valid] for its twin.
func validUTF8(s []byte) bool {
	switch {
	case len(s) > mem.Piece:
		return mem.EachPiece(len(s), mem.Piece-history, func(from, to int) bool {
			return validUTF8(s[runeStart(s, from):runeStart(s, to)])
		})
	case !suitsKernel(len(s), vector+history):
		return utf8.Valid(s)
	}
	// The kernel can see neither that the text starts well, nor that it ends well.
	for i := 0; i < history; {
		r, size := utf8.DecodeRune(s[i:])
		if isMalformed(r, size) {
			return false
		}
		i += size
	}
	return !isMalformed(utf8.DecodeLastRune(s)) && utf8FollowsAVX2(s)
}

// runeStart moves a cut before text[i] back to the start of its character. Where it finds none,
// it leaves the cut, and the text that follows is then malformed on its own too.
func runeStart(text []byte, i int) int {
	for back := range min(i, history) + 1 {
		if !splitsRune(text, uint(i-back)) {
			return i - back
		}
	}
	return i
}

func isMalformed(r rune, size int) bool { return r == utf8.RuneError && size == 1 }

// splitsRune reports whether a cut before text[i] falls inside a character.
func splitsRune(text []byte, i uint) bool { return i < uint(len(text)) && !utf8.RuneStart(text[i]) }

// WholeRunes reports whether no offset into a valid text falls inside a character.
func WholeRunes[T int32 | int64](text []byte, offsets []T) bool {
	for _, offset := range offsets {
		if splitsRune(text, uint(offset)) {
			return false
		}
	}
	return true
}
