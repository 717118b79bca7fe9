// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestReuseKeepsNoOutgrownBodyPastACollection(t *testing.T) {
	const limit, batches = 4 << 20, 4
	s, err := wire.NewSchema([]wire.Field{{Kind: wire.Uint8}}, nil)
	fixture.Must(t, err)
	b, stream := wire.NewBuilder(s), wire.AppendSchema(nil, s)
	for i := range batches {
		rows := limit / batches * (i + 1)
		wire.SetValues(b.Column(0), make([]uint8, rows))
		batch, err := b.Batch(rows, wire.CheckStructure)
		fixture.Must(t, err)
		stream, err = wire.AppendBatch(stream, batch, wire.WriteConfig{})
		fixture.Must(t, err)
	}

	before := fixture.Live()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	r, err := ipc.NewReader(bytes.NewReader(stream), ipc.WithReuse(true), ipc.WithBodySizeLimit(limit))
	fixture.Must(t, err)
	defer r.Release()
	for range batches {
		if !r.Next() {
			t.Fatal(r.Err())
		}
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if held := int64(stats.HeapAlloc) - before; fixture.CountsAreExact() && held > limit+limit/4 {
		t.Errorf("%.2f times the limit is held", float64(held)/limit)
	}
}
