// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// heldLimit is not the size of any class of blocks.
const heldLimit = 4<<20 + 4<<10

// wantHeldWithinLimit reads so many batches of a stream, and wants one collection after the last
// to leave at most a quarter over heldLimit. None runs before it, as in a process with a large heap.
func wantHeldWithinLimit(t *testing.T, what string, stream []byte, batches int, cfg wire.ReadConfig) *wire.Batch {
	t.Helper()
	before := fixture.Live()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	r := wire.NewReader(struct{ io.Reader }{bytes.NewReader(stream)}, cfg)
	for range batches {
		if !r.Next() {
			t.Fatal(what, r.Err())
		}
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if held := int64(stats.HeapAlloc) - before; fixture.CountsAreExact() && held > heldLimit+heldLimit/4 {
		t.Errorf("%s: %.2f times the limit is held", what, float64(held)/heldLimit)
	}
	return r.Batch()
}

// dictionaryStream has a batch after each step, which gives one of three dictionaries a number of
// rows. A row takes 64 bytes. Without deltas, each step is a replacement.
func dictionaryStream(t *testing.T, cfg wire.WriteConfig, steps [][2]int, values []string) []byte {
	f := wire.Field{Kind: wire.StringView, Dictionary: wire.Dictionary{Index: wire.Int8}}
	b := wire.NewBuilder(schemaOf(t, f, f, f))
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), cfg)
	for i := range 3 {
		b.Column(i).Dictionary().SetStrings(values[:1])
	}
	for _, step := range steps {
		b.Column(step[0]).Dictionary().SetStrings(values[:step[1]])
		batch, err := b.Batch(0, wire.CheckStructure)
		fixture.Must(t, err)
		fixture.Must(t, w.Write(batch))
	}
	return out.Bytes()
}

func TestDictionariesHoldLittleMoreThanTheirLimit(t *testing.T) {
	const full = heldLimit/64 - 100
	var byTenths [][2]int
	for i := 1; i <= 10; i++ {
		byTenths = append(byTenths, [2]int{0, full * i / 10})
	}
	values := distinctNames(strings.Repeat("x", 35), full)
	deltas, replacements := wire.WriteConfig{Codec: wire.LZ4, DictionaryDeltas: true}, wire.WriteConfig{Codec: wire.LZ4}
	for _, c := range []struct {
		name  string
		cfg   wire.WriteConfig
		steps [][2]int
	}{
		{name: "many deltas", cfg: deltas, steps: byTenths},
		{name: "one large delta", cfg: deltas, steps: [][2]int{{0, 1}, {0, full}}},
		{name: "a small delta", cfg: deltas, steps: [][2]int{{0, full - 1}, {0, full}}},
		{name: "one after another", cfg: deltas, steps: [][2]int{{0, 1}, {0, full / 2}, {1, full / 4}, {2, full / 4}}},
		{name: "replacements", cfg: replacements, steps: byTenths},
	} {
		stream := dictionaryStream(t, c.cfg, c.steps, values)
		for _, allocator := range []wire.Allocator{nil, wire.HeapAllocator{}} {
			cfg := wire.ReadConfig{Allocator: allocator, Limits: wire.Limits{DictionarySize: heldLimit, BodySize: heldLimit}}
			got := wantHeldWithinLimit(t, c.name, stream, len(c.steps), cfg).Column(0).Dictionary()
			wantEqual(t, c.name, got.String(got.Len()-1), values[got.Len()-1])
		}
	}
}

func TestBodiesHoldLittleMoreThanTheirLimit(t *testing.T) {
	b, zeros := wire.NewBuilder(schemaOf(t, wire.Field{Kind: wire.Uint8})), make([]byte, heldLimit)
	for _, codec := range []wire.Codec{wire.Uncompressed, wire.LZ4} {
		for _, sizes := range [][]int{{heldLimit}, {1 << 20, 8, 2 << 20, 3 << 20, 8, heldLimit}} {
			stream := wire.AppendSchema(nil, b.Schema())
			for _, size := range sizes {
				wire.SetValues(b.Column(0), zeros[:size])
				var err error
				stream, err = wire.AppendBatch(stream, built(t, b, size), wire.WriteConfig{Codec: codec})
				fixture.Must(t, err)
			}
			wantHeldWithinLimit(t, codec.String(), stream, len(sizes), wire.ReadConfig{Limits: wire.Limits{BodySize: heldLimit}})
		}
	}
}

func TestABitmapThatADeltaBringsCountsAgainstTheLimit(t *testing.T) {
	const rows = 80_000
	b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: wire.Bool, Nullable: true, Dictionary: wire.Dictionary{Index: wire.Int8}}))
	values, bits := b.Column(0).Dictionary(), bytes.Repeat([]byte{0xFF}, rows/8+1)
	bits[rows/8] = 0
	values.SetBuffers(rows, 0, 0, nil, bits)
	first := built(t, b, 0).Clone()
	values.SetBuffers(rows+1, 0, 1, bits, bits)
	stream := written(t, wire.WriteConfig{DictionaryDeltas: true}, first, built(t, b, 0))
	_, err := readAll(stream, wire.ReadConfig{Limits: wire.Limits{DictionarySize: rows/8 + 100}})
	wantError(t, err, wire.ErrLimit, "DictionarySize")
}
