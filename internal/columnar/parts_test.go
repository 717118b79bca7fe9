// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"
	"strings"
	"testing"
)

func TestAHashIndexFindsWhatWasAddedAndNotTruncated(t *testing.T) {
	var s HashIndex
	hashOf := func(value int) uint32 { return math.MaxUint32 - uint32(value%7) } // so that probes collide, and wrap
	wantBelow := func(end int) {
		t.Helper()
		for value := range 100 {
			want := value
			if value >= end {
				want = -1
			}
			if got := s.Find(hashOf(value), func(place int) bool { return place == value }); got != want {
				t.Fatalf("with %d places, %d is at %d", end, value, got)
			}
		}
	}
	wantBelow(0)
	for _, end := range []int{40, 0, 1} {
		s.Truncate(0)
		for value := range 90 {
			s.Add(hashOf(value), value)
		}
		wantBelow(90)
		s.Truncate(end)
		wantBelow(end)
	}
}

func TestAViewGivesItsValueBack(t *testing.T) {
	for size := range 2 * ViewSize {
		value := strings.Repeat("abc", size)[:size]
		v := View{15: 0xFF}
		PutView(&v, value, 3)
		if got := v.In([]byte("..." + value)); string(got) != value || v[15] == 0xFF {
			t.Errorf("%q gives %q, from %x", value, got, v)
		}
	}
}

func TestIntegersOfEachWidth(t *testing.T) {
	for width, most := range map[int]int64{2: math.MaxInt16, 4: math.MaxInt32, 8: math.MaxInt64} {
		b := make([]byte, 3*width)
		PutInteger(b, width, 1, -largest(width))
		if got := Integer(b, width, 1); got != -most || Integer(b, width, 2) != 0 {
			t.Errorf("width %d: %d, in %x", width, got, b)
		}
	}
	got := [...]int{LargestIndex(1, false), LargestIndex(1, true), LargestIndex(8, true)}
	if got != [...]int{127, 255, math.MaxInt} {
		t.Errorf("largest indexes: %v", got)
	}
}
