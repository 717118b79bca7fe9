// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"testing"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/codec/lz4"
	"github.com/arrowwire/arrowwire/internal/codec/zstd"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

const largestGuarded = 600_000

// guardedCoder compresses with guard pages against the input, and against the least
// room that it is promised.
type guardedCoder struct {
	Coder
	input, output guard.Region
}

func newGuardedCoder(t testing.TB) *guardedCoder {
	return &guardedCoder{input: guard.New(t, largestGuarded), output: guard.New(t, Bound(largestGuarded))}
}

// roundTrip fails unless both the library and we read back what was compressed.
func (c *guardedCoder) roundTrip(t *testing.T, f Format, level int, hint content.Hint, src []byte) {
	t.Helper()
	room := zstd.Bound(len(src))
	if f == LZ4 {
		room = lz4.Bound(len(src))
	}
	var frames [len(guard.Sides)][]byte
	for _, side := range guard.Sides {
		dst := c.output.Slice(side, room)
		frame := c.Compress(Settings{Format: f, Level: level}, hint, dst[:0], c.input.Copy(side, src))
		if &frame[0] != &dst[0] || room > Bound(len(src)) {
			t.Fatalf("%d bytes outgrew their bound of %d", len(src), room)
		}
		frames[side] = bytes.Clone(frame)
	}
	if !bytes.Equal(frames[guard.Before], frames[guard.After]) {
		t.Fatalf("%d bytes as %v: the frame depends on what came before", len(src), hint)
	}
	theirs, err := byLibrary(f, frames[0])
	if err != nil || !bytes.Equal(theirs, src) {
		t.Fatalf("%d bytes as %v at level %d: the library reads other bytes: %v", len(src), hint, level, err)
	}
	ours, err := decompress(f, len(src), frames[0])
	if err != nil || !bytes.Equal(ours, src) {
		t.Fatalf("%d bytes as %v at level %d: we read other bytes: %v", len(src), hint, level, err)
	}
}

// ownLevels has one level for each effort of our own encoders.
var ownLevels = [...][]int{LZ4: {0}, Zstd: {1, 3}}

func TestColumnsRoundTripAgainstGuardPages(t *testing.T) {
	var sizes []int
	for n := range 100 {
		sizes = append(sizes, n, 100+n*n/2)
	}
	for _, edge := range []int{1 << 10, 16 << 10, 64 << 10, 128 << 10, 256 << 10} {
		sizes = append(sizes, edge-1, edge, edge+1, edge+17, edge+32, edge+40)
	}
	c := newGuardedCoder(t)
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range sizes {
		for _, hint := range columns.Hints {
			if testing.Short() && rng.IntN(8) > 0 {
				continue
			}
			src := columns.New(rng.Uint64(), size, int(hint.Width))
			for f, levels := range ownLevels {
				c.roundTrip(t, Format(f), levels[rng.IntN(len(levels))], hint, src)
			}
		}
	}
}

func fuzzEncoder(f *testing.F, format Format) {
	for i := range columns.Hints {
		f.Add(uint64(i), uint32(97*i*i), uint8(i), uint8(i), uint8(i), []byte("abcabcabcabcabcabcabcabcabcabcabcabc"))
	}
	c := newGuardedCoder(f)
	f.Fuzz(func(t *testing.T, seed uint64, size uint32, shape, hint, level uint8, tail []byte) {
		// Most sizes are small, as those run fastest. The hint need not be the truth.
		n := int(size%(largestGuarded/2)) >> (seed % 11)
		src := columns.New(seed, n, int(columns.Hints[int(shape)%len(columns.Hints)].Width))
		src = append(src, tail[:min(len(tail), largestGuarded/2)]...)
		levels := ownLevels[format]
		for _, h := range []uint8{shape, hint} {
			c.roundTrip(t, format, levels[int(level)%len(levels)], columns.Hints[int(h)%len(columns.Hints)], src)
		}
	})
}

