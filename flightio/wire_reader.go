// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"iter"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/wire"
)

// WireReader reads a Flight stream as package wire's views, and builds no
// arrow-go arrays. With [ServerOption] or [DialOption] it receives every message
// into the same memory, so what an interceptor sees of one lasts only as long as
// the batch. It is not safe for concurrent use.
type WireReader struct {
	receiver receiver
	inbox    inbox
	decoder  wire.Decoder
}

// NewWireReader returns a reader of stream, which may be nil until a Reset. It
// reads nothing yet.
func NewWireReader(stream flight.DataStreamReader, cfg wire.ReadConfig) *WireReader {
	r := new(WireReader)
	r.decoder.Configure(cfg)
	r.Reset(stream)
	return r
}

// Reset starts on a new stream, even after an error, and keeps the reader's memory.
func (r *WireReader) Reset(stream flight.DataStreamReader) {
	r.receiver = receiver{stream: stream, inbox: &r.inbox}
	r.decoder.Reset()
}

// Schema returns the stream's schema, and reads it first if need be.
func (r *WireReader) Schema() (*wire.Schema, error) { return r.decoder.ReadSchema(&r.receiver) }

// All yields the remaining batches, each valid for one turn of the loop. If
// reading fails, the last pair is a nil batch and the error.
func (r *WireReader) All() iter.Seq2[*wire.Batch, error] {
	return func(yield func(*wire.Batch, error) bool) {
		for {
			b, err := r.decoder.Next(&r.receiver)
			if eof.IsBare(err) {
				return
			}
			if !yield(b, err) || err != nil {
				return
			}
		}
	}
}

// LatestAppMetadata is [Reader.LatestAppMetadata].
func (r *WireReader) LatestAppMetadata() []byte { return r.receiver.app }

// LatestFlightDescriptor is [Reader.LatestFlightDescriptor].
func (r *WireReader) LatestFlightDescriptor() *flight.FlightDescriptor { return r.receiver.descriptor }
