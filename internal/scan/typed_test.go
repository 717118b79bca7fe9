// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import "github.com/arrowwire/arrowwire/internal/mem"

// These give each kernel a typed way in, which has the signature of its twin.

func ascending[T int32 | int64](s []T) bool { return Ascending(mem.Bytes(s), mem.SizeOf[T]()) }

func strictlyAscending[T int16 | int32 | int64](s []T) bool {
	return StrictlyAscending(mem.Bytes(s), mem.SizeOf[T]())
}

func maxOf[T unsigned](s []T) T { return T(Max(mem.Bytes(s), mem.SizeOf[T]())) }

func rangesWithin[T int32 | int64](starts, sizes []T, limit int64) bool {
	return RangesWithin(mem.Bytes(starts), mem.Bytes(sizes), mem.SizeOf[T](), limit)
}

func longViews(depth Depth) func([]byte, [][]byte) bool {
	return func(views []byte, buffers [][]byte) bool { return LongViews(views, buffers, depth) }
}

func longViewsTwin(depth Depth) func([]byte, [][]byte) bool {
	return func(views []byte, buffers [][]byte) bool {
		if len(buffers) == 0 {
			buffers = oneEmptyBuffer
		}
		return longViewsGo(views, buffers, depth)
	}
}

func inlineViews(text bool) func([]byte) bool {
	return func(views []byte) bool { return InlineViews(views, text) }
}

func inlineViewsTwin(text bool) func([]byte) bool {
	return func(views []byte) bool { return inlineViewsGo(views, text) }
}
