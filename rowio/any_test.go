// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func TestEveryArrowTypeHasItsGoValue(t *testing.T) {
	numeric, fixed, text := arrow.PrimitiveTypes, arrow.FixedWidthTypes, arrow.BinaryTypes.String
	members := []arrow.Field{{Name: "n", Type: numeric.Int8, Nullable: true}, {Name: "s", Type: text, Nullable: true}}
	for _, c := range []struct {
		typ  arrow.DataType
		json string
		want []any
	}{
		{typ: arrow.Null, json: `[null]`, want: []any{nil}},
		{typ: fixed.Boolean, json: `[true, null]`, want: []any{true, nil}},
		{typ: numeric.Int8, json: `[-1]`, want: []any{int64(-1)}},
		{typ: numeric.Uint16, json: `[1]`, want: []any{uint64(1)}},
		{typ: fixed.Float16, json: `[1.5]`, want: []any{float32(1.5)}},
		{typ: numeric.Float64, json: `[0.1]`, want: []any{0.1}},
		{typ: &arrow.Decimal128Type{Precision: 5, Scale: 2}, json: `["1.5"]`, want: []any{"1.50"}},
		{typ: arrow.BinaryTypes.Binary, json: `["AQ==", ""]`, want: []any{[]byte{1}, []byte{}}},
		{typ: fixed.Time32s, json: `[61]`, want: []any{time.Unix(61, 0).UTC()}},
		{typ: fixed.Duration_ms, json: `[1]`, want: []any{time.Millisecond}},
		{typ: fixed.DayTimeInterval, json: `[{"days": -1, "milliseconds": 2}]`, want: []any{map[string]any{"days": int64(-1), "milliseconds": int64(2)}}},
		{typ: arrow.ListOf(text), json: `[["a", null], [], null]`, want: []any{[]any{"a", nil}, []any{}, nil}},
		{typ: arrow.StructOf(members...), json: `[{"n": 1}, null]`, want: []any{map[string]any{"n": int64(1), "s": nil}, nil}},
		{typ: arrow.MapOf(text, text), json: `[[{"key": "k", "value": "a"}, {"key": "k"}]]`, want: []any{[]any{[]any{"k", "a"}, []any{"k", nil}}}},
		{typ: arrow.RunEndEncodedOf(numeric.Int16, text), json: `["a", "a", null]`, want: []any{"a", "a", nil}},
		{typ: &arrow.DictionaryType{IndexType: numeric.Int8, ValueType: text}, json: `["a", null]`, want: []any{"a", nil}},
		{typ: arrow.DenseUnionOf(members, []int8{5, 7}), json: `[[7, "1"], [5, 1], [5, null]]`, want: []any{"1", int64(1), nil}},
		{typ: arrow.SparseUnionOf(members, []int8{5, 7}), json: `[[7, "1"], [5, 1], [5, null]]`, want: []any{"1", int64(1), nil}},
	} {
		wantColumn(t, c.typ, c.json, c.want...)
		data := streamOfJSON(t, c.typ, c.json)
		cfg := rowio.EncodeConfig{Schema: firstBatch(t, data).Schema()}
		wantToComeBack(t, cfg, mustRead[one[any]](t, data))
		wantToComeBack(t, cfg, mustRead[[]any](t, data))
		wantToComeBack(t, cfg, mustRead[map[string]any](t, data))
	}
}

func wantToComeBack[T any](t *testing.T, cfg rowio.EncodeConfig, rows []T) {
	t.Helper()
	got := mustDecode[T](t, rowio.DecodeConfig{}, mustEncode(t, cfg, rows...))
	// Printed, a NaN equals itself.
	if !reflect.DeepEqual(got, rows) && fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", rows) {
		t.Errorf("%v: got %.300s, want %.300s", cfg.Schema, fmt.Sprint(got), fmt.Sprint(rows))
	}
}

