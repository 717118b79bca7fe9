// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// output is what Writer and FileWriter share.
type output struct {
	cfg      Config
	dst      io.Writer
	schema   *arrow.Schema
	accepted *arrow.Schema // the last other schema found equal
	exporter *exporter     // from the first use until Close
	err      error
	closed   bool
	// busy is set during a Write. If one panics, or another goroutine gives up on it
	// and calls Close, the exporter must not pass to another writer.
	busy bool
}

// start readies the output, unless it has been already.
func (o *output) start(file bool) error {
	if o.exporter != nil {
		return nil
	}
	var err error
	if o.exporter, err = newExporter(o.schema); err == nil {
		o.exporter.writer.Configure(o.cfg.writing(file))
		o.exporter.writer.Reset(o.dst, o.exporter.schema)
	}
	return err
}

func (o *output) accepts(s *arrow.Schema) bool {
	if s != nil && (s == o.schema || s == o.accepted || s.Equal(o.schema)) {
		o.accepted = s
		return true
	}
	return false
}

func (o *output) write(rec arrow.RecordBatch) error {
	b, err := o.exporter.batch(rec)
	if err != nil {
		return err
	}
	o.busy = true
	err = o.exporter.writer.Write(b)
	if o.busy = false; err != nil {
		return adapt(err)
	}
	return nil
}

func (o *output) free() {
	if o.exporter != nil && !o.busy {
		o.exporter.free()
	}
	o.exporter, o.busy = nil, false
}

// Writer writes record batches as a stream. When Write returns, the destination
// has every byte. It is not safe for concurrent use.
type Writer struct {
	output
	payloads PayloadWriter // in place of dst
	lent     lentPayload
}

// NewWriter returns a writer to w. Without [WithSchema] it takes the schema of the
// first batch.
func NewWriter(w io.Writer, opts ...Option) *Writer {
	writer := new(Writer)
	writer.cfg.apply(opts)
	writer.Reset(w, writer.cfg.Schema)
	return writer
}

// NewWriterWithPayloadWriter is [NewWriter] for a transport of messages.
func NewWriterWithPayloadWriter(pw PayloadWriter, opts ...Option) *Writer {
	writer := NewWriter(nil, opts...)
	writer.payloads = pw
	return writer
}

// NewWriter is the function of that name, with c for its options.
func (c Config) NewWriter(w io.Writer) *Writer {
	return &Writer{output: output{cfg: c, dst: w, schema: c.Schema}}
}

// NewWriterWithPayloadWriter is the function of that name, with c for its options.
func (c Config) NewWriterWithPayloadWriter(pw PayloadWriter) *Writer {
	return &Writer{output: output{cfg: c, schema: c.Schema}, payloads: pw}
}

// Reset starts a new stream with the same options, even after an error. It does
// not close the last one. With a nil schema it takes that of the first batch.
func (w *Writer) Reset(dst io.Writer, schema *arrow.Schema) {
	w.free()
	w.dst, w.payloads, w.schema, w.accepted, w.err, w.closed = dst, nil, schema, nil, nil, false
}

// begin sends a PayloadWriter the schema. For an io.Writer, wire does so itself.
func (w *Writer) begin() error {
	if w.exporter != nil {
		return nil
	}
	if err := w.start(false); err != nil || w.payloads == nil {
		return err
	}
	w.exporter.encoder.Reset(w.exporter.schema, w.cfg.writing(false))
	return w.lend(w.exporter.schema.Payload())
}

// Write writes rec, after the schema and any dictionaries that it needs. A batch
// of another schema is refused, and the writer goes on. Any other error is
// returned by every later call too.
func (w *Writer) Write(rec arrow.RecordBatch) error {
	switch {
	case w.err != nil:
		return w.err
	case w.closed:
		return invalidf("the writer is already closed")
	case rec == nil:
		return invalidf("there is no batch to write")
	case w.schema == nil:
		w.schema = rec.Schema()
	}
	if w.err = w.begin(); w.err != nil {
		return w.err
	}
	if !w.accepts(rec.Schema()) {
		return errOtherSchema
	}
	if w.payloads == nil {
		w.err = w.write(rec)
	} else {
		w.err = w.lendAll(rec)
	}
	return w.err
}

func (w *Writer) lendAll(rec arrow.RecordBatch) error {
	payloads, err := w.exporter.encode(rec)
	for i := 0; err == nil && i < len(payloads); i++ {
		err = w.lend(payloads[i])
	}
	return err
}

func (w *Writer) lend(p wire.Payload) error {
	w.lent.payload, w.busy = p, true
	defer w.lent.end()
	err := w.payloads.WritePayload(Payload{&w.lent, w.lent.turn})
	w.busy = false
	return err
}

// Close ends the stream, which is just the schema if nothing was written. It does
// not close an io.Writer. Calling it again repeats its result.
func (w *Writer) Close() error {
	if w.closed {
		return w.err
	}
	w.closed = true
	if w.err == nil {
		w.err = w.begin()
	}
	if w.exporter == nil {
		return w.err
	}
	var err error
	if w.payloads != nil {
		err = w.payloads.Close()
	} else {
		err = w.exporter.writer.Close()
	}
	w.free()
	if w.err == nil {
		w.err = err
	} else if err != nil && !errors.Is(w.err, err) {
		w.err = errors.Join(w.err, err)
	}
	return w.err
}
