// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/wire"
)

// receiver is the source of a Flight stream's messages, for both readers. It passes
// over those that hold no Arrow data.
type receiver struct {
	stream flight.DataStreamReader
	inbox  *inbox // nil where each message must have memory of its own

	peeked     *flight.FlightData
	message    wire.Message
	app        []byte
	descriptor *flight.FlightDescriptor
}

// receive takes any message from the stream, and notes what it carries.
func (r *receiver) receive() (data *flight.FlightData, err error) {
	switch {
	case r.stream == nil:
		return nil, refusal(wire.ErrInvalid, "the reader has no stream")
	case r.inbox == nil:
		data, err = r.stream.Recv()
	default:
		data, err = r.inbox.receive(r.stream)
	}
	if err != nil {
		return nil, err
	}
	r.app = data.GetAppMetadata()
	if descriptor := data.GetFlightDescriptor(); descriptor != nil {
		r.descriptor = descriptor
	}
	return data, nil
}

// peek receives a message, and leaves it for Next.
func (r *receiver) peek() error {
	data, err := r.receive()
	if eof.IsBare(err) {
		return err
	}
	r.peeked = data
	return eof.Hide(err)
}

// Next implements [wire.MessageSource].
func (r *receiver) Next() (*wire.Message, error) {
	r.message = wire.Message{}
	data := r.peeked
	r.peeked = nil
	if data == nil {
		r.app = nil
	}
	for !holdsArrow(data) {
		var err error
		data, err = r.receive()
		if err != nil {
			return nil, err
		}
	}
	err := r.message.Parse(data.DataHeader)
	r.message.Body = data.DataBody
	r.message.Stable = r.inbox == nil
	return &r.message, err
}

// holdsArrow reports whether data is for the decoder. A message with only app
// metadata has no header, or, as Rust servers send it, one of the type NONE.
func holdsArrow(data *flight.FlightData) bool {
	if len(data.GetDataBody()) > 0 {
		return true
	}
	if len(data.GetDataHeader()) == 0 {
		return false
	}
	const none wire.MessageKind = 0
	var m wire.Message
	err := m.Parse(data.DataHeader)
	return err != nil || m.Kind != none || m.BodySize > 0
}

// OnMetadata returns stream, but calls handle with each message that holds only
// app metadata as it arrives, even while a reader is waiting for a batch. Any
// error from handle, even [io.EOF], makes the reading fail.
func OnMetadata(stream flight.DataStreamReader, handle func(appMetadata []byte) error) flight.DataStreamReader {
	return metadataStream{source: stream, handle: handle}
}

type metadataStream struct {
	source flight.DataStreamReader
	handle func([]byte) error
}

func (s metadataStream) Recv() (*flight.FlightData, error) { return s.notify(s.source.Recv()) }

// notify passes on what the source gave, after any call of the handler.
func (s metadataStream) notify(data *flight.FlightData, err error) (*flight.FlightData, error) {
	if err != nil || len(data.GetAppMetadata()) == 0 || holdsArrow(data) {
		return data, err
	}
	err = s.handle(data.AppMetadata)
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("arrowwire: the handler of app metadata failed: %w", eof.Hide(err))
	}
	return data, err
}
