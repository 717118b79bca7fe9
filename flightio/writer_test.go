// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestMessagesEqualArrowGos(t *testing.T) {
	r := resultOf(t, workload.Ticks(wire.Uncompressed, 3, 64))
	var ours, theirs tape
	for _, w := range []writer{flightio.NewRecordWriter(&ours, ipc.WithSchema(r.schema)), flight.NewRecordWriter(&theirs, stock.WithSchema(r.schema))} {
		w.SetFlightDescriptor(&flight.FlightDescriptor{Cmd: []byte("query")})
		for _, b := range r.batches {
			fixture.Must(t, w.WriteWithAppMetadata(b, nil))
		}
		fixture.Must(t, w.Close())
	}
	if !slices.EqualFunc(ours.messages, theirs.messages, func(a, b *flight.FlightData) bool { return proto.Equal(a, b) }) {
		t.Errorf("our %d messages differ from arrow-go's %d", len(ours.messages), len(theirs.messages))
	}
}

// byRow spells batches so that it does not show where they were cut.
func byRow(text []byte, b arrow.RecordBatch) []byte {
	for row := range b.NumRows() {
		one := b.NewSlice(row, row+1)
		text = canon.AppendArrow(text, one)
		one.Release()
	}
	return text
}

func TestSplittingKeepsEveryRowUnderTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	uneven := make([]int, 400)
	for i := range uneven {
		uneven[i] = random.IntN(12) << random.IntN(9)
	}
	for _, batch := range []arrow.RecordBatch{resultOf(t, workload.Ticks(wire.Uncompressed, 1, 700)).batches[0], stringBatch(memory.DefaultAllocator, uneven...)} {
		want := string(byRow(nil, batch))
		for _, opts := range [][]ipc.Option{nil, {ipc.WithLZ4()}, {ipc.WithZstd()}} {
			for _, limit := range []int{4000, 9001, 1 << 20} {
				var stream tape
				w := flightio.NewRecordWriter(&stream, opts...)
				w.SetMaxMessageSize(limit)
				fixture.Must(t, errors.Join(w.WriteWithAppMetadata(batch, []byte("last")), w.Close()))
				for _, data := range stream.messages {
					if size := proto.Size(data); size > limit {
						t.Fatalf("a message has %d bytes, over %d", size, limit)
					}
				}
				r, err := flightio.NewRecordReader(&stream)
				fixture.Must(t, err)
				var text []byte
				var apps []string
				for part, err := range r.All() {
					fixture.Must(t, err)
					text, apps = byRow(text, part), append(apps, string(r.LatestAppMetadata()))
				}
				r.Release()
				wantSame(t, "rows", string(text), want)
				if strings.Join(apps, "") != "last" || apps[len(apps)-1] != "last" || (len(apps) == 1) != (limit == 1<<20) {
					t.Errorf("with a limit of %d the parts carry %q", limit, apps)
				}
			}
		}
	}
}

func TestARowThatCannotFitIsAnError(t *testing.T) {
	w := flightio.NewRecordWriter(new(tape))
	w.SetMaxMessageSize(1000)
	if err := w.Write(stringBatch(memory.DefaultAllocator, 5, 2000)); !errors.Is(err, wire.ErrLimit) || !strings.Contains(err.Error(), "SetMaxMessageSize") {
		t.Errorf("got %v", err)
	}
}

func TestASplitSizeSendsWholeWhatCannotBeSplit(t *testing.T) {
	var stream tape
	w := flightio.NewRecordWriter(&stream)
	w.SetSplitSize(1000)
	fixture.Must(t, w.Write(stringBatch(memory.DefaultAllocator, 600, 2000, 600)))
	var over []bool
	for _, data := range stream.messages[1:] {
		over = append(over, proto.Size(data) > 1000)
	}
	if !slices.Equal(over, []bool{false, true, false}) {
		t.Errorf("which parts pass the size: %v", over)
	}
}

func TestSplittingPassesTheDefaultLimitOfGRPC(t *testing.T) {
	batch := resultOf(t, workload.Ticks(wire.Uncompressed, 1, 65536)).batches[0]
	address := serve(t, &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
		w := flightio.NewRecordWriter(stream)
		w.SetMaxMessageSize(4 << 20)
		return errors.Join(w.Write(batch), w.Close())
	}}, flightio.ServerOption())
	stream, err := dial(t, address).DoGet(t.Context(), new(flight.Ticket))
	fixture.Must(t, err)
	r, err := flight.NewRecordReader(stream)
	fixture.Must(t, err)
	defer r.Release()
	var rows []int64
	for r.Next() {
		rows = append(rows, r.RecordBatch().NumRows())
	}
	if !slices.Equal(rows, []int64{32768, 32768}) {
		t.Errorf("got parts of %v rows, and %v", rows, r.Err())
	}
}

// keeper keeps what arrow-go's writer lets it: all but the struct and the body.
type keeper struct{ tape }

func (k *keeper) Send(data *flight.FlightData) error {
	k.messages = append(k.messages, &flight.FlightData{DataHeader: data.DataHeader, AppMetadata: data.AppMetadata, DataBody: slices.Clone(data.DataBody)})
	return nil
}

func TestAStreamMayKeepHeadersAndAppMetadata(t *testing.T) {
	r := resultOf(t, workload.Ticks(wire.Uncompressed, 4, 8))
	var kept keeper
	fixture.Must(t, r.send(flightio.NewRecordWriter(&kept)))
	wantSame(t, "kept messages", transcribe(flightio.NewRecordReader(&kept)), r.spelled())
}

func TestDeserializedSchemasArePrivate(t *testing.T) {
	info := flightio.SerializeSchema(resultOf(t, workload.Tiny(wire.Uncompressed)).schema, nil)
	for range 2 {
		schema, err := flightio.DeserializeSchema(info, nil)
		fixture.Must(t, err)
		kind := schema.Field(0).Type.(*arrow.DictionaryType)
		if kind.Ordered {
			t.Error("an edit of the last schema shows in this one")
		}
		kind.Ordered = true
	}
}
