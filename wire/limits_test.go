// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/wire"
)

func TestEachLimitNamesItsOption(t *testing.T) {
	ticks := workload.Ticks(wire.Uncompressed, 1, 64)
	for _, data := range [][]byte{ticks, written(t, wire.WriteConfig{File: true, Codec: wire.Zstd}, mustRead(t, ticks)...)} {
		// Reading it first puts the schema in the cache, which must not lift a limit.
		_, err := readAll(data, wire.ReadConfig{Limits: wire.Limits{MetadataSize: -1, BodySize: -1, Depth: 2, Fields: 17}})
		fixture.Must(t, err)
		for name, limits := range map[string]wire.Limits{
			"MetadataSize": {MetadataSize: 500}, "BodySize": {BodySize: 6000}, "DictionarySize": {DictionarySize: 50},
			"Depth": {Depth: 1}, "Fields": {Fields: 16},
		} {
			_, err := readAll(data, wire.ReadConfig{Limits: limits})
			wantError(t, err, wire.ErrLimit, "Limits."+name+", or ipc.With"+name+"Limit")
		}
	}
}

func TestDictionaryLimitCountsWhatIsHeld(t *testing.T) {
	cfg := wire.ReadConfig{Limits: wire.Limits{DictionarySize: 50}}
	_, err := readAll(fixture.Read(t, "valid/dict_replacement.arrows"), cfg)
	fixture.Must(t, err)
	_, err = readAll(fixture.Read(t, "valid/dict_delta.arrows"), cfg)
	wantError(t, err, wire.ErrLimit, "DictionarySize")
}

// sharedSchema is a stream whose field has one child table width times, and so on
// down, all with one name.
func sharedSchema(name string, width, depth int) []byte {
	b := flatbuffers.NewBuilder(0)
	shared := b.CreateString(name)
	var children flatbuffers.UOffsetT
	for range depth {
		field := flatbuf.BuildField(b).Name(shared).TypeType(flatbuf.TypeStruct).Children(children).End()
		b.StartVector(4, width, 4)
		for range width {
			b.PrependUOffsetT(field)
		}
		children = b.EndVector(width)
	}
	schema := flatbuf.BuildSchema(b).Fields(children).End()
	b.Finish(flatbuf.BuildMessage(b).Version(flatbuf.VersionV5).HeaderType(flatbuf.HeaderSchema).Header(schema).End())
	return (&wire.Payload{Metadata: b.FinishedBytes()}).Append(nil)
}

// patch replaces the one run of these 64-bit numbers in data.
func patch(t *testing.T, data []byte, old, replacement []int64) []byte {
	t.Helper()
	from, _ := binary.Append(nil, binary.LittleEndian, old)
	to, _ := binary.Append(nil, binary.LittleEndian, replacement)
	if n := bytes.Count(data, from); n != 1 {
		t.Fatalf("%v occurs %d times", old, n)
	}
	return bytes.Replace(data, from, to, 1)
}

func overlappingBuffers(t *testing.T) []byte {
	const columns, size = 50, 80_000
	fields := make([]wire.Field, columns)
	for i := range fields {
		fields[i].Kind = wire.Uint8
	}
	b := wire.NewBuilder(schemaOf(t, fields...))
	for i := range fields {
		wire.SetValues(b.Column(i), make([]uint8, size))
	}
	data := written(t, wire.WriteConfig{}, built(t, b, size))
	for i := int64(1); i < columns; i++ {
		data = patch(t, data, []int64{i * size, 0, i * size, size}, []int64{0, 0, 0, size})
	}
	return patch(t, data, []int64{columns * size}, []int64{size})
}

func repeatedBlocks(t *testing.T) []byte {
	b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: wire.Uint8}))
	wire.SetValues(b.Column(0), make([]uint8, 10_000))
	large := built(t, b, 10_000)
	data := written(t, wire.WriteConfig{File: true}, large, large.Slice(0, 0), large.Slice(0, 0), large.Slice(0, 0))
	end := len(data) - 10
	src := flatbuf.NewSource(data[end-int(binary.LittleEndian.Uint32(data[end:])) : end])
	blocks := flatbuf.Footer(src.Root()).Batches()
	for i := range blocks.Len() {
		blocks.Set(i, blocks.At(0))
	}
	return data
}

func TestSharingCannotMultiplyTheCost(t *testing.T) {
	for want, data := range map[string][]byte{
		"corrupt schema: shared tables": sharedSchema("f", 30, 30),
		"strings expand":                sharedSchema(strings.Repeat("n", 1<<20), 50_000, 1),
		"buffers overlap":               overlappingBuffers(t),
		"blocks overlap":                repeatedBlocks(t),
	} {
		var err error
		if n := fixture.Allocated(func() { _, err = readAll(data, wire.ReadConfig{}) }); n > 8<<20 {
			t.Errorf("%s: allocated %d bytes", want, n)
		}
		wantError(t, err, wire.ErrInvalid, want)
	}
}

func TestMemoryFollowsTheBytesThatArrive(t *testing.T) {
	declared := fixture.Read(t, "limits/body_256MiB.arrows")
	for _, arrived := range []int{1 << 10, 3 << 20} {
		src := io.MultiReader(bytes.NewReader(declared), bytes.NewReader(make([]byte, arrived)))
		r := wire.NewReader(src, wire.ReadConfig{})
		if n := fixture.Allocated(func() { r.Next() }); n > uint64(2<<20+4*arrived) {
			t.Errorf("%d bytes arrived, and %d were allocated", arrived, n)
		}
		wantError(t, r.Err(), wire.ErrTruncated, "truncated body")
	}
}

