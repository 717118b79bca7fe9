// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	pb "github.com/apache/arrow-go/v18/arrow/flight/gen/flight"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
)

// consumer hands the reader of every DoPut to its function, which returns a count.
type consumer struct {
	flightsql.BaseServer
	consume func(name string, r flight.MessageReader) (int64, error)
}

func (c *consumer) DoPutPreparedStatementQuery(_ context.Context, cmd flightsql.PreparedStatementQuery, r flight.MessageReader, w flight.MetadataWriter) ([]byte, error) {
	if err := w.WriteMetadata([]byte("binding")); err != nil {
		return nil, err
	}
	n, err := c.consume(string(cmd.GetPreparedStatementHandle()), r)
	return fmt.Append(nil, "bound ", n), err
}

func (c *consumer) DoPutPreparedStatementUpdate(_ context.Context, cmd flightsql.PreparedStatementUpdate, r flight.MessageReader) (int64, error) {
	return c.consume(string(cmd.GetPreparedStatementHandle()), r)
}

func (c *consumer) DoPutCommandStatementIngest(_ context.Context, cmd flightsql.StatementIngest, r flight.MessageReader) (int64, error) {
	return c.consume(cmd.GetTable(), r)
}

func (*consumer) DoPutCommandStatementUpdate(_ context.Context, cmd flightsql.StatementUpdate) (int64, error) {
	return int64(len(cmd.GetQuery())), nil
}

// put sends a command and a batch for each value, with arrow-go's writer. Without
// values it sends only the descriptor. It returns the replies' metadata.
func put(t *testing.T, client *flightsql.Client, command proto.Message, values ...string) ([]string, error) {
	stream, err := client.Client.DoPut(t.Context())
	fixture.Must(t, err)
	descriptor := &flight.FlightDescriptor{Type: flight.DescriptorCMD, Cmd: pack(t, command)}
	// A failure to send shows as the call's status.
	if len(values) == 0 {
		_ = stream.Send(&flight.FlightData{FlightDescriptor: descriptor})
	}
	w := flight.NewRecordWriter(stream, stock.WithSchema(textSchema))
	w.SetFlightDescriptor(descriptor)
	for _, value := range values {
		_ = w.WriteWithAppMetadata(textBatch(memory.DefaultAllocator, value), []byte("about "+value))
	}
	return replies(t, stream)
}

func replies(t *testing.T, stream flight.FlightService_DoPutClient) (all []string, _ error) {
	fixture.Must(t, stream.CloseSend())
	for {
		reply, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return all, err
		}
		all = append(all, string(reply.AppMetadata))
	}
}

func encoded(t *testing.T, m proto.Message) string {
	data, err := proto.Marshal(m)
	fixture.Must(t, err)
	return string(data)
}

func updated(t *testing.T, rows int64) string {
	return encoded(t, &pb.DoPutUpdateResult{RecordCount: rows})
}

var (
	bindCommand   = &pb.CommandPreparedStatementQuery{PreparedStatementHandle: []byte("trips")}
	updateCommand = &pb.CommandPreparedStatementUpdate{PreparedStatementHandle: []byte("trips")}
	ingestCommand = &pb.CommandStatementIngest{Table: "trips"}
)

func TestEachUploadReachesItsHandler(t *testing.T) {
	srv := &consumer{consume: func(name string, r flight.MessageReader) (int64, error) {
		got := []string{name, r.Schema().Field(0).Name, r.LatestFlightDescriptor().GetType().String()}
		for r.Next() {
			got = append(got, strings.Clone(r.RecordBatch().Column(0).ValueStr(0)), string(r.LatestAppMetadata()))
		}
		if !slices.Equal(got, []string{"trips", "text", "CMD", "a", "about a", "b", "about b"}) {
			return 0, fmt.Errorf("the handler got %q", got)
		}
		return 2, r.Err()
	}}
	bound := encoded(t, &pb.DoPutPreparedStatementResult{PreparedStatementHandle: []byte("bound 2")})
	onBothServers(t, srv, func(t *testing.T, client *flightsql.Client) {
		for command, want := range map[proto.Message][]string{
			bindCommand:   {"binding", bound},
			updateCommand: {updated(t, 2)},
			ingestCommand: {updated(t, 2)},
		} {
			got, err := put(t, client, command, "a", "b")
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%T: got %q, %v; want %q", command, got, err, want)
			}
		}
	})
}

