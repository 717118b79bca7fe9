// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// fetch starts a DoGet of r, with the codec at both ends.
func fetch(t *testing.T, r result) flight.FlightService_DoGetClient {
	client := dial(t, serve(t, sending(r), flightio.ServerOption()), flightio.DialOption())
	return must(client.DoGet(t.Context(), new(flight.Ticket)))
}

func TestWireViewsHoldTheSameValues(t *testing.T) {
	reader := flightio.NewWireReader(nil, wire.ReadConfig{Check: wire.CheckFull})
	if _, err := reader.Schema(); !errors.Is(err, wire.ErrInvalid) {
		t.Errorf("without a stream: %v", err)
	}
	for name, r := range results(t) {
		for _, stream := range []flight.DataStreamReader{record(t, r, ipc.WithZstd(), ipc.WithDictionaryDeltas(true)), fetch(t, r)} {
			reader.Reset(stream)
			if n := len(must(reader.Schema()).Fields()); n != r.schema.NumFields() {
				t.Errorf("%s has %d fields", name, n)
			}
			text := fmt.Appendln(nil, r.schema)
			for b, err := range reader.All() {
				fixture.Must(t, err)
				text = canon.AppendWire(fmt.Appendf(text, "%s\n", reader.LatestAppMetadata()), b)
			}
			wantSame(t, name, string(text), r.spelled())
		}
	}
}

// counted is a user's stream, which has RecvMsg from the one that it embeds.
type counted struct {
	flight.FlightService_DoGetClient
	calls int
}

func (s *counted) Recv() (*flight.FlightData, error) {
	s.calls++
	return s.FlightService_DoGetClient.Recv()
}

func TestAWireReaderCallsAUsersOwnRecv(t *testing.T) {
	stream := &counted{FlightService_DoGetClient: fetch(t, resultWith(stringBatch(memory.DefaultAllocator, 1)))}
	n := must(countBatches["WireReader"](flightio.OnMetadata(stream, nil)))
	wantSame(t, "batches and calls", fmt.Sprint(n, stream.calls), "1 3")
}

func TestWhatOutlivesATurnOfAWireReader(t *testing.T) {
	r := resultWith(stringBatch(memory.DefaultAllocator, 20, 0), stringBatch(memory.DefaultAllocator, 0, 20))
	reader := flightio.NewWireReader(fetch(t, r), wire.ReadConfig{Allocator: wire.HeapAllocator{}})
	var values []string
	var apps [][]byte
	for b, err := range reader.All() {
		values = append(values, must(b, err).Column(0).String(len(values)))
		apps = append(apps, reader.LatestAppMetadata())
	}
	wantSame(t, "values in the allocator's memory", strings.Join(values, ""), strings.Repeat("a", 20)+strings.Repeat("b", 20))
	wantSame(t, "app metadata", fmt.Sprintf("%s", apps), "[0 1]")
}

func TestScramblingOverwritesAWireReadersLastBatch(t *testing.T) {
	if !mem.Scrambling {
		t.Skip("needs the arrowwire_scramble tag")
	}
	plain := stringBatch(memory.DefaultAllocator, 20)
	batch := array.NewRecordBatchWithMetadata(plain.Schema(), plain.Columns(), 1, arrow.NewMetadata([]string{"key"}, []string{"aaaa"}))
	r := resultWith(batch, batch)
	recorded := record(t, r)
	for _, stream := range []flight.DataStreamReader{&tape{messages: recorded.messages}, record(t, r, ipc.WithLZ4()), fetch(t, r)} {
		var kept []string
		for b, err := range flightio.NewWireReader(stream, wire.ReadConfig{}).All() {
			if strings.Contains(strings.Join(kept, ""), "a") {
				t.Errorf("the last batch still reads %q", kept)
			}
			kept = append(kept, must(b, err).Column(0).String(0), b.Metadata()[0].Value)
		}
		if len(kept) != 4 || strings.Contains(strings.Join(kept, ""), "a") {
			t.Errorf("after the end, the batches read %q", kept)
		}
	}
	wantSame(t, "the stream's own messages", transcribe(flightio.NewRecordReader(recorded)), r.spelled())
}

func TestAllocationsOfAViewAcrossBothEnds(t *testing.T) {
	const batches = 200
	b := viewOf(resultOf(t, workload.Ticks(wire.Uncompressed, 1, 64)).batches[0])
	writers := make(chan *flightio.WireWriter, 1)
	writers <- flightio.NewWireWriter(nil, nil, wire.WriteConfig{})
	client := dial(t, serve(t, &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
		w := <-writers
		defer func() { writers <- w }()
		w.Reset(stream, b.Schema())
		for range batches {
			_ = w.Write(b) // Close repeats an error
		}
		return w.Close()
	}}, flightio.ServerOption()), flightio.DialOption())
	reader := flightio.NewWireReader(nil, wire.ReadConfig{})
	fixture.AtMost(t, 8*batches, "DoGet", func() {
		reader.Reset(must(client.DoGet(t.Context(), new(flight.Ticket))))
		for _, err := range reader.All() {
			fixture.Must(t, err)
		}
	})
}
