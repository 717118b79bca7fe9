// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package sqlite

import (
	"database/sql"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	_ "github.com/apache/arrow-go/v18/arrow/flight/flightsql/driver" // registers "flightsql"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

func queryLines(t *testing.T, db *sql.DB, query string, args ...any) (lines []string) {
	rows, err := db.QueryContext(t.Context(), query, args...)
	fixture.Must(t, err)
	for rows.Next() {
		var first, second, third any
		fixture.Must(t, rows.Scan(&first, &second, &third))
		lines = append(lines, fmt.Sprint([]any{first, second, third}))
	}
	fixture.Must(t, rows.Err())
	return lines
}

func databaseSQLSession(t *testing.T, address string) []string {
	db, err := sql.Open("flightsql", "flightsql://"+address)
	fixture.Must(t, err)
	defer func() { fixture.Must(t, db.Close()) }()

	result, err := db.ExecContext(t.Context(), "INSERT INTO intTable (keyName, value) VALUES (?, ?)", "bound", 5)
	fixture.Must(t, err)
	changed, err := result.RowsAffected()
	fixture.Must(t, err)
	lines := []string{fmt.Sprint("changed ", changed)}
	lines = append(lines, queryLines(t, db, manyRows)...)
	lines = append(lines, queryLines(t, db, "SELECT id, keyName, value FROM intTable WHERE value > ?", 0)...)
	_, err = db.ExecContext(t.Context(), "DELETE FROM missing")
	return append(lines, fmt.Sprint(err))
}

func TestArrowGosDatabaseSQLDriver(t *testing.T) {
	want := stockTranscript(t, databaseSQLSession, "changed 1", "[2500 row 2500 625]", "[5 bound 5]")
	wantTranscript(t, databaseSQLSession, want)
}

func TestADBCDriverForPython(t *testing.T) {
	python := fixture.Python(t)
	talk := func(t *testing.T, address string) []string {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), python, "testdata/adbc_session.py", address, manyRows)
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, &stderr)
		}
		return strings.Split(string(out), "\n")
	}
	want := stockTranscript(t, talk, "[2500, 'row 2500', 625.0]", "[5, 'bound', 5, None]", "[7, 'ingested', 7, None]")
	wantTranscript(t, talk, want)
}
