// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"io"
	"runtime"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// interrupted runs a hook within a Read or a Write, as another goroutine might
// while that blocks.
type interrupted struct {
	io.ReadWriter
	hook func()
}

func (s *interrupted) interrupt() {
	if hook := s.hook; hook != nil {
		s.hook = nil
		hook()
	}
}

func (s *interrupted) Read(p []byte) (int, error)  { s.interrupt(); return s.ReadWriter.Read(p) }
func (s *interrupted) Write(p []byte) (int, error) { s.interrupt(); return s.ReadWriter.Write(p) }

func TestAReaderReleasedDuringNextHarmsNoOther(t *testing.T) {
	theirs := workload.Ticks(wire.Uncompressed, 2, 3)
	src := &interrupted{ReadWriter: bytes.NewBuffer(workload.Ticks(wire.Uncompressed, 2, 8))}
	r, err := ipc.NewReader(src, ipc.WithAllocator(checked(t)))
	fixture.Must(t, err)
	var other *ipc.Reader
	src.hook = func() {
		r.Release()
		other, err = ipc.NewReader(bytes.NewReader(theirs))
	}
	if r.Next() || r.RecordBatch() != nil {
		t.Error("the released reader has a batch")
	}
	if fixture.Must(t, err); remaining(other) != values(records(t, theirs)...) {
		t.Errorf("the other reader lost its batches: %v", other.Err())
	}
}

func TestAWriterClosedDuringWriteHarmsNoOther(t *testing.T) {
	batch := records(t, workload.Tiny(wire.Uncompressed))[0]
	dst := &interrupted{ReadWriter: new(bytes.Buffer)}
	var out bytes.Buffer
	w, other := ipc.NewWriter(dst), ipc.NewWriter(&out)
	dst.hook = func() {
		fixture.Must(t, w.Close())
		fixture.Must(t, other.Write(batch))
		dst.ReadWriter = brokenPipe()
	}
	wantError(t, w.Write(batch), io.ErrClosedPipe, "writing")
	if fixture.Must(t, other.Close()); values(records(t, out.Bytes())...) != values(batch) {
		t.Error("the other writer lost its batch")
	}
}

func brokenPipe() io.ReadWriter {
	r, w := io.Pipe()
	r.CloseWithError(io.ErrClosedPipe)
	return struct {
		io.Reader
		io.Writer
	}{r, w}
}

// first returns a stream's first batch, with one reference.
func first(t *testing.T, stream []byte, opts ...ipc.Option) arrow.RecordBatch {
	r, err := ipc.NewReader(bytes.NewReader(stream), opts...)
	fixture.Must(t, err)
	defer r.Release()
	b, err := r.Read()
	fixture.Must(t, err)
	b.Retain()
	return b
}

func TestFinalizersRun(t *testing.T) {
	ran, allocator := make(chan bool, 3), ipc.WithAllocator(checked(t))
	for _, stream := range [][]byte{workload.Tiny(wire.Uncompressed), workload.Ticks(wire.LZ4, 1, 4)} {
		runtime.SetFinalizer(first(t, stream, allocator), func(b arrow.RecordBatch) { b.Release(); ran <- true })
	}
	f, err := ipc.NewFileReader(bytes.NewReader(fixture.Read(t, "valid/dict_delta.arrow")), allocator)
	fixture.Must(t, err)
	runtime.SetFinalizer(f, func(f *ipc.FileReader) { ran <- f.Close() == nil })
	for tries := 0; len(ran) < cap(ran); tries++ {
		if runtime.GC(); tries == 1000 {
			t.Fatalf("%d of %d finalizers ran", len(ran), cap(ran))
		}
	}
}

func TestASecondLastReleaseFreesNothingMore(t *testing.T) {
	allocator := checked(t)
	b := first(t, workload.Ticks(wire.Uncompressed, 1, 4), ipc.WithAllocator(allocator))
	column := b.Column(0)
	column.Retain()
	defer column.Release()
	b.Release()
	b.Retain()
	if b.Release(); allocator.CurrentAlloc() == 0 {
		t.Error("the bytes of a retained column were freed")
	}
}

func TestADictionaryPutIntoAColumnIsReleasedWithIt(t *testing.T) {
	allocator := checked(t)
	b, dictionary := first(t, workload.Tiny(wire.Uncompressed)), array.MakeArrayOfNull(allocator, arrow.BinaryTypes.String, 3)
	b.Column(0).Data().(*array.Data).SetDictionary(dictionary.Data())
	dictionary.Release()
	b.Release()
	allocator.AssertSize(t, 0)
}

func TestANilColumnIsRefused(t *testing.T) {
	b := first(t, workload.Tiny(wire.Uncompressed))
	b.Columns()[0] = nil
	wantError(t, ipc.NewWriter(io.Discard).Write(b), arrow.ErrInvalid, "the column is nil")
}

func TestARetainedReaderOutlivesARelease(t *testing.T) {
	stream := workload.Ticks(wire.LZ4, 3, 5)
	r, err := ipc.NewReader(bytes.NewReader(stream), ipc.WithAllocator(checked(t)))
	fixture.Must(t, err)
	r.Retain()
	r.Release()
	if remaining(r) != values(records(t, stream)...) {
		t.Errorf("the reader lost its batches: %v", r.Err())
	}
	r.Release()
}

func TestARetainedColumnWithoutBuffersIsNotRecycled(t *testing.T) {
	kind := arrow.StructOf(arrow.Field{Name: "nothing", Type: arrow.Null, Nullable: true})
	var batches []arrow.RecordBatch
	for _, rows := range []string{"[{}]", "[{}, {}]", "[{}, {}, {}]", "[{}, {}, {}, {}]"} {
		batches = append(batches, batchOf(fromJSON(t, kind, rows)))
	}
	r, err := ipc.NewReader(bytes.NewReader(stream(t, batches)), ipc.WithReuse(true))
	fixture.Must(t, err)
	defer r.Release()
	var kept []arrow.Array
	for r.Next() {
		kept = append(kept, r.RecordBatch().Column(0))
		r.RecordBatch().Column(0).Retain()
	}
	for i, want := range batches {
		if !array.Equal(kept[i], want.Column(0)) {
			t.Errorf("column %d became %v", i, kept[i])
		}
	}
}

func TestAnIdleWriterHoldsNoBatch(t *testing.T) {
	const size = 8 << 20
	for _, opts := range [][]ipc.Option{nil, {ipc.WithLZ4()}} {
		before := fixture.Live()
		writers := make([]*ipc.Writer, 4)
		for i := range writers {
			buffers := []*memory.Buffer{nil, memory.NewBufferBytes(make([]byte, size))}
			column := array.MakeFromData(array.NewData(arrow.PrimitiveTypes.Int8, size, buffers, nil, 0, 0))
			writers[i] = ipc.NewWriter(io.Discard, opts...)
			fixture.Must(t, writers[i].Write(batchOf(column)))
		}
		if held := fixture.Live() - before; held >= size {
			t.Errorf("%d idle writers hold %d bytes", len(writers), held)
		}
		runtime.KeepAlive(writers)
	}
}
