// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlio

import (
	"context"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	pb "github.com/apache/arrow-go/v18/arrow/flight/gen/flight"
)

// getHandler is one of a flightsql.Server's DoGet methods, with its request bound.
type getHandler func(context.Context) (*arrow.Schema, <-chan flight.StreamChunk, error)

func bind[R any](method func(context.Context, R) (*arrow.Schema, <-chan flight.StreamChunk, error), request R) getHandler {
	return func(ctx context.Context) (*arrow.Schema, <-chan flight.StreamChunk, error) {
		return method(ctx, request)
	}
}

// handlerFor returns the method that serves a ticket. It is nil for a ticket that is
// malformed or unknown here, which arrow-go may know, and otherwise refuses. The
// routing cannot be left to arrow-go, which would write the result itself.
func handlerFor(srv flightsql.Server, ticket *flight.Ticket) getHandler {
	switch c := commandOf(ticket).(type) {
	case *pb.TicketStatementQuery:
		return bind[flightsql.StatementQueryTicket](srv.DoGetStatement, c)
	case *pb.CommandPreparedStatementQuery:
		return bind[flightsql.PreparedStatementQuery](srv.DoGetPreparedStatement, c)
	case *pb.CommandGetCatalogs:
		return srv.DoGetCatalogs
	case *pb.CommandGetDbSchemas:
		return bind[flightsql.GetDBSchemas](srv.DoGetDBSchemas, schemasRequest{c})
	case *pb.CommandGetTables:
		return bind[flightsql.GetTables](srv.DoGetTables, tablesRequest{c})
	case *pb.CommandGetTableTypes:
		return srv.DoGetTableTypes
	case *pb.CommandGetXdbcTypeInfo:
		return bind[flightsql.GetXdbcTypeInfo](srv.DoGetXdbcTypeInfo, typeInfoRequest{c})
	case *pb.CommandGetSqlInfo:
		return bind[flightsql.GetSqlInfo](srv.DoGetSqlInfo, c)
	case *pb.CommandGetPrimaryKeys:
		return bind(srv.DoGetPrimaryKeys, flightsql.TableRef{Catalog: c.Catalog, DBSchema: c.DbSchema, Table: c.Table})
	case *pb.CommandGetExportedKeys:
		return bind(srv.DoGetExportedKeys, flightsql.TableRef{Catalog: c.Catalog, DBSchema: c.DbSchema, Table: c.Table})
	case *pb.CommandGetImportedKeys:
		return bind(srv.DoGetImportedKeys, flightsql.TableRef{Catalog: c.Catalog, DBSchema: c.DbSchema, Table: c.Table})
	case *pb.CommandGetCrossReference:
		return bind(srv.DoGetCrossReference, flightsql.CrossTableRef{
			PKRef: flightsql.TableRef{Catalog: c.PkCatalog, DBSchema: c.PkDbSchema, Table: c.PkTable},
			FKRef: flightsql.TableRef{Catalog: c.FkCatalog, DBSchema: c.FkDbSchema, Table: c.FkTable},
		})
	}
	return nil
}

// commandOf returns the command in a ticket, or nil if it holds none.
func commandOf(ticket *flight.Ticket) proto.Message {
	var packed anypb.Any
	if err := proto.Unmarshal(ticket.GetTicket(), &packed); err != nil {
		return nil
	}
	command, err := packed.UnmarshalNew()
	if err != nil {
		return nil
	}
	return command
}

// These give an optional field as a pointer, since to a handler a filter that is
// absent differs from an empty one. protobuf's own getters lose that.
type (
	schemasRequest  struct{ *pb.CommandGetDbSchemas }
	tablesRequest   struct{ *pb.CommandGetTables }
	typeInfoRequest struct{ *pb.CommandGetXdbcTypeInfo }
)

func (r schemasRequest) GetCatalog() *string               { return r.Catalog }
func (r schemasRequest) GetDBSchemaFilterPattern() *string { return r.DbSchemaFilterPattern }

func (r tablesRequest) GetCatalog() *string                { return r.Catalog }
func (r tablesRequest) GetDBSchemaFilterPattern() *string  { return r.DbSchemaFilterPattern }
func (r tablesRequest) GetTableNameFilterPattern() *string { return r.TableNameFilterPattern }

func (r typeInfoRequest) GetDataType() *int32 { return r.DataType }
