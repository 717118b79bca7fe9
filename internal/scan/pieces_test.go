// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// longInput is just over two pieces, so that the last is too short for a kernel.
const longInput = 2*mem.Piece + viewSize

// wantPieces wants check to pass s, and to offer all of it to kernels, a piece at a time. It must
// fail with a bad value at either end, and anywhere near a cut: those fall about every step values.
func wantPieces[T mem.Scalar](t *testing.T, name string, s []T, bad T, step int, check func([]T) bool) {
	t.Helper()
	m := new(kernelMeter)
	meter = m
	passes := check(s)
	meter = nil
	if size := len(mem.Bytes(s)); !passes || m.largest > 256<<10 || useAVX2 && m.total < size-viewGroup {
		t.Errorf("%s gives %v, with %d of %d bytes offered, and %d at once", name, passes, m.total, size, m.largest)
	}
	for cut := 0; cut < len(s)+step; cut += step {
		last := min(cut, len(s)-1)
		for at := max(1, last-3); at < min(last+3, len(s)); at++ {
			sound := s[at]
			s[at] = bad
			if check(s) {
				t.Errorf("%s overlooks value %d of %d", name, at, len(s))
			}
			s[at] = sound
		}
	}
}

func TestNoKernelCoversMoreThanAPiece(t *testing.T) {
	const piece = mem.Piece
	wantPieces(t, "Ascending32", rising[int32](longInput/4), -1, piece/4, ascending[int32])
	wantPieces(t, "Ascending64", rising[int64](longInput/8), -1, piece/8, ascending[int64])
	wantPieces(t, "StrictlyAscending32", rising[int32](longInput/4), 0, piece/4, strictlyAscending[int32])
	wantPieces(t, "StrictlyAscending64", rising[int64](longInput/8), 0, piece/8, strictlyAscending[int64])
	wantPieces(t, "Max8", zeros[uint8](longInput), 1, piece, func(s []uint8) bool { return maxOf[uint8](s) == 0 })
	wantPieces(t, "Max16", zeros[uint16](longInput/2), 1, piece/2, func(s []uint16) bool { return maxOf[uint16](s) == 0 })
	wantPieces(t, "Max32", zeros[uint32](longInput/4), 1, piece/4, func(s []uint32) bool { return maxOf[uint32](s) == 0 })
	wantPieces(t, "RangesWithin32", zeros[int32](longInput/4), -1, piece/8, ranges(rangesWithin[int32]))
	wantPieces(t, "RangesWithin64", zeros[int64](longInput/8), -1, piece/16, ranges(rangesWithin[int64]))
	tags := zeros[byte](longInput)
	wantPieces(t, "MembersWithin", zeros[int32](longInput/4), 1, piece/5, func(rows []int32) bool {
		return MembersWithin(rows, tags, &[256]int32{0: 1})
	})
	wantPieces(t, "ASCII", zeros[byte](longInput), 0x80, piece, ASCII)
	for start := range utf8.UTFMax { // so that a cut falls on each byte of a character
		text := append(bytes.Repeat([]byte("a"), start), bytes.Repeat([]byte("😀"), longInput/4)...)
		wantPieces(t, "UTF8", text, 0xFF, piece-history, func(s []byte) bool { valid, _ := UTF8(s); return valid })
	}

	buffers := [][]byte{make([]byte, 13)}
	sized := func(check func([]byte, [][]byte) bool) func([]uint32) bool {
		views := mem.Cast[uint32](mem.Aligned(longInput))
		return func(sizes []uint32) bool {
			for i, size := range sizes {
				views[4*i] = size
			}
			return check(mem.Bytes(views), buffers)
		}
	}
	sizes := zeros[uint32](longInput / viewSize)
	wantPieces(t, "ViewsInRange", sizes, 14, piece/viewSize, sized(longViews(ToRange)))
	wantPieces(t, "ViewsPrefixed", sizes, 14, piece/viewSize, sized(longViews(ToPrefix)))
	wantPieces(t, "ViewsOfWholeRunes", sizes, 14, piece/viewSize, sized(longViews(ToRunes)))
	const padding = 1 << 32
	wantPieces(t, "InlineViewsPadded", zeros[int64](longInput/8), padding, piece/8, func(s []int64) bool { return inlineViews(false)(mem.Bytes(s)) })
	wantPieces(t, "InlineViewsUTF8", zeros[int64](longInput/8), padding, piece/8, func(s []int64) bool { return inlineViews(true)(mem.Bytes(s)) })
	dst := mem.Aligned(longInput)
	wantPieces(t, "Follow", sizes, 14, piece/2/viewSize, sized(func(views []byte, _ [][]byte) bool {
		return (&TextRun{Buffer: 1}).Follow(dst, views, nil, 0) == len(sizes)
	}))
}
