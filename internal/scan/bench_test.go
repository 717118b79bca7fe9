// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

// compare times a kernel and its twin on short and long input, which input makes.
func compare[S, R any](b *testing.B, name string, short int, input func(n int) S, kernel, twin func(S) R) {
	for _, n := range []int{short, 65536} {
		s := input(n)
		for which, f := range []func(S) R{kernel, twin} {
			b.Run(fmt.Sprintf("%s/n=%d/%s", name, n, []string{"kernel", "twin"}[which]), func(b *testing.B) {
				for b.Loop() {
					f(s)
				}
			})
		}
	}
}

func zeros[T int32 | int64 | uint8 | uint16 | uint32](n int) []T { return make([]T, n) }

func rising[T int32 | int64](n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(i)
	}
	return s
}

// ranges uses one slice for the starts and the sizes.
func ranges[T int32 | int64](within func(starts, sizes []T, limit int64) bool) func([]T) bool {
	return func(s []T) bool { return within(s, s, 1<<20) }
}

func members(within func([]int32, []byte, *[256]int32) bool) func([]int32) bool {
	tags, lengths := make([]byte, 65536), &[256]int32{0: 65536}
	return func(rows []int32) bool { return within(rows, tags, lengths) }
}

func BenchmarkKernels(b *testing.B) {
	compare(b, "Ascending32", 64, rising[int32], ascending[int32], ascendingGo[int32])
	compare(b, "Ascending64", 64, rising[int64], ascending[int64], ascendingGo[int64])
	compare(b, "StrictlyAscending32", 64, rising[int32], strictlyAscending[int32], strictlyAscendingGo[int32])
	compare(b, "StrictlyAscending64", 64, rising[int64], strictlyAscending[int64], strictlyAscendingGo[int64])
	compare(b, "Max8", 64, zeros[uint8], maxOf[uint8], maxGo[uint8])
	compare(b, "Max16", 64, zeros[uint16], maxOf[uint16], maxGo[uint16])
	compare(b, "Max32", 64, zeros[uint32], maxOf[uint32], maxGo[uint32])
	compare(b, "RangesWithin32", 64, rising[int32], ranges(rangesWithin[int32]), ranges(rangesWithinGo[int32]))
	compare(b, "RangesWithin64", 64, rising[int64], ranges(rangesWithin[int64]), ranges(rangesWithinGo[int64]))
	compare(b, "MembersWithin", 64, rising[int32], members(MembersWithin), members(membersWithinGo))
	compare(b, "ASCII", 256, zeros[byte], ASCII, asciiGo)
	compare(b, "UTF8", 256, func(n int) []byte { return bytes.Repeat([]byte("naïve, 東京 "), n/15) }, validUTF8, utf8.Valid)

	random := rand.New(rand.NewPCG(1, 2))
	buffers := [][]byte{randomText(random, 100), randomText(random, 200)}
	views := func(n int) []byte { return soundViews(random, n, buffers) }
	long := func(check func([]byte, [][]byte) bool) func([]byte) bool {
		return func(views []byte) bool { return check(views, buffers) }
	}
	compare(b, "ViewsInRange", 64, views, long(longViews(ToRange)), long(longViewsTwin(ToRange)))
	compare(b, "ViewsPrefixed", 64, views, long(longViews(ToPrefix)), long(longViewsTwin(ToPrefix)))
	compare(b, "ViewsOfWholeRunes", 64, views, long(longViews(ToRunes)), long(longViewsTwin(ToRunes)))
	compare(b, "InlineViewsPadded", 64, views, inlineViews(false), inlineViewsTwin(false))
	compare(b, "InlineViewsUTF8", 64, views, inlineViews(true), inlineViewsTwin(true))
}
