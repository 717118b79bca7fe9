// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio_test

import (
	"bytes"
	"cmp"
	"io"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/rowio"
	"github.com/arrowwire/arrowwire/wire"
)

func newReader[T any](t testing.TB, src io.Reader, decode rowio.DecodeConfig, read wire.ReadConfig) *rowio.Reader[T] {
	t.Helper()
	r, err := rowio.NewReader[T](src, decode, read)
	fixture.Must(t, err)
	return r
}

func pipeOf(data []byte) io.Reader { return struct{ io.Reader }{bytes.NewReader(data)} }

// inBatches writes rows in batches of the given size.
func inBatches[T any](t testing.TB, rows []T, size int, cfg wire.WriteConfig) []byte {
	t.Helper()
	var out bytes.Buffer
	w := newWriter[T](t, &out, cfg)
	for batch := range slices.Chunk(rows, size) {
		fixture.Must(t, cmp.Or(w.Write(batch...), w.Flush()))
	}
	fixture.Must(t, w.Close())
	return out.Bytes()
}

func TestALoopGoesOnWhereAnotherBrokeOff(t *testing.T) {
	want := orders(0, 3000)
	r := newReader[order](t, nil, rowio.DecodeConfig{}, wire.ReadConfig{ReadAhead: 3})
	wantError(t, errOf(collect(r.All())), wire.ErrInvalid, "no source")
	for _, file := range []bool{false, true} {
		data := inBatches(t, want, 1400, wire.WriteConfig{File: file})
		for _, src := range []io.Reader{bytes.NewReader(data), pipeOf(data)} {
			r.Reset(src)
			var got []order
			for range len(want)/500 + 1 {
				for row, err := range r.All() {
					fixture.Must(t, err)
					got = append(got, row)
					if len(got)%500 == 0 {
						break
					}
				}
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("file: %v, from %T: the %d rows differ", file, src, len(got))
			}
		}
	}
}

func TestAReaderHonoursItsLimits(t *testing.T) {
	rows := orders(0, 2000)
	for _, file := range []bool{false, true} {
		data := write(t, rows, wire.WriteConfig{File: file})
		for _, open := range []func([]byte) io.Reader{pipeOf, func(b []byte) io.Reader { return bytes.NewReader(b) }} {
			r := newReader[order](t, open(data), rowio.DecodeConfig{}, wire.ReadConfig{Limits: wire.Limits{BodySize: 1000}})
			wantError(t, errOf(collect(r.All())), wire.ErrLimit)
			r = newReader[order](t, open(data), rowio.DecodeConfig{MemoryLimit: 4800 * strconv.IntSize}, wire.ReadConfig{})
			wantError(t, errOf(collect(r.All())), wire.ErrLimit, "MemoryLimit")
		}
	}
	stream := write(t, rows, wire.WriteConfig{})
	r := newReader[order](t, pipeOf(stream[:len(stream)-8]), rowio.DecodeConfig{}, wire.ReadConfig{RequireEnd: true})
	wantError(t, errOf(collect(r.All())), wire.ErrTruncated)
}

func TestAReaderNamesTheRowAmongAllThatItHasRead(t *testing.T) {
	rows := make([]one[int], 100_000)
	rows[99_000].V = 300
	r := newReader[struct {
		V   uint8    `arrow:"v"`
		Pad [64]byte `arrow:"-"`
	}](t, pipeOf(write(t, rows, wire.WriteConfig{})), rowio.DecodeConfig{}, wire.ReadConfig{})
	for range 2 {
		wantError(t, errOf(collect(r.All())), wire.ErrInvalid, "row 99000")
	}
}

func TestAReaderShowsASchemaThatItsTypeDoesNotSuit(t *testing.T) {
	r := newReader[one[int]](t, pipeOf(write[order](t, nil, wire.WriteConfig{})), rowio.DecodeConfig{}, wire.ReadConfig{})
	schema, err := r.Schema()
	fixture.Must(t, err)
	wantEqual(t, schema.String(), newEncoder[order](t, nil).Schema().String())
	wantError(t, errOf(collect(r.All())), wire.ErrInvalid, `column "v"`, "Lenient")
}

// slowStore counts the most calls that it has had at once.
type slowStore struct {
	*bytes.Reader
	mutex        sync.Mutex
	active, most int
}

func (s *slowStore) ReadAt(b []byte, at int64) (int, error) {
	s.count(1)
	defer s.count(-1)
	time.Sleep(5 * time.Millisecond)
	return s.Reader.ReadAt(b, at)
}

func (s *slowStore) count(change int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.active += change
	s.most = max(s.most, s.active)
}

func TestAReaderReadsAheadInAFile(t *testing.T) {
	want := orders(0, 80)
	data := inBatches(t, want, 10, wire.WriteConfig{File: true})
	for _, calls := range []int{0, 4} {
		store := &slowStore{Reader: bytes.NewReader(data)}
		got, err := collect(newReader[order](t, store, rowio.DecodeConfig{}, wire.ReadConfig{ReadAhead: calls}).All())
		fixture.Must(t, err)
		wantEqual(t, got, want)
		if store.most > max(1, calls) || calls > 0 && store.most < 2 {
			t.Errorf("ReadAhead %d had %d calls in flight", calls, store.most)
		}
	}
}

func TestReadingAllocatesOnlyForTheValues(t *testing.T) {
	for _, file := range []bool{false, true} {
		data := write(t, orders(0, 30), wire.WriteConfig{File: file})
		var src bytes.Reader
		rows := 0
		kept := newReader[order](t, nil, rowio.DecodeConfig{Borrow: true}, wire.ReadConfig{})
		fixture.AtMost(t, 0, "a kept Reader that borrows", func() {
			src.Reset(data)
			kept.Reset(&src)
			rows = 0
			for range kept.All() {
				rows++
			}
		})
		wantEqual(t, rows, 30)
		fixture.AtMost(t, 4, "Read", func() {
			src.Reset(data)
			rows = 0
			for range rowio.Read[order](&src) {
				rows++
			}
		})
		wantEqual(t, rows, 30)
	}
}

func TestReadsOfOneTypeNestAndLeaveNothingBehind(t *testing.T) {
	outer, inner := write(t, orders(0, 3), wire.WriteConfig{}), write(t, orders(50, 2), wire.WriteConfig{File: true})
	var got []order
	for row, err := range rowio.Read[order](bytes.NewReader(outer)) {
		fixture.Must(t, err)
		got = append(got, row)
		for range rowio.Read[order](bytes.NewReader(outer)) {
			break
		}
		wantEqual(t, mustRead[order](t, inner), orders(50, 2))
	}
	wantEqual(t, got, orders(0, 3))
}

// touchy panics at some text.
type touchy struct{ text string }

func (v *touchy) UnmarshalText(text []byte) error {
	if string(text) == "panic" {
		panic("touched")
	}
	v.text = string(text)
	return nil
}

func TestNoHalfDecodedRowFollowsAPanic(t *testing.T) {
	data := write(t, []one[string]{{V: "a"}, {V: "panic"}, {V: "c"}}, wire.WriteConfig{})
	r := newReader[one[touchy]](t, pipeOf(data), rowio.DecodeConfig{}, wire.ReadConfig{})
	for range 2 {
		func() {
			defer func() { wantEqual(t, recover(), any("touched")) }()
			for row := range r.All() {
				t.Errorf("got %q", row.V.text)
			}
		}()
	}
}
