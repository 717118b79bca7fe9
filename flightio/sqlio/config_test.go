// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio_test

import (
	"bytes"
	"slices"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestDoGetUsesTheClientsAllocatorUnlessGivenOne(t *testing.T) {
	onBothServers(t, producerOf(textBatch(memory.DefaultAllocator, "a", "b")), func(t *testing.T, client *flightsql.Client) {
		ofClient := checkedAllocator(t)
		ofOption := checkedAllocator(t)
		client.Alloc = ofClient
		for used, cfg := range map[*memory.CheckedAllocator]sqlio.Config{
			ofClient: {},
			ofOption: {Options: []ipc.Option{ipc.WithAllocator(ofOption)}},
		} {
			r, err := cfg.DoGet(t.Context(), client, statementTicket(t))
			fixture.Must(t, err)
			if !r.Next() || r.RecordBatch().Column(0).String() != `["a" "b"]` {
				t.Fatalf("got %v, %v", r.RecordBatch(), r.Err())
			}
			if held := used.CurrentAlloc(); held == 0 || held != ofClient.CurrentAlloc()+ofOption.CurrentAlloc() {
				t.Errorf("the client's allocator holds %d bytes, and the option's %d", ofClient.CurrentAlloc(), ofOption.CurrentAlloc())
			}
			r.Release()
		}
	})
}

func TestDoGetPassesOnCallOptionsAndStatuses(t *testing.T) {
	client := connect(t, flightsql.NewFlightServer(producerOf(textBatch(memory.DefaultAllocator, "a"))))
	_, err := sqlio.Config{}.DoGet(t.Context(), client, statementTicket(t), grpc.MaxCallRecvMsgSize(10))
	wantStatus(t, err, codes.ResourceExhausted, "larger than max")
}

func TestAQueryAllocatesLittleForEachBatch(t *testing.T) {
	fixture.SkipUnlessSlabsAreFree(t)
	const batches, rows = 100, 64
	source, err := ipc.NewReader(bytes.NewReader(workload.Ticks(wire.Uncompressed, 1, rows)))
	fixture.Must(t, err)
	defer source.Release()
	batch, err := source.Read()
	fixture.Must(t, err)
	srv := producerOf(slices.Repeat([]arrow.RecordBatch{batch}, batches)...)
	client := connect(t, sqlio.NewFlightServer(srv, sqlio.Config{}), flightio.ServerOption())
	ticket := statementTicket(t)

	// With arrow-go at both ends, each batch takes over 200.
	fixture.AtMost(t, 30*batches, "a query", func() {
		r, err := sqlio.Config{}.DoGet(t.Context(), client, ticket)
		fixture.Must(t, err)
		defer r.Release()
		total := int64(0)
		for b, err := range r.All() {
			fixture.Must(t, err)
			total += b.NumRows()
		}
		if total != batches*rows {
			t.Errorf("%d rows", total)
		}
	})
}
