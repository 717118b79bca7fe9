// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

// doGet is one way for a client to fetch a result.
type doGet func(context.Context, *flightsql.Client, *flight.Ticket) (array.RecordReader, error)

func stockDoGet(ctx context.Context, client *flightsql.Client, ticket *flight.Ticket) (array.RecordReader, error) {
	return client.DoGet(ctx, ticket)
}

func ourDoGet(ctx context.Context, client *flightsql.Client, ticket *flight.Ticket) (array.RecordReader, error) {
	return sqlio.Config{}.DoGet(ctx, client, ticket)
}

// recorder keeps what a client is told.
type recorder struct {
	t      *testing.T
	client *flightsql.Client
	doGet  doGet
	lines  []string
}

// result adds the schema and each row of a result, or the error of fetching it. Where
// the batches end is left out, as splitting changes that.
func (r *recorder) result(info *flight.FlightInfo, err error) {
	r.t.Helper()
	fixture.Must(r.t, err)
	reader, err := r.doGet(r.t.Context(), r.client, info.Endpoint[0].Ticket)
	if err != nil {
		r.lines = append(r.lines, err.Error())
		return
	}
	defer reader.Release()
	r.lines = append(r.lines, reader.Schema().String())
	for reader.Next() {
		b := reader.RecordBatch()
		for i := range int(b.NumRows()) {
			var cells []string
			for _, column := range b.Columns() {
				cells = append(cells, column.ValueStr(i))
			}
			r.lines = append(r.lines, fmt.Sprint(cells))
		}
	}
	fixture.Must(r.t, reader.Err())
}

func (r *recorder) count(rows int64, err error) {
	r.lines = append(r.lines, fmt.Sprint("changed ", rows, " ", err))
}

func (r *recorder) batch(json string) arrow.RecordBatch {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "k", Type: arrow.BinaryTypes.String, Nullable: true},
		{Name: "v", Type: arrow.PrimitiveTypes.Int64, Nullable: true},
	}, nil)
	b, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(json))
	fixture.Must(r.t, err)
	return b
}

func (r *recorder) prepare(ctx context.Context, query, parameters string) *flightsql.PreparedStatement {
	statement, err := r.client.Prepare(ctx, query)
	fixture.Must(r.t, err)
	if parameters != "" {
		statement.SetParameters(r.batch(parameters))
	}
	return statement
}

func (r *recorder) statements(ctx context.Context) {
	r.result(r.client.Execute(ctx, manyRows))
	r.result(r.client.Execute(ctx, "SELECT * FROM intTable WHERE id < 0"))
	r.result(r.client.Execute(ctx, "SELECT * FROM missing"))
	r.count(r.client.ExecuteUpdate(ctx, "UPDATE intTable SET value = value + 10"))
	r.count(r.client.ExecuteUpdate(ctx, "DELETE FROM missing"))

	const rows = `[{"k": "bound", "v": 5}, {"k": null, "v": 6}]`
	r.count(r.prepare(ctx, "INSERT INTO intTable (keyName, value) VALUES (?, ?)", rows).ExecuteUpdate(ctx))
	r.count(r.prepare(ctx, "DELETE FROM intTable WHERE id = 2", "").ExecuteUpdate(ctx))
	r.result(r.prepare(ctx, "SELECT id, value FROM intTable WHERE keyName = ? OR value = ?", rows).Execute(ctx))

	batches := []arrow.RecordBatch{r.batch(`[{"k": "ingested", "v": 7}]`), r.batch(`[{"k": "", "v": null}]`)}
	for _, table := range []string{"intTable", "missing"} {
		source, err := array.NewRecordReader(batches[0].Schema(), batches)
		fixture.Must(r.t, err)
		options := &flightsql.ExecuteIngestOpts{Table: table, TableDefinitionOptions: &flightsql.TableDefinitionOptions{}}
		r.count(r.client.ExecuteIngest(ctx, source, options))
	}

	txn, err := r.client.BeginTransaction(ctx)
	fixture.Must(r.t, err)
	r.count(txn.ExecuteUpdate(ctx, "DELETE FROM intTable"))
	r.result(txn.Execute(ctx, "SELECT * FROM intTable"))
	fixture.Must(r.t, txn.Rollback(ctx))
	r.result(r.client.Execute(ctx, "SELECT * FROM intTable"))
}

func (r *recorder) metadata(ctx context.Context) {
	referring := flightsql.TableRef{Table: "intTable"}
	referred := flightsql.TableRef{Table: "foreignTable"}
	r.result(r.client.GetCatalogs(ctx))
	r.result(r.client.GetDBSchemas(ctx, &flightsql.GetDBSchemasOpts{}))
	r.result(r.client.GetDBSchemas(ctx, &flightsql.GetDBSchemasOpts{DbSchemaFilterPattern: new("none")}))
	r.result(r.client.GetTables(ctx, &flightsql.GetTablesOpts{}))
	r.result(r.client.GetTables(ctx, &flightsql.GetTablesOpts{TableNameFilterPattern: new("int%"), IncludeSchema: true}))
	r.result(r.client.GetTableTypes(ctx))
	r.result(r.client.GetXdbcTypeInfo(ctx, nil))
	r.result(r.client.GetXdbcTypeInfo(ctx, new(int32(-4))))
	r.result(r.client.GetPrimaryKeys(ctx, referring))
	r.result(r.client.GetImportedKeys(ctx, referring))
	r.result(r.client.GetExportedKeys(ctx, referred))
	r.result(r.client.GetCrossReference(ctx, referred, referring))

	start := len(r.lines)
	r.result(r.client.GetSqlInfo(ctx, nil))
	slices.Sort(r.lines[start:]) // they come from a map
}

func clientSession(get doGet) session {
	return func(t *testing.T, address string) []string {
		client, err := flightsql.NewClient(address, nil, nil, grpc.WithTransportCredentials(insecure.NewCredentials()))
		fixture.Must(t, err)
		defer func() { fixture.Must(t, client.Close()) }()
		r := recorder{t: t, client: client, doGet: get}
		r.statements(t.Context())
		r.metadata(t.Context())
		return r.lines
	}
}

func TestArrowGosClient(t *testing.T) {
	want := stockTranscript(t, clientSession(stockDoGet),
		"changed 4 <nil>", "[1 one 11 1]", "[5 bound 5 (null)]", "[7 ingested 7 (null)]", "[main  intTable table]")
	t.Run("with its DoGet", func(t *testing.T) { wantTranscript(t, clientSession(stockDoGet), want) })
	t.Run("with ours", func(t *testing.T) { wantTranscript(t, clientSession(ourDoGet), want) })
}
