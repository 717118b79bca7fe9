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

	flatbuffers "github.com/google/flatbuffers/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestMetadataMayComeAtAnyPoint(t *testing.T) {
	r := resultOf(t, fixture.Read(t, "valid/dict_delta.arrows"))
	var mixed tape
	var want, got []string
	note := func() {
		want = append(want, fmt.Sprint("note ", len(want)))
		mixed.messages = append(mixed.messages, &flight.FlightData{AppMetadata: []byte(want[len(want)-1])}, &flight.FlightData{})
	}
	for _, data := range record(t, r, ipc.WithDictionaryDeltas(true)).messages {
		note()
		mixed.messages = append(mixed.messages, data)
	}
	note()

	wantSame(t, "ignored", transcribe(flightio.NewRecordReader(&tape{messages: mixed.messages})), r.spelled())
	heard := flightio.OnMetadata(&tape{messages: mixed.messages}, func(app []byte) error {
		got = append(got, string(app))
		return nil
	})
	wantSame(t, "heard", transcribe(flightio.NewRecordReader(heard)), r.spelled())
	if !slices.Equal(got, want) {
		t.Errorf("heard %q, want %q", got, want)
	}

	refusal := errors.New("enough")
	if _, err := flightio.NewRecordReader(flightio.OnMetadata(&mixed, func([]byte) error { return refusal })); !errors.Is(err, refusal) {
		t.Errorf("the handler's error became %v", err)
	}
}

// countBatches reads a stream to its end with each of the readers.
var countBatches = map[string]func(flight.DataStreamReader) (int, error){
	"Reader": func(stream flight.DataStreamReader) (n int, err error) {
		r, err := flightio.NewRecordReader(stream)
		if err != nil {
			return 0, err
		}
		defer r.Release()
		for r.Next() {
			n++
		}
		return n, r.Err()
	},
	"WireReader": func(stream flight.DataStreamReader) (n int, err error) {
		for _, err := range flightio.NewWireReader(stream, wire.ReadConfig{}).All() {
			if err != nil {
				return n, err
			}
			n++
		}
		return n, nil
	},
}

// twoBatches returns the messages of a schema and two batches.
func twoBatches(t testing.TB) []*flight.FlightData {
	batch := stringBatch(memory.DefaultAllocator, 1)
	return record(t, resultWith(batch, batch)).messages
}

func TestAHeaderOfTypeNoneIsOnlyMetadata(t *testing.T) {
	b := flatbuffers.NewBuilder(0)
	b.StartObject(1)
	b.PrependInt16Slot(0, int16(ipc.MetadataV5), 0)
	b.Finish(b.EndObject())
	note := &flight.FlightData{DataHeader: b.FinishedBytes(), AppMetadata: []byte("note")}
	for name, count := range countBatches {
		for at := range 4 {
			var heard string
			n, err := count(flightio.OnMetadata(&tape{messages: slices.Insert(twoBatches(t), at, note)}, func(app []byte) error {
				heard += string(app)
				return nil
			}))
			wantSame(t, fmt.Sprint(name, " at ", at), fmt.Sprintln(n, err, heard), "2 <nil> note\n")
		}

		messages := twoBatches(t)
		messages[2].DataHeader = note.DataHeader
		if n, err := count(&tape{messages: messages}); n != 1 || err == nil {
			t.Errorf("%s passed over a body: %d batches, and %v", name, n, err)
		}
	}
}

// errDropped is a failure that wraps io.EOF and has a gRPC status.
var errDropped = fmt.Errorf("%w: %w", status.Error(codes.Unavailable, "gone"), io.EOF)

func TestAFailureIsNeverACleanEnd(t *testing.T) {
	note := &flight.FlightData{AppMetadata: []byte("note")}
	for name, count := range countBatches {
		for at := range 4 {
			failingHandler := func(failure error) flight.DataStreamReader {
				return flightio.OnMetadata(&tape{messages: slices.Insert(twoBatches(t), at, note)}, func([]byte) error { return failure })
			}
			for what, stream := range map[string]flight.DataStreamReader{
				"stream":  &tape{messages: twoBatches(t)[:at], failure: errDropped},
				"handler": failingHandler(errDropped),
			} {
				n, err := count(stream)
				if n != max(at-1, 0) || !errors.Is(err, errDropped) || errors.Is(err, io.EOF) || status.Code(err) != codes.Unavailable {
					t.Errorf("%s, whose %s fails at message %d: %d batches, and %v", name, what, at, n, err)
				}
			}
			if _, err := count(failingHandler(io.EOF)); errors.Is(err, io.EOF) || !strings.Contains(fmt.Sprint(err), "handler") {
				t.Errorf("%s, whose handler returns io.EOF at message %d: %v", name, at, err)
			}
		}
	}
}

