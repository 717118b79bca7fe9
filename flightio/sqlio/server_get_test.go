// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// numbered returns rows of the given size that all differ.
func numbered(rows, size int) []string {
	values := make([]string, rows)
	for i := range values {
		values[i] = fmt.Sprintf("%04d", i) + strings.Repeat(".", size-4)
	}
	return values
}

func TestALargeBatchReachesADefaultClient(t *testing.T) {
	want := numbered(50, 100<<10)
	srv := producerOf(textBatch(memory.DefaultAllocator, want...))

	_, err := fetchText(t, connect(t, flightsql.NewFlightServer(srv)), statementTicket(t))
	wantStatus(t, err, codes.ResourceExhausted, "larger than max")

	got, err := fetchText(t, connect(t, sqlio.NewFlightServer(srv, sqlio.Config{})), statementTicket(t))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%d rows, or other values: %v", len(got), err)
	}

	unsplit := connect(t, sqlio.NewFlightServer(srv, sqlio.Config{SplitSize: -1}))
	if messages := fetchBatchMessages(t, unsplit, statementTicket(t)); len(messages) != 1 {
		t.Errorf("a negative size gave %d messages", len(messages))
	}
}

func TestSplitSizeBoundsEachMessage(t *testing.T) {
	const size = 4 << 10
	want := numbered(100, 200)
	client := connect(t, sqlio.NewFlightServer(producerOf(textBatch(memory.DefaultAllocator, want...)), sqlio.Config{SplitSize: size}))
	got, err := fetchText(t, client, statementTicket(t), grpc.MaxCallRecvMsgSize(size))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%d rows, or other values: %v", len(got), err)
	}
}

func TestWhatCannotBeSplitGoesOutWhole(t *testing.T) {
	want := []string{"before", strings.Repeat("x", 8<<10), "after"}
	plain := textBatch(memory.DefaultAllocator, want...)

	encodedType := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}
	indexes, _, err := array.FromJSON(memory.DefaultAllocator, encodedType.IndexType, strings.NewReader("[0, 1, 2]"))
	fixture.Must(t, err)
	column := array.NewDictionaryArray(encodedType, indexes, plain.Column(0))
	encoded := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "text", Type: encodedType}}, nil), []arrow.Array{column}, 3)

	for name, batch := range map[string]arrow.RecordBatch{"row": plain, "dictionary": encoded} {
		client := connect(t, sqlio.NewFlightServer(producerOf(batch), sqlio.Config{SplitSize: 1 << 10}))
		got, err := fetchText(t, client, statementTicket(t))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("a large %s: %d rows, or other values: %v", name, len(got), err)
		}
	}
}

func TestChunksKeepTheirMetadataAndDescriptor(t *testing.T) {
	mem := checkedAllocator(t)
	srv := &producer{schema: textSchema, produce: func(_ context.Context, chunks chan<- flight.StreamChunk) {
		chunks <- flight.StreamChunk{Data: textBatch(mem, "a"), AppMetadata: []byte("first")}
		chunks <- flight.StreamChunk{Data: textBatch(mem, "b"), Desc: &flight.FlightDescriptor{Cmd: []byte("second")}}
	}}
	onBothServers(t, srv, func(t *testing.T, client *flightsql.Client) {
		r, err := client.DoGet(t.Context(), statementTicket(t))
		fixture.Must(t, err)
		defer r.Release()
		var got []string
		for r.Next() {
			chunk := r.Chunk()
			got = append(got, fmt.Sprintf("%s|%s|%s", chunk.Data.Column(0).ValueStr(0), chunk.AppMetadata, chunk.Desc.GetCmd()))
		}
		if r.Err() != nil || !slices.Equal(got, []string{"a|first|", "b||second"}) {
			t.Errorf("got %q, %v", got, r.Err())
		}
	})
}

func TestAnEmptyResultHasItsSchema(t *testing.T) {
	srv := &producer{schema: textSchema, produce: func(context.Context, chan<- flight.StreamChunk) {}}
	onBothServers(t, srv, func(t *testing.T, client *flightsql.Client) {
		r, err := client.DoGet(t.Context(), statementTicket(t))
		fixture.Must(t, err)
		defer r.Release()
		if !r.Schema().Equal(textSchema) || r.Next() || r.Err() != nil {
			t.Errorf("got %v, %v", r.Schema(), r.Err())
		}
	})
}

func TestAHandlersErrorKeepsItsStatus(t *testing.T) {
	onBothServers(t, &flightsql.BaseServer{}, func(t *testing.T, client *flightsql.Client) {
		_, err := fetchText(t, client, statementTicket(t))
		wantStatus(t, err, codes.Unimplemented, "DoGetStatement")
	})
}

func TestAChannelsErrorKeepsItsStatus(t *testing.T) {
	mem := checkedAllocator(t)
	for _, before := range [][]string{nil, {"a", "b"}} {
		srv := &producer{schema: textSchema, produce: func(_ context.Context, chunks chan<- flight.StreamChunk) {
			for _, value := range before {
				chunks <- flight.StreamChunk{Data: textBatch(mem, value)}
			}
			chunks <- flight.StreamChunk{Err: status.Error(codes.DataLoss, "the disk is gone")}
			chunks <- flight.StreamChunk{Data: textBatch(mem, "too late")}
		}}
		onBothServers(t, srv, func(t *testing.T, client *flightsql.Client) {
			r, err := client.DoGet(t.Context(), statementTicket(t))
			fixture.Must(t, err) // the schema comes first
			defer r.Release()
			got, err := readText(r)
			wantStatus(t, err, codes.DataLoss, "the disk is gone")
			if !slices.Equal(got, before) {
				t.Errorf("got %q, want %q", got, before)
			}
		})
	}
}

