// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func TestWallClockValuesAreTakenInTheirOwnZone(t *testing.T) {
	type row struct {
		Day     time.Time `arrow:",date32"`
		Day64   time.Time `arrow:",date64"`
		Clock   time.Time `arrow:",time64"`
		Local   time.Time `arrow:",timestamp(s,)"`
		Instant time.Time
	}
	for _, hours := range []int{9, -11} {
		at := time.Date(2024, 3, 1, 12-hours, 30, 0, 0, time.FixedZone("", hours*3600))
		day := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
		clock := time.Duration(12-hours)*time.Hour + 30*time.Minute
		got := mustRead[row](t, write(t, []row{{Day: at, Day64: at, Clock: at, Local: at, Instant: at}}, wire.WriteConfig{}))
		wantEqual(t, got, []row{{Day: day, Day64: day, Clock: time.Unix(0, 0).UTC().Add(clock), Local: day.Add(clock), Instant: at.UTC()}})

		midnight := one[time.Time]{V: at.Add(-clock)}
		wantEqual(t, mustRead[one[time.Time]](t, mustEncode(t, into(t, wire.Field{Kind: wire.Date32}), midnight))[0].V, day)
	}
}

func TestTimePrecisionIsTheUnitWhereATagGivesNone(t *testing.T) {
	type row struct {
		Zero  time.Time
		Plain *time.Time `arrow:",timestamp"`
		Fine  time.Time  `arrow:",timestamp(ns)"`
	}
	at := time.Unix(1, 2003).UTC()
	rows := []row{{Plain: &at, Fine: at}}
	wantError(t, errOf(encode(rowio.EncodeConfig{}, rows...)), wire.ErrInvalid, "TimePrecision")
	wantError(t, errOf(encode(rowio.EncodeConfig{TimePrecision: time.Minute}, rows...)), wire.ErrUnsupported, "TimePrecision")
	got := mustRead[row](t, mustEncode(t, rowio.EncodeConfig{TimePrecision: time.Microsecond}, rows...))
	wantEqual(t, got, []row{{Plain: new(at.Add(-3)), Fine: at}})
}

func TestAnArrowGoDecimalNeedsATagForItsScale(t *testing.T) {
	cents := wire.Field{Kind: wire.Decimal128, Precision: 10, Scale: 2}
	data := mustEncode(t, into(t, cents), one[string]{V: "19.99"})
	wantError(t, errOf(read[one[decimal128.Num]](data)), wire.ErrUnsupported, "decimal(10,2)")
	wantError(t, errOf(encode(into(t, cents), one[decimal128.Num]{})), wire.ErrUnsupported, "decimal(10,2)")
	wantColumn(t, &arrow.Decimal128Type{Precision: 10}, `["19"]`, decimal128.FromI64(19))
}

func TestAFloatHoldsADecimalWhoseDigitsItGivesBack(t *testing.T) {
	wantColumn(t, &arrow.Decimal128Type{Precision: 38, Scale: 18}, `["19.99", "-0.1", "0"]`, 19.99, -0.1, 0)
	refusesRow1[float64](t, &arrow.Decimal128Type{Precision: 38}, `["1", "9007199254740993"]`)
	refusesRow1[float32](t, &arrow.Decimal128Type{Precision: 12, Scale: 2}, `["19.99", "1234567.89"]`)
	type price struct {
		V float64 `arrow:"v,decimal(6,2)"`
	}
	wantEqual(t, mustRead[one[string]](t, write(t, []price{{V: 19.9}}, wire.WriteConfig{}))[0].V, "19.90")
	refusesToEncodeRow1(t, nil, price{}, price{V: 0.125})
	refusesToEncodeRow1(t, nil, price{}, price{V: math.NaN()})
}

const someUUID = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"

