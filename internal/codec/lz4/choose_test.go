// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
)

var strategyNames = [...]string{
	byBytes: "bytes", byElements: "elements", byViews: "views", byRepeats: "repeats", byNeighbours: "neighbours",
}

// turnsOf compresses a frame block by block, and names what the search did in each.
func turnsOf(e *Encoder, src []byte, hint content.Hint) (turns []string) {
	s := &e.search
	before := s.strategy
	s.begin(len(src), hint)
	turns = append(turns, strategyNames[s.strategy]+" after "+strategyNames[before])
	room := make([]byte, 0, Bound(blockSize))
	for start := 0; start < len(src); start += blockSize {
		name, strategy, step, reach := strategyNames[s.strategy], s.strategy, s.firstStep, s.reach
		if strategy == byViews && s.identifiers {
			name = "identifiers"
		}
		clear(s.trial[:8]) // no sequence is all zeros
		e.appendBlock(room, src[:min(start+blockSize, len(src))], start, 0)
		tried, switched := !isAll(s.trial[:8], 0), s.strategy != strategy
		place := "first"
		if start > 0 {
			place = "later"
		}
		for turn, taken := range map[string]bool{
			"resume a match":                    reach != 0,
			"lose a trial":                      tried && switched,
			"win a trial":                       tried && !switched,
			"give up in a " + place + " block":  !tried && switched && s.misses < 0,
			"do badly in a " + place + " block": !tried && switched && s.misses >= 0,
			"hurry":                             step < s.firstStep,
			"slow down":                         step > s.firstStep,
		} {
			if taken {
				turns = append(turns, name+" "+turn)
			}
		}
	}
	return turns
}

func everyTurn() map[string]bool {
	all := map[string]bool{"bytes hurry": true, "bytes slow down": true, "bytes resume a match": true}
	for _, first := range strategyNames {
		for _, second := range strategyNames {
			all[second+" after "+first] = true
		}
	}
	for _, turn := range []string{"resume a match", "lose a trial", "win a trial", "do badly in a first block", "do badly in a later block"} {
		for _, name := range []string{"elements", "views", "identifiers"} {
			all[name+" "+turn] = true
		}
	}
	for _, name := range []string{"elements", "views"} {
		all[name+" give up in a first block"] = true
		all[name+" give up in a later block"] = true
	}
	return all
}

// This shows that the fuzzer's generator reaches each state. The first buffers, and each
// that takes a new turn, also go through a kept encoder with guard pages.
func TestChangingBuffersTakeEveryTurn(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many large buffers")
	}
	starts := []struct {
		name string
		hint content.Hint
	}{
		{name: "bytes", hint: content.Hint{Kind: content.Bytes}},
		{name: "elements", hint: content.Hint{Kind: content.Integers, Width: 8}},
		{name: "views", hint: content.Hint{Kind: content.Views, Width: 16}},
		{name: "identifiers", hint: content.Hint{Kind: content.Bytes, Width: 16}},
		{name: "repeats", hint: content.Hint{Kind: content.Offsets, Width: 4}},
		{name: "neighbours", hint: content.Hint{Kind: content.Offsets, Width: 8}},
	}
	watched, guarded := new(Encoder), newGuardedEncoder(t)
	missing := everyTurn()
	isWanted := func(name string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(missing)), func(turn string) bool { return strings.HasPrefix(turn, name) })
	}
	rng := rand.New(rand.NewPCG(5, 6))
	for seed := uint64(0); len(missing) > 0; seed++ {
		if seed == 30_000 {
			t.Fatalf("never taken: %q", slices.Sorted(maps.Keys(missing)))
		}
		start := starts[rng.IntN(len(starts))]
		// Some turns are rare, so after a while only the strategies that lack one are run.
		isEarly := seed < 200
		if !isEarly && !isWanted(start.name) {
			continue
		}
		size := []int{2000, 2 * blockSize, 3 * blockSize}[rng.IntN(3)]
		src := columns.Changing(seed, size, int(start.hint.Width))
		count := len(missing)
		for _, turn := range turnsOf(watched, src, start.hint) {
			delete(missing, turn)
		}
		if isEarly || len(missing) < count {
			guarded.roundTrip(t, src, start.hint, Settings{})
		}
	}
}

func frameSize(src []byte, hint content.Hint) int {
	return len(new(Encoder).Append(make([]byte, 0, Bound(len(src))), src, hint, Settings{}))
}

// drawn returns size bytes of values that are drawn from so many random ones.
func drawn(size, values, width int) (b []byte) {
	rng, known := rand.New(rand.NewPCG(7, 8)), noise(3, values*width)
	for len(b) < size {
		b = append(b, known[rng.IntN(values)*width:][:width]...)
	}
	return b[:size]
}

func TestHurryingEndsAsSoonAsTheDataChanges(t *testing.T) {
	barren, words := noise(4, 2*blockSize), drawn(4*blockSize, 1000, 9)
	alone := frameSize(words, content.Hint{})
	if after := frameSize(append(barren, words...), content.Hint{}) - len(barren); after > alone+alone/20 {
		t.Errorf("words take %d bytes after noise, and %d alone", after, alone)
	}
}

func TestRecurringIdentifiersAreSmallerThanByBytes(t *testing.T) {
	for _, width := range []int{16, 32} {
		src := drawn(4*blockSize, 10_000, width)
		whole, byBytes := frameSize(src, content.Hint{Width: uint8(width)}), frameSize(src, content.Hint{})
		if whole > byBytes-byBytes/50 {
			t.Errorf("width %d: %d bytes, and by bytes %d", width, whole, byBytes)
		}
	}
}