func wantOneOf(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if !slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) }) {
		t.Error(err)
	}
}

func TestEveryValidFileReadsWithoutAStruct(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		if len(in.Data) > 100<<10 && in.Rows >= 0 {
			return
		}
		r := newReader[[]any](t, bytes.NewReader(in.Data), rowio.DecodeConfig{}, wire.ReadConfig{})
		rows, err := collect(r.All())
		if err != nil {
			wantOneOf(t, err, "outside the range of time.", "two columns have this name")
			return
		}
		if in.Rows >= 0 {
			wantEqual(t, len(rows), in.Rows)
		}
		schema, _ := r.Schema()
		cfg := rowio.EncodeConfig{Schema: schema}
		if _, err := encode(cfg, rows...); err != nil {
			// The last two are for values of old gold files that their own types do not allow.
			wantOneOf(t, err, "is ordered", "date64 would lose", "not a number that fits decimal")
			return
		}
		wantToComeBack(t, cfg, rows)
	})
}

func TestWhatADriverScansConvertsExactlyOrFails(t *testing.T) {
	day := time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	cents := wire.Field{Kind: wire.Decimal128, Precision: 6, Scale: 2}
	instant := wire.Field{Kind: wire.Timestamp, Unit: wire.Millisecond, TimeZone: "UTC"}
	var cycle any
	cycle = &cycle
	for _, c := range []struct {
		field     wire.Field
		want      any
		good, bad []any
	}{
		{field: wire.Field{Kind: wire.Int8}, want: int64(5), bad: []any{300, 1.5, "5x", []byte("300"), true, nil, make(chan int), cycle, (*count)(nil)},
			good: []any{5, int64(5), uint8(5), 5.0, "5", []byte("5"), new(5), new(any(5)), sql.NullInt16{Int16: 5, Valid: true}, count{N: 5, Valid: true}}},
		{field: wire.Field{Kind: wire.Uint64}, want: uint64(math.MaxUint64), good: []any{[]byte("18446744073709551615")}, bad: []any{-1, "-1"}},
		{field: wire.Field{Kind: wire.Bool}, want: true, good: []any{true, int64(1), "t", []byte("1")}, bad: []any{int64(2), "maybe"}},
		{field: wire.Field{Kind: wire.Float32}, want: float32(0.1), good: []any{float32(0.1), []byte("0.1")}, bad: []any{0.1, "0.123456789012"}},
		{field: cents, want: "19.00", good: []any{int64(19), 19.0, "19", []byte("19.000")}, bad: []any{0.125, "1e9", day}},
		{field: wire.Field{Kind: wire.StringView}, want: "a", good: []any{"a", []byte("a")}, bad: []any{5, []byte{0xFF}}},
		{field: wire.Field{Kind: wire.Date32}, want: day, good: []any{day, "2026-03-04"}, bad: []any{day.Add(time.Hour), "tomorrow", 5}},
		{field: instant, want: day, good: []any{day.Local(), "2026-03-04 00:00:00", []byte("2026-03-04 01:00:00.000+01")}, bad: []any{day.Add(1)}},
		{field: wire.Field{Kind: wire.Timestamp, TimeZone: "Asia/Tokyo"}, want: day, good: []any{"2026-03-04T09:00:00+09:00"}, bad: []any{"2026-03-04 09:00:00"}},
		{field: wire.Field{Kind: wire.String}, want: "2026-03-04T00:00:00Z", good: []any{day, &day}},
		{field: wire.Field{Kind: wire.Time32}, want: time.Unix(61, 0).UTC(), good: []any{"00:01:01", 61 * time.Second, time.Date(0, 1, 1, 0, 1, 1, 0, time.UTC)}, bad: []any{day}},
		{field: wire.Field{Kind: wire.FixedSizeBinary, Size: 16, Metadata: extension("arrow.uuid")}, want: someUUID, good: []any{someUUID, []byte(someUUID)}, bad: []any{"6ba7"}},
		{field: listOf(wire.Field{Kind: wire.Int8}), want: []any{int64(1)}, good: []any{[]int{1}, []any{"1"}}, bad: []any{[]int{300}, 1}},
	} {
		cfg := into(t, c.field)
		for _, value := range c.good {
			wantEqual(t, mustRead[[]any](t, mustEncode(t, cfg, []any{value})), [][]any{{c.want}})
		}
		for _, value := range c.bad {
			wantError(t, errOf(encode(cfg, []any{c.want}, []any{value})), wire.ErrInvalid, "row 1", `column "v"`)
		}
	}
}

