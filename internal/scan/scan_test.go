// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// sweep runs a kernel and its twin on every length and alignment: on plain
// values, and with one odd value in each place. More odd values lie all around,
// where neither may look.
func sweep[T mem.Scalar, R comparable](t *testing.T, kernel, twin func([]T) R, plain func(int) T, odd ...T) {
	for _, odd := range odd {
		backing, seen := make([]T, 450), map[R]bool{}
		for start := range 32 {
			for n := range 400 {
				for i := range backing {
					backing[i] = odd
				}
				s := backing[1+start:][:n]
				for i := range s {
					s[i] = plain(i)
				}
				for at := -1; at < n; at += 1 + start%11 {
					if at >= 0 {
						s[at] = odd
					}
					got, want := kernel(s), twin(s)
					if got != want {
						t.Fatalf("start %d, length %d, %v at %d: got %v, want %v", start, n, odd, at, got, want)
					}
					seen[got] = true
					if at >= 0 {
						s[at] = plain(at)
					}
				}
			}
		}
		if len(seen) < 2 {
			t.Fatalf("%v never changed the result", odd)
		}
	}
}

func plainMax[T unsigned](s []T) T { return maxOfEach(0, s) }

func TestKernelsEqualTheirTwins(t *testing.T) {
	sweep(t, ascending[int32], ascendingGo[int32], func(i int) int32 { return int32(i/2 - 9) }, math.MinInt32, math.MaxInt32)
	sweep(t, ascending[int64], ascendingGo[int64], func(i int) int64 { return int64(i/2-9) << 31 }, math.MinInt64, math.MaxInt64)
	sweep(t, strictlyAscending[int32], strictlyAscendingGo[int32], func(i int) int32 { return int32(i - 9) }, math.MinInt32, 20, math.MaxInt32)
	sweep(t, strictlyAscending[int64], strictlyAscendingGo[int64], func(i int) int64 { return int64(i-9) << 31 }, math.MinInt64, 20<<31, math.MaxInt64)
	sweep(t, maxOf[uint8], plainMax[uint8], func(i int) uint8 { return uint8(i % 100) }, 200)
	sweep(t, maxOf[uint16], plainMax[uint16], func(i int) uint16 { return uint16(i * 7 % 999) }, 40_000)
	sweep(t, maxOf[uint32], plainMax[uint32], func(i int) uint32 { return uint32(i * 7919 % 70_000) }, 1<<31)
	sweep(t, maxOf[uint64], plainMax[uint64], func(i int) uint64 { return uint64(i) << 33 }, 1<<63)
	sweep(t, ASCII, asciiGo, func(i int) byte { return byte(i % 128) }, 0x80)
}

// The twins take several values in a turn, and so have judges that take one.
func TestTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	testMaxTwin[uint8](t, random)
	testMaxTwin[uint16](t, random)
	testMaxTwin[uint32](t, random)
	testMaxTwin[uint64](t, random)
	for n := 2; n < 30; n++ {
		for at := 1; at < n; at++ {
			s := rising[int32](n)
			rises := strictlyAscendingGo(s)
			s[at]--
			level := ascendingGo(s) && !strictlyAscendingGo(s)
			s[at]--
			if !rises || !level || ascendingGo(s) {
				t.Fatalf("value %d of %d is misjudged", at, n)
			}
		}
	}
	if !asciiGo([]byte("plain text that is longer than one stride\x7f")) || asciiGo([]byte("naïve")) {
		t.Error("text is misjudged")
	}
}

func testMaxTwin[T unsigned](t *testing.T, random *rand.Rand) {
	for range 1000 {
		usual := []T{1, 100, ^T(0) >> 1, ^T(0) - 1}[random.IntN(4)]
		s := make([]T, 1+random.IntN(300))
		for i := range s {
			s[i] = usual - T(random.IntN(2))
		}
		s[random.IntN(len(s))] = []T{usual + 1, ^T(0)}[random.IntN(2)]
		if got := maxGo(s); got != slices.Max(s) {
			t.Fatalf("got %d for %v", got, s)
		}
	}
}

// places yields each of n indexes with each side for a guard page.
func places(n int) iter.Seq2[guard.Side, int] {
	return func(yield func(guard.Side, int) bool) {
		for i := range 2 * n {
			if !yield(guard.Sides[i%2], i/2) {
				return
			}
		}
	}
}

