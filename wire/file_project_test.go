// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// meteredFile counts what is read of it.
type meteredFile struct {
	data            []byte
	requests, bytes int
}

func (m *meteredFile) ReadAt(dst []byte, offset int64) (int, error) {
	m.requests++
	m.bytes += len(dst)
	return bytes.NewReader(m.data).ReadAt(dst, offset)
}

func (m *meteredFile) open(t *testing.T, cfg wire.ReadConfig) *wire.File {
	t.Helper()
	f, err := wire.OpenFile(m, int64(len(m.data)), cfg)
	fixture.Must(t, err)
	return f
}

// meteredAllocator counts the bytes that it gives.
type meteredAllocator struct{ bytes int }

func (m *meteredAllocator) Allocate(size int) ([]byte, wire.Owner, error) {
	m.bytes += size
	return wire.HeapAllocator{}.Allocate(size)
}

const (
	gridRows       = 1000
	gridColumnSize = 8 * gridRows
)

// grid returns a batch of the columns c0 to c39, in each of which every row holds
// the column's number, and of d, which has a large dictionary.
func grid(t *testing.T) *wire.Batch {
	fields, _ := numbered(fieldOf("c", wire.Int64), 40)
	b := wire.NewBuilder(schemaOf(t, append(fields, wire.Field{Name: "d", Kind: wire.Int64, Dictionary: wire.Dictionary{Index: wire.Int8}})...))
	for i := range fields {
		wire.SetValues(b.Column(i), slices.Repeat([]int64{int64(i)}, gridRows))
	}
	wire.SetValues(b.Column(40), make([]int8, gridRows))
	wire.SetValues(b.Column(40).Dictionary(), make([]int64, 10*gridRows))
	return built(t, b, gridRows)
}

func wantGridColumns(t *testing.T, b *wire.Batch, names []string) {
	t.Helper()
	for i, name := range names {
		values := wire.Values[int64](b.Column(i))
		if len(values) != gridRows || slices.Min(values) != slices.Max(values) || fmt.Sprint("c", values[0]) != name {
			t.Errorf("%s holds %d values, from %d to %d", name, len(values), slices.Min(values), slices.Max(values))
		}
	}
}

func TestAProjectionReadsOnlyItsBuffers(t *testing.T) {
	data := written(t, wire.WriteConfig{File: true}, grid(t))
	for _, c := range []struct {
		columns           []string
		ranges, columnsIn int
	}{
		{columns: []string{}},
		{columns: []string{"c30", "c3"}, ranges: 2, columnsIn: 2},
		{columns: []string{"c5", "c7", "c6"}, ranges: 1, columnsIn: 3},
		{columns: []string{"c39", "c0", "c3"}, ranges: 2, columnsIn: 5},
	} {
		file := &meteredFile{data: data}
		f := file.open(t, wire.ReadConfig{Columns: c.columns})
		if file.bytes > gridColumnSize {
			t.Errorf("opening read %d bytes", file.bytes)
		}
		*file = meteredFile{data: data}
		var b wire.Batch
		fixture.Must(t, f.ReadBatch(0, &b))
		wantGridColumns(t, &b, c.columns)
		if file.requests != 1+c.ranges || file.bytes/gridColumnSize != c.columnsIn {
			t.Errorf("%v took %d requests, for %d bytes", c.columns, file.requests, file.bytes)
		}
	}
}

func TestAProjectedBatchKeepsNoSkippedColumn(t *testing.T) {
	columns := []string{"c3", "c1"}
	batch := grid(t)
	stream, file := written(t, wire.WriteConfig{}, batch), written(t, wire.WriteConfig{File: true}, batch)
	first := func(r *wire.Reader) *wire.Batch {
		r.Next()
		fixture.Must(t, r.Err())
		return r.Batch()
	}
	for source, read := range map[string]func(wire.ReadConfig) *wire.Batch{
		"bytes.Reader": func(cfg wire.ReadConfig) *wire.Batch { return first(wire.NewReader(bytes.NewReader(stream), cfg)) },
		"io.Reader": func(cfg wire.ReadConfig) *wire.Batch {
			return first(wire.NewReader(io.MultiReader(bytes.NewReader(stream)), cfg))
		},
		"io.ReaderAt": func(cfg wire.ReadConfig) *wire.Batch {
			b := new(wire.Batch)
			fixture.Must(t, (&meteredFile{data: file}).open(t, cfg).ReadBatch(0, b))
			return b
		},
		"stable messages": func(cfg wire.ReadConfig) *wire.Batch {
			var src failingSource
			for _, cut := range messagesOf(stream) {
				var m wire.Message
				fixture.Must(t, m.Parse(cut.Metadata))
				m.Body = cut.Body
				m.Stable = true
				src.messages = append(src.messages, m)
			}
			var d wire.Decoder
			d.Configure(cfg)
			b, err := d.Next(&src)
			fixture.Must(t, err)
			return b
		},
	} {
		var allocator meteredAllocator
		wantGridColumns(t, read(wire.ReadConfig{Columns: columns, Allocator: &allocator}), columns)
		if allocator.bytes/gridColumnSize != len(columns) {
			t.Errorf("%s: the batch owns %d bytes", source, allocator.bytes)
		}
	}

	// The caller's own bytes stay alive in any case, so nothing is copied from them.
	r := wire.NewReader(nil, wire.ReadConfig{Columns: columns, Allocator: wire.HeapAllocator{}})
	aligned := mem.Join(stream)
	r.ResetBytes(aligned)
	if at := mem.Address(first(r).Column(0).Buffer(1)); at-mem.Address(aligned) >= uintptr(len(aligned)) {
		t.Error("the batch was copied from an input in memory")
	}
}

func TestEveryColumnReadsTheSameFromItsRanges(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		if !fixture.IsFile(in.Data) {
			return
		}
		file := &meteredFile{data: in.Data}
		fields := file.open(t, wire.ReadConfig{}).Schema().Fields()
		for i := 0; i < len(fields); i += 1 + len(fields)/8 {
			cfg := wire.ReadConfig{Columns: slices.Compact([]string{fields[len(fields)-1].Name, fields[i].Name}), Check: wire.CheckFull}
			want, err := readAll(in.Data, cfg)
			fixture.Must(t, err)
			if i%2 == 1 {
				cfg.Allocator = wire.HeapAllocator{}
			}
			f := file.open(t, cfg)
			var got wire.Batch
			for k := range want {
				fixture.Must(t, f.ReadBatch(k, &got))
				if !bytes.Equal(canon.AppendWire(nil, &got), canon.AppendWire(nil, want[k])) {
					t.Errorf("batch %d of %q differs", k, cfg.Columns)
				}
			}
		}
	})
}

func TestASelectedBufferMustLieInItsBody(t *testing.T) {
	data := written(t, wire.WriteConfig{File: true}, grid(t))
	for _, wrong := range [][]int64{{-8, gridColumnSize}, {1<<63 - 1, gridColumnSize}, {3 * gridColumnSize, -1}, {0, 1 << 40}} {
		file := &meteredFile{data: patch(t, data, []int64{3 * gridColumnSize, gridColumnSize}, wrong)}
		var b wire.Batch
		wantError(t, file.open(t, wire.ReadConfig{Columns: []string{"c3"}}).ReadBatch(0, &b), wire.ErrInvalid, `"c3": buffer lies outside`)
		fixture.Must(t, file.open(t, wire.ReadConfig{Columns: []string{"c4"}}).ReadBatch(0, &b))
	}
}