func TestARowWithoutAStructMustFitTheSchema(t *testing.T) {
	cfg := into(t, wire.Field{Kind: wire.Int8, Nullable: true})
	wantError(t, errOf(encode[[]any](rowio.EncodeConfig{})), wire.ErrUnsupported, "EncodeConfig.Schema")
	wantError(t, errOf(encode[one[any]](rowio.EncodeConfig{})), wire.ErrUnsupported, "EncodeConfig.Schema")
	wantError(t, errOf(encode(cfg, []any{1}, []any{1, 2})), wire.ErrInvalid, "row 1", "2 values")
	wantError(t, errOf(encode(cfg, map[string]any{"v": 1}, map[string]any{"w": 1})), wire.ErrInvalid, "row 1", `column "w"`)
	wantEqual(t, mustRead[[]any](t, mustEncode(t, cfg, map[string]any{})), [][]any{{nil}})

	twice := named(t, "a", "a")
	wantEqual(t, mustRead[[]any](t, twice), [][]any{{int64(1), int64(2)}})
	wantError(t, errOf(read[map[string]any](twice)), wire.ErrUnsupported, "[]any")
	refusesType[one[map[any]int]](t, "key")

	pair := []wire.Field{{Name: "key", Kind: wire.Int8}, {Name: "value", Kind: wire.Int8}}
	sorted := into(t, wire.Field{Kind: wire.Map, KeysSorted: true, Children: []wire.Field{{Name: "entries", Kind: wire.Struct, Children: pair}}})
	first, second := []any{1, 0}, []any{2, 0}
	wantError(t, errOf(encode(sorted, one[any]{V: []any{first, second}}, one[any]{V: []any{second, first}})), wire.ErrInvalid, "row 1", "sorted")
}

func TestAUnionsMemberKeepsNothingOfAValueThatItRefused(t *testing.T) {
	run := wire.Field{Name: "run", Kind: wire.RunEndEncoded, Children: []wire.Field{{Name: "ends", Kind: wire.Int16}, {Name: "values", Kind: wire.Int8}}}
	narrow := wire.Field{Name: "narrow", Kind: wire.Struct, Children: []wire.Field{run, {Name: "n", Kind: wire.Int8}}}
	wide := wire.Field{Name: "wide", Kind: wire.Struct, Children: []wire.Field{run, {Name: "n", Kind: wire.Int64}}}
	row := func(run, n int64) []any { return []any{map[string]any{"run": run, "n": n}} }
	cfg := into(t, wire.Field{Kind: wire.DenseUnion, Children: []wire.Field{narrow, wide}})
	wantToComeBack(t, cfg, [][]any{row(1, 1), row(1, 300), row(2, 1)})
}

func dictionaryOf(values wire.Field) wire.Field {
	values.Dictionary = wire.Dictionary{Index: wire.Int8}
	values.Nullable = true
	return values
}

func runsOf(values wire.Field) wire.Field {
	values.Name = "values"
	values.Nullable = true
	return wire.Field{Kind: wire.RunEndEncoded, Nullable: true, Children: []wire.Field{{Name: "ends", Kind: wire.Int16}, values}}
}

