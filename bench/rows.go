// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"bytes"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/array/arreflect"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/arrowwire/arrowwire/internal/contender"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func rowioRead(data []byte, cfg rowio.DecodeConfig) op {
	r := wire.NewReader(nil, wire.ReadConfig{})
	d, err := rowio.NewDecoder[workload.Trade](cfg)
	must(err)
	var trades []workload.Trade
	return func() (rows int) {
		r.ResetBytes(data)
		for r.Next() {
			trades, err = d.Decode(trades[:0], r.Batch())
			must(err)
			rows += len(trades)
		}
		must(r.Err())
		return rows
	}
}

// rowioReadOnce keeps nothing of rowio's, as a handler that calls Read does.
func rowioReadOnce(data []byte) op {
	var src bytes.Reader
	return func() (rows int) {
		src.Reset(data)
		for _, err := range rowio.Read[workload.Trade](&src) {
			must(err)
			rows++
		}
		return rows
	}
}

func arreflectRead(data []byte) op {
	var src bytes.Reader
	return func() (rows int) {
		src.Reset(data)
		for b := range contender.Batches(stock.NewReader(&src)) {
			trades, err := arreflect.RecordToSlice[workload.Trade](b)
			must(err)
			rows += len(trades)
		}
		return rows
	}
}

// tradesByBatch gives both writers the very same structs.
func tradesByBatch(data []byte) (batches [][]workload.Trade) {
	for _, record := range records(data) {
		trades, err := arreflect.RecordToSlice[workload.Trade](record)
		must(err)
		batches = append(batches, trades)
	}
	return batches
}

func rowioWrite(data []byte) op {
	batches := tradesByBatch(data)
	e, err := rowio.NewEncoder[workload.Trade](rowio.EncodeConfig{})
	must(err)
	var out bytes.Buffer
	w := wire.NewWriter(nil, nil, wire.WriteConfig{})
	return func() int {
		out.Reset()
		w.Reset(&out, e.Schema())
		for _, trades := range batches {
			b, err := e.Encode(trades)
			must(err)
			must(w.Write(b))
		}
		must(w.Close())
		return out.Len()
	}
}

// rowioWriteOnce keeps nothing of rowio's, as a handler that calls Write does.
func rowioWriteOnce(data []byte) op {
	trades := slices.Concat(tradesByBatch(data)...)
	var out bytes.Buffer
	return func() int {
		out.Reset()
		must(rowio.Write(&out, trades, wire.WriteConfig{}))
		return out.Len()
	}
}

func arreflectWrite(data []byte) op {
	batches := tradesByBatch(data)
	var out bytes.Buffer
	return func() int {
		out.Reset()
		w := stock.NewWriter(&out)
		for _, trades := range batches {
			record, err := arreflect.RecordFromSlice(trades, nil)
			must(err)
			must(w.Write(record))
			record.Release()
		}
		must(w.Close())
		return out.Len()
	}
}
