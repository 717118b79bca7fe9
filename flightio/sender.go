// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// sender is the ipc.PayloadWriter that sends each message as a FlightData.
type sender struct {
	stream     flight.DataStreamWriter
	data       flight.FlightData
	descriptor *flight.FlightDescriptor // for the next message
	maxSize    int
	strict     bool // a message over maxSize is an error
	zeroCopy   bool
	hasCodec   bool // our codec took the last frame, and so will take the next
	// last backs data. Without the codec, a stream may keep what it can with arrow-go's
	// writer: every header, and the message with its body until the next.
	last *frame

	// These are set during a Write.
	batch arrow.RecordBatch
	app   []byte
}

func (*sender) Start() error { return nil }
func (*sender) Close() error { return nil }

var errLentBody = errors.New("arrowwire: an interceptor changed a message whose body was sent without a copy; turn SetZeroCopy off")

func (s *sender) WritePayload(payload ipc.Payload) error {
	p, err := payload.Wire()
	if err != nil {
		return err
	}
	var app []byte
	if p.Kind == wire.BatchMessage {
		app = s.app
	}
	if s.strict && s.maxSize > 0 {
		if size := sizeOfMessage(len(p.Metadata), len(app), int(p.BodySize)) + s.descriptorSize(); size > s.maxSize {
			return errTooLarge("a "+p.Kind.String()+" message", int64(size), s.maxSize)
		}
	}
	var lender arrow.RecordBatch
	if s.zeroCopy && s.hasCodec && s.descriptor == nil {
		lender = s.batch
	}

	s.dropLast()
	return s.send(newFrame(p, app, lender), app)
}

func (s *sender) send(f *frame, app []byte) error {
	data := &s.data
	data.DataHeader, data.AppMetadata, data.DataBody, data.FlightDescriptor = f.header, app, f.body, s.takeDescriptor()
	if !s.hasCodec {
		data.DataHeader = bytes.Clone(f.header)
	}
	s.last = f
	inFlight.add(data, f)
	defer func() {
		if inFlight.remove(data); s.hasCodec || f.batch != nil {
			s.dropLast()
		}
	}()
	err := s.stream.Send(data)
	if s.hasCodec = f.taken.Load(); err == nil && !s.hasCodec && f.batch != nil {
		return errLentBody
	}
	return err
}

func (s *sender) dropLast() {
	if s.last != nil {
		s.data.Reset()
		s.last.release()
		s.last = nil
	}
}

func (s *sender) takeDescriptor() *flight.FlightDescriptor {
	descriptor := s.descriptor
	s.descriptor = nil
	return descriptor
}

func (s *sender) descriptorSize() int {
	if s.descriptor == nil {
		return 0
	}
	return protowire.SizeTag(1) + protowire.SizeBytes(proto.Size(s.descriptor))
}
