// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/ipc"
)

// errNoChannel ends a call that would otherwise wait for ever.
var errNoChannel = status.Error(codes.Internal, "arrowwire: the Flight SQL handler returned neither a channel nor an error")

// DoGet sends the result that a ticket stands for. Errors are returned as they come,
// so that they keep their gRPC status.
func (s *server) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	handle := handlerFor(s.handlers, ticket)
	if handle == nil {
		return s.stockServer.DoGet(ticket, stream)
	}
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	schema, chunks, err := handle(ctx)
	if err != nil {
		return err
	}
	if chunks == nil {
		return errNoChannel
	}
	defer func() {
		cancel() // or a failure would wait for the handler to produce the rest of its result
		drain(chunks)
	}()

	w := flightio.NewRecordWriter(stream, s.cfg.optionsAnd(ipc.WithSchema(schema))...)
	w.SetSplitSize(s.cfg.splitSize())
	err = sendChunks(ctx, w, chunks)
	// Close sends the schema if no batch has, even before an error, as arrow-go does.
	closeErr := w.Close()
	if err != nil {
		return err
	}
	return closeErr
}

func sendChunks(ctx context.Context, w *flightio.Writer, chunks <-chan flight.StreamChunk) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case chunk, more := <-chunks:
			if !more {
				// A handler that sees the context end closes its channel too, and what
				// it has sent by then must not pass for the whole result.
				return ctx.Err()
			}
			if err := sendChunk(w, chunk); err != nil {
				return err
			}
		}
	}
}

func sendChunk(w *flightio.Writer, chunk flight.StreamChunk) error {
	defer release(chunk)
	if chunk.Err != nil {
		return chunk.Err
	}
	w.SetFlightDescriptor(chunk.Desc)
	return w.WriteWithAppMetadata(chunk.Data, chunk.AppMetadata)
}

// drain lets a handler that is blocked on its channel finish.
func drain(chunks <-chan flight.StreamChunk) {
	for chunk := range chunks {
		release(chunk)
	}
}

func release(chunk flight.StreamChunk) {
	if chunk.Data != nil {
		chunk.Data.Release()
	}
}
