// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/arrowwire/arrowwire/wire"
)

func ExampleReader() {
	data, err := os.ReadFile("../testdata/corpus/valid/dict_delta.arrows")
	if err != nil {
		log.Fatal(err)
	}
	r := wire.NewReader(nil, wire.ReadConfig{})
	r.ResetBytes(data)
	for batch, err := range r.All() {
		if err != nil {
			log.Fatal(err)
		}
		column := batch.Column(0)
		fmt.Println(column.Len(), "rows,", column.Dictionary().Len(), "values, first", column.String(0))
	}
	// Output:
	// 2 rows, 2 values, first ash
	// 3 rows, 3 values, first fir
	// 2 rows, 5 values, first oak
}

func ExampleBuilder() {
	schema, err := wire.NewSchema([]wire.Field{
		{Name: "item", Kind: wire.String},
		{Name: "price", Kind: wire.Float64, Nullable: true},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	b := wire.NewBuilder(schema)
	b.Column(0).SetStrings([]string{"tea", "jam", "rye"})
	wire.SetValues(b.Column(1), []float64{2.5, 0, 4})
	b.Column(1).SetValid([]bool{true, false, true})
	batch, err := b.Batch(3, wire.CheckBounds)
	if err != nil {
		log.Fatal(err)
	}

	var file bytes.Buffer
	w := wire.NewWriter(&file, schema, wire.WriteConfig{File: true, Codec: wire.Zstd})
	if err := errors.Join(w.Write(batch), w.Close()); err != nil {
		log.Fatal(err)
	}

	f, err := wire.OpenFileBytes(file.Bytes(), wire.ReadConfig{Columns: []string{"price"}})
	if err != nil {
		log.Fatal(err)
	}
	var read wire.Batch
	if err := f.ReadBatch(0, &read); err != nil {
		log.Fatal(err)
	}
	fmt.Println(wire.Values[float64](read.Column(0)), read.Column(0).IsNull(1))
	// Output: [2.5 0 4] true
}

func ExampleError() {
	data, err := os.ReadFile("../testdata/corpus/invalid/offset_decreasing.bin")
	if err != nil {
		log.Fatal(err)
	}
	r := wire.NewReader(bytes.NewReader(data), wire.ReadConfig{})
	fmt.Println(r.Next(), errors.Is(r.Err(), wire.ErrInvalid))
	fmt.Println(r.Err())
	// Output:
	// false true
	// arrowwire: batch 0 at byte 176, column "s": offset 2 decreases (1 after 5)
}

func ExampleAccumulator() {
	data, err := os.ReadFile("../testdata/corpus/valid/dict_delta.arrows")
	if err != nil {
		log.Fatal(err)
	}
	r := wire.NewReader(bytes.NewReader(data), wire.ReadConfig{})
	schema, err := r.Schema()
	if err != nil {
		log.Fatal(err)
	}

	firstRows := wire.NewAccumulator(schema)
	for batch, err := range r.All() {
		if err == nil {
			err = firstRows.AddRows(batch, []int{0})
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	column := firstRows.Batch().Column(0)
	fmt.Println(firstRows.Len(), column.String(0), column.String(1), column.String(2))
	// Output: 3 ash fir oak
}

func ExampleProjection() {
	schema, err := wire.NewSchema([]wire.Field{{Name: "item", Kind: wire.String}, {Name: "count", Kind: wire.Int32}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	b := wire.NewBuilder(schema)
	b.Column(0).SetStrings([]string{"tea", "jam"})
	wire.SetValues(b.Column(1), []int32{3, 5})
	batch, err := b.Batch(2, wire.CheckBounds)
	if err != nil {
		log.Fatal(err)
	}

	counts, err := wire.NewProjection(schema, schema.Index("count"))
	if err != nil {
		log.Fatal(err)
	}
	narrow, err := counts.Apply(batch)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(narrow.NumColumns(), wire.Values[int32](narrow.Column(0)))
	// Output: 1 [3 5]
}
