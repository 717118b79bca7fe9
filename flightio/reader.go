// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// receiver is the source of a Flight stream's messages. It passes over those that
// hold no Arrow data.
type receiver struct {
	stream     flight.DataStreamReader
	peeked     *flight.FlightData
	message    wire.Message
	app        []byte
	descriptor *flight.FlightDescriptor
}

func (r *receiver) receive() (*flight.FlightData, error) {
	if data := r.peeked; data != nil {
		r.peeked = nil
		return data, nil
	}
	data, err := r.stream.Recv()
	if err != nil {
		return nil, err
	}
	if r.app = data.GetAppMetadata(); data.GetFlightDescriptor() != nil {
		r.descriptor = data.FlightDescriptor
	}
	return data, nil
}

func holdsArrow(data *flight.FlightData) bool {
	return len(data.GetDataHeader()) > 0 || len(data.GetDataBody()) > 0
}

func (r *receiver) Next() (*wire.Message, error) {
	if r.message = (wire.Message{}); r.peeked == nil {
		r.app = nil
	}
	for {
		data, err := r.receive()
		if err != nil {
			return nil, err
		}
		if holdsArrow(data) {
			err := r.message.Parse(data.DataHeader)
			r.message.Body, r.message.Stable = data.DataBody, true
			return &r.message, err
		}
	}
}

// Reader reads record batches from a Flight stream. An error of the stream comes
// back as gRPC gave it, with its status.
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
	first, err := r.receiver.receive()
	if err != nil {
		return nil, err
	}
	r.receiver.peeked = first
	if r.Reader, err = configOf(opts).NewReaderFromSource(r.receiver); err != nil {
		return nil, err
	}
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

// OnMetadata returns stream, but calls handle with each message that holds only
// app metadata as it arrives, even while a reader is waiting for a batch. An
// error from handle ends the reading.
func OnMetadata(stream flight.DataStreamReader, handle func(appMetadata []byte) error) flight.DataStreamReader {
	return metadataStream{stream, handle}
}

type metadataStream struct {
	flight.DataStreamReader
	handle func([]byte) error
}

func (s metadataStream) Recv() (*flight.FlightData, error) {
	data, err := s.DataStreamReader.Recv()
	if err == nil && !holdsArrow(data) && len(data.GetAppMetadata()) > 0 {
		err = s.handle(data.AppMetadata)
	}
	return data, err
}

// DeserializeSchema is the reverse of [SerializeSchema].
func DeserializeSchema(info []byte, mem memory.Allocator) (*arrow.Schema, error) {
	return ipc.DecodeSchema(info, ipc.WithAllocator(mem), ipc.WithPrivateSchema(true))
}
