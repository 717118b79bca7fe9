// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// op handles one whole stream, and returns the rows read or the bytes written.
type op func() int

func newOp(name, path string, data []byte) (op, error) {
	codec := wire.Uncompressed
	for _, c := range []wire.Codec{wire.LZ4, wire.Zstd} {
		if strings.HasSuffix(path, "."+c.String()+".arrows") {
			codec = c
		}
	}
	switch name {
	case "go.read":
		return arrowRead(data, func(r io.Reader) (array.RecordReader, error) { return stock.NewReader(r) }), nil
	case "ipc.read":
		return arrowRead(data, func(r io.Reader) (array.RecordReader, error) { return ipc.NewReader(r) }), nil
	case "ipc.read-reuse":
		return arrowRead(data, func(r io.Reader) (array.RecordReader, error) { return ipc.NewReader(r, ipc.WithReuse(true)) }), nil
	case "go.write":
		opts := [][]stock.Option{nil, {stock.WithLZ4()}, {stock.WithZstd()}}[codec]
		return arrowWrite(data, func(w io.Writer) batchWriter { return stock.NewWriter(w, opts...) }), nil
	case "ipc.write":
		opts := [][]ipc.Option{nil, {ipc.WithLZ4()}, {ipc.WithZstd()}}[codec]
		return arrowWrite(data, func(w io.Writer) batchWriter { return ipc.NewWriter(w, opts...) }), nil
	case "ipc.write-growing":
		return arrowWrite(data, func(w io.Writer) batchWriter { return ipc.NewWriter(w, ipc.WithGrowingDictionaries(true)) }), nil
	case "wire.read", "wire.read-wall":
		return wireRead(data, wire.ReadConfig{}), nil
	case "wire.read-structure":
		return wireRead(data, wire.ReadConfig{Check: wire.CheckStructure}), nil
	case "wire.read-full":
		return wireRead(data, wire.ReadConfig{Check: wire.CheckFull}), nil
	case "wire.read-threads":
		return wireRead(data, wire.ReadConfig{Concurrency: 2}), nil
	case "wire.write", "wire.write-wall": // without checksums, as those peers write none
		return wireWrite(data, wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumNone}), nil
	case "wire.write-checksums":
		return wireWrite(data, wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumAll}), nil
	case "wire.read-own":
		return wireRead(rewritten(data, wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumNone}), wire.ReadConfig{}), nil
	case "wire.read-checksums":
		return wireRead(rewritten(data, wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumAll}), wire.ReadConfig{}), nil
	case "wire.write-threads":
		return wireWrite(data, wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumNone, Concurrency: 2}), nil
	case "wire.coalesce", "wire.filter":
		return wireJoin(data, name == "wire.filter"), nil
	case "go.coalesce", "go.filter":
		return arrowJoin(data, name == "go.filter"), nil
	case "rowio.read", "rowio.read-borrow":
		return rowioRead(data, rowio.DecodeConfig{Borrow: name == "rowio.read-borrow"}), nil
	case "rowio.read-once":
		return rowioReadOnce(data), nil
	case "rowio.write-once":
		return rowioWriteOnce(data), nil
	case "rowio.write":
		return rowioWrite(data), nil
	case "go.rows-read":
		return arreflectRead(data), nil
	case "go.rows-write":
		return arreflectWrite(data), nil
	case "flight.doget", "go-flight.doget":
		return doGet(data, name == "flight.doget"), nil
	case "flight.doget-wire":
		return doGetWire(data), nil
	case "flight.sql", "go-flight.sql":
		return sqlQuery(data, name == "flight.sql"), nil
	}
	return nil, fmt.Errorf("no operation %q", name)
}

// sink keeps the compiler from dropping the visits to columns.
var sink int //nolint:unused // it is only ever written

func drain(r array.RecordReader, err error) (rows int) {
	must(err)
	defer r.Release()
	for r.Next() {
		b := r.RecordBatch()
		for _, column := range b.Columns() {
			sink += column.Len()
		}
		rows += int(b.NumRows())
	}
	must(r.Err())
	return rows
}

func arrowRead(data []byte, open func(io.Reader) (array.RecordReader, error)) op {
	var src bytes.Reader
	return func() int {
		src.Reset(data)
		return drain(open(&src))
	}
}

// records are read by arrow-go, so that both writers get the very same batches.
func records(data []byte) (all []arrow.RecordBatch) {
	r, err := stock.NewReader(bytes.NewReader(data))
	must(err)
	for r.Next() {
		r.RecordBatch().Retain()
		all = append(all, r.RecordBatch())
	}
	must(r.Err())
	return all
}

type batchWriter interface {
	Write(arrow.RecordBatch) error
	Close() error
}

func writeAll(w batchWriter, batches []arrow.RecordBatch) error {
	for _, b := range batches {
		if err := w.Write(b); err != nil {
			return err
		}
	}
	return w.Close()
}

func arrowWrite(data []byte, create func(io.Writer) batchWriter) op {
	batches := records(data)
	var out bytes.Buffer
	return func() int {
		out.Reset()
		must(writeAll(create(&out), batches))
		return out.Len()
	}
}

func wireRead(data []byte, cfg wire.ReadConfig) op {
	r := wire.NewReader(nil, cfg)
	return func() (rows int) {
		r.ResetBytes(data)
		for r.Next() {
			b, total := r.Batch(), 0
			for i := range b.NumColumns() {
				total += b.Column(i).Len() + b.Column(i).NullCount()
			}
			sink += total
			rows += b.Len()
		}
		must(r.Err())
		return rows
	}
}

func wireWrite(data []byte, cfg wire.WriteConfig) op {
	write := rewriter(data, cfg)
	return func() int { return len(write()) }
}

func rewritten(data []byte, cfg wire.WriteConfig) []byte { return rewriter(data, cfg)() }

// rewriter returns a function that writes the stream's batches into a buffer that it reuses.
func rewriter(data []byte, cfg wire.WriteConfig) func() []byte {
	var batches []*wire.Batch
	for b, err := range wire.NewReader(bytes.NewReader(data), wire.ReadConfig{}).All() {
		must(err)
		batches = append(batches, b.Clone())
	}
	var out bytes.Buffer
	w := wire.NewWriter(nil, nil, cfg)
	return func() []byte {
		out.Reset()
		w.Reset(&out, batches[0].Schema())
		for _, b := range batches {
			must(w.Write(b))
		}
		must(w.Close())
		return out.Bytes()
	}
}
