// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql/example"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/flightio"
	"github.com/arrowwire/arrowwire/flightio/sqlio"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
)

// manyRows is a query whose result takes several of the example's batches.
const manyRows = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 2500)
	SELECT i, 'row ' || i AS name, i / 4.0 AS quarter FROM n`

// database is the example, with the ingestion that it lacks.
type database struct {
	*example.SQLiteFlightSQLServer
	db *sql.DB
}

func (d database) DoPutCommandStatementIngest(ctx context.Context, cmd flightsql.StatementIngest, r flight.MessageReader) (rows int64, _ error) {
	insert := fmt.Sprintf("INSERT INTO %q (keyName, value) VALUES (?, ?)", cmd.GetTable())
	for r.Next() {
		b := r.RecordBatch()
		for i := range int(b.NumRows()) {
			if _, err := d.db.ExecContext(ctx, insert, b.Column(0).GetOneForMarshal(i), b.Column(1).GetOneForMarshal(i)); err != nil {
				return rows, err
			}
			rows++
		}
	}
	return rows, r.Err()
}

// serve starts a server of a new database on loopback, and returns its address.
func serve(t *testing.T, route func(flightsql.Server) flight.FlightServer, opts ...grpc.ServerOption) string {
	db, err := example.CreateDB()
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, db.Close()) })
	handlers, err := example.NewSQLiteFlightSQLServer(db)
	fixture.Must(t, err)

	server := flight.NewServerWithMiddleware(nil, opts...)
	server.RegisterFlightService(route(database{SQLiteFlightSQLServer: handlers, db: db}))
	fixture.Must(t, server.Init("127.0.0.1:0"))
	go func() { _ = server.Serve() }()
	t.Cleanup(server.Shutdown)
	return server.Addr().String()
}

// session talks to a server, and returns a line for each thing that it was told.
type session func(t *testing.T, address string) []string

// stockTranscript runs a session against arrow-go's service. That its lines include the
// known ones shows that the session works, and does not just fail alike everywhere.
func stockTranscript(t *testing.T, talk session, known ...string) []string {
	transcript := talk(t, serve(t, flightsql.NewFlightServer))
	for _, line := range known {
		if !slices.Contains(transcript, line) {
			t.Fatalf("arrow-go's service never said %q, but:\n%.4000s", line, strings.Join(transcript, "\n"))
		}
	}
	return transcript
}

// wantTranscript runs a session against sqlio, in several configurations.
func wantTranscript(t *testing.T, talk session, want []string) {
	mem := memory.NewCheckedAllocator(memory.DefaultAllocator)
	defer mem.AssertSize(t, 0)
	for name, c := range map[string]struct {
		cfg  sqlio.Config
		grpc []grpc.ServerOption
	}{
		"default": {},
		"lz4":     {cfg: sqlio.Config{Options: []ipc.Option{ipc.WithLZ4(), ipc.WithAllocator(mem)}}, grpc: []grpc.ServerOption{flightio.ServerOption()}},
		"split":   {cfg: sqlio.Config{Options: []ipc.Option{ipc.WithZstd()}, SplitSize: 2 << 10}, grpc: []grpc.ServerOption{flightio.ServerOption()}},
	} {
		t.Run(name, func(t *testing.T) {
			route := func(srv flightsql.Server) flight.FlightServer { return sqlio.NewFlightServer(srv, c.cfg) }
			got := talk(t, serve(t, route, c.grpc...))
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Fatalf("line %d:\n got %s\nwant %s", i, got[i], want[i])
				}
			}
			if len(got) != len(want) {
				t.Fatalf("%d lines, want %d", len(got), len(want))
			}
		})
	}
}
