// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"cmp"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func newWriter[T any](t testing.TB, dst io.Writer, cfg wire.WriteConfig) *rowio.Writer[T] {
	t.Helper()
	w, err := rowio.NewWriter[T](dst, rowio.EncodeConfig{}, cfg)
	fixture.Must(t, err)
	return w
}

func wantUnreadable(t *testing.T, data []byte) {
	t.Helper()
	if rows, err := read[[]any](data); err == nil {
		t.Errorf("%d rows pass for a whole result", len(rows))
	}
}

type labelled struct {
	V string `arrow:"v,dict"`
}

func TestAWriterCopiesEachRowAndFlushSendsThem(t *testing.T) {
	var out bytes.Buffer
	w := newWriter[order](t, &out, wire.WriteConfig{})
	for _, row := range orders(0, 300) {
		fixture.Must(t, w.Write(row))
		clear(row.Blob)
	}
	wantEqual(t, out.Len(), 0)
	fixture.Must(t, w.Flush())
	wantEqual(t, mustRead[order](t, out.Bytes()), orders(0, 300))
	fixture.Must(t, w.Close())
	w.Abort()
	fixture.Must(t, w.Close())
	wantError(t, w.Write(order{}), wire.ErrInvalid, "closed")
	wantEqual(t, mustRead[order](t, out.Bytes()), orders(0, 300))
}

func TestAFailureAbortsTheOutput(t *testing.T) {
	rows := make([]one[string], 70_000)
	rows[69_000].V = "caf\xe9"
	for _, cfg := range []wire.WriteConfig{{}, {File: true}} {
		var out bytes.Buffer
		wantError(t, rowio.Write(&out, rows, cfg), wire.ErrInvalid, "row 69000")
		wantUnreadable(t, out.Bytes())

		out.Reset()
		w := newWriter[one[string]](t, &out, cfg)
		wantError(t, w.Write(rows...), wire.ErrInvalid, "row 69000")
		wantError(t, w.Write(rows[0]), wire.ErrInvalid, "row 69000")
		wantError(t, w.Close(), wire.ErrInvalid, "row 69000")
		wantUnreadable(t, out.Bytes())

		out.Reset()
		w.Reset(&out)
		fixture.Must(t, cmp.Or(w.Write(rows[0]), w.Flush()))
		w.Abort()
		wantError(t, w.Close(), wire.ErrInvalid, "aborted")
		wantUnreadable(t, out.Bytes())
	}
}

func TestWritingAllocatesNothing(t *testing.T) {
	rows := orders(0, 200)
	for _, cfg := range []wire.WriteConfig{{}, {File: true, Codec: wire.LZ4}} {
		var out bytes.Buffer
		var err error
		w := newWriter[order](t, nil, cfg)
		fixture.AtMost(t, 0, "a kept Writer, a row at a time", func() {
			out.Reset()
			w.Reset(&out)
			for _, row := range rows {
				_ = w.Write(row)
			}
			err = w.Close()
		})
		fixture.Must(t, err)
		wantEqual(t, mustRead[order](t, out.Bytes()), rows)
		fixture.AtMost(t, 0, "Write", func() {
			out.Reset()
			err = rowio.Write(&out, rows, cfg)
		})
		fixture.Must(t, err)
		wantEqual(t, mustRead[order](t, out.Bytes()), rows)
	}
}

func TestResetForgetsTheValuesOfEarlierStreams(t *testing.T) {
	var out bytes.Buffer
	e := newEncoder[labelled](t, nil)
	batches := wire.NewWriter(nil, nil, wire.WriteConfig{})
	w := newWriter[labelled](t, nil, wire.WriteConfig{File: true})
	for name, send := range map[string]func([]labelled) error{
		"Encoder": func(rows []labelled) error {
			e.Reset()
			batches.Reset(&out, e.Schema())
			b, err := e.Encode(rows)
			return cmp.Or(err, batches.Write(b), batches.Close())
		},
		"Writer": func(rows []labelled) error {
			w.Reset(&out)
			return cmp.Or(w.Write(rows...), w.Close())
		},
		"Write": func(rows []labelled) error { return rowio.Write(&out, rows, wire.WriteConfig{}) },
	} {
		fixture.Must(t, send([]labelled{{V: "the first customer"}}))
		second := []labelled{{V: "the other customer"}}
		fixture.AtMost(t, 0, name, func() {
			out.Reset()
			fixture.Must(t, send(second))
		})
		wantEqual(t, mustRead[labelled](t, out.Bytes()), second)
		if bytes.Contains(out.Bytes(), []byte("first")) {
			t.Errorf("%s: a reply holds a value of an earlier one", name)
		}
	}
}