func TestWildViewsUnderNullsAreCleared(t *testing.T) {
	b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: wire.StringView, Nullable: true}))
	views := bytes.Repeat([]byte{0x7F}, 16)
	b.Column(0).SetBuffers(1, 0, 1, []byte{0}, views)
	data := written(t, wire.WriteConfig{}, built(t, b, 1))
	r := wire.NewReader(nil, wire.ReadConfig{Check: wire.CheckFull})
	r.ResetBytes(data)
	if !r.Next() || !bytes.Equal(r.Batch().Column(0).Buffer(1), make([]byte, 16)) || !bytes.Contains(data, views) {
		t.Errorf("the view was kept, or the input was changed: %v", r.Err())
	}
}

func TestFullCheckOfText(t *testing.T) {
	check := func(kind wire.Kind, valid []bool, buffers ...[]byte) error {
		b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: kind, Nullable: true}))
		b.Column(0).SetBuffers(len(valid), 0, 0, append([][]byte{nil}, buffers...)...)
		b.Column(0).SetValid(valid)
		_, err := b.Batch(len(valid), wire.CheckFull)
		return err
	}
	offsets := []byte{0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0}
	wantError(t, check(wire.String, []bool{true, true}, offsets, []byte("é")), wire.ErrInvalid, "UTF-8 in row 0")
	fixture.Must(t, check(wire.String, []bool{false, true}, offsets, []byte("\xFFa")))

	view := func(size byte, rest string) []byte {
		return append([]byte{size, 0, 0, 0}, (rest + strings.Repeat("\x00", 12))[:12]...)
	}
	one, text := []bool{true}, []byte("abcdefghijklé")
	fixture.Must(t, check(wire.StringView, one, view(14, "abcd"), append(text, 0xFF)))
	wantError(t, check(wire.StringView, one, view(13, "abcd"), text), wire.ErrInvalid, "UTF-8")
	wantError(t, check(wire.BinaryView, one, view(14, "abcX"), text), wire.ErrInvalid, "prefix")
	wantError(t, check(wire.BinaryView, one, view(1, "ab")), wire.ErrInvalid, "padded")
	wantError(t, check(wire.BinaryView, one, view(15, "abcd"), text), wire.ErrInvalid, "outside its data buffers")
}

func TestAnHonestStreamEarnsTheNextNoTrust(t *testing.T) {
	b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: wire.Uint8}))
	wire.SetValues(b.Column(0), make([]uint8, 65<<20))
	r := wire.NewReader(bytes.NewReader(written(t, wire.WriteConfig{}, built(t, b, 65<<20))), wire.ReadConfig{})
	if !r.Next() {
		t.Fatal(r.Err())
	}
	r.Reset(bytes.NewReader(fixture.Read(t, "limits/body_256MiB.arrows")))
	if n := fixture.Allocated(func() { r.Next() }); n > 2<<20 {
		t.Errorf("allocated %d bytes", n)
	}
}

func TestReplacedDictionariesAreLetGo(t *testing.T) {
	fields := make([]wire.Field, 16)
	for i := range fields {
		fields[i] = wire.Field{Kind: wire.Uint8, Dictionary: wire.Dictionary{Index: wire.Int8}}
	}
	b := wire.NewBuilder(schemaOf(t, fields...))
	data := wire.AppendSchema(nil, b.Schema())
	for i := range fields {
		// The first is decompressed into the reader's memory, and the second used in place.
		for k, cfg := range []wire.WriteConfig{{Codec: wire.Zstd}, {}} {
			wire.SetValues(b.Column(i).Dictionary(), make([]uint8, (1-k)<<20))
			var err error
			data, err = wire.AppendBatch(data, built(t, b, 0), cfg)
			fixture.Must(t, err)
		}
	}
	before, r := fixture.Live(), wire.NewReader(nil, wire.ReadConfig{Limits: wire.Limits{DictionarySize: 2 << 20}})
	r.ResetBytes(data)
	for r.Next() {
		_ = r.Batch()
	}
	if held := fixture.Live() - before; r.Err() != nil || held > 2<<20 {
		t.Errorf("%d bytes are held: %v", held, r.Err())
	}
}

func TestComparingDictionariesGivesUpOnBytesSharedWithoutEnd(t *testing.T) {
	const size = 1 << 20
	view := binary.LittleEndian.AppendUint32(make([]byte, 0, 16), size)[:16]
	b := wire.NewBuilder(schemaOf(t, wire.Field{Kind: wire.BinaryView, Dictionary: wire.Dictionary{Index: wire.Int8}}))
	for rows, wantDelta := range map[int]bool{10: true, 100_000: false} {
		var e wire.Encoder
		e.Reset(b.Schema(), wire.WriteConfig{DictionaryDeltas: true})
		var m wire.Message
		for n := rows; n <= rows+1; n++ {
			b.Column(0).Dictionary().SetBuffers(n, 0, 0, nil, bytes.Repeat(view, n), make([]byte, size))
			payloads, err := e.Encode(built(t, b, 0))
			fixture.Must(t, err)
			fixture.Must(t, m.Parse(payloads[0].Metadata))
		}
		if m.Delta != wantDelta {
			t.Errorf("%d rows: delta is %v", rows, m.Delta)
		}
	}
}