func testRanges[T int32 | int64](t *testing.T, within func(starts, sizes []T, limit int64) bool, most T) {
	regions := []guard.Region{guard.New(t, 400), guard.New(t, 400)}
	for _, c := range []struct {
		start, size T
		want        bool
	}{
		{start: 0, size: 500, want: true}, {start: 500, size: 0, want: true},
		{start: 501, size: 0}, {start: 1, size: 500}, {start: -1, size: 1}, {start: 2, size: -1},
		{start: most, size: most}, {start: most, size: 1}, {start: -most - 1, size: -most - 1},
	} {
		for n := 1; n < 50; n++ {
			for side, at := range places(n) {
				starts := mem.Cast[T](regions[0].Slice(side, n*mem.SizeOf[T]()))
				sizes := mem.Cast[T](regions[1].Slice(side, n*mem.SizeOf[T]()))
				clear(starts)
				clear(sizes)
				starts[at], sizes[at] = c.start, c.size
				if within(starts, sizes, 500) != c.want || rangesWithinGo(starts, sizes, 500) != c.want {
					t.Fatalf("%+v is misjudged at %d of %d", c, at, n)
				}
			}
		}
	}
}

func TestRangesWithin(t *testing.T) {
	testRanges(t, rangesWithin[int32], math.MaxInt32)
	testRanges(t, rangesWithin[int64], math.MaxInt64)
}

func TestStrictlyAscending(t *testing.T) {
	if !strictlyAscending[int16]([]int16{-1, 0, 5}) || strictlyAscending[int32]([]int32{1, 2, 2}) {
		t.Error("a run end was misjudged")
	}
}

func TestMembersWithin(t *testing.T) {
	lengths := [256]int32{0: 1, 1: 300, 2: 70_000, 7: math.MaxInt32, 8: 2, 200: 5}
	rowRegion, tagRegion := guard.New(t, 400), guard.New(t, 100)
	for _, c := range []struct {
		tag  byte
		row  int32
		want bool
	}{
		{tag: 1, row: 299, want: true}, {tag: 1, row: 300}, {tag: 0, row: 1}, {tag: 3, row: 0},
		{tag: 2, row: -1}, {tag: 2, row: math.MinInt32}, {tag: 3, row: math.MaxInt32},
		{tag: 7, row: math.MaxInt32 - 1, want: true}, {tag: 7, row: math.MaxInt32},
		{tag: 8, row: 1, want: true}, {tag: 9, row: 0}, {tag: 200, row: 4, want: true}, {tag: 200, row: 5},
	} {
		for n := 1; n < 100; n++ {
			for side, at := range places(n) {
				rows := mem.Cast[int32](rowRegion.Slice(side, 4*n))
				tags := tagRegion.Slice(side, n)
				for i := range n {
					tags[i] = byte(i % 3)
					rows[i] = lengths[i%3] - 1
				}
				tags[at], rows[at] = c.tag, c.row
				if MembersWithin(rows, tags, &lengths) != c.want || membersWithinGo(rows, tags, &lengths) != c.want {
					t.Fatalf("%+v is misjudged at %d of %d", c, at, n)
				}
			}
		}
	}
}

// guarded returns n values that meet a guard page.
func guarded[T mem.Scalar](region guard.Region, side guard.Side, n int) []T {
	return mem.Cast[T](region.Slice(side, n*mem.SizeOf[T]()))
}

func TestKernelsStayInsideInputOfEveryLength(t *testing.T) {
	const most = 600
	r := guard.New(t, 8*most)
	for side, n := range places(most) {
		if !ascending[int32](guarded[int32](r, side, n)) || !ascending[int64](guarded[int64](r, side, n)) || !ASCII(r.Slice(side, n)) ||
			maxOf[uint8](r.Slice(side, n)) != 0 || maxOf[uint16](guarded[uint16](r, side, n)) != 0 || maxOf[uint32](guarded[uint32](r, side, n)) != 0 {
			t.Fatalf("%d zeros were misjudged", n)
		}
		if strictlyAscending[int32](guarded[int32](r, side, n)) != (n < 2) || strictlyAscending[int64](guarded[int64](r, side, n)) != (n < 2) {
			t.Fatalf("%d zeros were taken to rise", n)
		}
	}
}
