// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

var codecs = []wire.Codec{wire.Uncompressed, wire.LZ4, wire.Zstd}

func schemaOf(t testing.TB, fields ...wire.Field) *wire.Schema {
	t.Helper()
	s, err := wire.NewSchema(fields, nil)
	fixture.Must(t, err)
	return s
}

func built(t testing.TB, b *wire.Builder, rows int) *wire.Batch {
	t.Helper()
	batch, err := b.Batch(rows, wire.CheckFull)
	fixture.Must(t, err)
	return batch
}

func written(t testing.TB, cfg wire.WriteConfig, batches ...*wire.Batch) []byte {
	t.Helper()
	var out bytes.Buffer
	w := wire.NewWriter(&out, batches[0].Schema(), cfg)
	for _, b := range batches {
		fixture.Must(t, w.Write(b))
	}
	fixture.Must(t, w.Close())
	return out.Bytes()
}

// readAll returns copies of the batches before any error.
func readAll(data []byte, cfg wire.ReadConfig) (batches []*wire.Batch, err error) {
	all := wire.NewReader(bytes.NewReader(data), cfg).All()
	if fixture.IsFile(data) {
		f, err := wire.OpenFileBytes(data, cfg)
		if err != nil {
			return nil, err
		}
		all = f.All()
	}
	for b, err := range all {
		if err != nil {
			return batches, err
		}
		batches = append(batches, b.Clone())
	}
	return batches, nil
}

func mustRead(t testing.TB, data []byte) []*wire.Batch {
	t.Helper()
	batches, err := readAll(data, wire.ReadConfig{Check: wire.CheckFull})
	fixture.Must(t, err)
	return batches
}

// messagesOf returns a stream's messages, which alias it.
func messagesOf(stream []byte) (all []wire.Message) {
	var r wire.MessageReader
	r.Configure(wire.ReadConfig{})
	r.ResetBytes(stream)
	for m, err := r.Next(); err == nil; m, err = r.Next() {
		all = append(all, *m)
	}
	return all
}

func wantError(t testing.TB, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v\nwant %v, with %q", err, kind, text)
	}
}

func encodedField(index wire.Kind) wire.Field {
	return wire.Field{Name: "name", Kind: wire.String, Nullable: true, Dictionary: wire.Dictionary{Index: index}}
}

// encodedBatch returns a batch of one column, from a builder of its own.
func encodedBatch[T wire.Number](t testing.TB, s *wire.Schema, dictionary []string, indexes ...T) *wire.Batch {
	t.Helper()
	b := wire.NewBuilder(s)
	b.Column(0).Dictionary().SetStrings(dictionary)
	wire.SetValues(b.Column(0), indexes)
	return built(t, b, len(indexes))
}

// distinctNames returns n distinct strings of one length, too long to lie inside a view.
func distinctNames(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("%s-%012d", prefix, i)
	}
	return names
}

// textOf returns the rows of some columns of strings, with spaces between.
func textOf(columns ...wire.Column) string {
	var rows []string
	for _, c := range columns {
		for i := range c.Len() {
			if values, row := c.Resolve(i); values.IsNull(row) {
				rows = append(rows, "null")
			} else {
				rows = append(rows, values.String(row))
			}
		}
	}
	return strings.Join(rows, " ")
}

// textIn is textOf for the first column of each batch of a stream or a file.
func textIn(t testing.TB, data []byte) string {
	t.Helper()
	var columns []wire.Column
	for _, b := range mustRead(t, data) {
		columns = append(columns, b.Column(0))
	}
	return textOf(columns...)
}

// dictionaryMessagesIn gives the rows of each one of a stream, with a + before a delta's.
func dictionaryMessagesIn(stream []byte) string {
	var all []string
	for _, m := range messagesOf(stream) {
		switch {
		case m.Kind != wire.DictionaryMessage:
		case m.Delta:
			all = append(all, fmt.Sprint("+", m.Rows))
		default:
			all = append(all, fmt.Sprint(m.Rows))
		}
	}
	return strings.Join(all, " ")
}

func valuesOf(b *wire.Batch) string { return string(canon.AppendWire(nil, b)) }

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func bytesOf[T wire.Number](values ...T) []byte { return mem.Bytes(values) }
