// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"strconv"
	"testing"
	"testing/iotest"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// refusesRow1 checks that the second value of a column does not decode into T.
func refusesRow1[T any](t *testing.T, dt arrow.DataType, values string) {
	t.Helper()
	rows, err := newDecoder[one[T]](t, rowio.DecodeConfig{}).Decode(nil, firstBatch(t, streamOfJSON(t, dt, values)))
	wantError(t, err, wire.ErrInvalid, "row 1", `column "v`, ".V")
	if len(rows) != 0 {
		t.Errorf("%v: %d rows came with the error", dt, len(rows))
	}
}

func TestNoValueIsLostInDecoding(t *testing.T) {
	numeric := arrow.PrimitiveTypes
	refusesRow1[int](t, numeric.Int8, `[1, null]`)
	refusesRow1[string](t, arrow.BinaryTypes.String, `["", null]`)
	refusesRow1[int8](t, numeric.Int64, `[1, 128]`)
	refusesRow1[uint64](t, numeric.Int8, `[1, -1]`)
	refusesRow1[int64](t, numeric.Uint64, `[1, 9223372036854775808]`)
	refusesRow1[float64](t, numeric.Int64, `[1, 9007199254740993]`)
	refusesRow1[float32](t, numeric.Float64, `[1, 0.1]`)
	refusesRow1[[]int8](t, arrow.ListOf(numeric.Int32), `[[1, 2, 3], [4, null]]`)
	refusesRow1[[2]int8](t, arrow.ListOf(numeric.Int8), `[[1, 2], [3]]`)
	refusesRow1[time.Duration](t, arrow.FixedWidthTypes.Duration_s, `[1, 10000000000]`)
	refusesRow1[map[int8]int8](t, arrow.MapOf(numeric.Int8, numeric.Int8), `[[], [{"key": 1, "value": 1}, {"key": 1, "value": 2}]]`)
}

func refusesToEncodeRow1[T any](t *testing.T, schema *wire.Schema, good, bad T) {
	t.Helper()
	e := newEncoder[T](t, schema)
	_, err := e.Encode([]T{good, bad})
	wantError(t, err, wire.ErrInvalid, "row 1", `column "v"`, ".V")
	if b, err := e.Encode([]T{good}); err != nil || b.Len() != 1 {
		t.Errorf("after the error: %v", err)
	}
}

func TestNoValueIsLostInEncoding(t *testing.T) {
	narrow := schemaOf(t, wire.Field{Name: "v", Kind: wire.Int8})
	refusesToEncodeRow1(t, narrow, one[int]{V: 1}, one[int]{V: 128})
	refusesToEncodeRow1(t, narrow, one[*int]{V: new(int)}, one[*int]{})
	refusesToEncodeRow1(t, nil, one[string]{}, one[string]{V: "\xff"})
	refusesToEncodeRow1(t, nil, one[time.Time]{V: time.Unix(0, 0)}, one[time.Time]{V: time.Date(2300, 1, 1, 0, 0, 0, 0, time.UTC)})
	type money struct {
		V string `arrow:"v,decimal(4,2)"`
	}
	for _, bad := range []string{"1.234", "100", "", "1,5"} {
		refusesToEncodeRow1(t, nil, money{V: "99.99"}, money{V: bad})
	}
}

func TestLeniencyCoversMissingColumnsAndNulls(t *testing.T) {
	type row struct {
		V      int `arrow:"v"`
		Absent string
	}
	b := firstBatch(t, streamOfJSON(t, arrow.PrimitiveTypes.Int64, `[5, null]`))
	_, err := newDecoder[row](t, rowio.DecodeConfig{}).Decode(nil, b)
	wantError(t, err, wire.ErrInvalid, `column "Absent"`, "row.Absent")

	used := []row{{V: 9, Absent: "stale"}, {V: 9, Absent: "stale"}}
	rows, err := newDecoder[row](t, rowio.DecodeConfig{Lenient: true}).Decode(used[:0], b)
	fixture.Must(t, err)
	wantEqual(t, rows, []row{{V: 5}, {}})
}

func refusesType[T any](t *testing.T, phrase string) {
	t.Helper()
	_, err := rowio.NewDecoder[T](rowio.DecodeConfig{})
	wantError(t, err, wire.ErrUnsupported, phrase)
	_, err = rowio.NewEncoder[T](rowio.EncodeConfig{})
	wantError(t, err, wire.ErrUnsupported, phrase)
}