// countBatches returns how many batches a stream has, and holds their dictionaries to a size.
func countBatches(t *testing.T, data []byte, dictionarySize int64) (batches int) {
	t.Helper()
	limits := wire.Limits{BodySize: 11 << 20, DictionarySize: dictionarySize}
	for _, err := range wire.NewReader(bytes.NewReader(data), wire.ReadConfig{Limits: limits}).All() {
		fixture.Must(t, err)
		batches++
	}
	return batches
}

func TestAStreamsDictionariesStayBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("writes 100 MiB")
	}
	text := strings.Repeat("x", 1<<20)
	rows := make([]labelled, 48)
	for i := range rows {
		rows[i].V = text[i:]
	}
	for deltas, most := range map[bool]int64{false: 11 << 20, true: 43 << 20} {
		data := inBatches(t, rows, len(rows), wire.WriteConfig{DictionaryDeltas: deltas})
		if batches := countBatches(t, data, most); batches > 7 || len(data) > 49<<20 {
			t.Errorf("deltas: %v: %d bytes in %d batches", deltas, len(data), batches)
		}
		if !slices.Equal(mustRead[labelled](t, data), rows) {
			t.Errorf("deltas: %v: the rows differ", deltas)
		}
	}
}

func TestAStreamStartsAfreshWhenItsIndexesRunOut(t *testing.T) {
	rows := make([]labelled, 1000)
	for i := range rows {
		rows[i].V = strconv.Itoa(i)
	}
	cfg := into(t, wire.Field{Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}})
	for _, write := range []wire.WriteConfig{{}, {DictionaryDeltas: true}, {File: true}} {
		var out bytes.Buffer
		w, err := rowio.NewWriter[labelled](&out, cfg, write)
		fixture.Must(t, err)
		err = cmp.Or(w.Write(rows[:128]...), w.Flush(), w.Write(rows[128:]...), w.Close())
		if write.File {
			wantError(t, err, wire.ErrLimit, "row 128")
			continue
		}
		fixture.Must(t, err)
		wantEqual(t, mustRead[labelled](t, out.Bytes()), rows)
	}
}

func TestLargeRowsAfterSmallOnesMakeNoLargeBatch(t *testing.T) {
	type row struct {
		Flag *bool
		Run  int8
		Text string
	}
	rows := make([]row, 220)
	text := strings.Repeat("x", 1<<20)
	for i := range rows {
		if i%3 > 0 {
			rows[i].Flag = new(i%2 == 0)
		}
		if i >= 205 {
			rows[i].Text = text
		}
	}
	runs := []wire.Field{{Name: "ends", Kind: wire.Int16}, {Name: "values", Kind: wire.Int8}}
	schema := schemaOf(t, wire.Field{Name: "Flag", Kind: wire.Bool, Nullable: true},
		wire.Field{Name: "Run", Kind: wire.RunEndEncoded, Children: runs}, wire.Field{Name: "Text", Kind: wire.String})
	data := mustEncode(t, rowio.EncodeConfig{Schema: schema}, rows...)
	wantEqual(t, countBatches(t, data, 0), 2)
	if !reflect.DeepEqual(mustDecode[row](t, rowio.DecodeConfig{}, data), rows) {
		t.Error("the rows differ")
	}
}

func TestHugeRowsAreNotCopiedManyAtATime(t *testing.T) {
	rows := slices.Repeat([]one[[]byte]{{V: make([]byte, 1<<20)}}, 128)
	taken := fixture.Allocated(func() {
		w := newWriter[one[[]byte]](t, io.Discard, wire.WriteConfig{})
		fixture.Must(t, cmp.Or(w.Write(rows...), w.Close()))
	})
	if fixture.CountsAreExact() && taken > 40<<20 {
		t.Errorf("batches of 8 MiB took %d MiB", taken>>20)
	}
}

func TestAnIdleWriterLetsGoOfWhatAHugeRowTook(t *testing.T) {
	const size = 24 << 20
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	w := newWriter[one[[]byte]](t, io.Discard, wire.WriteConfig{})
	before := heap()
	fixture.Must(t, cmp.Or(w.Write(one[[]byte]{V: make([]byte, size)}), w.Close()))
	w.Reset(nil)
	if held := heap() - before; held > size/2 {
		t.Errorf("it holds %d MiB", held>>20)
	}
	var out bytes.Buffer
	rows := []one[[]byte]{{V: []byte("small")}}
	w.Reset(&out)
	fixture.Must(t, cmp.Or(w.Write(rows...), w.Close()))
	wantEqual(t, mustRead[one[[]byte]](t, out.Bytes()), rows)
}
