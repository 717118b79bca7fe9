// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func cities() arrow.RecordBatch {
	schema := arrow.NewSchema([]arrow.Field{{Name: "city", Type: arrow.BinaryTypes.String}}, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"city": "Oslo"}, {"city": "Lima"}]`))
	return must(batch, err)
}

// start serves on loopback.
func start(service flight.FlightServer) flight.Server {
	server := flight.NewServerWithMiddleware(nil, flightio.ServerOption())
	server.RegisterFlightService(service)
	must(0, server.Init("127.0.0.1:0"))
	go func() { _ = server.Serve() }()
	return server
}

var dialOptions = []grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials()), flightio.DialOption()}

type atlas struct{ flight.BaseFlightServer }

func (*atlas) DoGet(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	w := flightio.NewRecordWriter(stream)
	return errors.Join(w.WriteWithAppMetadata(cities(), []byte("page 1")), w.Close())
}

func Example() {
	server := start(new(atlas))
	defer server.Shutdown()
	client := must(flight.NewClientWithMiddleware(server.Addr().String(), nil, nil, dialOptions...))
	defer func() { _ = client.Close() }()

	r := must(flightio.NewRecordReader(must(client.DoGet(context.Background(), new(flight.Ticket)))))
	defer r.Release()
	for batch, err := range r.All() {
		fmt.Printf("%v %s\n", must(batch, err).Column(0), r.LatestAppMetadata())
	}
	// Output: ["Oslo" "Lima"] page 1
}

func ExampleWireReader() {
	server := start(new(atlas))
	defer server.Shutdown()
	client := must(flight.NewClientWithMiddleware(server.Addr().String(), nil, nil, dialOptions...))
	defer func() { _ = client.Close() }()

	stream := must(client.DoGet(context.Background(), new(flight.Ticket)))
	for batch, err := range flightio.NewWireReader(stream, wire.ReadConfig{}).All() {
		fmt.Println(must(batch, err).Column(0).String(1))
	}
	// Output: Lima
}

// counter sends the numbers below 100,000, as one batch that is too large for a message.
type counter struct{ flight.BaseFlightServer }

func (*counter) DoGet(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	numbers := make([]int64, 100_000)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	schema := must(wire.NewSchema([]wire.Field{{Name: "n", Kind: wire.Int64}}, nil))
	builder := wire.NewBuilder(schema)
	wire.SetValues(builder.Column(0), numbers)
	batch := must(builder.Batch(len(numbers), wire.CheckBounds))

	w := flightio.NewWireWriter(stream, schema, wire.WriteConfig{})
	w.SetMaxMessageSize(512 << 10)
	return errors.Join(w.Write(batch), w.Close())
}

func ExampleWireWriter() {
	server := start(new(counter))
	defer server.Shutdown()
	client := must(flight.NewClientWithMiddleware(server.Addr().String(), nil, nil, dialOptions...))
	defer func() { _ = client.Close() }()

	stream := must(client.DoGet(context.Background(), new(flight.Ticket)))
	for batch, err := range flightio.NewWireReader(stream, wire.ReadConfig{}).All() {
		numbers := wire.Values[int64](must(batch, err).Column(0))
		fmt.Println(numbers[0], "to", numbers[len(numbers)-1])
	}
	// Output:
	// 0 to 49999
	// 50000 to 99999
}

// database answers any query with the cities.
type database struct{ flightsql.BaseServer }

func (*database) GetFlightInfoStatement(_ context.Context, query flightsql.StatementQuery, _ *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	ticket, err := flightsql.CreateStatementQueryTicket([]byte(query.GetQuery()))
	return &flight.FlightInfo{Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: ticket}}}}, err
}

func (*database) DoGetStatement(context.Context, flightsql.StatementQueryTicket) (*arrow.Schema, <-chan flight.StreamChunk, error) {
	batch := cities()
	chunks := make(chan flight.StreamChunk, 1)
	chunks <- flight.StreamChunk{Data: batch}
	close(chunks)
	return batch.Schema(), chunks, nil
}

// A Flight SQL client plans a query as ever. Its own DoGet is tied to arrow-go's
// reader, so the results come through the Flight client inside it.
func Example_flightSQL() {
	server := start(flightsql.NewFlightServer(new(database)))
	defer server.Shutdown()
	client := must(flightsql.NewClient(server.Addr().String(), nil, nil, dialOptions...))
	defer func() { _ = client.Close() }()

	ctx := context.Background()
	for _, endpoint := range must(client.Execute(ctx, "SELECT city FROM cities")).Endpoint {
		r := must(flightio.NewRecordReader(must(client.Client.DoGet(ctx, endpoint.Ticket))))
		for batch, err := range r.All() {
			fmt.Println(must(batch, err).Column(0))
		}
		r.Release()
	}
	// Output: ["Oslo" "Lima"]
}
