// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// FileWriter writes record batches as an Arrow file. A dictionary may grow from one
// batch to the next, but not otherwise change. It is not safe for concurrent use.
type FileWriter struct {
	output
	footer []wire.KeyValue
}

// NewFileWriter returns a writer to w, which needs [WithSchema]. It writes nothing
// yet, and its error is always nil.
func NewFileWriter(w io.Writer, opts ...Option) (*FileWriter, error) {
	return configOf(opts).NewFileWriter(w)
}

// NewFileWriter is the function of that name, with c for its options.
func (c Config) NewFileWriter(w io.Writer) (*FileWriter, error) {
	f := new(FileWriter)
	f.configure(&c, w)
	f.cfg.File = true
	return f, nil
}

// SetFooterMetadata sets the metadata of the file as a whole, at any time before
// Close. It keeps a copy.
func (f *FileWriter) SetFooterMetadata(metadata arrow.Metadata) {
	f.footer = exportMetadata(nil, metadata)
	for i, kv := range f.footer {
		f.footer[i] = wire.KeyValue{Key: strings.Clone(kv.Key), Value: strings.Clone(kv.Value)}
	}
}

// Write writes rec, after any dictionaries that it needs. A batch that is refused
// writes nothing, and the writer goes on. If the destination fails, this and
// every later call returns that error.
func (f *FileWriter) Write(rec arrow.RecordBatch) error {
	switch {
	case f.closed && f.err != nil:
		return f.err
	case f.closed:
		return errClosed("file writer")
	case rec == nil:
		return errNoBatch()
	}
	if err := f.start(); err != nil {
		return err
	}
	if !f.accepts(rec.Schema()) {
		return errOtherSchema(f.schema, rec.Schema())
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
	f.err = f.start()
	if f.err != nil {
		return f.err
	}
	f.state.writer.SetFooterMetadata(f.footer)
	f.err = f.state.writer.Close()
	f.free()
	return f.err
}

// Abort is [Writer.Abort] for a file. It gets no footer, and a reader that takes it for a
// stream fails too.
func (f *FileWriter) Abort() { f.abort() }
