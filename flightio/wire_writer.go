// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/wire"
)

// WireWriter is [Writer] for package wire's batches. It has copied a batch when
// Write returns, and allocates nothing once warm. To that end a FlightData that it
// gives a stream, or that an interceptor sees, is valid only until Send returns.
// It is not safe for concurrent use.
type WireWriter struct {
	sender  sender
	encoder wire.Encoder
	cfg     wire.WriteConfig

	hasSchema bool
	closed    bool
	err       error

	metadata flight.FlightData // for WriteMetadata
	// lastDescriptor is our copy of the last one set, which the next likely repeats.
	lastDescriptor *flight.FlightDescriptor
}

// NewWireWriter returns a writer to a DoGet, DoPut or DoExchange stream, which may
// be nil until a Reset. With a nil schema it takes that of the first batch. It
// sends nothing yet. It always compacts, and ignores [wire.WriteConfig.File].
func NewWireWriter(stream flight.DataStreamWriter, schema *wire.Schema, cfg wire.WriteConfig) *WireWriter {
	cfg.Compact = true
	cfg.File = false
	w := &WireWriter{cfg: cfg}
	w.Reset(stream, schema)
	return w
}

// Reset starts a new stream, even after an error. It does not close the last one.
// It keeps the writer's memory and its message size, and drops a descriptor that
// was not sent. Reset(nil, nil) lets go of the stream and of large buffers.
func (w *WireWriter) Reset(stream flight.DataStreamWriter, schema *wire.Schema) {
	w.sender.stream = stream
	w.sender.descriptor = nil
	w.closed = false
	w.err = nil
	w.setSchema(schema)
}

func (w *WireWriter) setSchema(schema *wire.Schema) {
	w.encoder.Reset(schema, w.cfg)
	w.sender.schema = schema
	w.hasSchema = schema != nil
}

// SetFlightDescriptor is [Writer.SetFlightDescriptor].
func (w *WireWriter) SetFlightDescriptor(descriptor *flight.FlightDescriptor) {
	if !sameDescriptor(descriptor, w.lastDescriptor) {
		w.lastDescriptor = cloneDescriptor(descriptor)
	}
	w.sender.descriptor = w.lastDescriptor
}

// SetMaxMessageSize is [Writer.SetMaxMessageSize].
func (w *WireWriter) SetMaxMessageSize(size int) {
	w.sender.limit = sizeLimit{size: int64(size), strict: true}
}

// SetSplitSize is [Writer.SetSplitSize].
func (w *WireWriter) SetSplitSize(size int) { w.sender.limit = sizeLimit{size: int64(size)} }

// WriteMetadata is [Writer.WriteMetadata].
func (w *WireWriter) WriteMetadata(appMetadata []byte) error {
	defer w.metadata.Reset()
	return w.sender.sendMetadata(&w.metadata, appMetadata)
}

// Write sends b, after the schema and any dictionaries that it needs. A batch that
// cannot be encoded, such as one of another schema, sends nothing, and the writer
// goes on. Any other error is returned by every later Write and Close too.
func (w *WireWriter) Write(b *wire.Batch) error { return w.WriteWithAppMetadata(b, nil) }

// WriteWithAppMetadata is Write with app metadata in the batch's message, or in
// the last of them if [WireWriter.SetMaxMessageSize] splits it.
func (w *WireWriter) WriteWithAppMetadata(b *wire.Batch, appMetadata []byte) error {
	switch {
	case w.err != nil:
		return w.err
	case w.closed:
		return refusal(wire.ErrInvalid, "the writer is already closed")
	case b == nil:
		return refusal(wire.ErrInvalid, "there is no batch to write")
	case !w.hasSchema:
		w.setSchema(b.Schema())
	}
	used := w.sender.used
	err := w.sender.sendBatch(&w.encoder, b, appMetadata)
	if w.sender.used != used {
		w.err = err // the receiver may lack a dictionary, or have a part of the rows
	}
	return err
}

// Close sends the schema if no batch has. It does not end the gRPC call. Calling it
// again repeats its result.
func (w *WireWriter) Close() error {
	if w.err != nil || w.closed {
		return w.err
	}
	if !w.hasSchema {
		return refusal(wire.ErrInvalid, "cannot write without a schema")
	}
	w.closed = true
	w.err = w.sender.sendSchema()
	return w.err
}

// Abort sends a message on which every reader fails, for a stream that would otherwise end
// as if it were whole. Later calls to Write and Close fail. After Close it does nothing.
// A server's handler does better to return an error, which reaches the client as a status.
func (w *WireWriter) Abort() {
	if w.closed {
		return
	}
	w.closed = true
	payload := wire.AbortPayload()
	_ = w.sender.sendPayload(&payload, nil) // a stream that fails is as good as aborted
	if w.err == nil {
		w.err = refusal(wire.ErrInvalid, "the writer was aborted")
	}
}
