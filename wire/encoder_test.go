// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func TestTheFirstPartBringsEveryPartsDictionary(t *testing.T) {
	b, text := borrowingBuilder(t, wire.String)
	wire.SetValues(b.Column(0), []int32{1, 2, 3})
	var e wire.Encoder
	e.Reset(b.Schema(), wire.WriteConfig{})
	stream := wire.AppendSchema(nil, b.Schema())
	for _, last := range []string{"original", "modified"} {
		copy(text[8*3:], last)
		batch := built(t, b, 3)
		for row, want := range []int{2, 1, 1} {
			payloads, err := e.EncodePart(batch, row, row+1)
			fixture.Must(t, err)
			wantEqual(t, "messages", len(payloads), want)
			for i := range payloads {
				stream = payloads[i].Append(stream)
			}
		}
	}
	wantEqual(t, "rows", textIn(t, stream), "original original original original original modified")
}

func TestMaxSizeBoundsTheMessage(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		for i, b := range mustRead(t, in.Data) {
			var e wire.Encoder
			codec, part := codecs[i%3], b.Slice(b.Len()/3, b.Len())
			e.Reset(b.Schema(), wire.WriteConfig{Codec: codec})
			most, err := e.MaxSize(part)
			fixture.Must(t, err)
			payloads, err := e.Encode(part)
			fixture.Must(t, err)
			if size := payloads[len(payloads)-1].Size(); size > most || codec == wire.Uncompressed && size != most {
				t.Errorf("%v: %d bytes, and MaxSize is %d", codec, size, most)
			}
		}
	})
}
