// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import "unicode/utf8"

// UTF8 reports whether s is valid UTF-8, and whether it is even all ASCII.
func UTF8(s []byte) (valid, ascii bool) {
	// ASCII is the faster test, and has no early exit, so it gets a piece at a time.
	const piece = 8 << 10
	for len(s) > piece && ASCII(s[:piece]) {
		s = s[piece:]
	}
	if len(s) <= piece && ASCII(s) {
		return true, true
	}
	return validUTF8(s), false
}

// validUTF8 has [utf8.Valid] for its twin.
func validUTF8(s []byte) bool {
	const history = utf8.UTFMax - 1 // the bytes that the kernel needs before each one
	if !useAVX2 || len(s) < 32+history {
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
