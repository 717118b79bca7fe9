// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/ipc"
)

// Reader reads record batches from a Flight stream. An error of the stream comes
// back as gRPC gave it, with its status. Only [io.EOF] itself is a clean end.
type Reader struct {
	*ipc.Reader
	receiver *receiver
}

var _ flight.MessageReader = (*Reader)(nil)

func configOf(opts []ipc.Option) *ipc.Config {
	cfg := new(ipc.Config)
	for _, set := range opts {
		set(cfg)
	}
	return cfg
}

// NewRecordReader reads up to the schema of a DoGet, DoPut or DoExchange stream,
// and returns a reader with one reference. With [ipc.WithDelayReadSchema] it
// reads just the first message, for its descriptor.
func NewRecordReader(stream flight.DataStreamReader, opts ...ipc.Option) (*Reader, error) {
	r := &Reader{receiver: &receiver{stream: stream}}
	if err := r.receiver.peek(); err != nil {
		return nil, err
	}
	batches, err := configOf(opts).NewReaderFromSource(r.receiver)
	if err != nil {
		return nil, err
	}
	r.Reader = batches
	return r, nil
}

// LatestAppMetadata returns the app metadata of the last message read, which is
// that of the current batch. [OnMetadata] sees the messages that hold only that.
func (r *Reader) LatestAppMetadata() []byte { return r.receiver.app }

// LatestFlightDescriptor returns the last descriptor that any message has carried.
func (r *Reader) LatestFlightDescriptor() *flight.FlightDescriptor { return r.receiver.descriptor }

// Chunk returns the current batch with its app metadata and the descriptor.
func (r *Reader) Chunk() flight.StreamChunk {
	return flight.StreamChunk{Data: r.RecordBatch(), Desc: r.receiver.descriptor, AppMetadata: r.receiver.app}
}
