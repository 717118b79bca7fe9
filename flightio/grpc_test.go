// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func sending(r result) *service {
	return &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
		return r.send(flightio.NewRecordWriter(stream, ipc.WithSchema(r.schema)))
	}}
}

// tapped lets a function see, and change, each FlightData that a server sends.
type tapped struct {
	grpc.ServerStream
	tap func(*flight.FlightData)
}

func (s tapped) SendMsg(m any) error {
	s.tap(m.(*flight.FlightData))
	return s.ServerStream.SendMsg(m)
}

func tap(f func(*flight.FlightData)) grpc.ServerOption {
	return grpc.ChainStreamInterceptor(func(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, next grpc.StreamHandler) error {
		return next(server, tapped{ServerStream: stream, tap: f})
	})
}

func TestInterceptorsSeeAndChangeOrdinaryMessages(t *testing.T) {
	r := resultOf(t, workload.Ticks(wire.Uncompressed, 2, 64))
	address := serve(t, sending(r), flightio.ServerOption(), tap(func(data *flight.FlightData) {
		data.AppMetadata = fmt.Append(nil, 8+len(data.DataHeader)+len(data.DataBody))
	}))
	stream, err := dial(t, address, flightio.DialOption()).DoGet(t.Context(), new(flight.Ticket))
	fixture.Must(t, err)
	reader, err := flightio.NewRecordReader(stream)
	fixture.Must(t, err)
	defer reader.Release()
	for _, sent := range r.batches {
		_, err := reader.Read()
		fixture.Must(t, err)
		size, _, _ := ipc.EncodedSize(sent)
		wantSame(t, "app metadata", string(reader.LatestAppMetadata()), fmt.Sprint(size))
	}
}

func TestAnInterceptorCannotLoseALentBodyInSilence(t *testing.T) {
	batch := stringBatch(memory.DefaultAllocator, 100_000)
	failed := make(chan error, 1)
	address := serve(t, &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
		w := flightio.NewRecordWriter(stream)
		w.SetZeroCopy(true)
		failed <- w.WriteWithAppMetadata(batch, []byte("old"))
		return nil
	}}, flightio.ServerOption(), tap(func(data *flight.FlightData) { data.AppMetadata = bytes.ToUpper(data.AppMetadata) }))
	stream, err := dial(t, address).DoGet(t.Context(), new(flight.Ticket))
	fixture.Must(t, err)
	r, err := flightio.NewRecordReader(stream)
	fixture.Must(t, err)
	defer r.Release()
	if _, err := r.Read(); !errors.Is(err, wire.ErrInvalid) {
		t.Errorf("the reader got %v", err)
	}
	wantSame(t, "the writer's error", fmt.Sprintf("%.35s", <-failed), "arrowwire: an interceptor changed a")
}

func TestABodyThatWasShownNeverBecomesAnotherWriters(t *testing.T) {
	eachWriter(t, func(t *testing.T, open openWriter) {
		bodies := make(chan []byte, 100)
		address := serve(t, &service{get: func(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
			sizes := []int{0, 0}
			sizes[ticket.Ticket[0]-'a'] = 4096
			return resultWith(stringBatch(memory.DefaultAllocator, sizes...)).send(open(stream, wire.Uncompressed))
		}}, flightio.ServerOption(), tap(func(data *flight.FlightData) {
			if len(data.DataBody) > 0 {
				bodies <- data.DataBody
			}
		}))
		client := dial(t, address)
		for _, letter := range []byte("abbbbbbbbbb") {
			must(countBatches["Reader"](must(client.DoGet(t.Context(), &flight.Ticket{Ticket: []byte{letter}}))))
		}
		if first := <-bodies; bytes.Count(first, []byte("a")) != 4096 {
			t.Errorf("the first stream's body now ends in %q", first[4000:])
		}
	})
}

func TestAStreamMaySendAMessageToSeveralPeersAtOnce(t *testing.T) {
	r := resultOf(t, workload.Ticks(wire.Uncompressed, 20, 64))
	const peers = 3
	received := make(chan string, peers)
	client := dial(t, serve(t, &service{put: func(stream flight.FlightService_DoPutServer) error {
		received <- transcribe(flightio.NewRecordReader(stream))
		return nil
	}}), flightio.DialOption())
	var streams []flight.FlightService_DoPutClient
	for range peers {
		streams = append(streams, must(client.DoPut(t.Context())))
	}
	fixture.Must(t, r.send(flightio.NewRecordWriter(sendFunc(func(data *flight.FlightData) error {
		var sends sync.WaitGroup
		failures := make([]error, peers)
		for i, stream := range streams {
			sends.Go(func() { failures[i] = stream.Send(data) })
		}
		sends.Wait()
		return errors.Join(failures...)
	}))))
	for _, stream := range streams {
		fixture.Must(t, stream.CloseSend())
		wantSame(t, "one peer's batches", <-received, r.spelled())
	}
}

