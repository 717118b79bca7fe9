// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import (
	"bytes"
	"math/rand/v2"
	"testing"

	klauspost "github.com/klauspost/compress/zstd"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/testkit/columns"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

func TestEachStrategyIsChosenWhereItPays(t *testing.T) {
	const count = 8192
	rng := rand.New(rand.NewPCG(5, 5))
	keys := make([]uint64, 200)
	for i := range keys {
		keys[i] = rng.Uint64()
	}
	total := uint64(0)
	for _, tc := range []struct {
		name     string
		hint     content.Hint
		next     func() uint64
		want     method
		mostBits int // for each value
	}{
		{
			name: "offsets", hint: content.Hint{Kind: content.Offsets, Width: 8}, want: byStride, mostBits: 9,
			next: func() uint64 {
				total += 1 + rng.Uint64N(5)
				return total
			},
		},
		{
			name: "keys", hint: content.Hint{Kind: content.Integers, Width: 8}, want: byElements, mostBits: 14,
			next: func() uint64 { return keys[rng.IntN(len(keys))] },
		},
		{
			name: "nibbles", hint: content.Hint{Kind: content.Integers, Width: 1}, want: noMatches, mostBits: 33,
			next: func() uint64 { return rng.Uint64() & 0x0F0F0F0F0F0F0F0F },
		},
		{
			name: "text", hint: content.Hint{Kind: content.Bytes}, want: byBytes, mostBits: 16,
			next: func() uint64 { return keys[rng.IntN(len(keys))] },
		},
	} {
		var src []byte
		for range count {
			src = le.AppendUint64(src, tc.next())
		}
		e := new(Encoder)
		frame := e.Append(nil, src, tc.hint, Thorough)
		if e.strategy.method != tc.want || 8*len(frame) > count*tc.mostBits {
			t.Errorf("%s: method %d gave %d bytes", tc.name, e.strategy.method, len(frame))
		}
		got, err := klauspost.DecodeTo(nil, frame)
		fixture.Must(t, err)
		if !bytes.Equal(got, src) {
			t.Errorf("%s: read back as other bytes", tc.name)
		}
	}
}

func TestABlockThatWouldGrowIsStored(t *testing.T) {
	src := make([]byte, 2*blockSize+100)
	_, err := rand.NewChaCha8([32]byte{}).Read(src)
	fixture.Must(t, err)
	for _, hint := range columns.Hints {
		const header = len(magic) + 1 + 4
		if got, want := len(new(Encoder).Append(nil, src, hint, Thorough)), header+len(src)+3*blockHeaderSize; got != want {
			t.Errorf("%v: %d bytes, want %d", hint, got, want)
		}
	}
}
