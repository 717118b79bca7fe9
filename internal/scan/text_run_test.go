// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// followEach is the judge of Follow. It returns the views that it rewrote.
func followEach(r *TextRun, src, validity []byte, firstBit int) (dst []byte) {
	for v := range slices.Chunk(src, viewSize) {
		head, place, size := le.Uint64(v), le.Uint64(v[8:]), uint64(le.Uint32(v))
		switch {
		case validity != nil && !bitmap.Get(validity, firstBit+len(dst)/viewSize):
			head, place = 0, 0
		case size <= inlineSize:
		case uint64(le.Uint32(v[8:])) != r.Buffer || le.Uint32(v[12:]) != uint32(r.End):
			return dst
		default:
			r.End += size
			place += r.Shift
		}
		dst = le.AppendUint64(le.AppendUint64(dst, head), place)
	}
	return dst
}

// viewsOfRun returns n views that go on with r, but for garbage under nulls.
func viewsOfRun(random *rand.Rand, r TextRun, n int, validity []byte, firstBit int) (views []byte) {
	largest := []uint64{30, 30, 1 << 27, 1 << 32}[random.IntN(4)]
	for i := range n {
		size, place := random.Uint64N([]uint64{inlineSize + 2, largest}[random.IntN(2)]), random.Uint64()
		if size > inlineSize && (validity == nil || bitmap.Get(validity, firstBit+i)) {
			place = r.End<<32 | r.Buffer
			r.End += size
		}
		views = le.AppendUint64(le.AppendUint64(views, random.Uint64()<<32|size), place)
	}
	return views
}

func TestFollowEqualsItsJudge(t *testing.T) {
	const most = 70
	random := rand.New(rand.NewPCG(7, 8))
	srcRegion, dstRegion, bitsRegion := guard.New(t, most*viewSize), guard.New(t, most*viewSize), guard.New(t, most)
	for round := range 64 {
		for side, n := range places(most) {
			firstBit := round % 16
			var validity []byte
			if round/16 > 0 {
				validity = bitsRegion.Slice(side, bitmap.Size(firstBit+n))
				for i := range validity {
					validity[i] = byte(random.Uint32() | random.Uint32())
				}
			}
			start := []uint64{0, 99, math.MaxInt32 - 99, math.MaxUint32 - 99}[random.IntN(4)]
			got := TextRun{Buffer: random.Uint64N(3), End: start, Shift: random.Uint64()}
			want := got
			src, dst := srcRegion.Copy(side, viewsOfRun(random, got, n, validity, firstBit)), dstRegion.Slice(side, n*viewSize)
			if n > 0 && random.IntN(2) == 0 {
				harm(random, src[random.IntN(n)*viewSize:])
			}
			followed := got.Follow(dst, src, validity, firstBit)
			if views := followEach(&want, src, validity, firstBit); !bytes.Equal(dst[:followed*viewSize], views) || got != want {
				t.Fatalf("%d views end at %d, and %d at %d for the judge:\n%x", followed, got.End, len(views)/viewSize, want.End, src)
			}
		}
	}
}
