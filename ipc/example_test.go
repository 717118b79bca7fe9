// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func prices() arrow.RecordBatch {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "item", Type: arrow.BinaryTypes.String},
		{Name: "price", Type: arrow.PrimitiveTypes.Float64},
	}, nil)
	const rows = `[{"item": "tea", "price": 2.5}, {"item": "jam", "price": 4}]`
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
	if err != nil {
		log.Fatal(err)
	}
	return batch
}

func Example() {
	var stream bytes.Buffer
	w := ipc.NewWriter(&stream, ipc.WithZstd())
	if err := errors.Join(w.Write(prices()), w.Close()); err != nil {
		log.Fatal(err)
	}

	r, err := ipc.NewReader(&stream, ipc.WithColumns("price"))
	if err != nil {
		log.Fatal(err)
	}
	defer r.Release()
	for batch, err := range r.All() {
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(batch.Column(0))
	}
	// Output: [2.5 4]
}

func ExampleDecoder() {
	batch := prices()
	schemaBlob, schemaErr := ipc.AppendSchema(nil, batch.Schema())
	batchBlob, batchErr := ipc.AppendBatch(nil, batch)
	if err := errors.Join(schemaErr, batchErr); err != nil {
		log.Fatal(err)
	}

	d, err := ipc.NewDecoder(schemaBlob)
	if err != nil {
		log.Fatal(err)
	}
	defer d.Release()
	decoded, err := d.Decode(batchBlob)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer decoded.Release()
	fmt.Println(decoded.Column(0))
	// Output: ["tea" "jam"]
}

func ExampleBridge() {
	var bridge ipc.Bridge
	defer bridge.Release()
	view, err := bridge.ToWire(prices())
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(wire.Values[float64](view.Column(1)))

	second, err := bridge.FromWire(view.Slice(1, 2))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer second.Release()
	fmt.Println(second.Column(0))
	// Output:
	// [2.5 4]
	// ["jam"]
}