// produceUntilCancelled sends batches for as long as the call lasts, and then a few
// more, as a handler does that looks at its context only now and then.
func produceUntilCancelled(ctx context.Context, mem memory.Allocator, chunks chan<- flight.StreamChunk) {
	for ctx.Err() == nil {
		chunks <- flight.StreamChunk{Data: textBatch(mem, "more")}
	}
	for range 3 {
		chunks <- flight.StreamChunk{Data: textBatch(mem, "unwanted")}
	}
}

func TestAFailedCallStopsItsHandlerAndReleasesEveryBatch(t *testing.T) {
	mem := checkedAllocator(t)
	otherSchema := arrow.NewSchema([]arrow.Field{{Name: "n", Type: arrow.PrimitiveTypes.Int64}}, nil)
	for _, c := range []struct {
		schema *arrow.Schema
		first  flight.StreamChunk
		code   codes.Code
		text   string
	}{
		{schema: otherSchema, first: flight.StreamChunk{Data: textBatch(mem, "a")}, code: codes.Unknown, text: "different schema"},
		{schema: textSchema, first: flight.StreamChunk{}, code: codes.Unknown, text: "batch"},
		{schema: textSchema, first: flight.StreamChunk{Data: textBatch(mem, "a"), Err: status.Error(codes.Aborted, "both")}, code: codes.Aborted, text: "both"},
	} {
		srv := &producer{schema: c.schema, produce: func(ctx context.Context, chunks chan<- flight.StreamChunk) {
			chunks <- c.first
			produceUntilCancelled(ctx, mem, chunks)
		}}
		got, err := fetchText(t, connect(t, sqlio.NewFlightServer(srv, sqlio.Config{})), statementTicket(t))
		wantStatus(t, err, c.code, c.text)
		if len(got) != 0 {
			t.Errorf("%d rows came before %v", len(got), err)
		}
	}
}

func TestACancelledCallDrainsTheChannelAndReleasesEveryBatch(t *testing.T) {
	mem := checkedAllocator(t)
	finished := make(chan struct{})
	srv := &producer{schema: textSchema, produce: func(ctx context.Context, chunks chan<- flight.StreamChunk) {
		produceUntilCancelled(ctx, mem, chunks)
		close(finished)
	}}
	ctx, cancel := context.WithCancel(t.Context())
	r, err := sqlio.Config{}.DoGet(ctx, connect(t, sqlio.NewFlightServer(srv, sqlio.Config{})), statementTicket(t))
	fixture.Must(t, err)
	defer r.Release()
	cancel()
	_, err = readText(r)
	wantStatus(t, err, codes.Canceled, "")
	<-finished
}

// endedStream is a call whose context has ended while its client still listens, as
// after the timeout of an interceptor.
type endedStream struct {
	flight.FlightService_DoGetServer
	ctx context.Context
}

func (s endedStream) Context() context.Context    { return s.ctx }
func (endedStream) Send(*flight.FlightData) error { return nil }

// fixedReply answers any statement with one channel.
type fixedReply struct {
	flightsql.BaseServer
	reply chunks
}

func (s *fixedReply) DoGetStatement(context.Context, flightsql.StatementQueryTicket) (*arrow.Schema, chunks, error) {
	return textSchema, s.reply, nil
}

func TestAResultCutShortByItsContextIsNoSuccess(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	closed := make(chan flight.StreamChunk)
	close(closed)
	service := sqlio.NewFlightServer(&fixedReply{reply: closed}, sqlio.Config{})
	// The context and the channel are both ready, and either may be seen first.
	for range 50 {
		err := service.DoGet(statementTicket(t), endedStream{ctx: ctx})
		wantStatus(t, status.FromContextError(err).Err(), codes.Canceled, "")
	}
}

func TestAMissingChannelIsAnError(t *testing.T) {
	_, err := fetchText(t, connect(t, sqlio.NewFlightServer(&fixedReply{}, sqlio.Config{})), statementTicket(t))
	wantStatus(t, err, codes.Internal, "neither a channel nor an error")
}

// panickingStream stands for an interceptor, a stats handler or a codec that panics.
type panickingStream struct{ endedStream }

func (panickingStream) Send(*flight.FlightData) error { panic("in an interceptor") }

func TestAPanicDrainsTheChannelAndReleasesEveryBatch(t *testing.T) {
	mem := checkedAllocator(t)
	srv := &producer{schema: textSchema, produce: func(ctx context.Context, chunks chan<- flight.StreamChunk) {
		produceUntilCancelled(ctx, mem, chunks)
	}}
	defer func() {
		if cause := recover(); cause != "in an interceptor" || mem.CurrentAlloc() != 0 {
			t.Errorf("recovered %v, with %d bytes held", cause, mem.CurrentAlloc())
		}
	}()
	_ = sqlio.NewFlightServer(srv, sqlio.Config{}).DoGet(statementTicket(t), panickingStream{endedStream{ctx: t.Context()}})
}
