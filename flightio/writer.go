// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// Writer sends record batches on a Flight stream. It is not safe for concurrent
// use. An error of the stream comes back as gRPC gave it; on a client that is
// [io.EOF] once the call has ended, and the stream's Recv then gives the status.
type Writer struct {
	*ipc.Writer
	transport *transport
}

// NewRecordWriter returns a writer to a DoGet, DoPut or DoExchange stream. Without
// [ipc.WithSchema] it takes the schema of the first batch. It always compacts view
// and list view columns.
func NewRecordWriter(stream flight.DataStreamWriter, opts ...ipc.Option) *Writer {
	cfg := configOf(opts)
	cfg.Compact = true
	t := &transport{sender: sender{stream: stream, lastingHeaders: true}}
	return &Writer{Writer: cfg.NewWriterWithPayloadWriter(t), transport: t}
}

// SetFlightDescriptor makes the next message carry a copy of descriptor.
func (w *Writer) SetFlightDescriptor(descriptor *flight.FlightDescriptor) {
	w.transport.descriptor = cloneDescriptor(descriptor)
}

// SetMaxMessageSize makes the writer split a batch by rows, so that no message
// passes size bytes. gRPC's receivers accept 4 MiB by default. A single row, a
// dictionary, a schema or app metadata that is larger is an error, which matches
// [wire.ErrLimit]. Zero splits nothing.
func (w *Writer) SetMaxMessageSize(size int) {
	w.transport.limit = sizeLimit{size: int64(size), strict: true}
}

// SetSplitSize is [Writer.SetMaxMessageSize] without the error: what cannot be
// split goes out whole, for a receiver that may accept it. So does a batch with
// app metadata, so that no row comes without it. The later of the two calls holds.
func (w *Writer) SetSplitSize(size int) { w.transport.limit = sizeLimit{size: int64(size)} }

// SetZeroCopy sends large buffers from where they lie, if [ServerOption] or
// [DialOption] is installed. gRPC reads them after Write has returned, so the
// batch is retained until it is done, and the memory behind the batch must not
// change until that release. Interceptors see such a message without its body,
// and must pass it on as it is.
func (w *Writer) SetZeroCopy(v bool) { w.transport.zeroCopy = v }

// WriteMetadata sends a message that holds only app metadata.
func (w *Writer) WriteMetadata(appMetadata []byte) error {
	return w.transport.sendMetadata(new(flight.FlightData), appMetadata)
}

// Write sends rec, after the schema and any dictionaries that it needs.
func (w *Writer) Write(rec arrow.RecordBatch) error { return w.WriteWithAppMetadata(rec, nil) }

// WriteWithAppMetadata is Write with app metadata in the batch's message, or in
// the last of them if [Writer.SetMaxMessageSize] splits it.
func (w *Writer) WriteWithAppMetadata(rec arrow.RecordBatch, appMetadata []byte) error {
	w.transport.beginWrite(rec, appMetadata)
	defer w.transport.endWrite()
	return w.Writer.Write(rec)
}

// transport is the [ipc.PayloadWriter] that joins a Writer's [ipc.Writer] to a sender.
type transport struct {
	sender
	zeroCopy bool
	app      []byte // of the batch being written
}

func (t *transport) beginWrite(rec arrow.RecordBatch, app []byte) {
	t.app = app
	if t.zeroCopy {
		t.lender = rec
	}
}

func (t *transport) endWrite() {
	t.app = nil
	t.lender = nil
}

func (*transport) Start() error { return nil }
func (*transport) Close() error { return nil }

// WritePayload gets only the schema, because of SendBatch.
func (t *transport) WritePayload(payload ipc.Payload) error {
	p, err := payload.Wire()
	if err != nil {
		return err
	}
	return t.sendPayload(p, nil)
}

// SendBatch is a method that ipc's writer looks for. It then hands over each batch
// as a view, with the stream's encoder, so that it can be split first.
func (t *transport) SendBatch(encoder *wire.Encoder, b *wire.Batch) error {
	return t.sendBatch(encoder, b, t.app)
}