func TestAUUIDIsTextOrBytes(t *testing.T) {
	type text struct {
		V string `arrow:"v,uuid"`
	}
	type raw struct {
		V uuid `arrow:"v,uuid"`
	}
	id := uuid{0x6b, 0xa7, 0xb8, 0x10, 0x9d, 0xad, 0x11, 0xd1, 0x80, 0xb4, 0x00, 0xc0, 0x4f, 0xd4, 0x30, 0xc8}
	data := write(t, []text{{V: strings.ToUpper(someUUID)}}, wire.WriteConfig{})
	wantEqual(t, write(t, []raw{{V: id}}, wire.WriteConfig{}), data)
	wantEqual(t, mustRead[one[string]](t, data)[0].V, someUUID)
	wantEqual(t, mustRead[one[any]](t, data)[0].V, any(someUUID))
	wantEqual(t, mustRead[one[uuid]](t, data)[0].V, id)
	// The same reader then meets the same bytes without the extension.
	wantEqual(t, mustRead[one[string]](t, write(t, []one[uuid]{{V: id}}, wire.WriteConfig{}))[0].V, string(id[:]))
	for _, bad := range []string{"", someUUID[1:] + "0", "x" + someUUID[1:]} {
		refusesToEncodeRow1(t, nil, text{V: someUUID}, text{V: bad})
	}
	refusesType[struct {
		V int64 `arrow:",uuid"`
	}](t, "uuid")
}

func TestBool8IsABool(t *testing.T) {
	cfg := into(t, wire.Field{Kind: wire.Int8, Metadata: extension("arrow.bool8")})
	wantEqual(t, mustRead[one[bool]](t, mustEncode(t, cfg, one[int8]{V: -3}, one[int8]{})), []one[bool]{{V: true}, {}})
	wantEqual(t, mustRead[one[int8]](t, mustEncode(t, cfg, one[bool]{V: true}))[0].V, 1)
}

func TestRawJSONStillMarshals(t *testing.T) {
	rows := []one[json.RawMessage]{{}, {V: json.RawMessage(`{"a":1}`)}}
	wantEqual(t, mustRead[one[json.RawMessage]](t, write(t, rows, wire.WriteConfig{})), rows)
}

func TestAnOrderedDictionaryIsRefused(t *testing.T) {
	ordered := into(t, wire.Field{Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8, Ordered: true}})
	wantError(t, errOf(encode[one[string]](ordered)), wire.ErrUnsupported, "Ordered")
	wantError(t, errOf(encode[[]any](ordered)), wire.ErrUnsupported, "Ordered")
}

// wantKeyOrder writes a map of keys that are given in order.
func wantKeyOrder[K comparable](t *testing.T, keys ...K) {
	t.Helper()
	type entry struct {
		Position int `arrow:"value"`
	}
	m := map[K]int{}
	var want []entry
	for i, key := range keys {
		m[key] = i
		want = append(want, entry{Position: i})
	}
	data := write(t, slices.Repeat([]one[map[K]int]{{V: m}}, 10), wire.WriteConfig{})
	for _, row := range mustRead[one[[]entry]](t, data) {
		wantEqual(t, row.V, want)
	}
}

func TestKeysOfEveryTypeAreWrittenInOrder(t *testing.T) {
	wantKeyOrder(t, time.Unix(-300, 0), time.Unix(0, 0), time.Unix(1, 0).UTC(), time.Unix(256, 0))
	wantKeyOrder(t, -256, -1, 0, 1, 256)
	wantKeyOrder[uint8](t, 0, 127, 128)
	wantKeyOrder(t, math.Inf(-1), -0.5, 0, 2)
	wantKeyOrder(t, false, true)
	wantKeyOrder(t, "", "a", "ab", "b")
	wantKeyOrder(t, money{text: "1"}, money{text: "2"}, money{text: "3"})
	wantKeyOrder(t, point{X: -1, Y: 5}, point{Y: 1}, point{Y: 2})
	wantKeyOrder(t, [2]int8{-1, 5}, [2]int8{0, 1}, [2]int8{0, 2})
}

func TestKeysThatAreStoredAlikeAreRefused(t *testing.T) {
	at := time.Unix(5, 0)
	refusesToEncodeRow1(t, nil, one[map[time.Time]int]{}, one[map[time.Time]int]{V: map[time.Time]int{at.UTC(): 1, at.In(time.FixedZone("CET", 3600)): 2}})
	type key struct{ Shown, hidden int }
	wantError(t, errOf(encode(rowio.EncodeConfig{}, one[map[key]int]{V: map[key]int{{hidden: 1}: 1, {hidden: 2}: 2}})), wire.ErrInvalid, "stored just as")
}
