// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"math"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// sweep runs a kernel and its twin on every length and alignment: on plain
// values, and with one odd value in each place. More odd values lie all around,
// where neither may look.
func sweep[T int32 | int64 | uint8 | uint16 | uint32, R comparable](t *testing.T, kernel, twin func([]T) R, plain func(int) T, odd ...T) {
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

func TestKernelsEqualTheirTwins(t *testing.T) {
	sweep(t, Ascending32, ascendingGo[int32], func(i int) int32 { return int32(i/2 - 9) }, math.MinInt32, math.MaxInt32)
	sweep(t, Ascending64, ascendingGo[int64], func(i int) int64 { return int64(i/2-9) << 31 }, math.MinInt64, math.MaxInt64)
	sweep(t, StrictlyAscending32, strictlyAscendingGo[int32], func(i int) int32 { return int32(i - 9) }, math.MinInt32, 20, math.MaxInt32)
	sweep(t, StrictlyAscending64, strictlyAscendingGo[int64], func(i int) int64 { return int64(i-9) << 31 }, math.MinInt64, 20<<31, math.MaxInt64)
	sweep(t, Max8, maxGo[uint8], func(i int) uint8 { return uint8(i % 100) }, 200)
	sweep(t, Max16, maxGo[uint16], func(i int) uint16 { return uint16(i * 7 % 999) }, 40_000)
	sweep(t, Max32, maxGo[uint32], func(i int) uint32 { return uint32(i * 7919 % 70_000) }, 1<<31)
	sweep(t, ASCII, asciiGo, func(i int) byte { return byte(i % 128) }, 0x80)
}

func TestTwins(t *testing.T) {
	if !ascendingGo([]int32{-1, 0, 0, 5}) || ascendingGo([]int64{1, 0}) || Max64([]uint64{3, 1 << 63, 7}) != 1<<63 ||
		!asciiGo([]byte("plain text that is longer than one stride\x7f")) || asciiGo([]byte("naïve")) {
		t.Error("a twin gave a wrong answer")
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
		{start: most, size: most}, {start: -most - 1, size: -most - 1},
	} {
		for n := 1; n < 50; n++ {
			for at := range n {
				starts := mem.Cast[T](regions[0].Slice(guard.Sides[at%2], n*mem.SizeOf[T]()))
				sizes := mem.Cast[T](regions[1].Slice(guard.Sides[at%2], n*mem.SizeOf[T]()))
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
	testRanges(t, RangesWithin32, math.MaxInt32)
	testRanges(t, RangesWithin64, math.MaxInt64)
}

func TestStrictlyAscending(t *testing.T) {
	if !StrictlyAscending16([]int16{-1, 0, 5}) || StrictlyAscending32([]int32{1, 2, 2}) {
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
			for at := range n {
				rows := mem.Cast[int32](rowRegion.Slice(guard.Sides[at%2], 4*n))
				tags := tagRegion.Slice(guard.Sides[at%2], n)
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

func TestKernelsStayInsideTheirInput(t *testing.T) {
	region := guard.New(t, 600)
	for size := 0; size < 600; size += 8 {
		for _, side := range guard.Sides {
			b := region.Slice(side, size)
			if !Ascending32(mem.Cast[int32](b)) || !Ascending64(mem.Cast[int64](b)) || !ASCII(b) ||
				Max8(b) != 0 || Max16(mem.Cast[uint16](b)) != 0 || Max32(mem.Cast[uint32](b)) != 0 {
				t.Fatalf("%d zeros were misjudged", size)
			}
			if StrictlyAscending32(mem.Cast[int32](b)) != (size == 0) || StrictlyAscending64(mem.Cast[int64](b)) != (size <= 8) {
				t.Fatalf("%d zeros were taken to rise", size)
			}
		}
	}
}
