// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"bytes"
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	stock "github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/wire"
)

// Both sides read a stream, join all of its rows or every third into batches of at least
// joinedRows, and write those.
const (
	joinedRows = 8192
	keepEvery  = 3
)

func wireJoin(data []byte, filter bool) op {
	r := wire.NewReader(nil, wire.ReadConfig{})
	w := wire.NewWriter(nil, nil, wire.WriteConfig{})
	joined := wire.NewAccumulator(nil)
	var out bytes.Buffer
	var kept []int
	flush := func() {
		must(w.Write(joined.Batch()))
		joined.Clear()
	}
	return func() int {
		out.Reset()
		r.ResetBytes(data)
		schema, err := r.Schema()
		must(err)
		w.Reset(&out, schema)
		joined.Reset(schema)
		next := 0 // the next row to keep, counted from the start of the batch
		for r.Next() {
			b := r.Batch()
			if filter {
				for kept = kept[:0]; next < b.Len(); next += keepEvery {
					kept = append(kept, next)
				}
				next -= b.Len()
				must(joined.AddRows(b, kept))
			} else {
				must(joined.Add(b))
			}
			if joined.Len() >= joinedRows {
				flush()
			}
		}
		must(r.Err())
		if joined.Len() > 0 {
			flush()
		}
		must(w.Close())
		return out.Len()
	}
}

func arrowJoin(data []byte, filter bool) op {
	var src bytes.Reader
	var out bytes.Buffer
	step := 1
	if filter {
		step = keepEvery
	}
	return func() int {
		out.Reset()
		src.Reset(data)
		r, err := stock.NewReader(&src)
		must(err)
		defer r.Release()
		w := stock.NewWriter(&out, stock.WithSchema(r.Schema()))
		var waiting []arrow.RecordBatch
		first, rows := 0, 0 // of the waiting batches, in the stream
		flush := func() {
			joined := concatenate(waiting)
			if filter {
				joined = keepRows(joined, first)
			}
			must(w.Write(joined))
			joined.Release()
			waiting = waiting[:0]
			first += rows
			rows = 0
		}
		for r.Next() {
			r.RecordBatch().Retain()
			waiting = append(waiting, r.RecordBatch())
			rows += int(r.RecordBatch().NumRows())
			if rows >= joinedRows*step {
				flush()
			}
		}
		must(r.Err())
		if rows > 0 {
			flush()
		}
		must(w.Close())
		return out.Len()
	}
}

// concatenate releases the batches.
func concatenate(batches []arrow.RecordBatch) arrow.RecordBatch {
	columns, parts := make([]arrow.Array, batches[0].NumCols()), make([]arrow.Array, len(batches))
	for i := range columns {
		for k, b := range batches {
			parts[k] = b.Column(i)
		}
		var err error
		columns[i], err = array.Concatenate(parts, memory.DefaultAllocator)
		must(err)
		defer columns[i].Release()
	}
	joined := array.NewRecordBatch(batches[0].Schema(), columns, -1)
	for _, b := range batches {
		b.Release()
	}
	return joined
}

// keepRows releases b, whose first row has the given number in the stream.
func keepRows(b arrow.RecordBatch, first int) arrow.RecordBatch {
	defer b.Release()
	builder := array.NewBooleanBuilder(memory.DefaultAllocator)
	defer builder.Release()
	builder.Reserve(int(b.NumRows()))
	for row := range int(b.NumRows()) {
		builder.UnsafeAppend((first+row)%keepEvery == 0)
	}
	mask := builder.NewArray()
	defer mask.Release()
	kept, err := compute.FilterRecordBatch(context.Background(), b, mask, compute.DefaultFilterOptions())
	must(err)
	return kept
}
