// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

const endMarker = "\xff\xff\xff\xff\x00\x00\x00\x00"

// hostileStream has terminal commands in every kind of text that is printed.
func hostileStream(t *testing.T) []byte {
	metadata := []wire.KeyValue{{Key: "k\x1b[2J", Value: "line\nbreak\xff"}}
	schema, err := wire.NewSchema([]wire.Field{
		{Name: "a\x1b[31m\"b", Kind: wire.String, Metadata: metadata},
		{Name: "at", Kind: wire.Timestamp, TimeZone: "U\aTC"},
	}, metadata)
	fixture.Must(t, err)
	builder := wire.NewBuilder(schema)
	builder.Column(0).SetStrings([]string{"x\r\ny\t\u009b\u202e", "caf\xe9", "日本語"})
	wire.SetValues(builder.Column(1), []int64{0, 1, 2})
	batch, err := builder.Batch(3, wire.CheckBounds)
	fixture.Must(t, err)
	data, err := wire.AppendBatch(wire.AppendSchema(nil, schema), batch, wire.WriteConfig{})
	fixture.Must(t, err)
	return data
}

// content is all that a conversion must keep of the first stream or file in data.
type content struct {
	schema *wire.Schema
	text   []byte
	codec  wire.Codec
	isFile bool
}

func contentOf(t *testing.T, data []byte) (c content) {
	for part, err := range input.FromBytes(data).Parts(input.Options{}) {
		fixture.Must(t, err)
		c.text = fmt.Appendf(c.text, "%q", part.Schema.Metadata())
		if len(part.FooterMetadata) > 0 {
			c.text = fmt.Appendf(c.text, "%q", part.FooterMetadata)
		}
		for b, err := range part.Batches {
			fixture.Must(t, err)
			c.text = canon.AppendWire(fmt.Appendf(c.text, "%d%q", b.Len(), b.Metadata()), b)
		}
		c.schema, c.codec, c.isFile = part.Schema, part.Codec, part.IsFile
	}
	return c
}

func TestConvertKeepsEverything(t *testing.T) {
	for i, in := range fixture.Corpus(t, "valid") {
		if strings.Contains(in.Name, "concatenated") {
			continue // its schemas differ
		}
		t.Run(in.Name, func(t *testing.T) {
			t.Parallel()
			// Each becomes the other format, unless that cannot hold it.
			isFile := !fixture.IsFile(in.Data) || strings.Contains(in.Name, "metadata_footer")
			format, codec := map[bool]string{false: "stream", true: "file"}[isFile], wire.Codec(i%3)
			want := contentOf(t, in.Data)
			got := contentOf(t, arrowwire(t, in.Data, "convert", "--format", format, "--codec", codec.String(), "-", "-"))
			sameFields := slices.EqualFunc(got.schema.Fields(), want.schema.Fields(), func(f, g wire.Field) bool { return f.Equal(&g) })
			if !bytes.Equal(got.text, want.text) || !sameFields {
				t.Error("the values, the fields or the metadata changed")
			}
			if got.isFile != isFile || in.Batches > 0 && got.codec != codec {
				t.Errorf("got file=%v with %v, want a %s with %v", got.isFile, got.codec, format, codec)
			}
		})
	}
}

func TestEveryRowIsAJSONObject(t *testing.T) {
	for _, in := range fixture.Corpus(t, "valid") {
		t.Run(in.Name, func(t *testing.T) {
			t.Parallel()
			rows := 0
			for line := range bytes.Lines(arrowwire(t, nil, "cat", "--format", "jsonl", in.Path)) {
				if rows++; line[0] != '{' || !json.Valid(line) {
					t.Fatalf("row %d is %s", rows, line)
				}
			}
			want := in.Rows
			if strings.Contains(in.Name, "concatenated") {
				want = 42 // both streams
			}
			if rows != want {
				t.Errorf("got %d rows, want %d", rows, want)
			}
		})
	}
}

// polars reads a dictionary that is sent again, and no delta.
func TestConvertAddsNoDeltas(t *testing.T) {
	var whole bytes.Buffer
	var w *wire.Writer
	for b, err := range wire.NewReader(bytes.NewReader(fixture.Read(t, "valid/dict_delta.arrows")), wire.ReadConfig{}).All() {
		if fixture.Must(t, err); w == nil {
			w = wire.NewWriter(&whole, b.Schema(), wire.WriteConfig{})
		}
		fixture.Must(t, w.Write(b))
	}
	fixture.Must(t, w.Close())
	if out := arrowwire(t, whole.Bytes(), "convert", "-", "-"); !bytes.Equal(out, whole.Bytes()) {
		t.Errorf("%d bytes became %d others", whole.Len(), len(out))
	}
}

// polars reads no delta, so it is the one to notice if a file lists the steps by which
// its dictionary grew.
func TestPeersReadAFileOfMergedDictionaries(t *testing.T) {
	peers := fixture.NewPeers(t)
	for _, name := range []string{"dict_grows.arrows", "dict_per_batch.arrows"} {
		in := fixture.Fault(t, name)
		file := arrowwire(t, in, "convert", "--format", "file", "--codec", "lz4", "-", "-")
		peers.Expect(peers.Save(t, name, in), peers.Save(t, name+".arrow", file), fixture.AllPeers)
	}
	peers.Compare(t)
}

func TestSalvageGivesBackWhatTheFaultyZstdEncoderWasGiven(t *testing.T) {
	// This is the SHA-256 of the values that its column v was made from, as JSON Lines.
	const want = "da0fd448bbafd0a7583b51c62faaffb2eb2af0d1977d4b5812daf95124eb9bee"
	saved := arrowwire(t, fixture.Fault(t, "zstd_match_before_buffer.arrows"), "convert", "--salvage", "-", "-")
	if got := fmt.Sprintf("%x", sha256.Sum256(arrowwire(t, saved, "cat", "-c", "v", "--format", "jsonl", "-"))); got != want {
		t.Errorf("the values have the sum %s", got)
	}
}

func TestValidateNoticesAnLZ4BlockThatEndsInAMatch(t *testing.T) {
	schema, err := wire.NewSchema([]wire.Field{{Name: "v", Kind: wire.Uint8}}, nil)
	fixture.Must(t, err)
	builder, values := wire.NewBuilder(schema), bytes.Repeat([]byte("abcdefgh"), 16)
	wire.SetValues(builder.Column(0), values)
	batch, err := builder.Batch(len(values), wire.CheckFull)
	fixture.Must(t, err)
	stream, err := wire.AppendBatch(wire.AppendSchema(nil, schema), batch, wire.WriteConfig{Codec: wire.LZ4})
	fixture.Must(t, err)

	// The one block becomes literals and a match, in as many bytes.
	const frameHeader, tokenOffsetAndLength, shortestLongMatch = 7, 4, 19
	sizeAt := bytes.Index(stream, []byte("\x04\x22\x4d\x18")) + frameHeader
	literals := int(stream[sizeAt]) - tokenOffsetAndLength
	match := []byte{8, 0, byte(len(values) - literals - shortestLongMatch)}
	copy(stream[sizeAt+4:], slices.Concat([]byte{byte(literals<<4 | 15)}, values[:literals], match))

	cmd := exec.CommandContext(t.Context(), "arrowwire", "validate", "--strict", "-")
	cmd.Stdin = bytes.NewReader(append(stream, endMarker...))
	if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitFailure || !bytes.Contains(said, []byte("warning: an LZ4 buffer")) {
		t.Errorf("%v, and the message %q", cmd.ProcessState, said)
	}
}
