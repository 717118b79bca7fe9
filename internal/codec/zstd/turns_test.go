// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/guard"
)

// A turn is a way from one strategy to another, at which the first may leave something
// behind. Round trips prove little unless the generator makes the encoder take them all.

var methodNames = [...]string{noMatches: "no matches", byStride: "a stride", byElements: "elements", byBytes: "bytes"}

func follows(before, after method) string {
	return fmt.Sprintf("a block of %s follows one of %s", methodNames[after], methodNames[before])
}

func givenUp(m method) string  { return methodNames[m] + " is given up for a rival" }
func asRival(m method) string  { return methodNames[m] + " is tried as the rival" }
func restored(m method) string { return methodNames[m] + " beats its rival, and is run again" }

// turnsLeft crosses off each turn that the encoder takes.
type turnsLeft struct {
	turns    map[string]bool
	block    span
	attempts []method // at block
}

func allTurns() *turnsLeft {
	left := &turnsLeft{turns: map[string]bool{}}
	for m := range method(len(methodNames)) {
		for _, turn := range []string{givenUp(m), asRival(m), restored(m)} {
			left.turns[turn] = true
		}
		for next := range method(len(methodNames)) {
			left.turns[follows(m, next)] = true
		}
	}
	return left
}

func (l *turnsLeft) note(block span, s strategy) {
	switch {
	case block != l.block:
		if block.from > 0 && block.from == l.block.to {
			delete(l.turns, follows(l.attempts[len(l.attempts)-1], s.method))
			if len(l.attempts) == 2 {
				delete(l.turns, givenUp(l.attempts[0]))
			}
		}
		l.block = block
		l.attempts = l.attempts[:0]
	case len(l.attempts) == 1:
		delete(l.turns, asRival(s.method))
	default:
		delete(l.turns, restored(s.method))
	}
	l.attempts = append(l.attempts, s.method)
}

// tellingSeeds take every turn between them. After a change to the encoder they may not:
// the test then goes on through other seeds, and logs the list to put here.
var tellingSeeds = []uint64{0, 1, 2, 4, 5, 9, 13, 15, 20, 23, 31, 38, 48, 50, 68, 83, 118}

func TestChangingColumnsTakeEveryTurnBetweenStrategies(t *testing.T) {
	const mostSeeds = 1000
	left := allTurns()
	watch.onAttempt = left.note
	defer func() { watch = watcher{} }()

	e := newGuardedEncoder(t)
	seeds := slices.Clone(tellingSeeds)
	for seed := range uint64(mostSeeds) {
		seeds = append(seeds, seed)
	}
	var telling []uint64
	for _, seed := range seeds {
		before := len(left.turns)
		// At this width, every method takes part in the trials.
		hint := content.Hint{Kind: content.Integers, Width: 4}
		e.roundTrip(t, columns.Changing(seed, 4*blockSize, int(hint.Width)), hint, Thorough, guard.Side(seed%2))
		if len(left.turns) < before {
			telling = append(telling, seed)
		}
		if len(left.turns) == 0 {
			t.Logf("telling seeds: %d", telling)
			return
		}
	}
	t.Errorf("never seen: %q, after the seeds %d", slices.Sorted(maps.Keys(left.turns)), telling)
}
