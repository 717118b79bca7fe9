// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package contender lets a benchmark drive arrow-go's package ipc and ours with the same code.
package contender

import (
	"bytes"
	"io"
	"iter"
	"log"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/ipc"
)

// Library makes a new reader or writer for each stream, as a program does that has only changed
// its import.
type Library struct {
	Open   func(io.Reader) (array.RecordReader, error)
	Create func(io.Writer) Writer
}

// Writer is what all writers of arrow-go's batches have in common.
type Writer interface {
	Write(arrow.RecordBatch) error
	Close() error
}

// ArrowGo returns arrow-go's library.
func ArrowGo(opts ...stock.Option) Library {
	return Library{
		Open:   func(r io.Reader) (array.RecordReader, error) { return stock.NewReader(r, opts...) },
		Create: func(w io.Writer) Writer { return stock.NewWriter(w, opts...) },
	}
}

// IPC returns ours.
func IPC(opts ...ipc.Option) Library {
	return Library{
		Open:   func(r io.Reader) (array.RecordReader, error) { return ipc.NewReader(r, opts...) },
		Create: func(w io.Writer) Writer { return ipc.NewWriter(w, opts...) },
	}
}

// Op handles one whole stream, and returns the rows read or the bytes written.
type Op func() int

// Reading returns the op that reads data.
func (l Library) Reading(data []byte) Op {
	var src bytes.Reader
	return func() int {
		src.Reset(data)
		return Drain(l.Open(&src))
	}
}

// Writing returns the op that writes the batches.
func (l Library) Writing(batches []arrow.RecordBatch) Op {
	var out bytes.Buffer
	return func() int {
		out.Reset()
		Must(WriteAll(l.Create(&out), batches))
		return out.Len()
	}
}

// Sink keeps the compiler from dropping the visits to columns.
var Sink int

// Drain visits each column of each batch, releases r, and returns the rows. It does without
// [Batches], whose calls would show in the time of a tiny stream.
func Drain(r array.RecordReader, err error) (rows int) {
	Must(err)
	defer r.Release()
	for r.Next() {
		b := r.RecordBatch()
		for _, column := range b.Columns() {
			Sink += column.Len()
		}
		rows += int(b.NumRows())
	}
	Must(r.Err())
	return rows
}

// Batches yields those of a reader that has just been opened, and then releases it.
func Batches(r array.RecordReader, err error) iter.Seq[arrow.RecordBatch] {
	return func(yield func(arrow.RecordBatch) bool) {
		Must(err)
		for more := true; more && r.Next(); {
			more = yield(r.RecordBatch())
		}
		Must(r.Err())
		r.Release()
	}
}

// WriteAll writes the batches, and closes w.
func WriteAll(w Writer, batches []arrow.RecordBatch) error {
	for _, b := range batches {
		if err := w.Write(b); err != nil {
			return err
		}
	}
	return w.Close()
}

// Must ends the process on an error, after which no figure would mean anything.
func Must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
