// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package structs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// This file is the HTTP recipe of docs/structs.md, which a test holds it against.

func download(w http.ResponseWriter, r *http.Request, db *sql.DB, query string, args ...any) {
	rows, err := db.QueryContext(r.Context(), query, args...)
	if err != nil {
		log.Print(err)
		http.Error(w, "the query failed", http.StatusInternalServerError)
		return
	}
	defer func() { _ = rows.Close() }()
	w.Header().Set("Content-Type", "application/vnd.apache.arrow.stream")
	if err := sendRows(w, rows); err != nil {
		log.Print(err)
		panic(http.ErrAbortHandler) // the status has gone out, so break the connection
	}
}

// kinds are by a driver's name for a column's type, or else by the Go type that it scans.
var kinds = map[string]wire.Kind{
	"SMALLINT": wire.Int64, "INT": wire.Int64, "INTEGER": wire.Int64, "BIGINT": wire.Int64,
	"INT2": wire.Int64, "INT4": wire.Int64, "INT8": wire.Int64, "INT64": wire.Int64,
	"REAL": wire.Float64, "FLOAT": wire.Float64, "DOUBLE": wire.Float64,
	"FLOAT4": wire.Float64, "FLOAT8": wire.Float64, "FLOAT64": wire.Float64,
	"BLOB": wire.Binary, "BYTEA": wire.Binary, "BINARY": wire.Binary, "VARBINARY": wire.Binary,
	"BOOL": wire.Bool, "BOOLEAN": wire.Bool, "DATE": wire.Date32,
	"DATETIME": wire.Timestamp, "TIMESTAMP": wire.Timestamp, "TIMESTAMPTZ": wire.Timestamp,
}

// columnOf returns a column's field, and what to scan it into. Any other type goes as text.
func columnOf(c *sql.ColumnType) (wire.Field, any) {
	name := strings.ToUpper(cmp.Or(c.DatabaseTypeName(), fmt.Sprint(c.ScanType())))
	kind, known := kinds[name]
	if !known {
		return wire.Field{Name: c.Name(), Kind: wire.String, Nullable: true}, new(sql.NullString)
	}
	field := wire.Field{Name: c.Name(), Kind: kind, Nullable: true, Unit: wire.Microsecond}
	if kind == wire.Timestamp {
		field.TimeZone = "UTC" // without a zone, the column would drop a time's offset
	}
	return field, new(any)
}

func sendRows(dst io.Writer, rows *sql.Rows) error {
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	fields := make([]wire.Field, len(columns))
	row := make([]any, len(columns))
	for i, c := range columns {
		fields[i], row[i] = columnOf(c)
	}
	schema, err := wire.NewSchema(fields, nil)
	if err != nil {
		return err
	}
	cfg := rowio.EncodeConfig{Schema: schema, TimePrecision: time.Microsecond}
	w, err := rowio.NewWriter[[]any](dst, cfg, wire.WriteConfig{})
	if err != nil {
		return err
	}
	defer w.Abort() // unless it was closed, no reader takes the output for whole
	for rows.Next() {
		if err := rows.Scan(row...); err != nil {
			return err
		}
		if err := w.Write(row); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return w.Close()
}

// Item is one row of an upload.
type Item struct {
	SKU   string `db:"sku"`
	Count int64  `db:"count"`
}

const (
	maxUpload = 32 << 20 // bytes, sent or decoded
	maxItems  = 500_000
)

func upload(w http.ResponseWriter, r *http.Request, store func(context.Context, []Item) error) {
	items, err := receive(http.MaxBytesReader(w, r.Body, maxUpload))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if err := store(r.Context(), items); err != nil {
		log.Print(err)
		http.Error(w, "the items were not stored", http.StatusInternalServerError)
	}
}

// receive returns all of an upload, or none of it.
func receive(body io.Reader) ([]Item, error) {
	limits := wire.Limits{MetadataSize: 1 << 20, BodySize: maxUpload, DictionarySize: maxUpload}
	r, err := rowio.NewReader[Item](body,
		rowio.DecodeConfig{Tag: "db", MemoryLimit: maxUpload},
		wire.ReadConfig{Check: wire.CheckFull, RequireEnd: true, Limits: limits})
	if err != nil {
		return nil, err
	}
	var items []Item
	text := 0
	for item, err := range r.All() {
		if err != nil {
			return nil, err
		}
		// The limits are for each batch, and a small body can hold many that are large.
		text += len(item.SKU)
		if len(items) == maxItems || text > maxUpload {
			return nil, errors.New("the upload is too large")
		}
		item.SKU = strings.Clone(item.SKU) // or it would keep its batch's memory
		items = append(items, item)
	}
	return items, nil
}
