// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/ipc"
)

var errNoDescriptor = status.Error(codes.InvalidArgument, "arrowwire: a Flight SQL DoPut must start with a message that has a descriptor")

// DoPut leaves the routing and the replies to arrow-go, and changes only the reader
// that a handler gets.
//
// Both readers start from the first message, of which arrow-go's router looks only at
// the descriptor. The handler then reads the rest through one of them: ours, or
// arrow-go's if it is a handler that putHandlers does not know.
func (s *server) DoPut(stream flight.FlightService_DoPutServer) error {
	first, err := stream.Recv()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if first.GetFlightDescriptor() == nil {
		return errNoDescriptor
	}
	// Not every command comes with a schema.
	options := s.cfg.optionsAnd(ipc.WithDelayReadSchema(true))
	reader, err := flightio.NewRecordReader(&replay{first: first, rest: stream}, options...)
	if err != nil {
		return err
	}
	defer reader.Release()

	router := flightsql.NewFlightServer(putHandlers{Server: s.handlers, reader: reader})
	return router.DoPut(replayedPut{FlightService_DoPutServer: stream, messages: &replay{first: first, rest: stream}})
}

// replay gives a message that was received already, and then the rest of its stream.
type replay struct {
	first *flight.FlightData
	rest  flight.DataStreamReader
}

func (r *replay) Recv() (*flight.FlightData, error) {
	if r.first == nil {
		return r.rest.Recv()
	}
	first := r.first
	r.first = nil
	return first, nil
}

// replayedPut is a DoPut stream that receives from a replay.
type replayedPut struct {
	flight.FlightService_DoPutServer
	messages *replay
}

func (p replayedPut) Recv() (*flight.FlightData, error) { return p.messages.Recv() }

// putHandlers is the user's server for one call, with our reader in place of arrow-go's.
type putHandlers struct {
	flightsql.Server
	reader *flightio.Reader
}

func (h putHandlers) DoPutPreparedStatementQuery(ctx context.Context, cmd flightsql.PreparedStatementQuery, _ flight.MessageReader, w flight.MetadataWriter) ([]byte, error) {
	return h.Server.DoPutPreparedStatementQuery(ctx, cmd, h.reader, w)
}

func (h putHandlers) DoPutPreparedStatementUpdate(ctx context.Context, cmd flightsql.PreparedStatementUpdate, _ flight.MessageReader) (int64, error) {
	return h.Server.DoPutPreparedStatementUpdate(ctx, cmd, h.reader)
}

func (h putHandlers) DoPutCommandStatementIngest(ctx context.Context, cmd flightsql.StatementIngest, _ flight.MessageReader) (int64, error) {
	return h.Server.DoPutCommandStatementIngest(ctx, cmd, h.reader)
}
