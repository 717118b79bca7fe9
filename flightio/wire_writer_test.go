// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestAWireWriterSendsWhatAWriterDoes(t *testing.T) {
	w := flightio.NewWireWriter(nil, nil, wire.WriteConfig{DictionaryDeltas: true, File: true})
	for name, r := range results(t) {
		var stream tape
		w.SetFlightDescriptor(&flight.FlightDescriptor{Cmd: []byte("of the last stream")})
		w.Reset(&stream, schemaViewOf(r.schema))
		fixture.Must(t, r.send(viewWriter{w}))
		want := record(t, r, ipc.WithDictionaryDeltas(true))
		if !slices.EqualFunc(stream.messages, want.messages, func(a, b *flight.FlightData) bool { return proto.Equal(a, b) }) {
			t.Errorf("%s: its %d messages differ from a Writer's %d", name, len(stream.messages), len(want.messages))
		}
	}
}

func TestAWireWriterGoesOnAfterARefusedBatch(t *testing.T) {
	r := resultWith(stringBatch(memory.DefaultAllocator, 1, 2))
	other := viewOf(resultOf(t, workload.Tiny(wire.Uncompressed)).batches[0])
	for _, limit := range []int{0, 1000} {
		var stream tape
		w := flightio.NewWireWriter(&stream, schemaViewOf(r.schema), wire.WriteConfig{})
		w.SetMaxMessageSize(limit)
		for _, b := range []*wire.Batch{other, nil, new(wire.Batch)} {
			if err := w.Write(b); !errors.Is(err, wire.ErrInvalid) || len(stream.messages) > 0 {
				t.Errorf("got %v, after %d messages", err, len(stream.messages))
			}
		}
		fixture.Must(t, r.send(viewWriter{w}))
		wantSame(t, "what followed", transcribe(flightio.NewRecordReader(&stream)), r.spelled())
	}
}

func TestAWireWriterSaysHowItWasMisused(t *testing.T) {
	b := viewOf(stringBatch(memory.DefaultAllocator, 1))
	closed := flightio.NewWireWriter(discard, b.Schema(), wire.WriteConfig{})
	fixture.Must(t, closed.Close())
	for want, err := range map[string]error{
		"the writer has no stream":      flightio.NewWireWriter(nil, nil, wire.WriteConfig{}).Write(b),
		"cannot write without a schema": flightio.NewWireWriter(discard, nil, wire.WriteConfig{}).Close(),
		"the writer is already closed":  closed.Write(b),
	} {
		if !errors.Is(err, wire.ErrInvalid) || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWireWriterStaysFailedUntilReset(t *testing.T) {
	r := resultWith(stringBatch(memory.DefaultAllocator, 1))
	b := viewOf(r.batches[0])
	sends := 0
	w := flightio.NewWireWriter(sendFunc(func(*flight.FlightData) error {
		sends++
		return io.EOF
	}), nil, wire.WriteConfig{})
	if got := []error{w.Write(b), w.Write(b), w.Close()}; !slices.Equal(got, []error{io.EOF, io.EOF, io.EOF}) || sends != 1 {
		t.Errorf("got %v, from %d sends", got, sends)
	}
	var stream tape
	w.Reset(&stream, nil)
	fixture.Must(t, r.send(viewWriter{w}))
	wantSame(t, "the next stream", transcribe(flightio.NewRecordReader(&stream)), r.spelled())
}

func TestAWarmWireWriterAllocatesNothing(t *testing.T) {
	b := viewOf(resultOf(t, workload.Ticks(wire.Uncompressed, 1, 500)).batches[0])
	descriptor := &flight.FlightDescriptor{Path: []string{"ticks"}}
	app := []byte("app")
	for _, codec := range codecs {
		for _, limit := range []int{0, 10_000} {
			w := flightio.NewWireWriter(nil, nil, wire.WriteConfig{Codec: codec})
			w.SetMaxMessageSize(limit)
			fixture.AtMost(t, 0, fmt.Sprint(codec, " under ", limit), func() {
				w.Reset(discard, b.Schema())
				w.SetFlightDescriptor(descriptor)
				fixture.Must(t, errors.Join(w.Write(b), w.WriteMetadata(app), w.WriteWithAppMetadata(b, app), w.Close()))
			})
		}
	}
}