func TestHandlersGetOurReaderWithTheOptions(t *testing.T) {
	mem := checkedAllocator(t)
	srv := &consumer{consume: func(_ string, r flight.MessageReader) (int64, error) {
		_, ours := r.(*flightio.Reader)
		if !ours || !r.Next() || mem.CurrentAlloc() == 0 {
			return 0, fmt.Errorf("a %T holds %d bytes", r, mem.CurrentAlloc())
		}
		_, err := readText(r)
		return 0, err
	}}
	cfg := sqlio.Config{Options: []ipc.Option{ipc.WithAllocator(mem), ipc.WithBodySizeLimit(100)}}
	client := connect(t, sqlio.NewFlightServer(srv, cfg))
	clear(cfg.Options) // the server has its own

	for _, command := range []proto.Message{bindCommand, updateCommand, ingestCommand} {
		_, err := put(t, client, command, "a", strings.Repeat("b", 200))
		wantStatus(t, err, codes.Unknown, "WithBodySizeLimit")
	}
}

func TestAnUploadsErrorKeepsItsStatus(t *testing.T) {
	srv := &consumer{consume: func(string, flight.MessageReader) (int64, error) {
		return 7, status.Error(codes.AlreadyExists, "row 8 is a duplicate")
	}}
	onBothServers(t, srv, func(t *testing.T, client *flightsql.Client) {
		// Ingestion also says how far it came.
		for command, want := range map[proto.Message][]string{bindCommand: {"binding"}, updateCommand: nil, ingestCommand: {updated(t, 7)}} {
			got, err := put(t, client, command, "a")
			wantStatus(t, err, codes.AlreadyExists, "row 8")
			if !slices.Equal(got, want) {
				t.Errorf("%T: got %q, want %q", command, got, want)
			}
		}
	})
}

func TestCommandsThatComeWithoutASchema(t *testing.T) {
	srv := &consumer{consume: func(_ string, r flight.MessageReader) (int64, error) {
		if r.Next() || !errors.Is(r.Err(), io.EOF) {
			return 0, fmt.Errorf("want io.EOF in place of the schema: %w", r.Err())
		}
		return 0, nil
	}}
	onBothServers(t, srv, func(t *testing.T, client *flightsql.Client) {
		n, err := client.ExecuteUpdate(t.Context(), "12345")
		if err != nil || n != 5 {
			t.Errorf("an update: got %d, %v", n, err)
		}
		got, err := put(t, client, updateCommand)
		if err != nil || !slices.Equal(got, []string{updated(t, 0)}) {
			t.Errorf("a prepared update without parameters: got %q, %v", got, err)
		}
		_, err = put(t, client, &pb.CommandGetCatalogs{})
		wantStatus(t, err, codes.InvalidArgument, "request is invalid")
	})
}

// On the second of these, arrow-go's server panics.
func TestAnUploadWithoutADescriptorIsRefused(t *testing.T) {
	client := connect(t, sqlio.NewFlightServer(&consumer{}, sqlio.Config{}))
	for _, messages := range [][]*flight.FlightData{nil, {{AppMetadata: []byte("hello")}}} {
		stream, err := client.Client.DoPut(t.Context())
		fixture.Must(t, err)
		for _, m := range messages {
			fixture.Must(t, stream.Send(m))
		}
		_, err = replies(t, stream)
		wantStatus(t, err, codes.InvalidArgument, "descriptor")
	}
}
