// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio_test

import (
	"context"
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
	"github.com/arrowwire/arrowwire/flightio/sqlio"
)

// cities is an ordinary flightsql.Server, which gives every query the same answer.
type cities struct{ flightsql.BaseServer }

func (*cities) GetFlightInfoStatement(_ context.Context, q flightsql.StatementQuery, _ *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	ticket, err := flightsql.CreateStatementQueryTicket([]byte(q.GetQuery()))
	return &flight.FlightInfo{Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: ticket}}}}, err
}

func (*cities) DoGetStatement(context.Context, flightsql.StatementQueryTicket) (*arrow.Schema, <-chan flight.StreamChunk, error) {
	schema := arrow.NewSchema([]arrow.Field{{Name: "city", Type: arrow.BinaryTypes.String}}, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"city": "Oslo"}, {"city": "Lima"}]`))
	if err != nil {
		return nil, nil, err
	}
	result := make(chan flight.StreamChunk, 1)
	result <- flight.StreamChunk{Data: batch}
	close(result)
	return schema, result, nil
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	server := flight.NewServerWithMiddleware(nil, flightio.ServerOption())
	server.RegisterFlightService(sqlio.NewFlightServer(&cities{}, sqlio.Config{}))
	check(server.Init("127.0.0.1:0"))
	go func() { check(server.Serve()) }()
	defer server.Shutdown()

	ctx := context.Background()
	client, err := flightsql.NewClient(server.Addr().String(), nil, nil, flightio.DialOption(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(err)
	info, err := client.Execute(ctx, "SELECT city FROM cities")
	check(err)
	for _, endpoint := range info.Endpoint {
		r, err := sqlio.Config{}.DoGet(ctx, client, endpoint.Ticket)
		check(err)
		for batch, err := range r.All() {
			check(err)
			fmt.Println(batch.Column(0))
		}
		r.Release()
	}
	check(client.Close())
	// Output: ["Oslo" "Lima"]
}
