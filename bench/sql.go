// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/contender"
)

// database answers every query with the same batches, from a goroutine.
type database struct {
	flightsql.BaseServer
	batches []arrow.RecordBatch
}

func (*database) GetFlightInfoStatement(_ context.Context, q flightsql.StatementQuery, _ *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	ticket, err := flightsql.CreateStatementQueryTicket([]byte(q.GetQuery()))
	return &flight.FlightInfo{Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: ticket}}}}, err
}

func (d *database) DoGetStatement(context.Context, flightsql.StatementQueryTicket) (*arrow.Schema, <-chan flight.StreamChunk, error) {
	chunks := make(chan flight.StreamChunk)
	go func() {
		defer close(chunks)
		for _, b := range d.batches {
			b.Retain()
			chunks <- flight.StreamChunk{Data: b}
		}
	}()
	return d.batches[0].Schema(), chunks, nil
}

// sqlQuery plans a query and fetches its result, with sqlio or arrow-go at both ends.
func sqlQuery(data []byte, ours bool) op {
	db := &database{batches: records(data)}
	service := flightsql.NewFlightServer(db)
	if ours {
		service = sqlio.NewFlightServer(db, sqlio.Config{})
	}
	client := &flightsql.Client{Client: loopback(service, ours), Alloc: memory.DefaultAllocator}
	ctx := context.Background()
	return func() int {
		info, err := client.Execute(ctx, "SELECT * FROM workload")
		must(err)
		ticket := info.Endpoint[0].Ticket
		if ours {
			return contender.Drain(sqlio.Config{}.DoGet(ctx, client, ticket))
		}
		return contender.Drain(client.DoGet(ctx, ticket))
	}
}
