// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !amd64 || purego || arrowwire_checked

package scan

import "unicode/utf8"

const useAVX2 = false

// The kernels' names, so that the dispatch compiles everywhere.

func ascending32AVX2(s []int32) bool { return ascendingGo(s) }
func ascending64AVX2(s []int64) bool { return ascendingGo(s) }
func max8AVX2(s []uint8) uint8       { return maxGo(s) }
func max16AVX2(s []uint16) uint16    { return maxGo(s) }
func max32AVX2(s []uint32) uint32    { return maxGo(s) }
func asciiAVX2(s []byte) bool        { return asciiGo(s) }

func strictlyAscending32AVX2(s []int32) bool { return strictlyAscendingGo(s) }
func strictlyAscending64AVX2(s []int64) bool { return strictlyAscendingGo(s) }

func membersWithinAVX2(rows []int32, tags []byte, lengths *[256]int32) bool {
	return membersWithinGo(rows, tags, lengths)
}

func rangesWithin32AVX2(s, sizes []int32, limit int64) bool { return rangesWithinGo(s, sizes, limit) }
func rangesWithin64AVX2(s, sizes []int64, limit int64) bool { return rangesWithinGo(s, sizes, limit) }

func utf8FollowsAVX2(s []byte) bool { return utf8.Valid(s) }

func viewsInRangeAVX2(views []byte, buffers [][]byte) bool { return viewsInRangeGo(views, buffers) }
func viewsPrefixedAVX2(views []byte, buffers [][]byte) bool {
	return longViewsGo(views, buffers, ToPrefix)
}
func inlineViewsPaddedAVX2(views []byte) bool { return inlineViewsGo(views, false) }
func inlineViewsUTF8AVX2(views []byte) bool   { return inlineViewsGo(views, true) }

func viewsOfWholeRunesAVX2(views []byte, buffers [][]byte) bool {
	return longViewsGo(views, buffers, ToRunes)
}

// followAVX2 leaves every group to its twin.
func followAVX2(_, _, _ []byte, _ int, _, start, _ uint64) (groups int, end uint64) { return 0, start }

func prefetchSSE([]byte) {}
