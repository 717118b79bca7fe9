// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"math"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// These take whole views of Arrow's view layout, with any content:
//
//	size ≤ 12:  size (int32)   the bytes, padded with zeros
//	size > 12:  size (int32)   first 4 bytes   buffer (int32)   offset (int32)
//
// They know nothing of nulls, so false only sends the caller to look at each row. It
// may also be the answer for sound views into a buffer of 4 GiB or more.

const (
	viewSize   = 16
	inlineSize = 12
	viewGroup  = 8 * viewSize // the least that a kernel takes

	// mostBuffers keeps the words of the buffers' headers, three to each, within a kernel's indexes.
	mostBuffers = math.MaxInt32 / 3
)

// ViewsInRange reports whether each view is inline, or lies in its buffer.
func ViewsInRange(views []byte, buffers [][]byte) bool {
	switch {
	case len(views) > mem.Piece:
		return mem.EachPiece(len(views), mem.Piece, func(from, to int) bool { return ViewsInRange(views[from:to], buffers) })
	case suitsKernel(len(views), viewGroup) && len(buffers) <= mostBuffers:
		return viewsInRangeAVX2(views, atLeastOne(buffers))
	}
	return viewsInRangeGo(views, buffers)
}

// ViewsPrefixed is [ViewsInRange], and also wants each prefix to be that of its value.
func ViewsPrefixed(views []byte, buffers [][]byte) bool {
	switch {
	case len(views) > mem.Piece:
		return mem.EachPiece(len(views), mem.Piece, func(from, to int) bool { return ViewsPrefixed(views[from:to], buffers) })
	case suitsKernel(len(views), viewGroup) && len(buffers) <= mostBuffers:
		return viewsPrefixedAVX2(views, atLeastOne(buffers))
	}
	return viewsPrefixedGo(views, buffers)
}

// ViewsOfWholeRunes is [ViewsPrefixed] for buffers of valid UTF-8, and also wants no
// view to start or end inside a character of one.
func ViewsOfWholeRunes(views []byte, buffers [][]byte) bool {
	switch {
	case len(views) > mem.Piece:
		return mem.EachPiece(len(views), mem.Piece, func(from, to int) bool { return ViewsOfWholeRunes(views[from:to], buffers) })
	case suitsKernel(len(views), viewGroup) && len(buffers) <= mostBuffers:
		return viewsOfWholeRunesAVX2(views, atLeastOne(buffers))
	}
	return viewsOfWholeRunesGo(views, buffers)
}

// InlineViewsPadded reports whether only zeros follow each inline value.
func InlineViewsPadded(views []byte) bool {
	switch {
	case len(views) > mem.Piece:
		return mem.EachPiece(len(views), mem.Piece, func(from, to int) bool { return InlineViewsPadded(views[from:to]) })
	case suitsKernel(len(views), viewGroup):
		return inlineViewsPaddedAVX2(views)
	}
	return inlineViewsPaddedGo(views)
}

// InlineViewsUTF8 is [InlineViewsPadded], and also wants each to be valid UTF-8.
func InlineViewsUTF8(views []byte) bool {
	switch {
	case len(views) > mem.Piece:
		return mem.EachPiece(len(views), mem.Piece, func(from, to int) bool { return InlineViewsUTF8(views[from:to]) })
	case suitsKernel(len(views), viewGroup):
		return inlineViewsUTF8AVX2(views)
	}
	return inlineViewsUTF8Go(views)
}

var oneEmptyBuffer = [][]byte{nil}

// atLeastOne gives a kernel a header to read, which no view can lie in.
func atLeastOne(buffers [][]byte) [][]byte {
	if len(buffers) == 0 {
		return oneEmptyBuffer
	}
	return buffers
}

// longValue returns where a view that is not inline points, if that is in range.
func longValue(v []byte, buffers [][]byte) (buffer []byte, start, end uint, ok bool) {
	index, offset := uint(le.Uint32(v[8:])), le.Uint32(v[12:])
	last := uint64(offset) + uint64(le.Uint32(v))
	if index >= uint(len(buffers)) || last > min(uint64(len(buffers[index])), math.MaxInt32) {
		return nil, 0, 0, false
	}
	return buffers[index], uint(offset), uint(last), true
}

// viewsInRangeGo masks where it would otherwise branch, as inline values fall at random. It takes
// such a view for an empty range of the first buffer.
func viewsInRangeGo(views []byte, buffers [][]byte) bool {
	buffers = atLeastOne(buffers)
	var ends uint64
	for at := 0; at <= len(views)-viewSize; at += viewSize {
		v := (*[viewSize]byte)(views[at : at+viewSize])
		size := uint64(le.Uint32(v[:]))
		long := longMask(size)
		index, end := uint64(le.Uint32(v[8:]))&long, (uint64(le.Uint32(v[12:]))+size)&long
		if index >= uint64(len(buffers)) || end > uint64(len(buffers[index])) {
			return false
		}
		ends |= end
	}
	return ends <= math.MaxInt32
}

// longMask returns all ones for the size of a value that is not inline, and otherwise zero.
func longMask(size uint64) uint64 { return uint64(int64(inlineSize-size) >> 63) }

func viewsPrefixedGo(views []byte, buffers [][]byte) bool { return longViewsGo(views, buffers, false) }

func viewsOfWholeRunesGo(views []byte, buffers [][]byte) bool {
	return longViewsGo(views, buffers, true)
}

func longViewsGo(views []byte, buffers [][]byte, wholeRunes bool) bool {
	for ; len(views) >= viewSize; views = views[viewSize:] {
		if le.Uint32(views) <= inlineSize {
			continue
		}
		buffer, start, end, ok := longValue(views[:viewSize], buffers)
		if !ok || le.Uint32(views[4:]) != le.Uint32(buffer[start:]) {
			return false
		}
		if wholeRunes && (splitsRune(buffer, start) || splitsRune(buffer, end)) {
			return false
		}
	}
	return true
}

func inlineViewsPaddedGo(views []byte) bool { return inlineViewsGo(views, false) }
func inlineViewsUTF8Go(views []byte) bool   { return inlineViewsGo(views, true) }

func inlineViewsGo(views []byte, text bool) bool {
	for ; len(views) >= viewSize; views = views[viewSize:] {
		size := le.Uint32(views)
		if size > inlineSize {
			continue
		}
		front, back := le.Uint64(views[4:]), uint64(le.Uint32(views[12:]))
		if front>>(8*size) != 0 || back>>(8*(max(size, 8)-8)) != 0 {
			return false
		}
		if text && (front|back)&signBits != 0 && !utf8.Valid(views[4:4+size]) {
			return false
		}
	}
	return true
}
