// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"fmt"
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
	if !StrictlyAscending([]int16{-1, 0, 5}) || StrictlyAscending([]int32{1, 2, 2}) {
		t.Error("a run end was misjudged")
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
		}
	}
}

func compare[T int32 | int64 | uint8 | uint16 | uint32, R comparable](b *testing.B, name string, short int, kernel, twin func([]T) R) {
	for _, n := range []int{short, 65536} {
		for which, f := range []func([]T) R{kernel, twin} {
			b.Run(fmt.Sprintf("%s/n=%d/%s", name, n, []string{"kernel", "twin"}[which]), func(b *testing.B) {
				s := make([]T, n)
				for b.Loop() {
					f(s)
				}
			})
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	compare(b, "Ascending32", 64, Ascending32, ascendingGo[int32])
	compare(b, "Ascending64", 64, Ascending64, ascendingGo[int64])
	compare(b, "Max8", 64, Max8, maxGo[uint8])
	compare(b, "Max16", 64, Max16, maxGo[uint16])
	compare(b, "Max32", 64, Max32, maxGo[uint32])
	compare(b, "ASCII", 256, ASCII, asciiGo)
}
