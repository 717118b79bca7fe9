// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// The big-endian gold files are older than views and month-day-nano intervals.

func encodeAs(t *testing.T, order binary.ByteOrder, value any) []byte {
	b, err := binary.Append(nil, order, value)
	fixture.Must(t, err)
	return b
}

// bigEndianStream returns a stream of one column, as a big-endian host writes it.
// Only the column's first buffer after validity, from values, depends on byte order.
func bigEndianStream(t *testing.T, kind wire.Kind, rows int, values any, data ...[]byte) []byte {
	schema := mustSchema(t, wire.Field{Name: "c", Kind: kind})
	little := encodeAs(t, binary.LittleEndian, values)
	builder := wire.NewBuilder(schema)
	builder.Column(0).SetBuffers(rows, 0, 0, slices.Concat([][]byte{nil, little}, data)...)
	stream, err := wire.AppendBatch(wire.AppendSchema(nil, schema.AsBigEndian()), mustBatch(t, builder, rows), wire.WriteConfig{})
	fixture.Must(t, err)
	if bytes.Count(stream, little) != 1 {
		t.Fatal("the values are not in the stream as they were given")
	}
	return bytes.Replace(stream, little, encodeAs(t, binary.BigEndian, values), 1)
}

func TestBigEndianIntervalsAreSwappedPartByPart(t *testing.T) {
	intervals := []struct {
		months, days int32
		nanoseconds  int64
	}{
		{months: 1, days: 2, nanoseconds: 3},
		{months: -14, days: 0x01020304, nanoseconds: 0x05060708090a0b0c},
	}
	want := "01000000" + "02000000" + "0300000000000000," + "f2ffffff" + "04030201" + "0c0b0a0908070605,\n"
	readsBack(t, bigEndianStream(t, wire.IntervalMonthDayNano, len(intervals), intervals), result{batches: []string{want}})
}

func TestBigEndianViewsKeepTheirText(t *testing.T) {
	type inlineView struct {
		size int32
		text [12]byte
	}
	type longView struct {
		size           int32
		prefix         [4]byte
		buffer, offset int32
	}
	const twelve, thirteen, longer = "twelve bytes", "thirteen long", "in the second buffer"
	views := struct {
		empty, twelve    inlineView
		thirteen, longer longView
	}{
		twelve:   inlineView{size: 12, text: [12]byte([]byte(twelve))},
		thirteen: longView{size: 13, prefix: [4]byte([]byte(thirteen))},
		longer:   longView{size: int32(len(longer)), prefix: [4]byte([]byte(longer)), buffer: 1, offset: 3},
	}
	want := fmt.Sprintf(",%x,%x,%x,\n", twelve, thirteen, longer)
	for _, kind := range []wire.Kind{wire.StringView, wire.BinaryView} {
		readsBack(t, bigEndianStream(t, kind, 4, views, []byte(thirteen), []byte("..."+longer)), result{batches: []string{want}})
	}
}
