// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

var codecs = map[string]wire.Codec{"plain": wire.Uncompressed, "lz4": wire.LZ4, "zstd": wire.Zstd}

// checked returns an allocator that must be back at zero when the test ends.
func checked(t testing.TB) *memory.CheckedAllocator {
	mem := memory.NewCheckedAllocator(memory.DefaultAllocator)
	t.Cleanup(func() { mem.AssertSize(t, 0) })
	return mem
}

// records returns a stream's batches, for as long as they are held.
func records(t testing.TB, stream []byte) (all []arrow.RecordBatch) {
	t.Helper()
	r, err := ipc.NewReader(bytes.NewReader(stream))
	fixture.Must(t, err)
	defer r.Release()
	for b, err := range r.All() {
		fixture.Must(t, err)
		b.Retain()
		all = append(all, b)
	}
	return all
}

func values(batches ...arrow.RecordBatch) string {
	var text []byte
	for _, b := range batches {
		text = canon.AppendArrow(text, b)
	}
	return string(text)
}

// drain reads all of a stream with a new reader.
func drain(t testing.TB, src io.Reader, opts ...ipc.Option) {
	r, err := ipc.NewReader(src, opts...)
	fixture.Must(t, err)
	for r.Next() {
		_ = r.RecordBatch().Columns()
	}
	fixture.Must(t, r.Err())
	r.Release()
}

func fromJSON(t testing.TB, kind arrow.DataType, text string) arrow.Array {
	a, _, err := array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(text))
	fixture.Must(t, err)
	return a
}

func batchOf(column arrow.Array) arrow.RecordBatch {
	return array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "c", Type: column.DataType(), Nullable: true}}, nil), []arrow.Array{column}, -1)
}

// encoded is a dictionary-encoded batch that uses each of two values.
func encoded(t testing.TB, dictionary arrow.Array) arrow.RecordBatch {
	kind := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: dictionary.DataType()}
	return batchOf(array.NewDictionaryArray(kind, fromJSON(t, kind.IndexType, "[0, 1]"), dictionary))
}

func wantError(t testing.TB, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v\nwant %v, with %q", err, kind, text)
	}
}

// remaining spells the batches that r has yet to read.
func remaining(r *ipc.Reader) string {
	var text []byte
	for r.Next() {
		text = canon.AppendArrow(text, r.RecordBatch())
	}
	return string(text)
}
