// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// slowStore counts its calls, and the most that overlap.
type slowStore struct {
	*bytes.Reader
	calls, inFlight, most atomic.Int64
}

func (s *slowStore) ReadAt(p []byte, offset int64) (int, error) {
	s.calls.Add(1)
	now := s.inFlight.Add(1)
	defer s.inFlight.Add(-1)
	for most := s.most.Load(); now > most; most = s.most.Load() {
		s.most.CompareAndSwap(most, now)
	}
	time.Sleep(time.Second)
	return s.Reader.ReadAt(p, offset)
}

func TestAllReadsAhead(t *testing.T) {
	const batches = 12
	want := records(t, workload.Ticks(wire.Uncompressed, batches, 5))
	var file bytes.Buffer
	w, err := ipc.NewFileWriter(&file, ipc.WithSchema(want[0].Schema()))
	fixture.Must(t, err)
	for _, b := range want {
		fixture.Must(t, w.Write(b))
	}
	fixture.Must(t, w.Close())

	for _, c := range []struct{ ahead, stopAfter int }{{0, batches}, {4, batches}, {4, 2}} {
		// The bubble fails the test if a goroutine is left, and the allocator if a body is.
		synctest.Test(t, func(t *testing.T) {
			store := &slowStore{Reader: bytes.NewReader(file.Bytes())}
			f, err := ipc.NewFileReader(store, ipc.WithReadAhead(c.ahead), ipc.WithAllocator(checked(t)))
			fixture.Must(t, err)
			store.calls.Store(0)
			var got []arrow.RecordBatch
			for b, err := range f.All() {
				fixture.Must(t, err)
				b.Retain()
				defer b.Release()
				if got = append(got, b); len(got) == c.stopAfter {
					break
				}
			}
			fixture.Must(t, f.Close())
			if values(got...) != values(want[:c.stopAfter]...) {
				t.Errorf("%+v: other values", c)
			}
			calls, most := int(store.calls.Load()), int(store.most.Load())
			if calls > min(batches, c.stopAfter+c.ahead) || most != max(c.ahead, 1) {
				t.Errorf("%+v: %d calls, %d at once", c, calls, most)
			}
		})
	}
}
