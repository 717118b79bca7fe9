// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package bench

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	arrowipc "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/contender"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// A library that works with arrow-go's batches. Each call makes a new reader or
// writer, as a program does that has only changed its import.
type library struct {
	name  string
	read  func(w *Workload, src *bytes.Reader, visit func(arrow.RecordBatch)) error
	write func(w *Workload, dst io.Writer, schema *arrow.Schema, batches []arrow.RecordBatch) error
}

// Baseline is the library that the others are compared with.
const Baseline = "arrow-go"

var libraries = [...]library{
	{Baseline, readArrowGo, writeArrowGo},
	{"ipc", readIPC, writeIPC},
}

var errUnionInDictionary = errors.New("it misreads a union inside a dictionary")

// hasUnionInDictionary finds what arrow-go must not be given, as it then panics in
// its file reader or in an accessor, where it returns no error.
func hasUnionInDictionary(fields []wire.Field, inDictionary bool) bool {
	return slices.ContainsFunc(fields, func(f wire.Field) bool {
		inside := inDictionary || f.Dictionary.Index != 0
		return inside && (f.Kind == wire.SparseUnion || f.Kind == wire.DenseUnion) || hasUnionInDictionary(f.Children, inside)
	})
}

type batchReader interface {
	Read() (arrow.RecordBatch, error)
}

func drain(r batchReader, visit func(arrow.RecordBatch)) error {
	for {
		b, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(b)
	}
}

func readArrowGo(w *Workload, src *bytes.Reader, visit func(arrow.RecordBatch)) error {
	if w.isFile {
		f, err := arrowipc.NewFileReader(src)
		if err != nil {
			return err
		}
		return cmp.Or(drain(f, visit), f.Close())
	}
	r, err := arrowipc.NewReader(src)
	if err != nil {
		return err
	}
	defer r.Release()
	return drain(r, visit)
}

func readIPC(w *Workload, src *bytes.Reader, visit func(arrow.RecordBatch)) error {
	cfg := ipc.Config{Limits: w.limits}
	if w.isFile {
		f, err := cfg.NewFileReader(src)
		if err != nil {
			return err
		}
		return cmp.Or(drain(f, visit), f.Close())
	}
	r, err := cfg.NewReader(src)
	if err != nil {
		return err
	}
	defer r.Release()
	return drain(r, visit)
}

func writeArrowGo(w *Workload, dst io.Writer, schema *arrow.Schema, batches []arrow.RecordBatch) error {
	options := append(make([]arrowipc.Option, 0, 2), arrowipc.WithSchema(schema))
	switch w.Codec {
	case wire.LZ4:
		options = append(options, arrowipc.WithLZ4())
	case wire.Zstd:
		options = append(options, arrowipc.WithZstd())
	}
	if !w.isFile {
		return contender.WriteAll(arrowipc.NewWriter(dst, options...), batches)
	}
	f, err := arrowipc.NewFileWriter(dst, options...)
	if err != nil {
		return err
	}
	return contender.WriteAll(f, batches)
}

func writeIPC(w *Workload, dst io.Writer, schema *arrow.Schema, batches []arrow.RecordBatch) error {
	cfg := ipc.Config{Schema: schema, Codec: w.Codec}
	if !w.isFile {
		return contender.WriteAll(cfg.NewWriter(dst), batches)
	}
	f, err := cfg.NewFileWriter(dst)
	if err != nil {
		return err
	}
	return contender.WriteAll(f, batches)
}

// arrowSchema returns the workload's schema as arrow-go's.
func (w *Workload) arrowSchema() (*arrow.Schema, error) {
	return ipc.DecodeSchema(wire.AppendSchema(nil, w.schema), func(c *ipc.Config) { c.Limits = w.limits })
}

// wireReader is kept and reset, as package wire means its readers to be. It reads
// through an [io.Reader] like the others, and so pays for the same copy.
type wireReader struct {
	src    bytes.Reader
	stream *wire.Reader
	file   *wire.File
	batch  wire.Batch
}

func (r *wireReader) read(w *Workload, data []byte, visit func(*wire.Batch)) (err error) {
	cfg := wire.ReadConfig{Limits: w.limits}
	r.src.Reset(data)
	if !w.isFile {
		if r.stream == nil {
			r.stream = wire.NewReader(nil, cfg)
		}
		for r.stream.Reset(&r.src); r.stream.Next(); {
			visit(r.stream.Batch())
		}
		return r.stream.Err()
	}
	if r.file == nil {
		r.file, err = wire.OpenFile(&r.src, r.src.Size(), cfg)
	} else {
		err = r.file.Reset(&r.src, r.src.Size())
	}
	for i := 0; err == nil && i < r.file.NumBatches(); i++ {
		if err = r.file.ReadBatch(i, &r.batch); err == nil {
			visit(&r.batch)
		}
	}
	return err
}
