// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/wire"
)

// sender sends encoded messages as FlightData. It is all that [Writer] and
// [WireWriter] have in common.
type sender struct {
	stream flight.DataStreamWriter
	frames framePool
	limit  sizeLimit

	// These go out with, or before, the next message.
	descriptor *flight.FlightDescriptor
	schema     *wire.Schema

	// lastingHeaders lets a stream without the codec keep every header, as it can
	// with arrow-go's writer.
	lastingHeaders bool
	hasCodec       bool // our codec took the last frame, and so will take the next
	// used counts the payloads given to sendPayload, sent or not.
	used int

	// lender is the batch being written, if its buffers may be sent without a copy.
	lender arrow.RecordBatch
}

// sizeLimit is what SetMaxMessageSize or SetSplitSize has set.
type sizeLimit struct {
	size   int64 // not above zero if there is none
	strict bool  // what cannot be split to fit is an error
}

func (l sizeLimit) check(what string, size int64) error {
	if l.strict && l.size > 0 && size > l.size {
		return refusal(wire.ErrLimit, "a %s message of %d bytes cannot be split to fit in %d (raise SetMaxMessageSize)", what, size, l.size)
	}
	return nil
}

var errLentBody = errors.New("arrowwire: an interceptor changed a message whose body was sent without a copy; turn SetZeroCopy off")

// sendPayloads sends the messages of one batch, or of one part. app goes with the
// last, which is the batch's own.
func (s *sender) sendPayloads(payloads []wire.Payload, app []byte) error {
	if err := s.sendSchema(); err != nil {
		return err
	}
	last := len(payloads) - 1
	for i := range last {
		if err := s.sendPayload(&payloads[i], nil); err != nil {
			return err
		}
	}
	return s.sendPayload(&payloads[last], app)
}

// sendSchema sends the schema, if that is still due.
func (s *sender) sendSchema() error {
	if s.schema == nil {
		return nil
	}
	payload := s.schema.Payload()
	s.schema = nil
	return s.sendPayload(&payload, nil)
}

func (s *sender) sendPayload(p *wire.Payload, app []byte) error {
	s.used++
	if err := s.admit(p.Kind.String(), sizeOfMessage(p.Metadata, app, p.BodySize)); err != nil {
		return err
	}
	var lender arrow.RecordBatch
	if s.hasCodec && s.descriptor == nil {
		lender = s.lender
	}
	f := newFrame(&s.frames, p, app, lender)
	defer f.release()
	f.data.FlightDescriptor = s.takeDescriptor()
	if s.lastingHeaders && !s.hasCodec {
		f.data.DataHeader = bytes.Clone(f.header)
	}

	sending.add(&f.data, f)
	defer sending.remove(&f.data)
	err := s.stream.Send(&f.data)
	s.hasCodec = f.taken.Load()
	if err == nil && !s.hasCodec && f.lender != nil {
		return errLentBody
	}
	return err
}

// sendMetadata sends app alone, in data.
func (s *sender) sendMetadata(data *flight.FlightData, app []byte) error {
	if err := s.admit("metadata", sizeOfMessage(nil, app, 0)); err != nil {
		return err
	}
	data.AppMetadata = app
	data.FlightDescriptor = s.takeDescriptor()
	return s.stream.Send(data)
}

// admit says why the next message cannot be sent, given its size without a descriptor.
func (s *sender) admit(what string, size int64) error {
	if s.stream == nil {
		return refusal(wire.ErrInvalid, "the writer has no stream")
	}
	return s.limit.check(what, size+sizeOfDescriptor(s.descriptor))
}

func (s *sender) takeDescriptor() *flight.FlightDescriptor {
	descriptor := s.descriptor
	s.descriptor = nil
	return descriptor
}
