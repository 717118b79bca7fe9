// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// result is what a reader made of an input.
type result struct {
	batches []string // in canon's form
	rows    int
	err     error
}

func (r result) text() string { return strings.Join(r.batches, "") }

// columns joins each column's values across the batches.
func (r result) columns() string {
	var joined []string
	for _, b := range r.batches {
		for i, line := range strings.Split(b, "\n") {
			if i == len(joined) {
				joined = append(joined, "")
			}
			joined[i] += line
		}
	}
	return strings.TrimRight(strings.Join(joined, "\n"), "\n")
}

// way is one of our ways to read. A file is told from a stream by its first bytes.
type way struct {
	name string
	read func(t testing.TB, data []byte, cfg wire.ReadConfig) result
}

var ways = []way{
	{"wire/bytes", func(_ testing.TB, data []byte, cfg wire.ReadConfig) result {
		return collect(wireBatches(data, cfg, true))
	}},
	{"wire/reader", func(_ testing.TB, data []byte, cfg wire.ReadConfig) result {
		return collect(wireBatches(data, cfg, false))
	}},
	{"ipc", func(_ testing.TB, data []byte, cfg wire.ReadConfig) result {
		return collectArrow(ipcBatches(data, configOf(cfg), true))
	}},
	{"ipc/checked", func(t testing.TB, data []byte, cfg wire.ReadConfig) result {
		c, mem := configOf(cfg), memory.NewCheckedAllocator(memory.DefaultAllocator)
		defer mem.AssertSize(t, 0)
		c.Allocator = mem
		return collectArrow(ipcBatches(data, c, false))
	}},
	{"ipc/reuse", func(_ testing.TB, data []byte, cfg wire.ReadConfig) result {
		c := configOf(cfg)
		c.Reuse = true
		return collectArrow(ipcBatches(data, c, false))
	}},
}

var (
	levels = []wire.Check{wire.CheckStructure, wire.CheckBounds, wire.CheckFull}
	codecs = []wire.Codec{wire.Uncompressed, wire.LZ4, wire.Zstd}
)

func configOf(cfg wire.ReadConfig) ipc.Config {
	return ipc.Config{Check: cfg.Check, Limits: cfg.Limits, Columns: cfg.Columns, DecompressConcurrency: cfg.Concurrency}
}

func failed[T any](err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		yield(none, err)
	}
}

func wireBatches(data []byte, cfg wire.ReadConfig, inPlace bool) iter.Seq2[*wire.Batch, error] {
	if !fixture.IsFile(data) {
		r := wire.NewReader(bytes.NewReader(data), cfg)
		if inPlace {
			r.ResetBytes(data)
		}
		return r.All()
	}
	var f *wire.File
	var err error
	if inPlace {
		f, err = wire.OpenFileBytes(data, cfg)
	} else {
		f, err = wire.OpenFile(bytes.NewReader(data), int64(len(data)), cfg)
	}
	if err != nil {
		return failed[*wire.Batch](err)
	}
	return f.All()
}

func wireSchema(t testing.TB, data []byte) *wire.Schema {
	if fixture.IsFile(data) {
		f, err := wire.OpenFileBytes(data, wire.ReadConfig{})
		fixture.Must(t, err)
		return f.Schema()
	}
	s, err := wire.NewReader(bytes.NewReader(data), wire.ReadConfig{}).Schema()
	fixture.Must(t, err)
	return s
}

// ipcBatches releases its reader when the loop ends.
func ipcBatches(data []byte, cfg ipc.Config, mapped bool) iter.Seq2[arrow.RecordBatch, error] {
	return func(yield func(arrow.RecordBatch, error) bool) {
		if !fixture.IsFile(data) {
			r, err := cfg.NewReader(bytes.NewReader(data))
			if err != nil {
				yield(nil, err)
				return
			}
			defer r.Release()
			r.All()(yield)
			return
		}
		var f *ipc.FileReader
		var err error
		if mapped {
			f, err = cfg.NewMappedFileReader(data)
		} else {
			f, err = cfg.NewFileReader(bytes.NewReader(data))
		}
		if err != nil {
			yield(nil, err)
			return
		}
		defer func() { _ = f.Close() }()
		f.All()(yield)
	}
}

