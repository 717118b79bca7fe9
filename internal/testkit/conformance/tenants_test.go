// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"regexp"
	"slices"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// TestTenantsNeverSeeEachOthersData has several tenants write and read at once, in
// every way that shares a cache or a pool. Each marks all that it passes in, and
// overwrites that as soon as the manual allows. It is at its sharpest with -race and
// the arrowwire_scramble tag.
func TestTenantsNeverSeeEachOthersData(t *testing.T) {
	turns := 130
	if testing.Short() {
		turns = 32
	}
	client := startEchoService(t)
	tenants := make([]*tenant, 4)
	var running sync.WaitGroup
	for i := range tenants {
		tenants[i] = &tenant{mark: fmt.Sprintf("<T%02d>", i), random: rand.New(rand.NewPCG(10, uint64(i))), client: client}
		running.Go(func() {
			for turn := range turns {
				if err := tenants[i].takeTurn(t.Context()); err != nil {
					t.Errorf("tenant %d, turn %d: %v", i, turn, err)
					return
				}
			}
		})
	}
	running.Wait()

	// Only now, so that every pool has had its chance to hand these bytes on.
	for i, tenant := range tenants {
		marks := anyMark.FindAll(fmt.Append(bytes.Join(tenant.outputs, []byte{0}), tenant.rows), -1)
		if len(marks) == 0 {
			t.Errorf("tenant %d has no output", i)
		}
		for _, mark := range marks {
			if string(mark) != tenant.mark {
				t.Errorf("an output of tenant %d holds %s", i, mark)
				break
			}
		}
	}
}

var anyMark = regexp.MustCompile(`<T(\d\d|--)>`)

type tenant struct {
	mark   string
	random *rand.Rand
	client flight.Client

	// outputs are all the bytes that were written for the tenant, and those that a
	// Flight stream was shown, where they lie.
	outputs [][]byte
	// rows are the slices of values that rowio has read for the tenant.
	rows []any
}

// takeTurn writes a request in one way, and reads it back in another.
func (t *tenant) takeTurn(ctx context.Context) error {
	r := drawRequest(t.random, t.mark)
	var got transcript
	var err error
	switch t.random.IntN(4) {
	case 0:
		return t.passRows(r)
	case 1:
		err = t.exchange(ctx, r, &got)
	default:
		err = t.writeAndRead(r, &got)
	}
	if err != nil {
		return fmt.Errorf("%+v: %w", r, err)
	}
	if got.String() != r.want() {
		return fmt.Errorf("%+v:\ngot  %.400q\nwant %.400q", r, got.String(), r.want())
	}
	return nil
}

func (t *tenant) writeAndRead(r request, got *transcript) error {
	writers := []func(request) ([]byte, error){request.writeByWire, request.writeByIPC, request.appendByWire, request.appendByIPC}
	data, err := writers[t.random.IntN(len(writers))](r)
	if err != nil {
		return err
	}
	t.keep(r, data)
	if t.random.IntN(2) == 0 {
		return r.readByWire(bytes.Clone(data), got)
	}
	return r.readByIPC(bytes.Clone(data), t.random.IntN(2) == 0, got)
}

// keep passes over what a codec has turned into noise, in which any mark may appear.
func (t *tenant) keep(r request, output []byte) {
	if r.codec == wire.Uncompressed {
		t.outputs = append(t.outputs, output)
	}
}

func (r request) writeByWire() ([]byte, error) {
	schema, err := r.wireSchema()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	// Hiding the buffer's type makes the writer gather in its pooled memory.
	w := wire.NewWriter(struct{ io.Writer }{&out}, schema, wire.WriteConfig{Codec: r.codec, File: r.file})
	defer w.Reset(nil, nil)
	err = errors.Join(r.writeViews(schema, w.Write), w.Close())
	return out.Bytes(), err
}

func (r request) appendByWire() ([]byte, error) {
	schema, err := r.wireSchema()
	if err != nil {
		return nil, err
	}
	out := wire.AppendSchema(nil, schema)
	err = r.writeViews(schema, func(b *wire.Batch) (err error) {
		out, err = wire.AppendBatch(out, b, wire.WriteConfig{Codec: r.codec})
		return err
	})
	return out, err
}

