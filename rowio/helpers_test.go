// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"reflect"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

// one is a row of one column, named v.
type one[T any] struct {
	V T `arrow:"v"`
}

func write[T any](t testing.TB, rows []T, cfg wire.WriteConfig) []byte {
	t.Helper()
	var out bytes.Buffer
	fixture.Must(t, rowio.Write(&out, rows, cfg))
	return out.Bytes()
}

func read[T any](data []byte) ([]T, error) { return collect(rowio.Read[T](bytes.NewReader(data))) }

func mustRead[T any](t testing.TB, data []byte) []T {
	t.Helper()
	rows, err := read[T](data)
	fixture.Must(t, err)
	return rows
}

func newEncoder[T any](t testing.TB, schema *wire.Schema) *rowio.Encoder[T] {
	t.Helper()
	e, err := rowio.NewEncoder[T](rowio.EncodeConfig{Schema: schema})
	fixture.Must(t, err)
	return e
}

func newDecoder[T any](t testing.TB, cfg rowio.DecodeConfig) *rowio.Decoder[T] {
	t.Helper()
	d, err := rowio.NewDecoder[T](cfg)
	fixture.Must(t, err)
	return d
}

func schemaOf(t testing.TB, fields ...wire.Field) *wire.Schema {
	t.Helper()
	s, err := wire.NewSchema(fields, nil)
	fixture.Must(t, err)
	return s
}

// streamOf has arrow-go write column as the one column, v, of a stream.
func streamOf(t testing.TB, column arrow.Array) []byte {
	t.Helper()
	schema := arrow.NewSchema([]arrow.Field{{Name: "v", Type: column.DataType(), Nullable: true}}, nil)
	return streamOfRecord(t, array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len())))
}

func streamOfRecord(t testing.TB, record arrow.RecordBatch) []byte {
	t.Helper()
	var out bytes.Buffer
	w := ipc.NewWriter(&out)
	fixture.Must(t, w.Write(record))
	fixture.Must(t, w.Close())
	return out.Bytes()
}

func streamOfJSON(t testing.TB, dt arrow.DataType, values string) []byte {
	t.Helper()
	column, _, err := array.FromJSON(memory.DefaultAllocator, dt, strings.NewReader(values))
	fixture.Must(t, err)
	return streamOf(t, column)
}

func firstBatch(t testing.TB, data []byte) *wire.Batch {
	t.Helper()
	r := wire.NewReader(nil, wire.ReadConfig{Check: wire.CheckFull})
	r.ResetBytes(data)
	if !r.Next() {
		t.Fatal("no batch:", r.Err())
	}
	return r.Batch()
}

func wantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func wantError(t testing.TB, err, class error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, class) {
		t.Errorf("got %v, want %v", err, class)
		return
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
}

// encode writes rows through a Writer.
func encode[T any](cfg rowio.EncodeConfig, rows ...T) ([]byte, error) {
	var out bytes.Buffer
	w, err := rowio.NewWriter[T](&out, cfg, wire.WriteConfig{})
	if err != nil {
		return nil, err
	}
	err = cmp.Or(w.Write(rows...), w.Close())
	return out.Bytes(), err
}

func mustEncode[T any](t testing.TB, cfg rowio.EncodeConfig, rows ...T) []byte {
	t.Helper()
	data, err := encode(cfg, rows...)
	fixture.Must(t, err)
	return data
}

// decode reads rows through a Reader, with every check.
func decode[T any](cfg rowio.DecodeConfig, data []byte) ([]T, error) {
	r, err := rowio.NewReader[T](bytes.NewReader(data), cfg, wire.ReadConfig{Check: wire.CheckFull})
	if err != nil {
		return nil, err
	}
	return collect(r.All())
}

func mustDecode[T any](t testing.TB, cfg rowio.DecodeConfig, data []byte) []T {
	t.Helper()
	rows, err := decode[T](cfg, data)
	fixture.Must(t, err)
	return rows
}

func collect[T any](all iter.Seq2[T, error]) (rows []T, _ error) {
	for row, err := range all {
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// errOf drops a result that only comes with no error.
func errOf[T any](_ T, err error) error { return err }

// into configures the writing of one column, named v.
func into(t testing.TB, f wire.Field) rowio.EncodeConfig {
	f.Name = "v"
	return rowio.EncodeConfig{Schema: schemaOf(t, f)}
}

func extension(name string) []wire.KeyValue {
	return []wire.KeyValue{{Key: "ARROW:extension:name", Value: name}}
}
