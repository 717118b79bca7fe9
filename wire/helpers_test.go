// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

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
