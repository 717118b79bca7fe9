// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func Example() {
	type Trade struct {
		Time   time.Time `arrow:"time"`
		Symbol string    `arrow:"symbol,dict"`
		Price  float64   `arrow:"price"`
		Fee    *float64  `arrow:"fee"`
	}
	trades := []Trade{{Time: time.Date(2026, 3, 4, 9, 30, 0, 0, time.UTC), Symbol: "ACME", Price: 12.5}}

	var stream bytes.Buffer
	if err := rowio.Write(&stream, trades, wire.WriteConfig{Codec: wire.Zstd}); err != nil {
		log.Fatal(err)
	}
	for trade, err := range rowio.Read[Trade](&stream) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(trade)
	}
	// Output: {2026-03-04 09:30:00 +0000 UTC ACME 12.5 <nil>}
}

func ExampleDecoder() {
	type Sent struct{ Size int64 }
	type Wanted struct{ Size uint8 }
	encoder, err := rowio.NewEncoder[Sent](rowio.EncodeConfig{})
	if err != nil {
		log.Fatal(err)
	}
	decoder, err := rowio.NewDecoder[Wanted](rowio.DecodeConfig{Borrow: true})
	if err != nil {
		log.Fatal(err)
	}
	var rows []Wanted
	for _, size := range []int64{200, 300} {
		batch, err := encoder.Encode([]Sent{{Size: size}})
		if err != nil {
			log.Fatal(err)
		}
		rows, err = decoder.Decode(rows[:0], batch)
		fmt.Println(rows, err)
	}
	// Output:
	// [{200}] <nil>
	// [] arrowwire: row 0, column "Size", field Wanted.Size: 300 does not fit uint8
}
