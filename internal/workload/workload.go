// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package workload makes small, seeded streams in the shapes of the peer
// benchmark's, for tests and for the command's bench, which have no Python.
package workload

import (
	"bytes"
	"fmt"
	"math/rand/v2"

	"github.com/arrowwire/arrowwire/wire"
)

// Tiny is the fixed cost of a stream: one dictionary column, three rows.
func Tiny(codec wire.Codec) []byte {
	fields := []wire.Field{{Name: "s", Kind: wire.String, Nullable: true, Dictionary: wire.Dictionary{Index: wire.Int32}}}
	return stream(fields, codec, 1, 3, func(c wire.ColumnBuilder, _ *wire.Field) {
		c.Dictionary().SetStrings([]string{"foo", "bar", "baz"})
		wire.SetValues(c, []int32{0, 1, 2})
	})
}

// Ticks is a trade feed of 16 mixed columns, five with nulls, and one dictionary.
// One batch of 32 rows stands for a small request.
func Ticks(codec wire.Codec, batches, rows int) []byte {
	stamp := wire.Field{Name: "time", Kind: wire.Timestamp, Unit: wire.Microsecond, TimeZone: "UTC"}
	settled := stamp
	settled.Name, settled.Nullable = "settled", true
	fields := []wire.Field{
		{Name: "seq", Kind: wire.Int64}, stamp,
		{Name: "symbol", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int32}},
		{Name: "price", Kind: wire.Float64}, {Name: "bid", Kind: wire.Float64},
		{Name: "size", Kind: wire.Int64}, {Name: "account", Kind: wire.Int64},
		{Name: "is_buy", Kind: wire.Bool}, {Name: "kind", Kind: wire.String}, {Name: "order_id", Kind: wire.String},
		{Name: "levels", Kind: wire.List, Children: []wire.Field{{Name: "item", Kind: wire.Int32, Nullable: true}}},
		{Name: "parent", Kind: wire.Int64, Nullable: true}, {Name: "fee", Kind: wire.Float64, Nullable: true}, settled,
		{Name: "is_odd_lot", Kind: wire.Bool, Nullable: true}, {Name: "note", Kind: wire.String, Nullable: true},
	}
	return stream(fields, codec, batches, rows, random(rows))
}

// Wide has many flat columns of 100 rows, so that the cost of each dominates.
func Wide(codec wire.Codec, batches, columns int) []byte {
	fields := make([]wire.Field, columns)
	for i := range fields {
		fields[i] = wire.Field{Name: fmt.Sprintf("c%04d", i), Kind: [...]wire.Kind{wire.Int64, wire.Float64, wire.String}[i%3]}
	}
	return stream(fields, codec, batches, 100, random(100))
}

// stream panics on an error, which only a fault in this package can cause.
func stream(fields []wire.Field, codec wire.Codec, batches, rows int, fill filler) []byte {
	schema, err := wire.NewSchema(fields, nil)
	check(err)
	var out bytes.Buffer
	w, b := wire.NewWriter(&out, schema, wire.WriteConfig{Codec: codec, Level: 1}), wire.NewBuilder(schema)
	for range batches {
		for i := range fields {
			fill(b.Column(i), &fields[i])
		}
		batch, err := b.Batch(rows, wire.CheckFull)
		check(err)
		check(w.Write(batch))
	}
	check(w.Close())
	return out.Bytes()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// filler sets one column of the next batch.
type filler func(wire.ColumnBuilder, *wire.Field)

func random(rows int) filler { return source{Rand: rand.New(rand.NewPCG(1, 2)), rows: rows}.fill }

type source struct {
	*rand.Rand
	rows int
}

var words = []string{"ask", "bid", "cancel", "fill", "halt", "limit", "market", "open", "quote", "stop"}

func each[T int32 | int64 | float64 | bool | string](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func (s source) fill(c wire.ColumnBuilder, f *wire.Field) {
	if f.Nullable {
		c.SetValid(each(s.rows, func() bool { return s.IntN(5) > 0 }))
	}
	switch {
	case f.Dictionary.Index != 0:
		c.Dictionary().SetStrings(words)
		wire.SetValues(c, each(s.rows, func() int32 { return s.Int32N(int32(len(words))) }))
	case f.Kind == wire.Float64:
		wire.SetValues(c, each(s.rows, func() float64 { return float64(9000+s.IntN(2000)) / 100 }))
	case f.Kind == wire.Bool:
		c.SetBools(each(s.rows, func() bool { return s.IntN(2) == 0 }))
	case f.Kind == wire.String:
		c.SetStrings(each(s.rows, func() string { return words[s.IntN(len(words))] }))
	case f.Kind == wire.List:
		var end int32
		wire.SetOffsets(c, append([]int32{0}, each(s.rows, func() int32 { end += s.Int32N(6); return end })...))
		wire.SetValues(c.Child(0), each(int(end), func() int32 { return s.Int32N(1000) }))
	default:
		wire.SetValues(c, each(s.rows, func() int64 { return s.Int64N(100_000) }))
	}
}
