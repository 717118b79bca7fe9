// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"database/sql"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

type (
	id    int32
	uuid  [16]byte
	point struct{ X, Y float32 }
	audit struct{ Author string }
	Extra struct{ Rank int8 }
)

type everything struct {
	Bool     bool
	Int      int
	Uint16   uint16
	Named    id
	Text     string `arrow:"text"`
	View     string `arrow:",view"`
	Large    []byte `arrow:",large"`
	Dict     string `arrow:",dict"`
	UUID     uuid
	Time     time.Time
	Zoned    time.Time `arrow:",timestamp(ms,Europe/Oslo)"`
	Day      time.Time `arrow:",date32"`
	Duration time.Duration
	Pointer  *float64
	Null     sql.Null[id]
	OldNull  sql.NullString
	Slice    []*string
	Array    [2]int16
	Map      map[string]point
	Nested   point
	Money    string            `arrow:",decimal(10,2)"`
	Small    decimal.Decimal64 `arrow:",decimal(12,3)"`
	Address  netip.Addr        `arrow:",text"`
	Skipped  chan int          `arrow:"-"`
	audit
	*Extra
}

// The mapping of a type is frozen once released.
func TestEveryTypeHasItsColumnAndComesBack(t *testing.T) {
	var got []string
	for _, f := range newEncoder[everything](t, nil).Schema().Fields() {
		got = append(got, f.String())
	}
	wantEqual(t, strings.Join(got, "\n"), `Bool: bool not null
Int: int64 not null
Uint16: uint16 not null
Named: int32 not null
text: string not null
View: string_view not null
Large: large_binary not null
Dict: dictionary(string, int32 indexes) not null
UUID: fixed_size_binary(16) not null
Time: timestamp(ns, "UTC") not null
Zoned: timestamp(ms, "Europe/Oslo") not null
Day: date32 not null
Duration: duration(ns) not null
Pointer: float64
Null: int32
OldNull: string
Slice: list<item: string> not null
Array: fixed_size_list(2)<item: int16> not null
Map: map<entries: struct<key: string not null, value: struct<X: float32 not null, Y: float32 not null>> not null> not null
Nested: struct<X: float32 not null, Y: float32 not null> not null
Money: decimal128(10, 2) not null
Small: decimal64(12, 3) not null
Address: string not null
Author: string not null
Rank: int8`)

	noon, half, word := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC), 0.5, "word"
	rows := []everything{{
		Bool: true, Int: -7, Uint16: math.MaxUint16, Named: 9, Text: "søster", View: "longer than twelve bytes",
		Large: []byte{0, 255}, Dict: "a", UUID: uuid{0: 1, 15: 2}, Time: noon.Add(1), Zoned: noon.Add(time.Millisecond),
		Day: noon.Truncate(24 * time.Hour), Duration: -time.Hour, Pointer: &half, Null: sql.Null[id]{V: 3, Valid: true},
		OldNull: sql.NullString{String: "old", Valid: true}, Slice: []*string{&word, nil}, Array: [2]int16{1, -1},
		Map: map[string]point{"b": {X: 1}, "a": {Y: 2}}, Nested: point{X: 3, Y: 4}, Money: "-12.30", Small: 1234,
		Address: netip.MustParseAddr("192.0.2.1"), audit: audit{Author: "x"}, Extra: &Extra{Rank: 1},
	}, {
		Large: []byte{}, Time: noon, Zoned: noon, Day: time.Unix(0, 0).UTC(), Slice: []*string{}, Map: map[string]point{}, Money: "0.00",
	}}
	for _, cfg := range []wire.WriteConfig{{}, {Codec: wire.Zstd, File: true}} {
		wantEqual(t, mustRead[everything](t, write(t, rows, cfg)), rows)
	}
}

// rowio reads and writes the private words of arrow-go's wide decimals in place.
func TestWideDecimalsHaveTheLayoutThatWeAssume(t *testing.T) {
	type row struct {
		A decimal128.Num `arrow:",decimal(38,2)"`
		B decimal256.Num `arrow:",decimal(76,2)"`
	}
	want := row{A: decimal128.New(-2, 3), B: decimal256.New(1, 2, 3, 4)}
	var bridge ipc.Bridge
	b, err := newEncoder[row](t, nil).Encode([]row{want})
	fixture.Must(t, err)
	record, err := bridge.FromWire(b)
	fixture.Must(t, err)
	defer record.Release()
	wantEqual(t, row{A: record.Column(0).(*array.Decimal128).Value(0), B: record.Column(1).(*array.Decimal256).Value(0)}, want)
	wantEqual(t, mustRead[row](t, streamOfRecord(t, record)), []row{want})
}