// ipcRecords returns an input's schema, and its batches for as long as they are held.
func ipcRecords(t testing.TB, data []byte) (*arrow.Schema, []arrow.RecordBatch) {
	schema, err := ipc.DecodeSchema(wire.AppendSchema(nil, wireSchema(t, data)))
	fixture.Must(t, err)
	var records []arrow.RecordBatch
	for b, err := range ipcBatches(data, ipc.Config{}, true) {
		fixture.Must(t, err)
		b.Retain()
		records = append(records, b)
	}
	return schema, records
}

// stockRecords is ipcRecords by arrow-go, which fails on some valid inputs.
func stockRecords(data []byte) (schema *arrow.Schema, records []arrow.RecordBatch, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("arrow-go panicked")
		}
	}()
	var r interface {
		Read() (arrow.RecordBatch, error)
		Schema() *arrow.Schema
	}
	if fixture.IsFile(data) {
		r, err = stock.NewFileReader(bytes.NewReader(data))
	} else {
		r, err = stock.NewReader(bytes.NewReader(data))
	}
	for err == nil {
		var b arrow.RecordBatch
		b, err = r.Read()
		if errors.Is(err, io.EOF) {
			return r.Schema(), records, nil
		} else if err == nil {
			b.Retain()
			records = append(records, b)
		}
	}
	return nil, nil, err
}

// stockReads reports whether arrow-go can judge an input. It looks for a validity
// buffer in a union within a dictionary, and then fails or reads wrong values.
func stockReads(in fixture.Input) bool {
	return in.Name != "dict_of_union.arrows" && readStock(in.Data).err == nil
}

// stockRecordsOrSkip is stockRecords for a test that compares us with arrow-go.
func stockRecordsOrSkip(t *testing.T, in fixture.Input) (*arrow.Schema, []arrow.RecordBatch) {
	if !stockReads(in) {
		t.Skip("arrow-go cannot read it")
	}
	schema, records, err := stockRecords(in.Data)
	fixture.Must(t, err)
	return schema, records
}

func readStock(data []byte) result {
	_, records, err := stockRecords(data)
	out := resultOf(records)
	out.err = err
	return out
}

func resultOf(records []arrow.RecordBatch) (out result) {
	for _, b := range records {
		out.batches, out.rows = append(out.batches, string(canon.AppendArrow(nil, b))), out.rows+int(b.NumRows())
	}
	return out
}

func collect(batches iter.Seq2[*wire.Batch, error]) (out result) {
	for b, err := range batches {
		out.err = err
		if err == nil {
			out.batches, out.rows = append(out.batches, string(canon.AppendWire(nil, b))), out.rows+b.Len()
		}
	}
	return out
}

func collectArrow(batches iter.Seq2[arrow.RecordBatch, error]) (out result) {
	for b, err := range batches {
		out.err = err
		if err == nil {
			out.batches, out.rows = append(out.batches, string(canon.AppendArrow(nil, b))), out.rows+int(b.NumRows())
		}
	}
	return out
}

// mustRead returns the values of a valid input, fully checked.
func mustRead(t testing.TB, data []byte) result {
	t.Helper()
	out := ways[0].read(t, data, wire.ReadConfig{Check: wire.CheckFull})
	fixture.Must(t, out.err)
	return out
}

func same(t testing.TB, what, got, want string) {
	t.Helper()
	if got != want {
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		at = max(0, at-40)
		t.Fatalf("%s differs from byte %d on:\n got %.120q\nwant %.120q", what, at, got[at:], want[at:])
	}
}
