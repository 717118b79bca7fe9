// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"math/big"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// internal/testkit/structs tries these with the types of real libraries.

// money has text methods, and no field to map.
type money struct{ text string }

func (m money) MarshalText() ([]byte, error) { return []byte(m.text), nil }

func (m *money) UnmarshalText(text []byte) error {
	m.text = string(text)
	return nil
}

// scanned keeps what it is given.
type scanned struct{ value any }

func (s *scanned) Scan(value any) error {
	s.value = value
	return nil
}

// onlyText scans nothing else.
type onlyText struct{ text string }

var errNotText = errors.New("not text")

func (s *onlyText) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return errNotText
	}
	s.text = text
	return nil
}

// count is like pgx's Int4.
type count struct {
	N     int32
	Valid bool
}

func (c count) Value() (driver.Value, error) {
	if !c.Valid {
		return nil, nil
	}
	return int64(c.N), nil
}

func (c *count) Scan(value any) error {
	n, ok := value.(int64)
	*c = count{N: int32(n), Valid: ok}
	return nil
}

// level maps by its kind, whatever its methods say.
type level int8

func (level) MarshalText() ([]byte, error) { return []byte("high"), nil }
func (level) Value() (driver.Value, error) { return "high", nil }

func TestOnlyATypeThatWouldBeRefusedIsTextByDefault(t *testing.T) {
	type row struct {
		Money   money
		Price   *money `arrow:",decimal(6,2)"`
		Big     *big.Int
		Address netip.Addr
		Level   level
	}
	rows := []row{{Money: money{text: "1.5"}, Price: &money{text: "2.50"}, Big: big.NewInt(7), Address: netip.MustParseAddr("192.0.2.1"), Level: 3}}
	data := mustEncode(t, rowio.EncodeConfig{SQLTypes: true}, rows...)
	wantEqual(t, mustRead[[]any](t, data)[0], []any{"1.5", "2.50", "7", "192.0.2.1", int64(3)})
	wantEqual(t, mustRead[row](t, data), rows)
}

func TestBytesWithTextMethodsAreTheirTextInAColumnOfText(t *testing.T) {
	ip := net.IPv4(10, 0, 0, 1)
	wantColumn(t, arrow.BinaryTypes.String, `["10.0.0.1", null]`, ip, nil)
	text := into(t, wire.Field{Kind: wire.String})
	wantEqual(t, mustRead[[]any](t, mustEncode(t, text, one[net.IP]{V: ip.To4()})), [][]any{{"10.0.0.1"}})
	wantEqual(t, mustRead[[]any](t, mustEncode(t, text, []any{ip.To4()})), [][]any{{"10.0.0.1"}})
	wantEqual(t, mustRead[[]any](t, mustEncode(t, rowio.EncodeConfig{}, one[net.IP]{V: ip})), [][]any{{[]byte(ip)}})
}

type tagged[T any] struct {
	V T `arrow:"v,uuid"`
}

func TestAUUIDsTagConvertsColumnsThatLackTheExtension(t *testing.T) {
	raw := [16]byte{15: 7}
	const text = "00000000-0000-0000-0000-000000000007"
	for _, c := range []struct {
		field         wire.Field
		stored, wrong any
	}{
		{field: wire.Field{Kind: wire.FixedSizeBinary, Size: 16}, stored: raw[:]},
		{field: wire.Field{Kind: wire.BinaryView}, stored: raw[:], wrong: raw[1:]},
		{field: wire.Field{Kind: wire.String}, stored: text, wrong: "sixteen letters."},
	} {
		cfg := into(t, c.field)
		data := mustEncode(t, cfg, []any{c.stored})
		wantEqual(t, mustRead[tagged[string]](t, data)[0].V, text)
		wantEqual(t, mustRead[tagged[[16]byte]](t, data)[0].V, raw)
		wantEqual(t, mustRead[tagged[[]byte]](t, data)[0].V, raw[:])
		wantEqual(t, mustEncode(t, cfg, tagged[string]{V: text}), data)
		wantEqual(t, mustEncode(t, cfg, tagged[[16]byte]{V: raw}), data)
		wantEqual(t, mustEncode(t, cfg, tagged[[]byte]{V: raw[:]}), data)
		switch c.wrong.(type) {
		case string:
			wantError(t, errOf(read[tagged[[16]byte]](mustEncode(t, cfg, []any{c.wrong}))), wire.ErrInvalid, "not a UUID")
		case []byte:
			wantError(t, errOf(read[tagged[string]](mustEncode(t, cfg, []any{c.wrong}))), wire.ErrInvalid, "not a UUID")
		}
	}
}

