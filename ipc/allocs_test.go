// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime/debug"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestAllocationsOfAWholeStream(t *testing.T) {
	fixture.SkipUnlessSlabsAreFree(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection empties the pools
	for name, codec := range codecs {
		for _, c := range []struct {
			name                  string
			data                  []byte
			fresh, reused, shared int
		}{
			{"tiny", workload.Tiny(codec), 12, 8, 9},
			{"request", workload.Ticks(codec, 1, 32), 25, 12, 19},
			{"ticks", workload.Ticks(codec, 50, 64), 9 + 50*16, 9 + 50*3, 3 + 50*16},
			{"wide", workload.Wide(codec, 3, 1000), 2 + 3*8, 2, 1 + 3*8},
		} {
			var src bytes.Reader
			fixture.AtMost(t, c.fresh, "read "+c.name+" "+name, func() { src.Reset(c.data); drain(t, &src) })
			fixture.AtMost(t, c.reused, "reuse "+c.name+" "+name, func() { src.Reset(c.data); drain(t, &src, ipc.WithReuse(true)) })

			fixture.AtMost(t, c.shared, "share "+c.name+" "+name, func() { src.Reset(c.data); drain(t, &src, ipc.WithPrivateSchema(false)) })

			batches, cfg := records(t, c.data), ipc.Config{Codec: codec}
			var out bytes.Buffer
			var blob []byte
			fixture.AtMost(t, 1, "write "+c.name+" "+name, func() {
				out.Reset()
				w := cfg.NewWriter(&out)
				for _, b := range batches {
					fixture.Must(t, w.Write(b))
				}
				fixture.Must(t, w.Close())
			})
			fixture.AtMost(t, 0, "append "+c.name+" "+name, func() { blob, _ = cfg.AppendBatch(blob[:0], batches[0]) })
		}
	}
}

// Each of these is copied into its slab from a constructor, which must inline.
func TestSlabsCostNothingPerColumn(t *testing.T) {
	fixture.SkipUnlessSlabsAreFree(t)
	const columns = 100
	for _, c := range []struct {
		column arrow.Array
		each   int // allocations of each column's type, and of the arrays within it
	}{
		{fromJSON(t, arrow.FixedWidthTypes.Boolean, "[true, null]"), 0},
		{fromJSON(t, arrow.BinaryTypes.Binary, `["", null]`), 0},
		{fromJSON(t, arrow.FixedWidthTypes.Timestamp_s, "[1, null]"), 1},
		{fromJSON(t, arrow.ListOf(arrow.PrimitiveTypes.Int8), "[[1], null]"), 2},
	} {
		fields, arrays := make([]arrow.Field, columns), make([]arrow.Array, columns)
		for i := range fields {
			fields[i].Type, arrays[i] = c.column.DataType(), c.column
		}
		var out bytes.Buffer
		fixture.Must(t, ipc.NewWriter(&out).Write(array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, 2)))
		var src bytes.Reader
		fixture.AtMost(t, 11+columns*c.each, c.column.DataType().Name(), func() { src.Reset(out.Bytes()); drain(t, &src) })
		fixture.AtMost(t, 3+columns*c.each, c.column.DataType().Name(), func() { src.Reset(out.Bytes()); drain(t, &src, ipc.WithReuse(true)) })
	}
}

func TestAllocationsOfAMessage(t *testing.T) {
	for name, codec := range codecs {
		r := ipc.NewMessageReader(bytes.NewReader(workload.Wide(codec, 20, 300)))
		fixture.AtMost(t, 2, name, func() {
			m, err := r.Message()
			fixture.Must(t, err)
			m.Retain()
		})
	}
}

// tinyOps are the operations of BenchmarkIPC: a new reader or writer for the tiny
// stream, with an allocator that itself allocates to keep its books.
func tinyOps(t testing.TB, codec wire.Codec) (read, write func()) {
	mem, data := checked(t), workload.Tiny(codec)
	batch := records(t, data)[0]
	opts := append([]ipc.Option{ipc.WithSchema(batch.Schema()), ipc.WithAllocator(mem)}, [][]ipc.Option{nil, {ipc.WithLZ4()}, {ipc.WithZstd()}}[codec]...)
	var out bytes.Buffer
	return func() { drain(t, bytes.NewReader(data), ipc.WithAllocator(mem)) }, func() {
		out.Reset()
		w := ipc.NewWriter(&out, opts...)
		fixture.Must(t, errors.Join(w.Write(batch), w.Close()))
	}
}

func TestAllocationsWithACheckedAllocator(t *testing.T) {
	fixture.SkipUnlessSlabsAreFree(t)
	for name, codec := range codecs {
		read, write := tinyOps(t, codec)
		fixture.AtMost(t, 30, "read "+name, read)
		fixture.AtMost(t, 2, "write "+name, write)
	}
}

func BenchmarkIPC(b *testing.B) {
	for i, side := range []string{"Reader", "Writer"} {
		for _, name := range []string{"plain", "zstd", "lz4"} {
			b.Run(side+"/codec="+name, func(b *testing.B) {
				read, write := tinyOps(b, codecs[name])
				op := []func(){read, write}[i]
				b.ReportAllocs()
				for b.Loop() {
					op()
				}
			})
		}
	}
}

// BenchmarkNewSchema opens streams whose schemas no cache has seen.
func BenchmarkNewSchema(b *testing.B) {
	var counter uint64
	for name, data := range map[string][]byte{
		"tiny": workload.Tiny(wire.Uncompressed), "request": workload.Ticks(wire.Uncompressed, 1, 1), "wide": workload.Wide(wire.Uncompressed, 1, 1000),
	} {
		fields := records(b, data)[0].Schema().Fields()
		fields[0].Name = "????????"
		blob, err := ipc.AppendSchema(nil, arrow.NewSchema(fields, nil))
		fixture.Must(b, err)
		before, _, _ := bytes.Cut(blob, []byte(fields[0].Name))
		unique := blob[len(before):]
		for library, open := range map[string]func(io.Reader) (array.RecordReader, error){
			"ipc":      func(r io.Reader) (array.RecordReader, error) { return ipc.NewReader(r) },
			"arrow-go": func(r io.Reader) (array.RecordReader, error) { return stock.NewReader(r) },
		} {
			b.Run(name+"/"+library, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					counter++
					binary.LittleEndian.PutUint64(unique, counter)
					r, err := open(bytes.NewReader(blob))
					if err != nil {
						b.Fatal(err)
					}
					r.Release()
				}
			})
		}
	}
}
