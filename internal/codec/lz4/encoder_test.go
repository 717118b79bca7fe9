// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import (
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// The round trips, the guard pages and the fuzzer are in package codec.

// tailOf returns the length of a block's last match, and of the literals after it.
func tailOf(block []byte) (match, literals int) {
	at := 0
	length := func(n int) int {
		for more := n == longLength; more; at++ {
			n += int(block[at])
			more = block[at] == 255
		}
		return n
	}
	for {
		token := int(block[at])
		at++
		literals = length(token >> 4)
		at += literals
		if at == len(block) {
			return match, literals
		}
		at += 2
		match = length(token&15) + minMatch
	}
}

// liblz4 refuses a block that breaks these rules, but the decoders in Go do not.
func TestBlocksEndAsTheFormatDemands(t *testing.T) {
	const lastMatchBeforeEnd = 12
	e := new(Encoder)
	used := map[strategy]bool{}
	for seed := range 4000 {
		hint := columns.Hints[seed%len(columns.Hints)]
		src := columns.New(uint64(seed), 140_000>>(seed%397)+seed%777, int(hint.Width))
		var f frame
		fixture.Must(t, f.open(e.Append(make([]byte, 0, Bound(len(src))), src, hint, Settings{})))
		used[e.search.strategy] = true
		for {
			block, stored, err := f.next()
			fixture.Must(t, err)
			if block == nil {
				break
			}
			if stored {
				continue
			}
			if match, literals := tailOf(block); literals < closingLiterals || match+literals < lastMatchBeforeEnd {
				t.Fatalf("seed %d: a block ends in a match of %d and %d literals", seed, match, literals)
			}
		}
	}
	if len(used) != int(byNeighbours)+1 {
		t.Errorf("only the strategies %v were used", used)
	}
}