func (r request) writeByIPC() ([]byte, error) {
	l := newLoan()
	defer l.end()
	schema := r.arrowSchema(l)
	var out bytes.Buffer
	cfg := ipc.Config{Schema: schema, Codec: r.codec}
	var w batchWriter = cfg.NewWriter(&out)
	if r.file {
		var err error
		w, err = cfg.NewFileWriter(&out)
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(r.writeRecords(schema, w.Write), w.Close())
	return out.Bytes(), err
}

func (r request) appendByIPC() ([]byte, error) {
	l := newLoan()
	defer l.end()
	schema := r.arrowSchema(l)
	out, err := ipc.AppendSchema(nil, schema)
	if err != nil {
		return nil, err
	}
	err = r.writeRecords(schema, func(b arrow.RecordBatch) (err error) {
		out, err = ipc.Config{Codec: r.codec}.AppendBatch(out, b)
		return err
	})
	return out, err
}

func (r request) readByWire(data []byte, got *transcript) error {
	defer takeBack(data)
	l := newLoan()
	cfg := wire.ReadConfig{Check: wire.CheckFull, Columns: r.chosenNames(l)}
	if fixture.IsFile(data) {
		f, err := wire.OpenFileBytes(data, cfg)
		l.end()
		if err != nil {
			return err
		}
		defer f.Close()
		return got.addViews(f.All())
	}
	reader := wire.NewReader(bytes.NewReader(data), cfg)
	l.end()
	defer reader.Reset(nil)
	return got.addViews(reader.All())
}

func (r request) readByIPC(data []byte, reuse bool, got *transcript) error {
	defer takeBack(data)
	l := newLoan()
	cfg := ipc.Config{Check: wire.CheckFull, Columns: r.chosenNames(l), Reuse: reuse}
	if fixture.IsFile(data) {
		f, err := cfg.NewMappedFileReader(data)
		l.end()
		if err != nil {
			return err
		}
		return errors.Join(got.addRecords(f.All()), f.Close())
	}
	reader, err := cfg.NewReader(bytes.NewReader(data))
	l.end()
	if err != nil {
		return err
	}
	defer reader.Release()
	return got.addRecords(reader.All())
}

// exchange has the echo service send a request back.
func (t *tenant) exchange(ctx context.Context, r request, got *transcript) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := t.client.DoExchange(context.WithValue(ctx, watcherKey{}, func(data *flight.FlightData) {
		t.keep(r, data.DataHeader)
		t.keep(r, data.DataBody)
	}))
	if err != nil {
		return err
	}
	// A request is smaller than gRPC's window, so it can all be sent before the reply is read.
	send := []func(request, flight.DataStreamWriter, string) error{request.sendViews, request.sendRecords}[t.random.IntN(2)]
	echo := []string{echoViews, echoRecords}[t.random.IntN(2)]
	if err := errors.Join(send(r, stream, echo), stream.CloseSend()); err != nil {
		return err
	}

	var app []string
	l := newLoan()
	heard := flightio.OnMetadata(stream, func(text []byte) error {
		app = append(app, string(text))
		return nil
	})
	if t.random.IntN(2) == 0 {
		reader := flightio.NewWireReader(heard, wire.ReadConfig{Columns: r.chosenNames(l)})
		l.end()
		err = got.addViews(reader.All())
	} else {
		var reader *flightio.Reader
		reader, err = flightio.NewRecordReader(heard, func(cfg *ipc.Config) { cfg.Columns = r.chosenNames(l) })
		l.end()
		if err != nil {
			return err
		}
		defer reader.Release()
		err = got.addRecords(reader.All())
	}
	if want := []string{r.label("app", 0), r.label("path", 0)}; err == nil && !slices.Equal(app, want) {
		return fmt.Errorf("the service heard %q, want %q", app, want)
	}
	return err
}

// flightWriter is what flightio's two writers have in common.
type flightWriter interface {
	SetFlightDescriptor(*flight.FlightDescriptor)
	SetSplitSize(int)
	WriteMetadata([]byte) error
}

// greet sends app metadata, and a descriptor that says which echo is wanted.
func (r request) greet(w flightWriter, echo string) error {
	w.SetSplitSize(2000)
	l := newLoan()
	w.SetFlightDescriptor(&flight.FlightDescriptor{Path: []string{l.text(r.label("path", 0)), l.text(echo)}})
	l.end()
	l = newLoan()
	defer l.end()
	return w.WriteMetadata(l.bytes(r.label("app", 0)))
}

