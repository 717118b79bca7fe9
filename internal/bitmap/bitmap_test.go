// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package bitmap_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/bitmap"
)

func unpack(b []byte, from, n int) []bool {
	bits := make([]bool, n)
	for i := range bits {
		bits[i] = bitmap.Get(b, from+i)
	}
	return bits
}

func zerosIn(bits []bool) int {
	return len(slices.DeleteFunc(slices.Clone(bits), func(bit bool) bool { return bit }))
}

func ones(n int) []byte {
	b := make([]byte, bitmap.Size(n))
	bitmap.Fill(b)
	return b
}

// Each bitmap ends with its last bit, so that touching a byte too many panics.
func TestEachOperationAgreesWithSingleBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		from, at, n := r.IntN(20), r.IntN(20), 1+r.IntN(200)
		src := make([]byte, bitmap.Size(from+n))
		for i := range src {
			src[i] = byte(r.Uint32())
		}
		want := unpack(src, from, n)
		if got := bitmap.Count(src, from, n); got != n-zerosIn(want) {
			t.Fatalf("Count(%x, %d, %d) = %d", src, from, n, got)
		}

		extracted := ones(n)
		bitmap.Extract(extracted, src, from, n)
		if !slices.Equal(unpack(extracted, 0, n), want) || !bitmap.Clean(extracted, 0, n) {
			t.Fatalf("Extract(%x, %d, %d) = %x", src, from, n, extracted)
		}

		copied := ones(at + n)
		zeros := bitmap.CopyZeros(copied, at, src, from, n)
		if !slices.Equal(unpack(copied, at, n), want) || zeros != zerosIn(want) || zeros != zerosIn(unpack(copied, 0, 8*len(copied))) {
			t.Fatalf("CopyZeros(%d, %x, %d, %d) = %x, %d", at, src, from, n, copied, zeros)
		}

		same := bitmap.Equal(copied, at, src, from, n)
		flipped := r.IntN(n)
		bitmap.Set(copied, at+flipped, !want[flipped])
		if !same || bitmap.Equal(copied, at, src, from, n) {
			t.Fatalf("Equal(%x, %d, %x, %d, %d) with bit %d flipped", copied, at, src, from, n, flipped)
		}

		ranged := make([]byte, bitmap.Size(at+n))
		bitmap.SetRange(ranged, at, n)
		if zerosIn(unpack(ranged, at, n)) != 0 || bitmap.Count(ranged, 0, 8*len(ranged)) != n {
			t.Fatalf("SetRange(%d, %d) = %x", at, n, ranged)
		}

		listed, gathered := r.Perm(n), ones(at+n)
		zeros = bitmap.GatherZeros(gathered, at, src, from, listed)
		matches := func(bit bool, i int) bool { return bit == want[i] }
		if !slices.EqualFunc(unpack(gathered, at, n), listed, matches) || zeros != zerosIn(unpack(gathered, 0, 8*len(gathered))) {
			t.Fatalf("GatherZeros(%d, %x, %d, %v) = %x, %d", at, src, from, listed, gathered, zeros)
		}
	}
}
