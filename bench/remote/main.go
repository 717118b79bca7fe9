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
	"os"
	"sync/atomic"
	"text/tabwriter"
	"time"

	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	columns   = 5
	batchRows = 8192
)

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

// contender opens a file, and returns the scan that counts its rows.
type contender struct {
	name string
	open func(*store) (scan func() (int64, error), err error)
}

func byArrowGo(s *store) (func() (int64, error), error) {
	r, err := stock.NewFileReader(s)
	return func() (rows int64, _ error) {
		for {
			b, err := r.Read()
			if errors.Is(err, io.EOF) {
				return rows, r.Close()
			}
			if err != nil {
				return 0, err
			}
			rows += b.NumRows()
		}
	}, err
}

func byIPC(cfg ipc.Config) func(*store) (func() (int64, error), error) {
	return func(s *store) (func() (int64, error), error) {
		r, err := cfg.NewFileReader(s)
		return func() (rows int64, _ error) {
			for b, err := range r.All() {
				if err != nil {
					return 0, err
				}
				rows += b.NumRows()
			}
			return rows, r.Close()
		}, err
	}
}

func makeFile(batches int) ([]byte, error) {
	fields := make([]wire.Field, columns)
	for i := range fields {
		fields[i] = wire.Field{Name: fmt.Sprint("c", i), Kind: wire.Int64}
	}
	schema, err := wire.NewSchema(fields, nil)
	if err != nil {
		return nil, err
	}
	builder := wire.NewBuilder(schema)
	for i := range fields {
		wire.SetValues(builder.Column(i), make([]int64, batchRows))
	}
	b, err := builder.Batch(batchRows, wire.CheckBounds)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	w := wire.NewWriter(&out, schema, wire.WriteConfig{File: true})
	for range batches {
		if err := w.Write(b); err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return out.Bytes(), err
}

func run(batches int, delay time.Duration) error {
	data, err := makeFile(batches)
	if err != nil {
		return err
	}
	apart := []string{"c0", "c2", "c4"} // so that each takes a call
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "reader\topen\tscan\tcalls\tbytes")
	for _, c := range []contender{
		{name: "arrow-go", open: byArrowGo},
		{name: "ipc", open: byIPC(ipc.Config{})},
		{name: "ipc, 16 ahead", open: byIPC(ipc.Config{ReadAhead: 16})},
		{name: "ipc, 3 of 5 columns", open: byIPC(ipc.Config{Columns: apart})},
		{name: "ipc, 3 of 5 columns, 16 ahead", open: byIPC(ipc.Config{Columns: apart, ReadAhead: 16})},
	} {
		s := &store{Reader: bytes.NewReader(data), delay: delay}
		start := time.Now()
		scan, err := c.open(s)
		if err != nil {
			return err
		}
		opened := time.Now()
		rows, err := scan()
		if err != nil {
			return err
		}
		if rows != int64(batches)*batchRows {
			return fmt.Errorf("%s read %d rows", c.name, rows)
		}
		_, _ = fmt.Fprintf(table, "%s\t%d ms\t%d ms\t%d\t%d\n",
			c.name, opened.Sub(start).Milliseconds(), time.Since(opened).Milliseconds(), s.calls.Load(), s.bytes.Load())
	}
	return table.Flush()
}

func main() {
	batches := flag.Int("batches", 32, "the batches in the file, each of 320 KiB")
	delay := flag.Duration("delay", 20*time.Millisecond, "how long each call waits")
	flag.Parse()
	if err := run(*batches, *delay); err != nil {
		log.Fatal(err)
	}
}