func FuzzLZ4Encoder(f *testing.F)  { fuzzEncoder(f, LZ4) }
func FuzzZstdEncoder(f *testing.F) { fuzzEncoder(f, Zstd) }

// assortedJobs returns buffers of every hint, with room for their frames.
func assortedJobs(count int) (jobs []Job, size int) {
	for i := range count {
		hint := columns.Hints[i%len(columns.Hints)]
		src := columns.New(uint64(i), 280_000>>(i%11), int(hint.Width))
		jobs = append(jobs, Job{Src: src, Hint: hint, Dst: make([]byte, 0, Bound(len(src)))})
		size += len(src)
	}
	return jobs, size
}

// CI runs this on amd64 with and without assembly, on 386 and on arm64. A change to an
// encoder changes its digest, which must then be the same on all four.
func TestFramesAreTheSameOnEveryHostAndAtAnyConcurrency(t *testing.T) {
	for _, tc := range []struct {
		format Format
		level  int
		digest string
	}{
		{format: LZ4, digest: "ec51fe38a32d9538"},
		{format: Zstd, level: 1, digest: "3b13908f7537d1f9"},
		{format: Zstd, digest: "732bdd5fd1e89648"},
	} {
		for _, threads := range []int{1, 4} {
			var q Queue
			var size int
			q.Jobs, size = assortedJobs(110)
			q.Compress(Settings{Format: tc.format, Level: tc.level}, size, threads)
			sum := sha256.New()
			for _, job := range q.Jobs {
				sum.Write(job.Dst)
			}
			if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != tc.digest {
				t.Errorf("format %d at level %d on %d threads: digest %s, want %s", tc.format, tc.level, threads, got, tc.digest)
			}
		}
	}
}

func TestHigherLevelsAreNoLarger(t *testing.T) {
	jobs, _ := assortedJobs(22)
	c := new(Coder)
	for f, levels := range [...][]int{LZ4: {1, 3, 9}, Zstd: {1, 3, 4, 19}} {
		previous := 0
		for _, level := range levels {
			total := 0
			for _, job := range jobs {
				frame := c.Compress(Settings{Format: Format(f), Level: level}, job.Hint, job.Dst, job.Src)
				if got, err := byLibrary(Format(f), frame); err != nil || !bytes.Equal(got, job.Src) {
					t.Fatalf("format %d at level %d: %v", f, level, err)
				}
				total += len(frame)
			}
			if previous > 0 && total > previous+previous/100 {
				t.Errorf("format %d: level %d gives %d bytes, and the one below %d", f, level, total, previous)
			}
			previous = total
		}
	}
}

func TestZstdReachesNoFartherThanItsWindow(t *testing.T) {
	part := columns.New(3, 1<<16, 0)
	src := append(append(bytes.Clone(part), make([]byte, 9<<20)...), part...)
	strict, err := klauspost.NewReader(bytes.NewReader(compress(Zstd, 0, src)), klauspost.WithDecoderMaxWindow(8<<20))
	fixture.Must(t, err)
	defer strict.Close()
	var got bytes.Buffer
	if _, err := strict.WriteTo(&got); err != nil || !bytes.Equal(got.Bytes(), src) {
		t.Errorf("a decoder with the window that all must have: %v", err)
	}
}

func TestWarmCodersDoNotAllocate(t *testing.T) {
	jobs, _ := assortedJobs(20)
	back := make([]byte, len(jobs[0].Src)+Slack)
	c := new(Coder)
	for f, levels := range ownLevels {
		fixture.AtMost(t, 0, fmt.Sprint("format ", f), func() {
			for i, job := range jobs {
				frame := c.Compress(Settings{Format: Format(f), Level: levels[i%len(levels)]}, job.Hint, job.Dst, job.Src)
				fixture.Must(t, c.Decompress(Format(f), back[:len(job.Src)], frame))
			}
		})
	}
}
