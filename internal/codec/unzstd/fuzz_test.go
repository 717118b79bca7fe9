// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

import (
	"flag"
	"math/rand/v2"
	"runtime/debug"
	"testing"
	"time"
)

// Go's fuzzer cannot see into assembly, so it has no guide to the kernels' paths.
// These tests reach them by how they make their frames, and TestSoak runs them at length.

var (
	soak      = flag.Duration("soak", 0, "how long TestSoak runs")
	firstSeed = flag.Uint64("soak.seed", 1000, "where TestSoak starts")
)

var kernels = []string{
	"buildFSE", "buildHuffman", "decodePairs", "decodeSingles", "decodeStream",
	"decodeWeights", "runAlike", "runSequences",
}

// tally counts the frames of a run.
type tally struct {
	Valid, Damaged int
	Accepted       int // of the damaged
	LibraryOnly    int // damaged, refused, and taken by the library
}

// trial checks that a source's frame takes the fast path, and then damages it.
func (r *rig) trial(t testing.TB, from source, seed uint64, n *tally) {
	const mostDamaged, damagedBytes = 40, 200 << 10 // a large frame gets fewer turns
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	done := false
	defer func() {
		if !done {
			t.Log("seed", seed)
		}
	}()

	frame, size := from(seed)
	r.accept(t, frame, size)
	n.Valid++

	rng, landmarks := rand.New(rand.NewPCG(seed, 4)), landmarksOf(t, frame)
	for range min(mostDamaged, 2+damagedBytes/(size+1)) {
		damaged, size := damage(rng, frame, landmarks), size
		judged, err := r.judge(damaged)
		if err == nil && rng.IntN(4) > 0 {
			size = len(judged)
		}
		n.Damaged++
		if r.try(t, damaged, size) {
			n.Accepted++
		} else if err == nil && size == len(judged) {
			n.LibraryOnly++
		}
	}
	done = true
}

func (r *rig) trials(t *testing.T, from source, count uint64) {
	if testing.Short() {
		count /= 10
	}
	var n tally
	for seed := range count {
		r.trial(t, from, seed, &n)
	}
	if n.Accepted == 0 || n.Accepted == n.Damaged {
		t.Errorf("the damage tells nothing: %+v", n)
	}
}

func TestComposedFrames(t *testing.T) {
	r := newRig(t, 2*largestTest)
	r.trials(t, composed, 600)
	for _, kernel := range kernels {
		if r.calls[kernel] == 0 {
			t.Errorf("no frame reached %s", kernel)
		}
	}
}

func TestFramesOfOurEncoder(t *testing.T) { newRig(t, largestTest).trials(t, ourEncoder(), 100) }
func TestFramesOfKlauspost(t *testing.T)  { newRig(t, largestTest).trials(t, klauspostEncoder(t), 60) }
func TestFramesOfLibzstd(t *testing.T)    { newRig(t, largestTest).trials(t, libzstd(t), 100) }

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("set -soak to a duration")
	}
	r := newRig(t, 2*largestTest)
	sources := map[string]source{"composed": composed, "ours": ourEncoder(), "klauspost": klauspostEncoder(t), "libzstd": libzstd(t)}
	tallies := map[string]tally{}
	seed := *firstSeed
	for start := time.Now(); time.Since(start) < *soak; {
		for end := time.Now().Add(min(*soak, time.Minute)); time.Now().Before(end); seed++ {
			for name, from := range sources {
				n := tallies[name]
				r.trial(t, from, seed, &n)
				tallies[name] = n
			}
		}
		t.Logf("%v, seed %d: %+v", time.Since(start).Round(time.Second), seed, tallies)
	}
	t.Log("calls:", r.calls)
}

func FuzzDecoder(f *testing.F) {
	r := newRig(f, largestTest)
	for seed := range uint64(40) {
		if frame, size := composed(seed); len(frame) < 2<<10 {
			f.Add(frame, uint32(size))
		}
	}
	f.Fuzz(func(t *testing.T, frame []byte, size uint32) {
		frame = frame[:min(len(frame), largestTest)]
		r.try(t, frame, int(size%largestTest))
		if judged, err := r.judge(frame); err == nil {
			r.try(t, frame, len(judged))
		}
	})
}
