// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

var codecs = []wire.Codec{wire.Uncompressed, wire.LZ4, wire.Zstd}

// corpusResults are streams of the corpus: everyday types, deltas, a replaced
// dictionary, and no batch at all.
var corpusResults = []string{"everyday_pyarrow.arrows", "dict_delta.arrows", "dict_replacement.arrows", "dict_schema_only_no_eos.arrows"}

// largeBatch has buffers that are worth lending, with small ones between them.
func largeBatch(size int) arrow.RecordBatch {
	var fields []arrow.Field
	var columns []arrow.Array
	for i, sizes := range [][]int{{size, 1}, {2, 3}, {4, size}} {
		fields = append(fields, arrow.Field{Name: strconv.Itoa(i), Type: arrow.BinaryTypes.String})
		columns = append(columns, stringBatch(memory.DefaultAllocator, sizes...).Column(0))
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, 2)
}

func results(t testing.TB) map[string]result {
	all := map[string]result{"large": resultWith(largeBatch(33_001), largeBatch(70_000))}
	for _, name := range corpusResults {
		all[name] = resultOf(t, fixture.Read(t, "valid/"+name))
	}
	return all
}

// request is "NAME CODEC", in a ticket or in a descriptor's command.
func request(name string, codec wire.Codec) []byte { return fmt.Append(nil, name, " ", int(codec)) }

func parseRequest(text []byte) (string, wire.Codec) {
	name, number, _ := strings.Cut(string(text), " ")
	codec, _ := strconv.Atoi(number)
	return name, wire.Codec(codec)
}

// library serves results by name, says whether one that is put equals its own, and
// echoes an exchange. flight_peer.py does the same with pyarrow.
func (e end) library(all map[string]result) *service {
	return &service{
		get: func(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
			name, codec := parseRequest(ticket.Ticket)
			return all[name].send(e.writer(stream, all[name].schema, codec))
		},
		put: func(stream flight.FlightService_DoPutServer) error {
			r, err := e.reader(stream)
			if err != nil {
				return err
			}
			name, _ := parseRequest(r.LatestFlightDescriptor().GetCmd())
			return stream.Send(&flight.PutResult{AppMetadata: fmt.Append(nil, transcribe(r, nil) == all[name].spelled())})
		},
		exchange: func(stream flight.FlightService_DoExchangeServer) error {
			r, err := e.reader(stream)
			if err != nil {
				return err
			}
			defer r.Release()
			_, codec := parseRequest(r.LatestFlightDescriptor().GetCmd())
			w := e.writer(stream, r.Schema(), codec)
			for r.Next() && err == nil {
				err = w.WriteWithAppMetadata(r.RecordBatch(), r.LatestAppMetadata())
			}
			if err != nil {
				return err
			}
			return w.Close()
		},
	}
}

// visit makes each kind of call on a library, whose DoGet sends getApp with a batch.
func (e end) visit(t *testing.T, client flight.Client, name string, r result, codec wire.Codec, getApp func(int) string) {
	what, want := fmt.Sprint(name, " ", codec), r.spelled()
	descriptor := &flight.FlightDescriptor{Type: flight.DescriptorCMD, Cmd: request(name, codec)}
	upload := func(stream interface {
		flight.DataStreamWriter
		CloseSend() error
	}) {
		w := e.writer(stream, r.schema, codec)
		w.SetFlightDescriptor(descriptor)
		if err := r.send(w); err != nil {
			t.Error(what, err)
		}
		_ = stream.CloseSend()
	}

	get, err := client.DoGet(t.Context(), &flight.Ticket{Ticket: descriptor.Cmd})
	fixture.Must(t, err)
	wantSame(t, "DoGet "+what, transcribe(e.reader(get)), r.spelledWith(getApp))

	put, err := client.DoPut(t.Context())
	fixture.Must(t, err)
	upload(put)
	verdict, err := put.Recv()
	fixture.Must(t, err)
	wantSame(t, "DoPut "+what, string(verdict.AppMetadata), "true")

	exchange, err := client.DoExchange(t.Context())
	fixture.Must(t, err)
	uploaded := make(chan struct{})
	go func() {
		defer close(uploaded)
		upload(exchange)
	}()
	wantSame(t, "DoExchange "+what, transcribe(e.reader(exchange)), want)
	<-uploaded
}

func TestEveryEndUnderstandsEveryOther(t *testing.T) {
	all := results(t)
	for _, server := range ends {
		address := server.serve(t, server.library(all))
		for _, client := range ends {
			if !client.ours && !server.ours && client != server {
				continue
			}
			t.Run(client.name+" calls "+server.name, func(t *testing.T) {
				connection := client.dial(t, address)
				for name, r := range all {
					for _, codec := range codecs {
						if name != "large" || codec == wire.Uncompressed {
							client.visit(t, connection, name, r, codec, strconv.Itoa)
						}
					}
				}
			})
		}
	}
}

func pyarrow(ctx context.Context, t *testing.T, args ...string) *exec.Cmd {
	script := []string{fixture.Path(t, "testdata/flight_peer.py"), fixture.Path(t, "testdata/corpus/valid")}
	cmd := exec.CommandContext(ctx, fixture.Python(t), append(script, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

func TestPyarrowAsTheServer(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	cmd := pyarrow(ctx, t, "serve")
	out, err := cmd.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, cmd.Start())
	defer func() {
		stop()
		_ = cmd.Wait()
	}()
	port, err := bufio.NewReader(out).ReadString('\n')
	fixture.Must(t, err)

	all := results(t)
	for _, client := range ourEnds {
		connection := client.dial(t, "127.0.0.1:"+strings.TrimSpace(port))
		for _, name := range corpusResults {
			for _, codec := range codecs {
				client.visit(t, connection, name, all[name], codec, func(int) string { return "" })
			}
		}
	}

	// An upload that is aborted after all of its batches must not pass for a whole one.
	name := corpusResults[0]
	put := must(ourEnds[0].dial(t, "127.0.0.1:"+strings.TrimSpace(port)).DoPut(t.Context()))
	w := flightio.NewRecordWriter(put)
	w.SetFlightDescriptor(&flight.FlightDescriptor{Type: flight.DescriptorCMD, Cmd: request(name, wire.Uncompressed)})
	for _, b := range all[name].batches {
		fixture.Must(t, w.Write(b))
	}
	w.Abort()
	_ = put.CloseSend()
	if verdict, err := put.Recv(); err == nil {
		t.Errorf("pyarrow read an aborted upload to its end, and said %s", verdict.AppMetadata)
	}
}

func TestPyarrowAsTheClient(t *testing.T) {
	for _, server := range ourEnds {
		address := server.serve(t, server.library(results(t)))
		out, err := pyarrow(t.Context(), t, append([]string{"visit", address}, corpusResults...)...).Output()
		fixture.Must(t, err)
		wantSame(t, server.name, string(out), fmt.Sprintln(3*len(codecs)*len(corpusResults), "calls passed"))
	}
}