func TestOtherServicesAndCompressionStillWork(t *testing.T) {
	r := resultOf(t, workload.Ticks(wire.Uncompressed, 3, 64))
	server := flight.NewServerWithMiddleware(nil, flightio.ServerOption())
	server.RegisterFlightService(sending(r))
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	fixture.Must(t, server.Init("127.0.0.1:0"))
	go func() { _ = server.Serve() }()
	defer server.Shutdown()

	conn, err := grpc.NewClient(server.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()), flightio.DialOption())
	fixture.Must(t, err)
	defer func() { _ = conn.Close() }()
	reply, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), new(grpc_health_v1.HealthCheckRequest))
	fixture.Must(t, err)
	wantSame(t, "health", reply.Status.String(), "SERVING")

	stream, err := flight.NewClientFromConn(conn, nil).DoGet(t.Context(), new(flight.Ticket), grpc.UseCompressor(gzip.Name))
	fixture.Must(t, err)
	wantSame(t, "gzip", transcribe(flightio.NewRecordReader(stream)), r.spelled())
}

func TestTheCallerMayChangeABatchOnceItIsWritten(t *testing.T) {
	address := serve(t, &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
		w := flightio.NewRecordWriter(stream)
		batch := stringBatch(memory.DefaultAllocator, 200_000)
		text := batch.Column(0).Data().Buffers()[2].Bytes()
		for letter := byte('a'); letter <= 'z'; letter++ {
			copy(text, bytes.Repeat([]byte{letter}, len(text)))
			if err := w.Write(batch); err != nil {
				return err
			}
		}
		return w.Close()
	}}, flightio.ServerOption())
	stream, err := dial(t, address, flightio.DialOption()).DoGet(t.Context(), new(flight.Ticket))
	fixture.Must(t, err)
	r, err := flightio.NewRecordReader(stream)
	fixture.Must(t, err)
	var kept []string
	for b, err := range r.All() {
		fixture.Must(t, err)
		kept = append(kept, b.Column(0).ValueStr(0))
	}
	r.Release()
	for i := range 26 {
		wantSame(t, "a value kept after Release", kept[i], string(bytes.Repeat([]byte{'a' + byte(i)}, 200_000)))
	}
}

// endless sends new batches without a copy until it cannot, and says why.
func endless(mem memory.Allocator, stopped chan<- error) *service {
	return &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) (err error) {
		w := flightio.NewRecordWriter(stream)
		w.SetZeroCopy(true)
		for err == nil {
			batch := stringBatch(mem, 1<<20)
			err = w.Write(batch)
			batch.Release()
		}
		stopped <- w.Close()
		return err
	}}
}

func TestAnInterruptedStreamGivesItsStatusAndLeaksNothing(t *testing.T) {
	for _, want := range []codes.Code{codes.Canceled, codes.Unavailable} {
		goroutines := runtime.NumGoroutine()
		sent, received := memory.NewCheckedAllocator(memory.NewGoAllocator()), memory.NewCheckedAllocator(memory.NewGoAllocator())
		t.Run(want.String(), func(t *testing.T) {
			stopped := make(chan error, 1)
			conns := make(chan net.Conn, 1)
			client := dial(t, serve(t, endless(sent, stopped), flightio.ServerOption()), flightio.DialOption(),
				grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
					conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
					conns <- conn
					return conn, err
				}))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			stream, err := client.DoGet(ctx, new(flight.Ticket))
			fixture.Must(t, err)
			r, err := flightio.NewRecordReader(stream, ipc.WithAllocator(received))
			fixture.Must(t, err)
			defer r.Release()
			for n := 0; r.Next(); n++ {
				if n == 2 && want == codes.Canceled {
					cancel()
				} else if n == 2 {
					fixture.Must(t, (<-conns).Close())
				}
			}
			if status.Code(r.Err()) != want {
				t.Errorf("the reader got %v", r.Err())
			}
			if err := <-stopped; status.Code(err) != codes.Canceled && status.Code(err) != codes.Unavailable {
				t.Errorf("the writer got %v", err)
			}
		})
		received.AssertSize(t, 0)
		eventually(t, "every lent batch is released", func() bool { return sent.CurrentAlloc() == 0 })
		eventually(t, "every goroutine ends", func() bool { return runtime.NumGoroutine() <= goroutines })
	}
}

func TestAServersStatusFollowsItsBatches(t *testing.T) {
	address := serve(t, &service{get: func(_ *flight.Ticket, stream flight.FlightService_DoGetServer) error {
		if err := flightio.NewRecordWriter(stream).Write(stringBatch(memory.DefaultAllocator, 1)); err != nil {
			return err
		}
		return status.Error(codes.ResourceExhausted, "quota")
	}})
	stream, err := dial(t, address).DoGet(t.Context(), new(flight.Ticket))
	fixture.Must(t, err)
	var got []string
	for b, err := range flightio.NewWireReader(stream, wire.ReadConfig{}).All() {
		got = append(got, fmt.Sprint(b != nil, " ", status.Code(err), " ", status.Convert(err).Message()))
	}
	wantSame(t, "pairs", fmt.Sprintf("%q", got), `["true OK " "false ResourceExhausted quota"]`)
}

func TestAllocationsOfABatchAcrossBothEnds(t *testing.T) {
	fixture.SkipUnlessSlabsAreFree(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection empties the pools
	const batches = 200
	r := resultOf(t, workload.Ticks(wire.Uncompressed, batches, 64))
	client := dial(t, serve(t, sending(r), flightio.ServerOption()), flightio.DialOption())
	fixture.AtMost(t, 30*batches, "DoGet", func() {
		stream, err := client.DoGet(t.Context(), new(flight.Ticket))
		fixture.Must(t, err)
		reader, err := flightio.NewRecordReader(stream)
		fixture.Must(t, err)
		for _, err := range reader.All() {
			fixture.Must(t, err)
		}
		reader.Release()
	})
}
