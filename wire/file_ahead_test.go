// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

// store is a file whose every call waits. The tests run on synctest's clock, so a duration
// counts rounds of calls, and a goroutine that is left behind fails them.
type store struct {
	data   []byte
	before func(offset int64) error

	mu                               sync.Mutex
	calls, bytes, inFlight, mostOpen int
}

const roundTrip = 20 * time.Millisecond

func (s *store) ReadAt(dst []byte, offset int64) (int, error) {
	s.mu.Lock()
	s.calls++
	s.bytes += len(dst)
	s.inFlight++
	s.mostOpen = max(s.mostOpen, s.inFlight)
	s.mu.Unlock()
	time.Sleep(roundTrip)
	s.mu.Lock()
	s.inFlight--
	s.mu.Unlock()
	if s.before != nil {
		if err := s.before(offset); err != nil {
			return 0, err
		}
	}
	return bytes.NewReader(s.data).ReadAt(dst, offset)
}

// open leaves the counts at zero.
func (s *store) open(t *testing.T, cfg wire.ReadConfig) *wire.File {
	t.Helper()
	f, err := wire.OpenFile(s, int64(len(s.data)), cfg)
	fixture.Must(t, err)
	if s.calls > 3+f.NumDictionaries() {
		t.Errorf("opening took %d calls", s.calls)
	}
	s.calls, s.bytes, s.mostOpen = 0, 0, 0
	return f
}

const storedBatches, storedRows = 48, 2100 // so that a skipped column parts two ranges

// storedFile has the columns c0 to c4. Every row holds ten times its batch, plus its column.
func storedFile(t *testing.T) []byte {
	fields, _ := numbered(fieldOf("c", wire.Int64), 5)
	b := wire.NewBuilder(schemaOf(t, fields...))
	var out bytes.Buffer
	w := wire.NewWriter(&out, b.Schema(), wire.WriteConfig{File: true})
	for batch := range storedBatches {
		for i := range fields {
			wire.SetValues(b.Column(i), slices.Repeat([]int64{int64(10*batch + i)}, storedRows))
		}
		fixture.Must(t, w.Write(built(t, b, storedRows)))
	}
	fixture.Must(t, w.Close())
	return out.Bytes()
}

func wantStoredBatch(t *testing.T, b *wire.Batch, batch int) {
	t.Helper()
	for i, field := range b.Schema().Fields() {
		values, want := wire.Values[int64](b.Column(i)), int64(10*batch+int(field.Name[1]-'0'))
		if len(values) != storedRows || values[0] != want || values[storedRows-1] != want {
			t.Fatalf("batch %d, %s starts with %d", batch, field.Name, values[0])
		}
	}
}

var threeOfFive = []string{"c0", "c2", "c4"}

func TestReadAheadSavesRoundsAndReadsNoMore(t *testing.T) {
	data := storedFile(t)
	for callsEach, columns := range map[int][]string{1: nil, 4: threeOfFive} {
		synctest.Test(t, func(t *testing.T) {
			var bytesRead int
			for _, ahead := range []int{0, 3, 16} {
				s := &store{data: data}
				f := s.open(t, wire.ReadConfig{Columns: columns, ReadAhead: ahead})
				start, batches := time.Now(), 0
				for b, err := range f.All() {
					fixture.Must(t, err)
					wantStoredBatch(t, b, batches)
					batches++
				}
				if ahead == 0 {
					bytesRead = s.bytes
				}
				rounds, bound := int(time.Since(start)/roundTrip), max(1, ahead)
				if batches != storedBatches || s.calls != callsEach*batches || s.bytes != bytesRead || s.mostOpen != bound || rounds > s.calls/bound*5/4 {
					t.Errorf("%v, %d ahead: %d batches in %d rounds of up to %d; %d calls, %d bytes", columns, ahead, batches, rounds, s.mostOpen, s.calls, s.bytes)
				}
			}
		})
	}
}

func TestReadBatchReadsItsRangesAtOnce(t *testing.T) {
	data := storedFile(t)
	synctest.Test(t, func(t *testing.T) {
		f := (&store{data: data}).open(t, wire.ReadConfig{Columns: threeOfFive, ReadAhead: 4})
		start := time.Now()
		var b wire.Batch
		fixture.Must(t, f.ReadBatch(7, &b))
		wantStoredBatch(t, &b, 7)
		wantEqual(t, "the rounds", time.Since(start)/roundTrip, 2)
	})
}

// countedAllocator knows how many of its allocations are live.
type countedAllocator struct{ live atomic.Int64 }

