// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	pb "github.com/apache/arrow-go/v18/arrow/flight/gen/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// connect serves a Flight service on loopback, and returns arrow-go's client of it.
func connect(t testing.TB, service flight.FlightServer, opts ...grpc.ServerOption) *flightsql.Client {
	server := flight.NewServerWithMiddleware(nil, opts...)
	server.RegisterFlightService(service)
	fixture.Must(t, server.Init("127.0.0.1:0"))
	go func() { _ = server.Serve() }()
	t.Cleanup(server.Shutdown)
	client, err := flightsql.NewClient(server.Addr().String(), nil, nil, grpc.WithTransportCredentials(insecure.NewCredentials()))
	fixture.Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// onBothServers runs a test on arrow-go's server and on ours, so that what it expects
// of ours is known to be what arrow-go's does.
func onBothServers(t *testing.T, srv flightsql.Server, test func(*testing.T, *flightsql.Client)) {
	t.Run("arrow-go", func(t *testing.T) { test(t, connect(t, flightsql.NewFlightServer(srv))) })
	t.Run("sqlio", func(t *testing.T) { test(t, connect(t, sqlio.NewFlightServer(srv, sqlio.Config{}))) })
}

// checkedAllocator fails the test if memory is still held at its end. Call it before
// connect, so that the server has stopped by then.
func checkedAllocator(t *testing.T) *memory.CheckedAllocator {
	mem := memory.NewCheckedAllocator(memory.DefaultAllocator)
	t.Cleanup(func() { mem.AssertSize(t, 0) })
	return mem
}

func pack(t testing.TB, command proto.Message) []byte {
	packed, err := anypb.New(command)
	fixture.Must(t, err)
	data, err := proto.Marshal(packed)
	fixture.Must(t, err)
	return data
}

func statementTicket(t testing.TB) *flight.Ticket {
	return &flight.Ticket{Ticket: pack(t, &pb.TicketStatementQuery{})}
}

var textSchema = arrow.NewSchema([]arrow.Field{{Name: "text", Type: arrow.BinaryTypes.String}}, nil)

func textBatch(mem memory.Allocator, values ...string) arrow.RecordBatch {
	b := array.NewRecordBuilder(mem, textSchema)
	defer b.Release()
	b.Field(0).(*array.StringBuilder).AppendValues(values, nil)
	return b.NewRecordBatch()
}

// readText returns the values of the first column, and the error that ended them.
func readText(r array.RecordReader) (values []string, _ error) {
	for r.Next() {
		column := r.RecordBatch().Column(0)
		for i := range column.Len() {
			values = append(values, strings.Clone(column.ValueStr(i)))
		}
	}
	return values, r.Err()
}

// fetchText is readText for a ticket, through arrow-go's client.
func fetchText(t *testing.T, client *flightsql.Client, ticket *flight.Ticket, opts ...grpc.CallOption) ([]string, error) {
	r, err := client.DoGet(t.Context(), ticket, opts...)
	if err != nil {
		return nil, err
	}
	defer r.Release()
	return readText(r)
}

// fetchBatchMessages returns the messages that carry a ticket's batches, parsed.
func fetchBatchMessages(t *testing.T, client *flightsql.Client, ticket *flight.Ticket) (batches []wire.Message) {
	stream, err := client.Client.DoGet(t.Context(), ticket, grpc.MaxCallRecvMsgSize(64<<20))
	fixture.Must(t, err)
	for {
		data, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return batches
		}
		fixture.Must(t, err)
		var m wire.Message
		fixture.Must(t, m.Parse(data.DataHeader))
		if m.Kind == wire.BatchMessage {
			batches = append(batches, m)
		}
	}
}

func wantStatus(t *testing.T, err error, code codes.Code, text string) {
	t.Helper()
	if got := status.Convert(err); got.Code() != code || !strings.Contains(got.Message(), text) {
		t.Errorf("got %v, want %v with %q", err, code, text)
	}
}

// producer answers any statement with what its function sends, on a goroutine.
type producer struct {
	flightsql.BaseServer
	schema  *arrow.Schema
	produce func(context.Context, chan<- flight.StreamChunk)
}

func (p *producer) DoGetStatement(ctx context.Context, _ flightsql.StatementQueryTicket) (*arrow.Schema, <-chan flight.StreamChunk, error) {
	chunks := make(chan flight.StreamChunk)
	go func() {
		defer close(chunks)
		p.produce(ctx, chunks)
	}()
	return p.schema, chunks, nil
}

// producerOf answers any statement with these batches.
func producerOf(batches ...arrow.RecordBatch) *producer {
	return &producer{schema: batches[0].Schema(), produce: func(_ context.Context, chunks chan<- flight.StreamChunk) {
		for _, b := range batches {
			b.Retain()
			chunks <- flight.StreamChunk{Data: b}
		}
	}}
}
