// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"io"

	"github.com/apache/arrow-go/v18/arrow"
)

// FileWriter writes record batches as an Arrow file. A dictionary may grow from one
// batch to the next, but not otherwise change. It is not safe for concurrent use.
type FileWriter struct {
	output
	metadata arrow.Metadata
}

// NewFileWriter returns a writer to w, which needs [WithSchema]. It writes nothing
// yet, and its error is always nil.
func NewFileWriter(w io.Writer, opts ...Option) (*FileWriter, error) {
	f := new(FileWriter)
	f.cfg.apply(opts)
	f.dst, f.schema = w, f.cfg.Schema
	return f, nil
}

// NewFileWriter is the function of that name, with c for its options.
func (c Config) NewFileWriter(w io.Writer) (*FileWriter, error) {
	return &FileWriter{output: output{cfg: c, dst: w, schema: c.Schema}}, nil
}

// SetFooterMetadata sets the metadata of the file as a whole, at any time before Close.
func (f *FileWriter) SetFooterMetadata(metadata arrow.Metadata) { f.metadata = metadata }

// Write writes rec, after any dictionaries that it needs. A batch that is refused
// writes nothing, and the writer goes on. If the destination fails, this and
// every later call returns that error.
func (f *FileWriter) Write(rec arrow.RecordBatch) error {
	switch {
	case f.closed && f.err != nil:
		return f.err
	case f.closed:
		return invalidf("the file writer is already closed")
	case rec == nil:
		return invalidf("there is no batch to write")
	}
	if err := f.start(true); err != nil {
		return err
	}
	if !f.accepts(rec.Schema()) {
		return errOtherSchema
	}
	return f.write(rec)
}

// Close writes the footer, without which the file cannot be opened. It does not
// close the destination. Calling it again repeats its result.
func (f *FileWriter) Close() error {
	if f.closed {
		return f.err
	}
	f.closed = true
	if f.err = f.start(true); f.err == nil {
		ex := f.exporter
		ex.metadata = exportMetadata(ex.metadata[:0], f.metadata)
		ex.writer.SetFooterMetadata(ex.metadata)
		f.err = ex.writer.Close()
		f.free()
	}
	return f.err
}
