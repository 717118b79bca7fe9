// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/wire"
)

func TestAHeadIsPaddedWithZerosWhateverItsMemoryHeld(t *testing.T) {
	for size := range 18 {
		p := wire.Payload{Metadata: bytes.Repeat([]byte{7}, size)}
		padded := (size + 7) / 8 * 8
		want := slices.Concat([]byte{0xAA, 0xFF, 0xFF, 0xFF, 0xFF, byte(padded), 0, 0, 0}, p.Metadata, make([]byte, padded-size))
		if got := p.AppendHead(bytes.Repeat([]byte{0xAA}, 64)[:1]); !bytes.Equal(got, want) {
			t.Errorf("got %x, want %x", got, want)
		}
	}
}