func wantColumn[T any](t *testing.T, dt arrow.DataType, values string, want ...T) {
	t.Helper()
	rows, err := read[one[T]](streamOfJSON(t, dt, values))
	if err != nil {
		t.Errorf("%v: %v", dt, err)
		return
	}
	var got []T
	for _, row := range rows {
		got = append(got, row.V)
	}
	wantEqual(t, got, want)
}

func TestDecodingTakesWhatWritersSend(t *testing.T) {
	text, numeric := arrow.BinaryTypes.String, arrow.PrimitiveTypes
	for _, dt := range []arrow.DataType{
		text, arrow.BinaryTypes.LargeString, arrow.BinaryTypes.StringView,
		&arrow.DictionaryType{IndexType: numeric.Uint8, ValueType: text}, arrow.RunEndEncodedOf(numeric.Int16, text),
	} {
		wantColumn(t, dt, `["a", "a", "", "more than twelve bytes"]`, "a", "a", "", "more than twelve bytes")
	}
	element := arrow.Field{Name: "element", Type: numeric.Int8}
	for _, dt := range []arrow.DataType{
		arrow.ListOfField(element), arrow.LargeListOf(numeric.Int64), arrow.ListViewOf(numeric.Uint16),
		arrow.LargeListViewOf(numeric.Int32), arrow.FixedSizeListOf(2, numeric.Int32),
	} {
		wantColumn(t, dt, `[[1, 2], null, [3, 4]]`, []int32{1, 2}, nil, []int32{3, 4})
	}
	wantColumn(t, arrow.ListOf(numeric.Uint8), `[[1, 2]]`, [2]byte{1, 2})
	wantColumn(t, numeric.Int64, `[-128, 127]`, int8(-128), 127)
	wantColumn(t, numeric.Uint32, `[4294967295]`, int64(math.MaxUint32))
	wantColumn(t, numeric.Int32, `[7]`, 7.0)
	wantColumn(t, numeric.Float64, `[0.5]`, float32(0.5))
	wantColumn(t, arrow.FixedWidthTypes.Float16, `[1.5]`, 1.5)
	wantColumn(t, arrow.Null, `[null]`, (*int)(nil))
	wantColumn(t, &arrow.Decimal128Type{Precision: 20, Scale: 3}, `["-0.050"]`, "-0.050")
	wantColumn(t, arrow.FixedWidthTypes.Duration_ms, `[1500]`, 1500*time.Millisecond)
	for _, unit := range arrow.TimeUnitValues {
		wantColumn(t, &arrow.TimestampType{Unit: unit}, `[-3]`, time.Unix(0, -3*int64(unit.Multiplier())).UTC())
	}
}

func TestColumnsMatchByNameAndExtraOnesAreIgnored(t *testing.T) {
	type sent struct{ C, Extra, A int }
	type wanted struct{ A, C int8 }
	wantEqual(t, mustRead[*wanted](t, write(t, []sent{{C: 1, Extra: 1000, A: 2}}, wire.WriteConfig{})), []*wanted{{A: 2, C: 1}})
}

func TestEncodingFillsAGivenSchema(t *testing.T) {
	type row struct {
		Name string
		Tags []int
		At   time.Time
	}
	schema := schemaOf(t,
		wire.Field{Name: "At", Kind: wire.Timestamp, Unit: wire.Second},
		wire.Field{Name: "Tags", Kind: wire.LargeList, Children: []wire.Field{{Name: "element", Kind: wire.Int8}}},
		wire.Field{Name: "Name", Kind: wire.StringView, Nullable: true})
	rows := []row{{Name: "n", Tags: []int{1, -2}, At: time.Unix(60, 0).UTC()}}
	b, err := newEncoder[row](t, schema).Encode(rows)
	fixture.Must(t, err)
	wantEqual(t, wire.Values[int64](b.Column(0)), []int64{60})
	wantEqual(t, wire.Values[int8](b.Column(1).List(0)), []int8{1, -2})
	wantEqual(t, b.Column(2).String(0), "n")

	_, err = rowio.NewEncoder[one[int]](rowio.EncodeConfig{Schema: schema})
	wantError(t, err, wire.ErrInvalid, `column "`)
}