func TestDictionariesAndRunsOfAnyTypeHoldEachValueOnce(t *testing.T) {
	members := []wire.Field{{Name: "n", Kind: wire.Int8, Nullable: true}, {Name: "s", Kind: wire.String, Nullable: true}}
	word := dictionaryOf(wire.Field{Name: "item", Kind: wire.String})
	for _, c := range []struct {
		values wire.Field
		a, b   any
	}{
		{values: wire.Field{Kind: wire.Bool}, a: true, b: false},
		{values: listOf(wire.Field{Kind: wire.String}), a: []any{"ab", "c"}, b: []any{"a", "bc"}},
		{values: listOf(wire.Field{Kind: wire.Null, Nullable: true}), a: []any{}, b: []any{nil}},
		{values: wire.Field{Kind: wire.List, Children: []wire.Field{word}}, a: []any{"a"}, b: []any{"b"}},
		{values: wire.Field{Kind: wire.Struct, Children: members}, a: map[string]any{"n": int64(0), "s": nil}, b: map[string]any{"n": nil, "s": ""}},
		{values: wire.Field{Kind: wire.DenseUnion, Children: members}, a: int64(1), b: "1"},
	} {
		// There are more rows than an index can count, and they are written in several steps.
		rows := slices.Repeat([][]any{{c.a}, {c.a}, {c.b}, {nil}, {nil}}, 40)
		distinct := 2
		if c.values.Kind == wire.DenseUnion {
			distinct++ // its null is a value
		}

		cfg := into(t, dictionaryOf(c.values))
		wantToComeBack(t, cfg, rows)
		wantEqual(t, firstBatch(t, mustEncode(t, cfg, rows...)).Column(0).Dictionary().Len(), distinct)
		cfg = into(t, runsOf(c.values))
		wantToComeBack(t, cfg, rows)
		wantEqual(t, firstBatch(t, mustEncode(t, cfg, rows...)).Column(0).Child(0).Len(), 3*40)
	}
	wantToComeBack(t, into(t, runsOf(word)), [][]any{{"a"}, {"a"}, {nil}, {"b"}, {"a"}})
}

func TestADictionaryWithinAnotherTypeStartsAfreshWhenItsIndexesRunOut(t *testing.T) {
	var lists, words, both [][]any
	for i := range 300 {
		lists = append(lists, []any{[]any{int64(i % 200)}})
		words = append(words, []any{strconv.Itoa(i)})
		both = append(both, []any{words[i]})
	}
	// Only the inner dictionary differs from one batch to the next.
	word := dictionaryOf(wire.Field{Name: "item", Kind: wire.String})
	wantToComeBack(t, into(t, dictionaryOf(wire.Field{Kind: wire.List, Children: []wire.Field{word}})), both)
	wantToComeBack(t, into(t, dictionaryOf(listOf(wire.Field{Kind: wire.Int16}))), lists)
	members := []wire.Field{dictionaryOf(wire.Field{Name: "word", Kind: wire.String}), {Name: "n", Kind: wire.Int16}}
	wantToComeBack(t, into(t, wire.Field{Kind: wire.DenseUnion, Children: members}), words)
}

func TestAnEncoderTakesBackTheNestedValuesOfRowsThatFail(t *testing.T) {
	e := newEncoder[one[[]int]](t, into(t, dictionaryOf(listOf(wire.Field{Kind: wire.Int8}))).Schema)
	wantError(t, errOf(e.Encode([]one[[]int]{{V: []int{1}}, {V: []int{300}}})), wire.ErrInvalid, "row 1")
	for range 2 {
		rows := []one[[]int]{{V: []int{2, 3}}, {V: []int{1}}, {}}
		b, err := e.Encode(rows)
		fixture.Must(t, err)
		wantEqual(t, b.Column(0).Dictionary().Len(), 2)
		got, err := newDecoder[one[[]int]](t, rowio.DecodeConfig{}).Decode(nil, b)
		fixture.Must(t, err)
		wantEqual(t, got, rows)
		e.ResetDictionaries()
	}
}
