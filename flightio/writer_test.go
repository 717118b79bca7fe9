// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/mem"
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

func TestTheSizeLimitCoversMetadata(t *testing.T) {
	eachWriter(t, func(t *testing.T, open openWriter) {
		message := &flight.FlightData{AppMetadata: make([]byte, 200), FlightDescriptor: &flight.FlightDescriptor{Path: []string{"trips"}}}
		var stream tape
		w := open(&stream, wire.Uncompressed)
		w.SetFlightDescriptor(message.FlightDescriptor)
		w.SetMaxMessageSize(proto.Size(message) - 1)
		if err := w.WriteMetadata(message.AppMetadata); !errors.Is(err, wire.ErrLimit) {
			t.Errorf("one byte over the limit gave %v", err)
		}
		w.SetMaxMessageSize(proto.Size(message))
		fixture.Must(t, w.WriteMetadata(message.AppMetadata))
		if len(stream.messages) != 1 || !proto.Equal(stream.messages[0], message) {
			t.Errorf("sent %v", stream.messages)
		}
	})
}

func TestADescriptorIsCopiedWhenItIsSet(t *testing.T) {
	eachWriter(t, func(t *testing.T, open openWriter) {
		var stream tape
		w := open(&stream, wire.Uncompressed)
		for _, name := range []string{"first", "other"} {
			borrowed := []byte(name)
			w.SetFlightDescriptor(&flight.FlightDescriptor{Cmd: borrowed, Path: []string{mem.String(borrowed)}})
			clear(borrowed)
			fixture.Must(t, w.WriteMetadata(nil))
			sent := must(stream.Recv()).FlightDescriptor
			wantSame(t, "descriptor", string(sent.Cmd)+sent.Path[0], name+name)
		}
		w.SetFlightDescriptor(nil)
		fixture.Must(t, w.WriteMetadata(nil))
		if sent := must(stream.Recv()).FlightDescriptor; sent != nil {
			t.Errorf("sent %v", sent)
		}
	})
}

func TestTheEmbeddedWriterWritesToTheSameStream(t *testing.T) {
	r := resultOf(t, fixture.Read(t, "valid/dict_delta.arrows"))
	var stream tape
	w := flightio.NewRecordWriter(&stream, ipc.WithDictionaryDeltas(true))
	fixture.Must(t, w.Writer.Write(r.batches[0]))
	for _, b := range r.batches[1:] {
		fixture.Must(t, w.Write(b))
	}
	wantSame(t, "batches", transcribe(flightio.NewRecordReader(&stream)), r.spelledWith(func(int) string { return "" }))
}

func TestIdleWritersHoldNoBatchAndNoFrame(t *testing.T) {
	const size = 2 << 20
	eachWriter(t, func(t *testing.T, open openWriter) {
		before := fixture.Live()
		var writers []ourWriter
		for _, codec := range []wire.Codec{wire.Uncompressed, wire.LZ4} {
			for _, limit := range []int{0, size * 3 / 4} {
				w := open(discard, codec)
				w.SetMaxMessageSize(limit)
				fixture.Must(t, w.WriteWithAppMetadata(stringBatch(memory.DefaultAllocator, size/2, size/2), make([]byte, size/8)))
				writers = append(writers, w)
			}
		}
		if held := fixture.Live() - before; held > size/4 {
			t.Errorf("%d idle writers hold %d bytes", len(writers), held)
		}
		runtime.KeepAlive(writers)
	})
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

func TestAStreamMayReadAMessageUntilTheNext(t *testing.T) {
	batch := stringBatch(memory.DefaultAllocator, 100_000)
	var last *flight.FlightData
	fixture.Must(t, flightio.NewRecordWriter(sendFunc(func(data *flight.FlightData) error {
		last = data
		return nil
	})).WriteWithAppMetadata(batch, []byte("0")))
	runtime.GC()
	fixture.Must(t, flightio.NewRecordWriter(discard).Write(stringBatch(memory.DefaultAllocator, 0, 100_000)))
	if want := record(t, resultWith(batch)).messages[1]; !proto.Equal(last, want) {
		t.Errorf("the message became %.100v", last)
	}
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

func TestAnAbortedStreamFailsItsReaders(t *testing.T) {
	eachWriter(t, func(t *testing.T, open openWriter) {
		for _, closed := range []bool{false, true} {
			var stream tape
			w := open(&stream, wire.Uncompressed)
			fixture.Must(t, w.WriteWithAppMetadata(stringBatch(memory.DefaultAllocator, 1), nil))
			if closed {
				fixture.Must(t, w.Close())
			}
			w.Abort()
			forOurs, forStock := stream, stream
			ours, stock := must(flightio.NewRecordReader(&forOurs)), must(flight.NewRecordReader(&forStock))
			for name, r := range map[string]array.RecordReader{"ours": ours, "arrow-go's": stock} {
				if !r.Next() || r.Next() || (r.Err() == nil) != closed {
					t.Errorf("closed is %v, and %s gives %v", closed, name, r.Err())
				}
			}
			if err := w.Close(); (err == nil) != closed {
				t.Errorf("closed is %v, and Close gives %v", closed, err)
			}
		}
	})
}
