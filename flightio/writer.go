// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// Writer sends record batches on a Flight stream. It is not safe for concurrent
// use. An error of the stream comes back as gRPC gave it; on a client that is
// [io.EOF] once the call has ended, and the stream's Recv then gives the status.
type Writer struct {
	*ipc.Writer
	sender     *sender
	compressed bool
}

// NewRecordWriter returns a writer to a DoGet, DoPut or DoExchange stream. Without
// [ipc.WithSchema] it takes the schema of the first batch.
func NewRecordWriter(stream flight.DataStreamWriter, opts ...ipc.Option) *Writer {
	cfg := configOf(opts)
	w := &Writer{sender: &sender{stream: stream}, compressed: cfg.Codec != wire.Uncompressed}
	w.Writer = cfg.NewWriterWithPayloadWriter(w.sender)
	return w
}

// SetFlightDescriptor sets the descriptor that the next message carries.
func (w *Writer) SetFlightDescriptor(descriptor *flight.FlightDescriptor) {
	w.sender.descriptor = descriptor
}

// SetMaxMessageSize makes the writer split a batch by rows, so that no message
// passes size bytes. gRPC's receivers accept 4 MiB by default. A single row, a
// dictionary or a schema that is larger is an error. Zero splits nothing.
func (w *Writer) SetMaxMessageSize(size int) {
	w.sender.maxSize = size
	w.sender.strict = true
}

// SetSplitSize is [Writer.SetMaxMessageSize] without the error: what cannot be
// split goes out whole, for a receiver that may accept it. The later of the two
// calls holds.
func (w *Writer) SetSplitSize(size int) {
	w.sender.maxSize = size
	w.sender.strict = false
}

// SetZeroCopy sends large buffers from where they lie, if [ServerOption] or
// [DialOption] is installed. gRPC reads them after Write has returned, so the
// batch is retained until it is done, and the memory behind the batch must not
// change until that release. Interceptors see such a message without its body,
// and must pass it on as it is.
func (w *Writer) SetZeroCopy(v bool) { w.sender.zeroCopy = v }

// WriteMetadata sends a message that holds only app metadata.
func (w *Writer) WriteMetadata(appMetadata []byte) error {
	return w.sender.stream.Send(&flight.FlightData{AppMetadata: appMetadata, FlightDescriptor: w.sender.takeDescriptor()})
}

// Write sends rec, after the schema and any dictionaries that it needs.
func (w *Writer) Write(rec arrow.RecordBatch) error { return w.WriteWithAppMetadata(rec, nil) }

// WriteWithAppMetadata is Write with app metadata in the batch's message, or in
// the last of them if it is split.
func (w *Writer) WriteWithAppMetadata(rec arrow.RecordBatch, appMetadata []byte) error {
	if w.sender.maxSize > 0 && rec != nil {
		return w.split(rec, appMetadata)
	}
	return w.send(rec, appMetadata)
}

func (w *Writer) send(rec arrow.RecordBatch, app []byte) error {
	w.sender.batch, w.sender.app = rec, app
	defer func() { w.sender.batch, w.sender.app = nil, nil }()
	return w.Writer.Write(rec)
}

// split cuts rec into as many even parts as its size calls for. Rows differ in
// size, so a part may need splitting again.
func (w *Writer) split(rec arrow.RecordBatch, app []byte) error {
	size, err := w.sizeAtMost(rec, app)
	limit, rows := int64(w.sender.maxSize), rec.NumRows()
	if err != nil {
		return err
	}
	if size <= limit || rows <= 1 {
		return w.send(rec, app) // which measures the message as it turns out
	}
	parts := min(rows, (size+size/32)/limit+1)
	for from := int64(0); parts > 0 && err == nil; parts-- {
		to := from + (rows-from)/parts
		part := rec.NewSlice(from, to)
		if from = to; parts > 1 {
			err = w.split(part, nil)
		} else {
			err = w.split(part, app)
		}
		part.Release()
	}
	return err
}

// sizeAtMost bounds the size of rec's message.
func (w *Writer) sizeAtMost(rec arrow.RecordBatch, app []byte) (int64, error) {
	size, _, err := ipc.EncodedSize(rec)
	if w.compressed {
		// A frame that saves nothing is a little larger than its buffer.
		const overhead = 64
		size += size/1024 + overhead
		for _, column := range rec.Columns() {
			size += overhead * countBuffers(column.Data())
		}
	}
	// The stream's 8-byte prefix, which size counts, makes way for two fields' tags.
	return size + 8 + int64(sizeOfField(appField, len(app))+w.sender.descriptorSize()), err
}

func countBuffers(data arrow.ArrayData) int64 {
	n := int64(len(data.Buffers()))
	for _, child := range data.Children() {
		n += countBuffers(child)
	}
	return n
}

func errTooLarge(what string, size int64, limit int) error {
	return &wire.Error{Offset: -1, Batch: -1, Err: fmt.Errorf(
		"%w: %s of %d bytes cannot be split to fit in %d (raise SetMaxMessageSize)", wire.ErrLimit, what, size, limit)}
}

// SerializeSchema returns a schema as FlightInfo and SchemaResult hold it, or nil
// if it cannot be encoded. The allocator is not needed.
func SerializeSchema(schema *arrow.Schema, _ memory.Allocator) []byte {
	var out bytes.Buffer
	if (ipc.Config{Schema: schema}).NewWriter(&out).Close() != nil {
		return nil
	}
	return out.Bytes()
}
