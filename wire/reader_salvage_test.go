// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// salvaged returns the first column's text of each batch that is saved, with a
// question mark after one in doubt.
func salvaged(t *testing.T, data []byte) string {
	t.Helper()
	s, err := wire.SalvageStream(bufio.NewReader(bytes.NewReader(data)), 0, wire.ReadConfig{})
	if fixture.IsFile(data) {
		s, err = wire.SalvageFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
	}
	fixture.Must(t, err)
	var saved []string
	for m, err := range s.All() {
		if err != nil || m.Batch == nil {
			continue
		}
		text := strings.Clone(textOf(m.Batch.Column(0)))
		if m.Doubt != nil {
			text += "?"
		}
		saved = append(saved, text)
	}
	return strings.Join(saved, " ")
}

// withHole returns a stream in which the body of one message is zeros.
func withHole(stream []byte, message int) []byte {
	messages := messagesOf(stream)
	end := messages[message+1].Offset
	damaged := slices.Clone(stream)
	clear(damaged[end-messages[message].BodySize+8 : end]) // but for the first buffer's length
	return damaged
}

func textBatches(t *testing.T, rows ...string) (batches []*wire.Batch) {
	s := schemaOf(t, wire.Field{Name: "text", Kind: wire.String})
	for _, row := range rows {
		b := wire.NewBuilder(s)
		b.Column(0).SetStrings([]string{row})
		batches = append(batches, built(t, b, 1))
	}
	return batches
}

func TestSalvageGoesOnPastABadBody(t *testing.T) {
	stream := written(t, wire.WriteConfig{Codec: wire.Zstd}, textBatches(t, "a", "b", "c", "d")...)
	for message, want := range map[int]string{1: "b c d", 2: "a c d", 3: "a b d"} {
		wantEqual(t, fmt.Sprint("a hole in message ", message), salvaged(t, withHole(stream, message)), want)
	}
}

func TestSalvageDropsWhatALostDictionaryMakesUnsure(t *testing.T) {
	s := schemaOf(t, encodedField(wire.Int8))
	replaced := written(t, wire.WriteConfig{Codec: wire.Zstd},
		encodedBatch(t, s, []string{"a"}, int8(0)),
		encodedBatch(t, s, []string{"b"}, int8(0)),
		encodedBatch(t, s, []string{"c"}, int8(0)))
	wantEqual(t, "a lost replacement", salvaged(t, withHole(replaced, 3)), "a c")

	grown := written(t, wire.WriteConfig{Codec: wire.Zstd, DictionaryDeltas: true},
		encodedBatch(t, s, []string{"a"}, int8(0)),
		encodedBatch(t, s, []string{"a", "b"}, int8(1)),
		encodedBatch(t, s, []string{"a", "b", "c"}, int8(1)),
		encodedBatch(t, s, []string{"a", "b", "c"}, int8(0)))
	wantEqual(t, "a lost delta", salvaged(t, withHole(grown, 3)), "a a")
}

func TestSalvageNamesABatchThatFailsOnlyTheFullCheck(t *testing.T) {
	stream := written(t, wire.WriteConfig{}, textBatches(t, "a", "XYZ", "c")...)
	stream = bytes.Replace(stream, []byte("XYZ"), []byte("X\xffZ"), 1)
	wantEqual(t, "the rows", salvaged(t, stream), "a X\xffZ? c")
}

// Wherever a crash cuts the data, or zeros its tail, no wrong row passes in silence.
func TestSalvageAfterACrashAtAnyByte(t *testing.T) {
	rows := []string{"first", "second", "third"}
	for _, cfg := range []wire.WriteConfig{{}, {File: true}, {Codec: wire.LZ4}, {Codec: wire.Zstd, File: true}} {
		data := written(t, cfg, textBatches(t, rows...)...)
		afterSchema := len(wire.AppendSchema(nil, textBatches(t, "")[0].Schema())) + 8
		most := 0
		for at := afterSchema; at <= len(data); at++ {
			cut := strings.Fields(salvaged(t, data[:at]))
			if len(cut) < most || !slices.Equal(cut, rows[:len(cut)]) {
				t.Fatalf("%+v, cut at %d: got %q", cfg, at, cut)
			}
			most = len(cut)

			zeroed := append(slices.Clone(data[:at]), make([]byte, len(data)-at)...)
			for i, row := range strings.Fields(salvaged(t, zeroed)) {
				if row != rows[i] && !strings.HasSuffix(row, "?") {
					t.Fatalf("%+v, zeros from %d: row %d is %q", cfg, at, i, row)
				}
			}
		}
		wantEqual(t, "the rows of whole data", most, len(rows))
	}
}

func TestSalvageBelievesTheMessagesOfAnOverwrittenFile(t *testing.T) {
	file := wire.WriteConfig{File: true}
	short := written(t, file, textBatches(t, "new", "NEW")...)
	for batches := 3; batches < 12; batches++ {
		data := written(t, file, textBatches(t, slices.Repeat([]string{"old"}, batches)...)...)
		copy(data, short)
		wantEqual(t, fmt.Sprint("over ", batches, " batches"), salvaged(t, data), "new NEW")
	}
}
