// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package structs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func write[T any](t *testing.T, cfg rowio.EncodeConfig, rows ...T) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := rowio.NewWriter[T](&out, cfg, wire.WriteConfig{})
	fixture.Must(t, err)
	fixture.Must(t, cmp.Or(w.Write(rows...), w.Close()))
	return out.Bytes()
}

// read returns the rows, and a line for each column.
func read[T any](t *testing.T, cfg rowio.DecodeConfig, data []byte) (rows []T, columns string) {
	t.Helper()
	r, err := rowio.NewReader[T](bytes.NewReader(data), cfg, wire.ReadConfig{Check: wire.CheckFull})
	fixture.Must(t, err)
	for row, err := range r.All() {
		fixture.Must(t, err)
		rows = append(rows, row)
	}
	schema, err := r.Schema()
	fixture.Must(t, err)
	for _, f := range schema.Fields() {
		columns += "\n" + f.String()
	}
	return rows, columns
}

// wantSameValues compares numbers by their text, as equal decimals may differ in their fields.
func wantSameValues[T any](t *testing.T, got, want []T) {
	t.Helper()
	gotText, gotErr := json.Marshal(got)
	wantText, wantErr := json.Marshal(want)
	fixture.Must(t, cmp.Or(gotErr, wantErr))
	wantEqual(t, string(gotText), string(wantText))
}

var (
	id   = uuid.MustParse("6ba7b810-9dad-11d1-80b4-00c04fd430c8")
	day  = time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	noon = day.Add(12 * time.Hour)
)

func TestAServicesStructComesBack(t *testing.T) {
	type row struct {
		ID       uuid.UUID           `db:"id"`
		Parent   uuid.NullUUID       `db:"parent"`
		Key      pgtype.UUID         `db:"key"`
		Tagged   pgtype.UUID         `arrow:"tagged,uuid"`
		Name     pgtype.Text         `db:"name"`
		Label    pgtype.Text         `arrow:"label,dict"`
		Sold     pgtype.Bool         `db:"sold"`
		Small    pgtype.Int2         `db:"small"`
		Count    pgtype.Int4         `db:"count"`
		Huge     pgtype.Uint64       `db:"huge"`
		Weight   pgtype.Float4       `db:"weight"`
		Amount   pgtype.Numeric      `db:"amount"`
		Cents    pgtype.Numeric      `arrow:"cents,decimal(10,2)"`
		Day      pgtype.Date         `arrow:"day,date32"`
		Updated  pgtype.Timestamptz  `db:"updated"`
		Clock    pgtype.Time         `db:"clock"`
		Wait     pgtype.Interval     `db:"wait"`
		Price    decimal.Decimal     `db:"price"`
		Exact    *decimal.Decimal    `arrow:"exact,decimal(10,2)"`
		Discount decimal.NullDecimal `db:"discount"`
		Tags     []pgtype.Text       `db:"tags"`
		Created  time.Time           `db:"created"`
		Secret   string              `db:"-"`
	}
	text := pgtype.Text{String: "Ø", Valid: true}
	amount := pgtype.Numeric{Int: big.NewInt(1999), Exp: -2, Valid: true}
	price := decimal.RequireFromString("19.99")
	rows := []row{{
		ID: id, Parent: uuid.NullUUID{UUID: id, Valid: true}, Key: pgtype.UUID{Bytes: id, Valid: true}, Tagged: pgtype.UUID{Bytes: id, Valid: true},
		Name: text, Label: text, Sold: pgtype.Bool{Bool: true, Valid: true}, Small: pgtype.Int2{Int16: -2, Valid: true},
		Count: pgtype.Int4{Int32: 4, Valid: true}, Huge: pgtype.Uint64{Uint64: math.MaxUint64, Valid: true},
		Weight: pgtype.Float4{Float32: 0.1, Valid: true}, Amount: amount, Cents: amount,
		Day: pgtype.Date{Time: day, Valid: true}, Updated: pgtype.Timestamptz{Time: noon, Valid: true},
		Clock: pgtype.Time{Microseconds: 61_000_001, Valid: true}, Wait: pgtype.Interval{Months: 1, Days: 2, Microseconds: 3, Valid: true},
		Price: price, Exact: &price, Discount: decimal.NewNullDecimal(price), Tags: []pgtype.Text{text, {}}, Created: noon,
	}, {Tags: []pgtype.Text{}}}

	data := write(t, rowio.EncodeConfig{Tag: "db", SQLTypes: true, TimePrecision: time.Microsecond}, rows...)
	got, columns := read[row](t, rowio.DecodeConfig{Tag: "db"}, data)
	wantSameValues(t, got, rows)
	wantEqual(t, columns, `
id: fixed_size_binary(16) not null
parent: fixed_size_binary(16)
key: fixed_size_binary(16)
tagged: fixed_size_binary(16)
name: string
label: dictionary(string, int32 indexes)
sold: bool
small: int16
count: int32
huge: uint64
weight: float32
amount: string
cents: decimal128(10, 2)
day: date32
updated: timestamp(us, "UTC")
clock: string
wait: string
price: string
exact: decimal128(10, 2)
discount: string
tags: list<item: string> not null
created: timestamp(us, "UTC") not null`)
}