func TestADelayedReaderShowsTheFirstDescriptor(t *testing.T) {
	var stream tape
	w := flightio.NewRecordWriter(&stream)
	w.SetFlightDescriptor(&flight.FlightDescriptor{Path: []string{"trips"}})
	fixture.Must(t, w.WriteMetadata([]byte("hello")))
	r, err := flightio.NewRecordReader(&stream, ipc.WithDelayReadSchema(true))
	fixture.Must(t, err)
	defer r.Release()
	wantSame(t, "first message", fmt.Sprintf("%s %s", r.LatestFlightDescriptor().GetPath(), r.LatestAppMetadata()), "[trips] hello")

	fixture.Must(t, w.Write(stringBatch(memory.DefaultAllocator, 2)))
	must(r.Read())
	if r.RecordBatch().Column(0).ValueStr(0) != "aa" || r.LatestAppMetadata() != nil {
		t.Errorf("the batch is %v, with %q and error %v", r.RecordBatch(), r.LatestAppMetadata(), r.Err())
	}
}

func TestAStreamWithNoSchemaMatchesEOF(t *testing.T) {
	for _, stream := range []*tape{{}, {messages: []*flight.FlightData{{AppMetadata: []byte("only")}}}} {
		if _, err := flightio.NewRecordReader(stream); !errors.Is(err, io.EOF) {
			t.Errorf("got %v", err)
		}
	}
}

func TestBodiesComeFromTheAllocator(t *testing.T) {
	r := resultOf(t, workload.Ticks(wire.Uncompressed, 3, 500))
	for _, opts := range [][]ipc.Option{nil, {ipc.WithLZ4()}} {
		mem := memory.NewCheckedAllocator(memory.NewGoAllocator())
		reader, err := flightio.NewRecordReader(record(t, r, opts...), ipc.WithAllocator(mem))
		fixture.Must(t, err)
		must(reader.Read())
		if size, _, _ := ipc.EncodedSize(r.batches[0]); int64(mem.CurrentAlloc()) < size*9/10 {
			t.Errorf("the allocator holds %d bytes, for a message of %d", mem.CurrentAlloc(), size)
		}
		reader.Release()
		mem.AssertSize(t, 0)
	}
}

func TestLimitsAndChecksApply(t *testing.T) {
	r := resultWith(stringBatch(memory.DefaultAllocator, 3, 5000))
	for _, c := range []struct {
		option ipc.Option
		harm   func(*flight.FlightData)
		kind   error
		text   string
	}{
		{ipc.WithBodySizeLimit(1000), func(*flight.FlightData) {}, wire.ErrLimit, "BodySize"},
		{ipc.WithMetadataSizeLimit(130), func(*flight.FlightData) {}, wire.ErrLimit, "MetadataSize"},
		{ipc.WithCheck(wire.CheckFull), func(d *flight.FlightData) { d.DataBody[16] = 0xFF }, wire.ErrInvalid, "UTF-8"},
		{ipc.WithCheck(wire.CheckBounds), func(d *flight.FlightData) { d.DataBody[7] = 0x70 }, wire.ErrInvalid, "offset 2 decreases"},
		{ipc.WithCheck(wire.CheckStructure), func(d *flight.FlightData) { d.DataBody = d.DataBody[:99] }, wire.ErrInvalid, "outside the body"},
		{ipc.WithCheck(wire.CheckStructure), func(d *flight.FlightData) { d.DataHeader = nil }, wire.ErrInvalid, "metadata"},
	} {
		stream := record(t, r)
		c.harm(stream.messages[1])
		reader, err := flightio.NewRecordReader(stream, c.option)
		if err == nil {
			_, err = reader.Read()
			reader.Release()
		}
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got %v, want %q", err, c.text)
		}
	}
}

func TestSchemasSerializeAsArrowGos(t *testing.T) {
	for name, r := range results(t) {
		info := flightio.SerializeSchema(r.schema, nil)
		wantSame(t, name, string(info), string(flight.SerializeSchema(r.schema, memory.DefaultAllocator)))
		if schema, err := flightio.DeserializeSchema(info, nil); err != nil || !schema.Equal(r.schema) {
			t.Errorf("%s came back as %v, %v", name, schema, err)
		}
	}
}
