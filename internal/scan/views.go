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

// Depth is how far [LongViews] looks. Each includes those before it.
type Depth uint8

// The depths.
const (
	ToRange  Depth = iota // the value lies in its buffer
	ToPrefix              // the view has the value's first bytes
	ToRunes               // the value neither starts nor ends inside a character of its buffer, which is UTF-8
)

// LongViews reports whether each view is inline, or is sound to the given depth.
func LongViews(views []byte, buffers [][]byte, depth Depth) bool {
	if len(buffers) == 0 {
		buffers = oneEmptyBuffer
	}
	switch {
	case len(views) > mem.Piece:
		return mem.EachPiece(len(views), mem.Piece, func(from, to int) bool { return LongViews(views[from:to], buffers, depth) })
	case !suitsKernel(len(views), viewGroup) || len(buffers) > mostBuffers:
		return longViewsGo(views, buffers, depth)
	case depth == ToRange:
		return viewsInRangeAVX2(views, buffers)
	case depth == ToPrefix:
		return viewsPrefixedAVX2(views, buffers)
	}
	return viewsOfWholeRunesAVX2(views, buffers)
}

// InlineViews reports whether only zeros follow each inline value, and for text whether each is UTF-8.
func InlineViews(views []byte, text bool) bool {
	switch {
	case len(views) > mem.Piece:
		return mem.EachPiece(len(views), mem.Piece, func(from, to int) bool { return InlineViews(views[from:to], text) })
	case !suitsKernel(len(views), viewGroup):
		return inlineViewsGo(views, text)
	case text:
		return inlineViewsUTF8AVX2(views)
	}
	return inlineViewsPaddedAVX2(views)
}

// oneEmptyBuffer gives the loops a header to read, which no view can lie in.
var oneEmptyBuffer = [][]byte{nil}

// viewsInRangeGo masks where it would otherwise branch, as inline values fall at random. It takes
// such a view for an empty range of the first buffer, which must exist.
func viewsInRangeGo(views []byte, buffers [][]byte) bool {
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

func longViewsGo(views []byte, buffers [][]byte, depth Depth) bool {
	if !viewsInRangeGo(views, buffers) {
		return false
	}
	for ; depth > ToRange && len(views) >= viewSize; views = views[viewSize:] {
		size := uint(le.Uint32(views))
		if size <= inlineSize {
			continue
		}
		buffer, start := buffers[le.Uint32(views[8:])], uint(le.Uint32(views[12:]))
		if le.Uint32(views[4:]) != le.Uint32(buffer[start:]) {
			return false
		}
		if depth == ToRunes && (splitsRune(buffer, start) || splitsRune(buffer, start+size)) {
			return false
		}
	}
	return true
}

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
