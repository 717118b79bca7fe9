// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// service hands each call to a test's function.
type service struct {
	flight.BaseFlightServer
	get      func(*flight.Ticket, flight.FlightService_DoGetServer) error
	put      func(flight.FlightService_DoPutServer) error
	exchange func(flight.FlightService_DoExchangeServer) error
}

func (s *service) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	return s.get(ticket, stream)
}
func (s *service) DoPut(stream flight.FlightService_DoPutServer) error { return s.put(stream) }
func (s *service) DoExchange(stream flight.FlightService_DoExchangeServer) error {
	return s.exchange(stream)
}

func serve(t testing.TB, s flight.FlightServer, opts ...grpc.ServerOption) (address string) {
	server := flight.NewServerWithMiddleware(nil, opts...)
	server.RegisterFlightService(s)
	fixture.Must(t, server.Init("127.0.0.1:0"))
	go func() { _ = server.Serve() }()
	t.Cleanup(server.Shutdown)
	return server.Addr().String()
}

func dial(t testing.TB, address string, opts ...grpc.DialOption) flight.Client {
	client, err := flight.NewClientWithMiddleware(address, nil, nil, append(opts, grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	fixture.Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// reader and writer are what flightio has in common with arrow-go.
type reader interface {
	flight.MessageReader
	Chunk() flight.StreamChunk
}

type writer interface {
	SetFlightDescriptor(*flight.FlightDescriptor)
	WriteWithAppMetadata(arrow.RecordBatch, []byte) error
	Close() error
}

// ourWriter is what Writer and WireWriter have in common.
type ourWriter interface {
	writer
	SetMaxMessageSize(int)
	SetSplitSize(int)
	WriteMetadata([]byte) error
	Abort()
}

// viewWriter gives a WireWriter arrow-go's batches.
type viewWriter struct{ *flightio.WireWriter }

func (w viewWriter) WriteWithAppMetadata(b arrow.RecordBatch, app []byte) error {
	return w.WireWriter.WriteWithAppMetadata(viewOf(b), app)
}

func schemaViewOf(schema *arrow.Schema) *wire.Schema {
	return must(wire.NewReader(bytes.NewReader(flightio.SerializeSchema(schema, nil)), wire.ReadConfig{}).Schema())
}

// viewOf returns a copy of b with the same layout, which is not compacted.
func viewOf(b arrow.RecordBatch) *wire.Batch {
	stream := must(ipc.AppendSchema(nil, b.Schema()))
	stream = must(ipc.AppendBatch(stream, b))
	r := wire.NewReader(bytes.NewReader(stream), wire.ReadConfig{})
	r.Next()
	return must(r.Batch(), r.Err())
}

// openWriter makes one of our writers, which takes the schema of its first batch.
type openWriter func(flight.DataStreamWriter, wire.Codec) ourWriter

func eachWriter(t *testing.T, test func(*testing.T, openWriter)) {
	t.Run("Writer", func(t *testing.T) {
		test(t, func(stream flight.DataStreamWriter, codec wire.Codec) ourWriter {
			return flightio.NewRecordWriter(stream, func(cfg *ipc.Config) { cfg.Codec = codec })
		})
	})
	t.Run("WireWriter", func(t *testing.T) {
		test(t, func(stream flight.DataStreamWriter, codec wire.Codec) ourWriter {
			return viewWriter{flightio.NewWireWriter(stream, nil, wire.WriteConfig{Codec: codec})}
		})
	})
}

// end is one way to speak Flight.
type end struct {
	name     string
	ours     bool
	codec    bool
	zeroCopy bool
	views    bool // it writes with a WireWriter
}

var (
	ourEnds = []end{
		{name: "flightio", ours: true},
		{name: "flightio+codec", ours: true, codec: true},
		{name: "flightio+zero-copy", ours: true, codec: true, zeroCopy: true},
		{name: "flightio+views", ours: true, codec: true, views: true},
	}
	ends = append([]end{{name: "arrow-go"}, {name: "arrow-go+codec", codec: true}}, ourEnds...)
)

func (e end) serve(t testing.TB, s flight.FlightServer) string {
	if e.codec {
		return serve(t, s, flightio.ServerOption())
	}
	return serve(t, s)
}

func (e end) dial(t testing.TB, address string) flight.Client {
	if e.codec {
		return dial(t, address, flightio.DialOption())
	}
	return dial(t, address)
}

func (e end) reader(stream flight.DataStreamReader) (reader, error) {
	if e.ours {
		return flightio.NewRecordReader(stream)
	}
	return flight.NewRecordReader(stream)
}

func (e end) writer(stream flight.DataStreamWriter, schema *arrow.Schema, codec wire.Codec) writer {
	if !e.ours {
		opts := [][]stock.Option{nil, {stock.WithLZ4()}, {stock.WithZstd()}}[codec]
		return flight.NewRecordWriter(stream, append(opts, stock.WithSchema(schema), stock.WithDictionaryDeltas(true))...)
	}
	if e.views {
		return viewWriter{flightio.NewWireWriter(stream, schemaViewOf(schema), wire.WriteConfig{Codec: codec, DictionaryDeltas: true})}
	}
	opts := [][]ipc.Option{nil, {ipc.WithLZ4()}, {ipc.WithZstd()}}[codec]
	w := flightio.NewRecordWriter(stream, append(opts, ipc.WithSchema(schema), ipc.WithDictionaryDeltas(true))...)
	w.SetZeroCopy(e.zeroCopy)
	return w
}

// result is a schema and its batches, which travel with their number as app metadata.
type result struct {
	schema  *arrow.Schema
	batches []arrow.RecordBatch
}

func resultOf(t testing.TB, stream []byte) result {
	r, err := ipc.NewReader(bytes.NewReader(stream))
	fixture.Must(t, err)
	defer r.Release()
	all := result{schema: r.Schema()}
	for b, err := range r.All() {
		fixture.Must(t, err)
		b.Retain()
		all.batches = append(all.batches, b)
	}
	return all
}

func (r result) send(w writer) error {
	for i, b := range r.batches {
		if err := w.WriteWithAppMetadata(b, fmt.Append(nil, i)); err != nil {
			return err
		}
	}
	return w.Close()
}

// spelled is what transcribe makes of a result that was sent.
func (r result) spelled() string { return r.spelledWith(strconv.Itoa) }

func (r result) spelledWith(app func(batch int) string) string {
	text := fmt.Appendln(nil, r.schema)
	for i, b := range r.batches {
		text = canon.AppendArrow(fmt.Appendln(text, app(i)), b)
	}
	return string(text)
}

func transcribe(r reader, err error) string {
	if err != nil {
		return err.Error()
	}
	defer r.Release()
	text := fmt.Appendln(nil, r.Schema())
	for r.Next() {
		chunk := r.Chunk()
		text = canon.AppendArrow(fmt.Appendf(text, "%s\n", chunk.AppMetadata), chunk.Data)
	}
	if err := r.Err(); err != nil && !errors.Is(err, io.EOF) {
		return err.Error()
	}
	return string(text)
}

func wantSame(t testing.TB, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\ngot  %.300s\nwant %.300s", what, got, want)
	}
}

// tape is a stream without gRPC: it plays back what it was sent.
type tape struct {
	messages []*flight.FlightData
	failure  error // in place of the end
}

func (s *tape) Send(data *flight.FlightData) error {
	s.messages = append(s.messages, proto.CloneOf(data))
	return nil
}

func (s *tape) Recv() (*flight.FlightData, error) {
	if len(s.messages) == 0 {
		return nil, cmp.Or(s.failure, io.EOF)
	}
	data := s.messages[0]
	s.messages = s.messages[1:]
	return data, nil
}

// size is that of all the messages, as gRPC counts it.
func (s *tape) size() (total int) {
	for _, data := range s.messages {
		total += proto.Size(data)
	}
	return total
}

// sendFunc is a stream that only takes messages.
type sendFunc func(*flight.FlightData) error

func (f sendFunc) Send(data *flight.FlightData) error { return f(data) }

var discard = sendFunc(func(*flight.FlightData) error { return nil })

func record(t testing.TB, r result, opts ...ipc.Option) *tape {
	s := new(tape)
	fixture.Must(t, r.send(flightio.NewRecordWriter(s, append(opts, ipc.WithSchema(r.schema))...)))
	return s
}

// stringBatch is one column of values with the given sizes.
func stringBatch(mem memory.Allocator, sizes ...int) arrow.RecordBatch {
	b := array.NewRecordBuilder(mem, arrow.NewSchema([]arrow.Field{{Name: "s", Type: arrow.BinaryTypes.String}}, nil))
	defer b.Release()
	for i, size := range sizes {
		b.Field(0).(*array.StringBuilder).Append(strings.Repeat(string(rune('a'+i%26)), size))
	}
	return b.NewRecordBatch()
}

func resultWith(batches ...arrow.RecordBatch) result {
	return result{schema: batches[0].Schema(), batches: batches}
}

// eventually waits for what other goroutines, or the collector, are about to do.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for range 3000 {
		if done() {
			return
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("never happened: " + what)
}
