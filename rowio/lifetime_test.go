// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

type order struct {
	ID     string
	Symbol string `arrow:",dict"`
	Blob   []byte
	Levels []int32
	Note   *string
	Legs   []*leg
}

type leg struct{ Venue string }

func orders(first, n int) []order {
	rows := make([]order, n)
	for i := range rows {
		id := fmt.Sprint("order ", first+i)
		rows[i] = order{ID: id, Symbol: fmt.Sprint("S", i%7), Blob: []byte(id), Levels: []int32{int32(first), int32(i)}, Legs: []*leg{nil, {Venue: id}}}
		if i%3 == 0 {
			rows[i].Note = &id
		}
	}
	return rows
}

func TestDecodedValuesOwnTheirMemory(t *testing.T) {
	d := newDecoder[order](t, rowio.DecodeConfig{})
	var rows, want []order
	for first := 0; first < 900; first += 300 {
		data := write(t, orders(first, 300), wire.WriteConfig{})
		var err error
		rows, err = d.Decode(rows, firstBatch(t, data))
		fixture.Must(t, err)
		want = append(want, orders(first, 300)...)
		clear(data)
		runtime.GC()
	}
	wantEqual(t, rows, want)
}

func TestAppendingToOneRowTouchesNoOther(t *testing.T) {
	for _, borrow := range []bool{false, true} {
		rows, err := newDecoder[order](t, rowio.DecodeConfig{Borrow: borrow}).Decode(nil, firstBatch(t, write(t, orders(0, 9), wire.WriteConfig{})))
		fixture.Must(t, err)
		for _, row := range rows {
			row.Blob, row.Levels, row.Legs = append(row.Blob, 'x'), append(row.Levels, -1), append(row.Legs, new(leg))
		}
		wantEqual(t, rows, orders(0, 9))
	}
}

func TestABatchSharesNothingWithItsRows(t *testing.T) {
	rows := orders(0, 5)
	b, err := newEncoder[order](t, nil).Encode(rows)
	fixture.Must(t, err)
	for _, row := range rows {
		clear(row.Blob)
		clear(row.Levels)
	}
	got, err := newDecoder[order](t, rowio.DecodeConfig{}).Decode(nil, b)
	fixture.Must(t, err)
	wantEqual(t, got, orders(0, 5))
}

func TestAllocationsDoNotFollowTheRows(t *testing.T) {
	rows := orders(0, 5000)
	e := newEncoder[order](t, nil)
	var b *wire.Batch
	var err error
	fixture.AtMost(t, 0, "Encode", func() { b, err = e.Encode(rows) })
	fixture.Must(t, err)
	for borrow, limit := range map[bool]int{true: 0, false: 6} {
		d, got := newDecoder[order](t, rowio.DecodeConfig{Borrow: borrow}), make([]order, len(rows))
		fixture.AtMost(t, limit, fmt.Sprint("Decode, borrowing: ", borrow), func() { got, err = d.Decode(got[:0], b) })
		fixture.Must(t, err)
		wantEqual(t, got, rows)
	}
}

func TestAGrowingDictionaryIsSentOnce(t *testing.T) {
	type row struct {
		V string `arrow:",dict"`
	}
	e := newEncoder[row](t, nil)
	var out bytes.Buffer
	w := wire.NewWriter(&out, e.Schema(), wire.WriteConfig{DictionaryDeltas: true})
	var want []row
	for i := range 20 {
		rows := []row{{V: "the first"}, {V: fmt.Sprint("value ", i)}}
		b, err := e.Encode(rows)
		fixture.Must(t, err)
		fixture.Must(t, w.Write(b))
		want = append(want, rows...)
	}
	fixture.Must(t, w.Close())
	wantEqual(t, bytes.Count(out.Bytes(), []byte("the first")), 1)
	wantEqual(t, mustRead[row](t, out.Bytes()), want)
}

func TestWriteSplitsByRowsAndBySizeWithoutDeltas(t *testing.T) {
	type row struct {
		Key  int32 `arrow:",dict"`
		Text string
	}
	long := strings.Repeat("x", 1<<20)
	for _, c := range []struct {
		rows, batches int
		text          string
	}{{rows: 70_000, batches: 2}, {rows: 20, batches: 3, text: long}, {}} {
		var rows []row
		for i := range c.rows {
			rows = append(rows, row{Key: int32(i), Text: c.text})
		}
		data := write(t, rows, wire.WriteConfig{File: true})
		f, err := wire.OpenFileBytes(data, wire.ReadConfig{})
		fixture.Must(t, err)
		wantEqual(t, f.NumBatches(), c.batches)
		wantEqual(t, f.NumDictionaries(), min(1, c.batches))
		wantEqual(t, mustRead[row](t, data), rows)
	}
}
