// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// eachBatch reads a stream or a file into memory that the next batch overwrites.
func eachBatch(t *testing.T, data []byte, visit func(*wire.Batch)) {
	t.Helper()
	batches := wire.NewReader(bytes.NewReader(data), wire.ReadConfig{}).All()
	if fixture.IsFile(data) {
		file, err := wire.OpenFile(bytes.NewReader(data), int64(len(data)), wire.ReadConfig{})
		fixture.Must(t, err)
		batches = file.All()
	}
	for b, err := range batches {
		fixture.Must(t, err)
		visit(b)
	}
}

func TestBridgeKeepsEveryValueBothWays(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		var bridge ipc.Bridge
		defer bridge.Release()
		var kept []arrow.RecordBatch
		var want []byte
		eachBatch(t, in.Data, func(whole *wire.Batch) {
			for _, b := range []*wire.Batch{whole, whole.Slice(whole.Len()/3, whole.Len()-whole.Len()/4)} {
				text := canon.AppendWire(nil, b)
				want = append(want, text...)
				copied, err := bridge.FromWire(b)
				fixture.Must(t, err)
				kept = append(kept, copied)

				borrowed, err := bridge.BorrowFromWire(b)
				fixture.Must(t, err)
				back, err := bridge.ToWire(borrowed)
				fixture.Must(t, err)
				if values(borrowed) != string(text) || !bytes.Equal(canon.AppendWire(nil, back), text) {
					t.Error("a borrowed batch, or its view, has other values")
				}
				borrowed.Release()
			}
		})
		if values(kept...) != string(want) {
			t.Error("the copies did not outlive their reader")
		}
	})
}

func TestBridgeKeepsSchemas(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		eachBatch(t, in.Data, func(b *wire.Batch) {
			theirs, err := ipc.SchemaFromWire(b.Schema())
			fixture.Must(t, err)
			back, err := ipc.SchemaToWire(theirs)
			fixture.Must(t, err)
			fixture.Must(t, back.Check(b.Schema()))
			if !slices.Equal(back.Metadata(), b.Schema().Metadata()) {
				t.Errorf("got the metadata %q, want %q", back.Metadata(), b.Schema().Metadata())
			}
		})
	})
}

func TestAllocationsOfAWarmBridge(t *testing.T) {
	// arrow-go makes an array for a dictionary's indexes, and a borrowed dictionary needs a new Data.
	const forADictionary = 4
	for limit, stream := range map[int][]byte{0: workload.Wide(wire.Uncompressed, 1, 10), forADictionary: workload.Ticks(wire.Uncompressed, 1, 100)} {
		var bridge ipc.Bridge
		rec := records(t, stream)[0]
		fixture.AtMost(t, 0, "ToWire", func() {
			_, err := bridge.ToWire(rec)
			fixture.Must(t, err)
		})
		fixture.SkipUnlessSlabsAreFree(t)
		eachBatch(t, stream, func(b *wire.Batch) {
			fixture.AtMost(t, limit, "BorrowFromWire", func() {
				borrowed, err := bridge.BorrowFromWire(b)
				fixture.Must(t, err)
				borrowed.Release()
			})
		})
	}
}

func TestBridgeRefusesNil(t *testing.T) {
	var bridge ipc.Bridge
	_, err := bridge.ToWire(nil)
	wantError(t, err, wire.ErrInvalid, "batch")
	_, err = bridge.FromWire(nil)
	wantError(t, err, wire.ErrInvalid, "batch")
}
