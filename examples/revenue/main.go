// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Command revenue adds up the "price" column of the Arrow stream on standard input:
//
//	go run ./examples/revenue < testdata/corpus/valid/everyday_pyarrow.arrows
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/arrowwire/arrowwire/wire"
)

func revenue(r *wire.Reader, stream io.Reader) (sum float64, _ error) {
	r.Reset(stream)
	for batch, err := range r.All() {
		if err != nil {
			return 0, err
		}
		prices := batch.Column(batch.Schema().Index("price"))
		for row, price := range wire.Values[float64](prices) {
			if !prices.IsNull(row) {
				sum += price
			}
		}
	}
	return sum, nil
}

func main() {
	// Naming the column skips the others, and makes its absence an error.
	r := wire.NewReader(nil, wire.ReadConfig{Columns: []string{"price"}})
	sum, err := revenue(r, os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", sum)
}