func TestWithoutSQLTypesAStructKeepsItsColumns(t *testing.T) {
	type row struct {
		Name     pgtype.Text
		Price    decimal.Decimal
		Discount decimal.NullDecimal
	}
	price := decimal.RequireFromString("19.99")
	rows := []row{{Name: pgtype.Text{String: "a", Valid: true}, Price: price, Discount: decimal.NewNullDecimal(price)}, {}}
	got, columns := read[row](t, rowio.DecodeConfig{}, write(t, rowio.EncodeConfig{}, rows...))
	wantSameValues(t, got, rows)
	wantEqual(t, columns, `
Name: struct<String: string not null, Valid: bool not null> not null
Price: string not null
Discount: string not null`)
}

func TestScannersReadTheColumnsThatOthersWrite(t *testing.T) {
	type sent struct {
		UserID string
		Key    []byte
		Whole  int32
		Ratio  int8
		Price  float64
		Clock  time.Time `arrow:"clock,time64"`
	}
	type wanted struct {
		UserID uuid.UUID `arrow:"user_id"`
		Key    pgtype.UUID
		Whole  pgtype.Numeric
		Ratio  pgtype.Float8
		Price  decimal.Decimal
		Clock  pgtype.Time
	}
	data := write(t, rowio.EncodeConfig{}, sent{UserID: id.String(), Key: id[:], Whole: 7, Ratio: 2, Price: 19.99, Clock: noon})
	got, _ := read[wanted](t, rowio.DecodeConfig{FoldNames: true}, data)
	wantSameValues(t, got, []wanted{{
		UserID: id, Key: pgtype.UUID{Bytes: id, Valid: true},
		Whole: pgtype.Numeric{Int: big.NewInt(7), Valid: true}, Ratio: pgtype.Float8{Float64: 2, Valid: true},
		Price: decimal.RequireFromString("19.99"), Clock: pgtype.Time{Microseconds: (12 * time.Hour).Microseconds(), Valid: true},
	}})
}

func TestDuckDBSeesAUUID(t *testing.T) {
	type row struct {
		ID uuid.UUID `arrow:"id,uuid"`
	}
	const script = `
import sys, duckdb, pyarrow as pa
table = pa.ipc.open_stream(sys.stdin.buffer).read_all()
print(*duckdb.sql("SELECT typeof(id), id::VARCHAR FROM \"table\"").fetchall()[0])`
	cmd := exec.Command(fixture.Python(t), "-c", script)
	cmd.Stdin = bytes.NewReader(write(t, rowio.EncodeConfig{}, row{ID: id}))
	out, err := cmd.CombinedOutput()
	wantEqual(t, strings.TrimSpace(string(out)), "UUID "+id.String())
	fixture.Must(t, err)
}

func TestSixteenLettersAreNoUUID(t *testing.T) {
	data := write(t, rowio.EncodeConfig{}, struct{ ID string }{ID: "sixteen letters."})
	wantInvalid[struct{ ID uuid.UUID }](t, data)
	wantInvalid[struct{ ID uuid.NullUUID }](t, data)
	wantInvalid[struct {
		ID uuid.NullUUID `arrow:",uuid"`
	}](t, data)
	wantInvalid[struct {
		ID uuid.UUID `arrow:",text"`
	}](t, data)
}

func wantInvalid[T any](t *testing.T, data []byte) {
	t.Helper()
	for row, err := range rowio.Read[T](bytes.NewReader(data)) {
		if !errors.Is(err, wire.ErrInvalid) {
			t.Errorf("got %+v, %v", row, err)
		}
	}
}

func TestAnIntervalScansFromAnIntervalOrADuration(t *testing.T) {
	schema, err := wire.NewSchema([]wire.Field{{Name: "A", Kind: wire.IntervalMonthDayNano}, {Name: "B", Kind: wire.Duration}}, nil)
	fixture.Must(t, err)
	data := write(t, rowio.EncodeConfig{Schema: schema}, []any{map[string]any{"months": -13, "days": 2, "nanoseconds": -3000}, 100 * time.Hour})
	got, _ := read[struct{ A, B pgtype.Interval }](t, rowio.DecodeConfig{}, data)
	wantEqual(t, got[0].A, pgtype.Interval{Months: -13, Days: 2, Microseconds: -3, Valid: true})
	wantEqual(t, got[0].B, pgtype.Interval{Microseconds: (100 * time.Hour).Microseconds(), Valid: true})
}