func (c *countedAllocator) Retain()  { c.live.Add(1) }
func (c *countedAllocator) Release() { c.live.Add(-1) }
func (c *countedAllocator) Allocate(size int) ([]byte, wire.Owner, error) {
	c.Retain()
	data, _, err := wire.HeapAllocator{}.Allocate(size)
	return data, c, err
}

func TestAScanIsBoundedAndLeavesNothingBehind(t *testing.T) {
	const ahead = 4
	data := storedFile(t)
	for _, columns := range [][]string{nil, threeOfFive} {
		synctest.Test(t, func(t *testing.T) {
			var memory countedAllocator
			s := &store{data: data}
			f := s.open(t, wire.ReadConfig{Columns: columns, ReadAhead: ahead, Allocator: &memory})
			batch := 10
			for b, err := range f.Range(batch, storedBatches) {
				fixture.Must(t, err)
				if batch == 13 {
					break
				}
				time.Sleep(100 * roundTrip) // a slow caller
				wantStoredBatch(t, b, batch)
				wantEqual(t, "the batches in memory", memory.live.Load(), 1+ahead)
				batch++
			}
			calls := s.calls
			time.Sleep(100 * roundTrip)
			f.Close()
			if s.inFlight != 0 || s.calls != calls || memory.live.Load() != 0 {
				t.Errorf("%v: %d calls came after the loop, and %d allocations are live", columns, s.calls-calls, memory.live.Load())
			}
		})
	}
}

func TestErrorsOfAScanComeInOrder(t *testing.T) {
	data, refused := storedFile(t), errors.New("slow down")
	half := int64(len(data) / 2)
	for text, fail := range map[string]func() error{"slow down": func() error { return refused }, "panic: slow down": func() error { panic(refused) }} {
		for _, columns := range [][]string{nil, threeOfFive} {
			synctest.Test(t, func(t *testing.T) {
				s := &store{data: data}
				f := s.open(t, wire.ReadConfig{Columns: columns, ReadAhead: 16})
				s.before = func(offset int64) error {
					if offset > half-8*storedRows {
						return fail()
					}
					time.Sleep(time.Duration(half - offset)) // so that later calls end first
					return nil
				}
				batches, last := 0, error(nil)
				for b, err := range f.All() {
					if last = err; err == nil {
						wantStoredBatch(t, b, batches)
						batches++
					}
				}
				if located, ok := errors.AsType[*wire.Error](last); !ok || located.Batch != batches || batches != storedBatches/2 {
					t.Fatalf("%v, after %d batches", last, batches)
				}
				wantError(t, last, last, text)
			})
		}
	}
}

func TestClosingAFileEndsItsScan(t *testing.T) {
	data := storedFile(t)
	for _, ahead := range []int{0, 4} {
		synctest.Test(t, func(t *testing.T) {
			f := (&store{data: data}).open(t, wire.ReadConfig{ReadAhead: ahead})
			var last error
			for _, last = range f.All() {
				f.Close()
			}
			wantError(t, last, wire.ErrInvalid, "closed or reset")
		})
	}
}

func TestBatchLenReadsOnlyMetadata(t *testing.T) {
	file := &meteredFile{data: storedFile(t)}
	f := file.open(t, wire.ReadConfig{})
	*file = meteredFile{data: file.data}
	if rows, err := f.BatchLen(5); err != nil || rows != storedRows || file.requests != 1 || file.bytes > 512 {
		t.Errorf("%d rows from %d bytes in %d calls: %v", rows, file.bytes, file.requests, err)
	}
	_, err := f.BatchLen(storedBatches)
	wantError(t, err, wire.ErrInvalid, fmt.Sprint("no batch ", storedBatches))
}

func TestEveryFileReadsTheSameAhead(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) {
		if !fixture.IsFile(in.Data) {
			return
		}
		want, file := mustRead(t, in.Data), &meteredFile{data: in.Data}
		if f := file.open(t, wire.ReadConfig{}); file.requests > 3+f.NumDictionaries() {
			t.Errorf("opening took %d calls", file.requests)
		}
		f, err := wire.OpenFile(bytes.NewReader(in.Data), int64(len(in.Data)), wire.ReadConfig{ReadAhead: 2})
		fixture.Must(t, err)
		for b, err := range f.All() {
			fixture.Must(t, err)
			wantEqual(t, "a batch", valuesOf(b), valuesOf(want[0]))
			want = want[1:]
		}
		wantEqual(t, "the batches left", len(want), 0)
	})
}
