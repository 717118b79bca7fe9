// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package database is a Flight SQL server that knows only arrow-go.
package database

import (
	"context"
	"log"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Schema is that of every batch.
var Schema = arrow.NewSchema([]arrow.Field{{Name: "n", Type: arrow.PrimitiveTypes.Int64}}, nil)

// Batch returns a batch of these numbers.
func Batch(numbers ...int64) arrow.RecordBatch {
	b := array.NewRecordBuilder(memory.DefaultAllocator, Schema)
	defer b.Release()
	b.Field(0).(*array.Int64Builder).AppendValues(numbers, nil)
	return b.NewRecordBatch()
}

// Sum adds up what a reader holds.
func Sum(r array.RecordReader) (sum int64) {
	for r.Next() {
		for _, n := range r.RecordBatch().Column(0).(*array.Int64).Int64Values() {
			sum += n
		}
	}
	Check(r.Err())
	return sum
}

// Check ends the program at an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// server answers any query with 1, 2, 3 and the sum of what it has ingested.
type server struct {
	flightsql.BaseServer
	ingested atomic.Int64
}

func (s *server) DoPutCommandStatementIngest(_ context.Context, _ flightsql.StatementIngest, r flight.MessageReader) (int64, error) {
	s.ingested.Add(Sum(r))
	return -1, nil
}

func (*server) GetFlightInfoStatement(context.Context, flightsql.StatementQuery, *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	ticket, err := flightsql.CreateStatementQueryTicket(nil)
	return &flight.FlightInfo{
		Schema:   flight.SerializeSchema(Schema, memory.DefaultAllocator),
		Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: ticket}}},
	}, err
}

func (s *server) DoGetStatement(context.Context, flightsql.StatementQueryTicket) (*arrow.Schema, <-chan flight.StreamChunk, error) {
	chunks := make(chan flight.StreamChunk, 2)
	chunks <- flight.StreamChunk{Data: Batch(1, 2, 3)}
	chunks <- flight.StreamChunk{Data: Batch(s.ingested.Load())}
	close(chunks)
	return Schema, chunks, nil
}

// Serve starts a server on loopback, which ends with the process, and returns its address.
func Serve() string {
	s := flight.NewServerWithMiddleware(nil)
	s.RegisterFlightService(flightsql.NewFlightServer(&server{}))
	Check(s.Init("127.0.0.1:0"))
	go func() { Check(s.Serve()) }()
	return s.Addr().String()
}
