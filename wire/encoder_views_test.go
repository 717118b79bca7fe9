// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/wire"
)

func TestASliceOfViewsOverManyBuffersHoldsJustItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	s := schemaOf(t, wire.Field{Name: "text", Kind: wire.StringView, Nullable: true})
	const rows = 90
	var views []int32
	buffers, valid := make([][]byte, 5), make([]byte, rows/8+1)
	for row := range rows {
		// Each row repeats a letter of its own, which no other part of a message does.
		text := bytes.Repeat([]byte{byte('!' + row)}, 13+random.IntN(9))
		buffer := random.IntN(len(buffers))
		views = append(views, int32(len(text)), int32(text[0])*0x01010101, int32(buffer), int32(len(buffers[buffer])))
		if random.IntN(4) > 0 {
			valid[row/8] |= 1 << (row % 8)
			buffers[buffer] = append(buffers[buffer], text...)
		}
	}
	b := wire.NewBuilder(s)
	b.Column(0).SetBuffers(rows, 0, -1, slices.Concat([][]byte{valid, bytesOf(views...)}, buffers)...)
	whole := built(t, b, rows)

	for range 200 {
		from := 1 + random.IntN(rows-1)
		to := from + random.IntN(rows-from)
		slice := whole.Slice(from, to)
		stream := written(t, wire.WriteConfig{}, slice)
		wantEqual(t, "the rows", textIn(t, stream), textOf(slice.Column(0)))
		for row := range rows {
			if (row < from || row >= to) && bytes.Contains(stream, bytes.Repeat([]byte{byte('!' + row)}, 13)) {
				t.Fatalf("rows %d to %d carry the text of row %d", from, to, row)
			}
		}
	}
}