func TestAScannerGetsADriversValues(t *testing.T) {
	numeric, fixed := arrow.PrimitiveTypes, arrow.FixedWidthTypes
	wantColumn(t, numeric.Int8, `[1, null]`, scanned{value: int64(1)}, scanned{})
	wantColumn(t, numeric.Uint64, `[1, 9223372036854775808]`, scanned{value: int64(1)}, scanned{value: "9223372036854775808"})
	wantColumn(t, numeric.Float32, `[0.5, null]`, &scanned{value: 0.5}, nil)
	wantColumn(t, arrow.BinaryTypes.Binary, `["AQ=="]`, scanned{value: []byte{1}})
	wantColumn(t, fixed.Duration_s, `[1]`, scanned{value: int64(time.Second)})
	wantColumn(t, fixed.Date32, `[0]`, scanned{value: time.Unix(0, 0).UTC()})
	wantColumn(t, arrow.Null, `[null]`, scanned{})
	wantColumn(t, numeric.Int8, `[1, null]`, sql.NullString{String: "1", Valid: true}, sql.NullString{})

	wantColumn(t, numeric.Int8, `[-1]`, onlyText{text: "-1"})
	wantColumn(t, fixed.Time32s, `[61]`, onlyText{text: "00:01:01"})
	wantColumn(t, fixed.Duration_ms, `[-90000500]`, onlyText{text: "-25:00:00.500000"})
	wantColumn(t, fixed.MonthDayNanoInterval, `[{"months": 1, "days": -2, "nanoseconds": 3000}]`, scanned{value: "1 mons -2 days 00:00:00.000003"})
	tooFine := streamOfJSON(t, fixed.MonthDayNanoInterval, `[{"months": 0, "days": 0, "nanoseconds": 1}]`)
	wantError(t, errOf(read[one[scanned]](tooFine)), wire.ErrInvalid, "finer")
	nulls := streamOfJSON(t, numeric.Int8, `[1, null]`)
	wantError(t, errOf(read[one[onlyText]](nulls)), errNotText, "row 1", "Lenient")
	wantEqual(t, mustDecode[one[onlyText]](t, rowio.DecodeConfig{Lenient: true}, nulls)[1].V, onlyText{})
	wantError(t, errOf(read[one[scanned]](streamOfJSON(t, arrow.ListOf(numeric.Int8), `[[1]]`))), wire.ErrUnsupported)
}

func TestSQLTypesWritesAValuerAsOneColumn(t *testing.T) {
	rows := []one[count]{{V: count{N: 5, Valid: true}}, {}}
	for want, cfg := range map[string]rowio.EncodeConfig{
		"v: struct<N: int32 not null, Valid: bool not null> not null": {},
		"v: int32": {SQLTypes: true},
		"v: int8":  {SQLTypes: true, Schema: into(t, wire.Field{Kind: wire.Int8, Nullable: true}).Schema},
	} {
		data := mustEncode(t, cfg, rows...)
		wantEqual(t, firstBatch(t, data).Column(0).Field().String(), want)
		wantEqual(t, mustRead[one[count]](t, data), rows)
	}
	required := into(t, wire.Field{Kind: wire.Int8})
	wantError(t, errOf(encode(required, rows...)), wire.ErrUnsupported, "SQLTypes")
	required.SQLTypes = true
	wantError(t, errOf(encode(required, rows...)), wire.ErrInvalid, "row 1", "null")
}

// document is stored as JSON, and scans only bytes.
type document struct{ Title string }

func (d document) Value() (driver.Value, error) { return json.Marshal(d) }

func (d *document) Scan(value any) error {
	text, _ := value.([]byte)
	return json.Unmarshal(text, d)
}

func TestAValuerWithoutAValidFieldIsAString(t *testing.T) {
	rows := []one[document]{{V: document{Title: "a"}}}
	data := mustEncode(t, rowio.EncodeConfig{SQLTypes: true}, rows...)
	wantEqual(t, mustRead[one[any]](t, data)[0].V, any(`{"Title":"a"}`))
	wantEqual(t, mustRead[one[document]](t, data), rows)
}

// perHundred and quotient panic on the zero value that is sampled to infer their columns.
type perHundred struct {
	Parts int64
	Valid bool
}

func (p perHundred) Value() (driver.Value, error) { return 100 / p.Parts, nil }

type quotient struct {
	Dividend, Divisor int64
	Valid             bool
}

func (q quotient) Value() (driver.Value, error) { return q.Dividend / q.Divisor, nil }

func TestAValuerThatPanicsOnItsZeroValueStillHasAColumn(t *testing.T) {
	type row struct {
		Alone perHundred
		Among quotient
	}
	cfg := rowio.EncodeConfig{SQLTypes: true}
	data := mustEncode(t, cfg, row{Alone: perHundred{Parts: 4, Valid: true}, Among: quotient{Dividend: 6, Divisor: 2, Valid: true}})
	wantEqual(t, mustRead[[]any](t, data), [][]any{{int64(25), "3"}})
}
