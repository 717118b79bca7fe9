// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"bytes"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/contender"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

type op = contender.Op

func newOp(name, path string, data []byte) op {
	codec := wire.Uncompressed
	for _, c := range []wire.Codec{wire.LZ4, wire.Zstd} {
		if strings.HasSuffix(path, "."+c.String()+".arrows") {
			codec = c
		}
	}
	plain := wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumNone} // as Arrow C++ and arrow-rs write
	summed := wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumAll}
	switch name {
	case "go.read":
		return contender.ArrowGo().Reading(data)
	case "ipc.read":
		return contender.IPC().Reading(data)
	case "ipc.read-reuse":
		return contender.IPC(ipc.WithReuse(true)).Reading(data)
	case "go.write":
		opts := [][]stock.Option{nil, {stock.WithLZ4()}, {stock.WithZstd()}}[codec]
		return contender.ArrowGo(opts...).Writing(records(data))
	case "ipc.write":
		opts := [][]ipc.Option{nil, {ipc.WithLZ4()}, {ipc.WithZstd()}}[codec]
		return contender.IPC(opts...).Writing(records(data))
	case "ipc.write-growing":
		return contender.IPC(ipc.WithGrowingDictionaries(true)).Writing(records(data))
	case "wire.read", "wire.read-wall":
		return wireRead(data, wire.ReadConfig{})
	case "wire.read-structure":
		return wireRead(data, wire.ReadConfig{Check: wire.CheckStructure})
	case "wire.read-full":
		return wireRead(data, wire.ReadConfig{Check: wire.CheckFull})
	case "wire.read-threads":
		return wireRead(data, wire.ReadConfig{Concurrency: 2})
	case "wire.write", "wire.write-wall":
		return wireWrite(data, plain)
	case "wire.write-checksums":
		return wireWrite(data, summed)
	case "wire.read-own":
		return wireRead(rewriter(data, plain)(), wire.ReadConfig{})
	case "wire.read-checksums":
		return wireRead(rewriter(data, summed)(), wire.ReadConfig{})
	case "wire.write-threads":
		return wireWrite(data, wire.WriteConfig{Codec: codec, Level: 1, Checksums: wire.ChecksumNone, Concurrency: 2})
	case "wire.coalesce", "wire.filter":
		return wireJoin(data, name == "wire.filter")
	case "go.coalesce", "go.filter":
		return arrowJoin(data, name == "go.filter")
	case "rowio.read", "rowio.read-borrow":
		return rowioRead(data, rowio.DecodeConfig{Borrow: name == "rowio.read-borrow"})
	case "rowio.read-once":
		return rowioReadOnce(data)
	case "rowio.write-once":
		return rowioWriteOnce(data)
	case "rowio.write":
		return rowioWrite(data)
	case "go.rows-read":
		return arreflectRead(data)
	case "go.rows-write":
		return arreflectWrite(data)
	case "flight.doget", "go-flight.doget":
		return doGet(data, name == "flight.doget")
	case "flight.doget-wire":
		return doGetWire(data)
	case "flight.sql", "go-flight.sql":
		return sqlQuery(data, name == "flight.sql")
	}
	log.Fatalf("no operation %q", name)
	return nil
}

// records are read by arrow-go, so that both writers get the very same batches.
func records(data []byte) (all []arrow.RecordBatch) {
	for b := range contender.Batches(stock.NewReader(bytes.NewReader(data))) {
		b.Retain()
		all = append(all, b)
	}
	return all
}

// clones are records for package wire.
func clones(data []byte) (all []*wire.Batch) {
	for b, err := range wire.NewReader(bytes.NewReader(data), wire.ReadConfig{}).All() {
		must(err)
		all = append(all, b.Clone())
	}
	return all
}

// visit looks at each column, and returns the rows.
func visit(b *wire.Batch) int {
	total := 0
	for i := range b.NumColumns() {
		total += b.Column(i).Len() + b.Column(i).NullCount()
	}
	contender.Sink += total
	return b.Len()
}

func wireRead(data []byte, cfg wire.ReadConfig) op {
	r := wire.NewReader(nil, cfg)
	return func() (rows int) {
		r.ResetBytes(data)
		for r.Next() {
			rows += visit(r.Batch())
		}
		must(r.Err())
		return rows
	}
}

func wireWrite(data []byte, cfg wire.WriteConfig) op {
	write := rewriter(data, cfg)
	return func() int { return len(write()) }
}

// rewriter returns a function that writes the stream's batches into a buffer that it reuses.
func rewriter(data []byte, cfg wire.WriteConfig) func() []byte {
	batches := clones(data)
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