func TestConstructorsRefuseWhatDoesNotMap(t *testing.T) {
	type tree struct{ Children []tree }
	type hidden struct{ _ int }
	type mistyped struct {
		V string `arrow:"v,dictionary"`
	}
	refusesType[int](t, "int")
	refusesType[one[chan int]](t, "chan int")
	refusesType[one[complex128]](t, "complex128")
	refusesType[tree](t, "contains itself")
	refusesType[one[hidden]](t, "hidden")
	refusesType[mistyped](t, "dictionary")
}

func TestOutgrowingAnIndexTypeLeavesTheDictionaryAsItWas(t *testing.T) {
	e := newEncoder[one[string]](t, schemaOf(t, wire.Field{Name: "v", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}}))
	rows := make([]one[string], 129)
	for i := range rows {
		rows[i].V = strconv.Itoa(i)
	}
	entries := func(rows []one[string]) int {
		b, err := e.Encode(rows)
		fixture.Must(t, err)
		wantEqual(t, b.Column(0).Dictionary().String(b.Column(0).Index(0)), rows[0].V)
		return b.Column(0).Dictionary().Len()
	}
	wantEqual(t, entries(rows[:100]), 100)
	_, err := e.Encode(rows)
	wantError(t, err, wire.ErrLimit, "row 128", `column "v"`)
	wantEqual(t, entries(rows[128:]), 101)
	e.ResetDictionaries()
	wantEqual(t, entries(rows[50:]), 79)
}

func TestRowsWithoutBytesMeetALimit(t *testing.T) {
	data := streamOf(t, array.NewNull(1<<29)) // which a 32-bit host takes too
	allocated := fixture.Allocated(func() {
		_, err := read[one[*int]](data)
		wantError(t, err, wire.ErrLimit)
		_, err = newDecoder[one[*int]](t, rowio.DecodeConfig{}).Decode(nil, firstBatch(t, data))
		wantError(t, err, wire.ErrLimit)
	})
	if allocated > 1<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func TestAFailedSourceIsNeverACleanEnd(t *testing.T) {
	data := write(t, []one[int]{{V: 1}}, wire.WriteConfig{})
	broken := fmt.Errorf("connection lost: %w", io.EOF)
	for cut := range data {
		var last error
		for _, last = range rowio.Read[one[int]](io.MultiReader(bytes.NewReader(data[:cut]), iotest.ErrReader(broken))) { //nolint:revive // only the last matters
		}
		if !errors.Is(last, broken) || errors.Is(last, io.EOF) {
			t.Fatalf("after %d bytes: %v", cut, last)
		}
	}
}

// tryColumn decodes column v of b into T.
func tryColumn[T any](t *testing.T, b *wire.Batch) {
	rows, err := newDecoder[one[T]](t, rowio.DecodeConfig{Lenient: true, MemoryLimit: 16 << 20}).Decode(nil, b)
	var refusal *rowio.Error
	if err == nil && len(rows) != b.Len() || err != nil && !errors.As(err, &refusal) {
		t.Errorf("%v into %T: %d of %d rows, %v", b.Schema(), rows, len(rows), b.Len(), err)
	}
}

func TestAnyColumnGivesRowsOrAnError(t *testing.T) {
	targets := []func(*testing.T, *wire.Batch){
		tryColumn[bool], tryColumn[*int64], tryColumn[float32], tryColumn[string], tryColumn[[]byte],
		tryColumn[[3]byte], tryColumn[*time.Time], tryColumn[time.Duration], tryColumn[[]*string],
		tryColumn[[][]int32], tryColumn[[4]int32], tryColumn[map[string]*int32], tryColumn[*point],
		tryColumn[any], tryColumn[sql.NullString],
	}
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		if fixture.IsFile(in.Data) || len(in.Data) > 100<<10 {
			return
		}
		r, err := ipc.NewReader(bytes.NewReader(in.Data))
		fixture.Must(t, err)
		defer r.Release()
		for r.Next() {
			for _, column := range r.RecordBatch().Columns() {
				b := firstBatch(t, streamOf(t, column))
				for _, try := range targets {
					try(t, b.Slice(min(1, b.Len()), b.Len()))
				}
			}
		}
		fixture.Must(t, r.Err())
	})
}