func (r request) sendViews(stream flight.DataStreamWriter, echo string) error {
	schema, err := r.wireSchema()
	if err != nil {
		return err
	}
	w := flightio.NewWireWriter(stream, schema, wire.WriteConfig{Codec: r.codec})
	return errors.Join(r.greet(w, echo), r.writeViews(schema, w.Write), w.Close())
}

func (r request) sendRecords(stream flight.DataStreamWriter, echo string) error {
	l := newLoan()
	defer l.end()
	w := flightio.NewRecordWriter(stream, func(cfg *ipc.Config) { cfg.Codec = r.codec })
	return errors.Join(r.greet(w, echo), r.writeRecords(r.arrowSchema(l), w.Write), w.Close())
}

// The ways in which the service echoes.
const (
	echoViews   = "views"
	echoRecords = "records"
)

// echoService serves every tenant, and passes its readers and writers between them.
type echoService struct {
	flight.BaseFlightServer
	relays sync.Pool // of *viewRelay
}

type viewRelay struct {
	reader *flightio.WireReader
	writer *flightio.WireWriter
}

func (s *echoService) DoExchange(stream flight.FlightService_DoExchangeServer) error {
	greeting, err := stream.Recv()
	if err != nil {
		return err
	}
	path := greeting.FlightDescriptor.Path
	err = errors.Join(stream.Send(&flight.FlightData{AppMetadata: greeting.AppMetadata}), stream.Send(&flight.FlightData{AppMetadata: []byte(path[0])}))
	if err != nil {
		return err
	}
	if path[1] == echoViews {
		return s.echoViews(stream)
	}
	reader, err := flightio.NewRecordReader(stream, ipc.WithReuse(true))
	if err != nil {
		return err
	}
	defer reader.Release()
	writer := flightio.NewRecordWriter(stream)
	return errors.Join(copyBatches(writer.Write, reader.All()), writer.Close())
}

func (s *echoService) echoViews(stream flight.FlightService_DoExchangeServer) error {
	relay := s.relays.Get().(*viewRelay)
	defer s.relays.Put(relay)
	relay.reader.Reset(stream)
	relay.writer.Reset(stream, nil)
	return errors.Join(copyBatches(relay.writer.Write, relay.reader.All()), relay.writer.Close())
}

func copyBatches[B any](write func(B) error, batches iter.Seq2[B, error]) error {
	for b, err := range batches {
		if err != nil {
			return err
		}
		if err := write(b); err != nil {
			return err
		}
	}
	return nil
}

// watcherKey finds, in a call's context, the function that sees its messages.
type watcherKey struct{}

// watchedStream is an interceptor that shows a call's watcher both directions.
type watchedStream struct {
	grpc.ClientStream
	watch func(*flight.FlightData)
}

func (s watchedStream) SendMsg(m any) error {
	s.watch(m.(*flight.FlightData))
	return s.ClientStream.SendMsg(m)
}

func (s watchedStream) RecvMsg(m any) error {
	defer s.watch(m.(*flight.FlightData))
	return s.ClientStream.RecvMsg(m)
}

func watchStream(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, next grpc.Streamer, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := next(ctx, desc, conn, method, opts...)
	return watchedStream{ClientStream: stream, watch: ctx.Value(watcherKey{}).(func(*flight.FlightData))}, err
}

func startEchoService(t *testing.T) flight.Client {
	service := new(echoService)
	service.relays.New = func() any {
		return &viewRelay{reader: flightio.NewWireReader(nil, wire.ReadConfig{}), writer: flightio.NewWireWriter(nil, nil, wire.WriteConfig{})}
	}
	server := flight.NewServerWithMiddleware(nil, flightio.ServerOption())
	server.RegisterFlightService(service)
	fixture.Must(t, server.Init("127.0.0.1:0"))
	go func() { _ = server.Serve() }()
	t.Cleanup(server.Shutdown)

	client, err := flight.NewClientWithMiddleware(server.Addr().String(), nil, nil, grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), flightio.DialOption(), grpc.WithChainStreamInterceptor(watchStream))
	fixture.Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}
