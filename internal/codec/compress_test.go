// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"testing"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// Each encoder's own package has its guard pages, its bounds and its fuzzer.

// ownLevels has one level for each effort of our own encoders.
var ownLevels = [...][]int{LZ4: {0}, Zstd: {1, 3}}

func TestZstdChecksumsAtEveryLevel(t *testing.T) {
	c := new(Coder)
	for _, level := range []int{fastLevel, thoroughLevel, betterLevel, bestLevel} {
		for _, size := range []int{0, 1, 31, 300, 140_000} {
			src := columns.New(uint64(size), size, 0)
			plain := c.Compress(Settings{Format: Zstd, Level: level}, content.Hint{}, nil, src)
			summed := c.Compress(Settings{Format: Zstd, Level: level, Checksum: true}, content.Hint{}, []byte("before"), src)
			frame, ok := bytes.CutPrefix(summed, []byte("before"))
			if !ok || len(frame) != len(plain)+4 || len(frame) > Bound(size) {
				t.Fatalf("level %d: %d bytes with a checksum, and %d without", level, len(frame), len(plain))
			}
			if got, err := klauspost.DecodeTo(nil, frame); err != nil || !bytes.Equal(got, src) {
				t.Errorf("level %d, %d bytes: the library reads other bytes: %v", level, size, err)
			}
			frame[len(frame)-1]++
			if _, err := klauspost.DecodeTo(nil, frame); !errors.Is(err, klauspost.ErrCRCMismatch) {
				t.Errorf("level %d, %d bytes: a wrong checksum gave %v", level, size, err)
			}
		}
	}
}

// assortedJobs returns buffers of every hint, with room for their frames.
func assortedJobs(count int) (jobs []Job, size int) {
	for i := range count {
		hint := columns.Hints[i%len(columns.Hints)]
		generate := columns.New
		if i%3 == 0 {
			generate = columns.Changing
		}
		src := generate(uint64(i), 280_000>>(i%11), int(hint.Width))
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
		{format: Zstd, level: 1, digest: "572a2331127fc900"},
		{format: Zstd, digest: "45411832e1297543"},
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
