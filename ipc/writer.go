// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// Writer writes record batches as a stream. When Write returns, the destination
// has every byte, and the writer holds nothing of the batch but a copy of its
// dictionaries. It is not safe for concurrent use.
type Writer struct {
	output
	payloads PayloadWriter // in place of dst
	lent     lentPayload
}

// batchSender is a [PayloadWriter] that encodes each batch itself, as package
// flightio's does in order to split it. Both arguments are valid during the call.
type batchSender interface {
	SendBatch(*wire.Encoder, *wire.Batch) error
}

// NewWriter returns a writer to w. Without [WithSchema] it takes the schema of the
// first batch.
func NewWriter(w io.Writer, opts ...Option) *Writer {
	return configOf(opts).NewWriter(w)
}

// NewWriterWithPayloadWriter is [NewWriter] for a transport of messages.
func NewWriterWithPayloadWriter(pw PayloadWriter, opts ...Option) *Writer {
	return configOf(opts).NewWriterWithPayloadWriter(pw)
}

// NewWriter is the function of that name, with c for its options.
func (c Config) NewWriter(w io.Writer) *Writer {
	writer := new(Writer)
	writer.configure(&c, w)
	return writer
}

// NewWriterWithPayloadWriter is the function of that name, with c for its options.
func (c Config) NewWriterWithPayloadWriter(pw PayloadWriter) *Writer {
	writer := c.NewWriter(nil)
	writer.payloads = pw
	return writer
}

// Reset starts a new stream with the same options, even after an error. It does
// not close the last one. With a nil schema it takes that of the first batch.
func (w *Writer) Reset(dst io.Writer, schema *arrow.Schema) {
	w.free()
	w.output = output{cfg: w.cfg, growing: w.growing, dst: dst, schema: schema}
	w.payloads = nil
}

// begin sends a PayloadWriter the schema. For an io.Writer, wire does so itself.
func (w *Writer) begin() error {
	if w.state != nil {
		return nil
	}
	if err := w.start(); err != nil || w.payloads == nil {
		return err
	}
	w.state.encoder.Reset(w.state.schema, w.cfg)
	return w.writePayload(w.state.schema.Payload())
}

// Write writes rec, after the schema and any dictionaries that it needs. A batch
// of another schema is refused, and the writer goes on. Any other error is
// returned by every later call too.
func (w *Writer) Write(rec arrow.RecordBatch) error {
	switch {
	case w.err != nil:
		return w.err
	case w.closed:
		return errClosed("writer")
	case rec == nil:
		return errNoBatch()
	case w.schema == nil:
		w.schema = rec.Schema()
	}
	w.err = w.begin()
	switch {
	case w.err != nil:
	case w.closed: // meanwhile, by a goroutine that gave up on the schema's payload
		return errClosed("writer")
	case !w.accepts(rec.Schema()):
		return errOtherSchema(w.schema, rec.Schema())
	case w.payloads == nil:
		w.err = w.write(rec)
	default:
		w.err = w.send(rec)
	}
	return w.err
}

// send gives rec to the PayloadWriter, and keeps nothing of it.
func (w *Writer) send(rec arrow.RecordBatch) error {
	state := w.state
	defer state.dropBatch()
	defer state.encoder.Release()
	if sender, ok := w.payloads.(batchSender); ok {
		return w.handOver(sender, rec)
	}
	payloads, err := state.encode(rec)
	for i := 0; err == nil && i < len(payloads); i++ {
		err = w.writePayload(payloads[i])
	}
	return err
}

func (w *Writer) handOver(sender batchSender, rec arrow.RecordBatch) error {
	b, err := w.state.batch(rec)
	if err != nil {
		return err
	}
	w.busy = true
	err = sender.SendBatch(&w.state.encoder, b)
	w.busy = false
	if err != nil {
		return adapt(err)
	}
	return nil
}

func (w *Writer) writePayload(p wire.Payload) error {
	w.lent.payload = p
	defer w.lent.end()
	w.busy = true
	err := w.payloads.WritePayload(Payload{lent: &w.lent, turn: w.lent.turn})
	w.busy = false
	return err
}

// Close ends the stream, which is just the schema if nothing was written. If a Write has
// failed, it aborts the stream to an io.Writer instead, as that lacks a batch. It does not
// close an io.Writer. Calling it again repeats its result.
func (w *Writer) Close() error {
	if w.closed {
		return w.err
	}
	w.closed = true
	if w.err == nil {
		w.err = w.begin()
	}
	if w.state == nil {
		return w.err
	}
	defer w.free()
	switch {
	case w.payloads != nil:
		w.closePayloads()
	case w.err == nil:
		w.err = w.state.writer.Close()
	default:
		w.state.writer.Abort()
	}
	return w.err
}

func (w *Writer) closePayloads() {
	err := w.payloads.Close()
	if w.err == nil {
		w.err = err
	} else if err != nil && !errors.Is(w.err, err) {
		w.err = errors.Join(w.err, err)
	}
}

// Abort ends the stream so that every reader fails on it, where one that merely stops would
// pass for a whole one. Later calls to Write and Close fail. After Close it does nothing, so
// defer it as soon as the writer is made.
func (w *Writer) Abort() {
	if w.payloads == nil {
		w.abort()
	} else if !w.closed {
		w.markAborted()
		_ = w.writePayload(wire.AbortPayload()) // a transport that fails is as good as aborted
		w.closePayloads()
		w.free()
	}
}
