// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	pb "github.com/apache/arrow-go/v18/arrow/flight/gen/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// echo answers each DoGet with one row: the handler's name, and its request in JSON.
type echo struct{ flightsql.BaseServer }

type chunks = <-chan flight.StreamChunk

func describe(handler string, request ...any) (*arrow.Schema, chunks, error) {
	text, err := json.Marshal(request)
	reply := make(chan flight.StreamChunk, 1)
	reply <- flight.StreamChunk{Data: textBatch(memory.DefaultAllocator, handler+" "+string(text))}
	close(reply)
	return textSchema, reply, err
}

func (*echo) DoGetStatement(_ context.Context, r flightsql.StatementQueryTicket) (*arrow.Schema, chunks, error) {
	return describe("statement", string(r.GetStatementHandle()))
}

func (*echo) DoGetPreparedStatement(_ context.Context, r flightsql.PreparedStatementQuery) (*arrow.Schema, chunks, error) {
	return describe("prepared", string(r.GetPreparedStatementHandle()))
}

func (*echo) DoGetCatalogs(context.Context) (*arrow.Schema, chunks, error) {
	return describe("catalogs")
}

func (*echo) DoGetDBSchemas(_ context.Context, r flightsql.GetDBSchemas) (*arrow.Schema, chunks, error) {
	return describe("schemas", r.GetCatalog(), r.GetDBSchemaFilterPattern())
}

func (*echo) DoGetTables(_ context.Context, r flightsql.GetTables) (*arrow.Schema, chunks, error) {
	return describe("tables", r.GetCatalog(), r.GetDBSchemaFilterPattern(), r.GetTableNameFilterPattern(), r.GetTableTypes(), r.GetIncludeSchema())
}

func (*echo) DoGetTableTypes(context.Context) (*arrow.Schema, chunks, error) {
	return describe("table types")
}

func (*echo) DoGetXdbcTypeInfo(_ context.Context, r flightsql.GetXdbcTypeInfo) (*arrow.Schema, chunks, error) {
	return describe("type info", r.GetDataType())
}

func (*echo) DoGetSqlInfo(_ context.Context, r flightsql.GetSqlInfo) (*arrow.Schema, chunks, error) { //nolint:revive // arrow-go's name
	return describe("info", r.GetInfo())
}

func (*echo) DoGetPrimaryKeys(_ context.Context, r flightsql.TableRef) (*arrow.Schema, chunks, error) {
	return describe("primary", r.Catalog, r.DBSchema, r.Table)
}

func (*echo) DoGetExportedKeys(_ context.Context, r flightsql.TableRef) (*arrow.Schema, chunks, error) {
	return describe("exported", r.Catalog, r.DBSchema, r.Table)
}

func (*echo) DoGetImportedKeys(_ context.Context, r flightsql.TableRef) (*arrow.Schema, chunks, error) {
	return describe("imported", r.Catalog, r.DBSchema, r.Table)
}

func (*echo) DoGetCrossReference(_ context.Context, r flightsql.CrossTableRef) (*arrow.Schema, chunks, error) {
	return describe("cross", r.PKRef.Catalog, r.PKRef.DBSchema, r.PKRef.Table, r.FKRef.Catalog, r.FKRef.DBSchema, r.FKRef.Table)
}

// CancelQuery is one of the methods that arrow-go finds by a type assertion.
func (*echo) CancelQuery(context.Context, flightsql.ActionCancelQueryRequest) (flightsql.CancelResult, error) {
	return flightsql.CancelResultCancelling, nil
}

// ticketCommands maps what echo answers to the command that it answers.
var ticketCommands = map[string]proto.Message{
	`statement ["q"]`:                    &pb.TicketStatementQuery{StatementHandle: []byte("q")},
	`prepared ["p"]`:                     &pb.CommandPreparedStatementQuery{PreparedStatementHandle: []byte("p")},
	`catalogs null`:                      &pb.CommandGetCatalogs{},
	`schemas [null,null]`:                &pb.CommandGetDbSchemas{},
	`schemas ["","s%"]`:                  &pb.CommandGetDbSchemas{Catalog: new(""), DbSchemaFilterPattern: new("s%")},
	`tables [null,null,null,null,false]`: &pb.CommandGetTables{},
	`tables ["c","","t%",["VIEW"],true]`: &pb.CommandGetTables{
		Catalog: new("c"), DbSchemaFilterPattern: new(""), TableNameFilterPattern: new("t%"), TableTypes: []string{"VIEW"}, IncludeSchema: true,
	},
	`table types null`:       &pb.CommandGetTableTypes{},
	`type info [null]`:       &pb.CommandGetXdbcTypeInfo{},
	`type info [0]`:          &pb.CommandGetXdbcTypeInfo{DataType: new(int32(0))},
	`info [[1,3]]`:           &pb.CommandGetSqlInfo{Info: []uint32{1, 3}},
	`primary ["c","s","t"]`:  &pb.CommandGetPrimaryKeys{Catalog: new("c"), DbSchema: new("s"), Table: "t"},
	`exported ["c","s","t"]`: &pb.CommandGetExportedKeys{Catalog: new("c"), DbSchema: new("s"), Table: "t"},
	`imported ["c","s","t"]`: &pb.CommandGetImportedKeys{Catalog: new("c"), DbSchema: new("s"), Table: "t"},
	`cross ["a","b","c","d","e","f"]`: &pb.CommandGetCrossReference{
		PkCatalog: new("a"), PkDbSchema: new("b"), PkTable: "c", FkCatalog: new("d"), FkDbSchema: new("e"), FkTable: "f",
	},
}

func TestEachTicketReachesItsHandler(t *testing.T) {
	onBothServers(t, &echo{}, func(t *testing.T, client *flightsql.Client) {
		for want, command := range ticketCommands {
			got, err := fetchText(t, client, &flight.Ticket{Ticket: pack(t, command)})
			if err != nil || !slices.Equal(got, []string{want}) {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		}
	})
}

// arrow-go's server cannot compress, so this also shows that no ticket is left to it.
func TestEachResultIsCompressed(t *testing.T) {
	client := connect(t, sqlio.NewFlightServer(&echo{}, sqlio.Config{Options: []ipc.Option{ipc.WithZstd()}}))
	for want, command := range ticketCommands {
		ticket := &flight.Ticket{Ticket: pack(t, command)}
		if codec := fetchBatchMessages(t, client, ticket)[0].Codec; codec != wire.Zstd {
			t.Errorf("%s: the codec is %v", want, codec)
		}
		got, err := fetchText(t, client, ticket)
		if err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestOtherTicketsAreLeftToArrowGo(t *testing.T) {
	onBothServers(t, &echo{}, func(t *testing.T, client *flightsql.Client) {
		for want, ticket := range map[string][]byte{
			"unable to parse ticket":       []byte("SELECT 1"),
			"unable to unmarshal":          nil,
			"requested command is invalid": pack(t, &pb.CommandStatementUpdate{}),
		} {
			_, err := fetchText(t, client, &flight.Ticket{Ticket: ticket})
			wantStatus(t, err, codes.InvalidArgument, want)
		}
	})
}

func TestOptionalMethodsAreStillFound(t *testing.T) {
	onBothServers(t, &echo{}, func(t *testing.T, client *flightsql.Client) {
		got, err := client.CancelQuery(t.Context(), &flight.FlightInfo{}) //nolint:staticcheck // older clients still call it
		fixture.Must(t, err)
		if got != flightsql.CancelResultCancelling {
			t.Errorf("got %v", got)
		}
	})
}
