// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Remote times the opening and the scan of a file on a store where every call waits, as on
// an object store, beside arrow-go.
//
//	go run ./bench/remote
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/contender"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

const batchRows = 8192

// store is a file in memory whose ReadAt waits first.
type store struct {
	*bytes.Reader
	delay        time.Duration
	calls, bytes atomic.Int64
}

func (s *store) ReadAt(dst []byte, offset int64) (int, error) {
	s.calls.Add(1)
	s.bytes.Add(int64(len(dst)))
	time.Sleep(s.delay)
	return s.Reader.ReadAt(dst, offset)
}

// fileReader is what both libraries' readers of files have in common.
type fileReader interface {
	Read() (arrow.RecordBatch, error)
	Close() error
}

// scan returns the rows, and closes r. Package ipc reads ahead only in All.
func scan(r fileReader) (rows int64) {
	defer func() { must(r.Close()) }()
	if ours, ok := r.(*ipc.FileReader); ok {
		for b, err := range ours.All() {
			must(err)
			rows += b.NumRows()
		}
		return rows
	}
	for {
		b, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows
		}
		must(err)
		rows += b.NumRows()
	}
}

func makeFile(batches int) []byte {
	type row struct{ A, B, C, D, E int64 }
	e, err := rowio.NewEncoder[row](rowio.EncodeConfig{})
	must(err)
	b, err := e.Encode(make([]row, batchRows))
	must(err)
	var out bytes.Buffer
	w := wire.NewWriter(&out, e.Schema(), wire.WriteConfig{File: true})
	for range batches {
		must(w.Write(b))
	}
	must(w.Close())
	return out.Bytes()
}

var must = contender.Must

func main() {
	batches := flag.Int("batches", 32, "the batches in the file, each of 320 KiB")
	delay := flag.Duration("delay", 20*time.Millisecond, "how long each call waits")
	flag.Parse()
	data := makeFile(*batches)
	byIPC := func(cfg ipc.Config) func(*store) (fileReader, error) {
		return func(s *store) (fileReader, error) { return cfg.NewFileReader(s) }
	}
	apart := []string{"A", "C", "E"} // so that each takes a call
	fmt.Println("| Reader | Open | Scan | Calls | Bytes |\n|---|--:|--:|--:|--:|")
	for _, c := range []struct {
		name string
		open func(*store) (fileReader, error)
	}{
		{name: "arrow-go", open: func(s *store) (fileReader, error) { return stock.NewFileReader(s) }},
		{name: "ipc", open: byIPC(ipc.Config{})},
		{name: "ipc, 16 ahead", open: byIPC(ipc.Config{ReadAhead: 16})},
		{name: "ipc, 3 of 5 columns", open: byIPC(ipc.Config{Columns: apart})},
		{name: "ipc, 3 of 5 columns, 16 ahead", open: byIPC(ipc.Config{Columns: apart, ReadAhead: 16})},
	} {
		s := &store{Reader: bytes.NewReader(data), delay: *delay}
		start := time.Now()
		r, err := c.open(s)
		must(err)
		opened := time.Now()
		if rows := scan(r); rows != int64(*batches)*batchRows {
			log.Fatalf("%s read %d rows", c.name, rows)
		}
		fmt.Printf("| %s | %d ms | %d ms | %d | %d |\n",
			c.name, opened.Sub(start).Milliseconds(), time.Since(opened).Milliseconds(), s.calls.Load(), s.bytes.Load())
	}
}
