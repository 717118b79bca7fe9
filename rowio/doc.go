// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package rowio converts between Go structs and Arrow batches.
//
// [Read] and [Write] handle a whole stream or file. [Reader] and [Writer] do so with
// settings and limits, and a row at a time. [Decoder] and [Encoder] handle one
// [wire.Batch] at a time, from any reader and for any writer. A row is a struct, a
// pointer to one, a []any or a map[string]any.
//
// A field's tag gives its column's name, and then any options:
//
//	type Trade struct {
//		Time   time.Time `arrow:"time,timestamp(us)"`
//		Symbol string    `arrow:"symbol,dict"`
//		Fee    *float64  `arrow:"fee"`
//		Cache  []byte    `arrow:"-"`
//	}
//
// The options are dict, view, large, text, uuid, date32, date64, time32, time64,
// timestamp, timestamp(unit), timestamp(unit,zone) and decimal(precision,scale).
// docs/structs.md has the table of types.
//
// A value is converted exactly or not at all, unless its tag or TimePrecision asks for a
// coarser time. What cannot be converted is an [Error] that names its column, field and row.
package rowio

// A Go type is described once as a shape (shape*.go). A shape and a schema compile
// to a tree of readers (decode_*.go) or writers (encode_*.go). Each of those is a
// typed loop over one column, and is given at most blockRows rows at a time.

// blockRows is few enough rows to stay in the processor's cache while each of
// their fields is visited in turn.
const blockRows = 128
