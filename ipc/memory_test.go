// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

func TestValuesOutliveReleaseAndNext(t *testing.T) {
	for name, codec := range codecs {
		r, err := ipc.NewReader(bytes.NewReader(workload.Ticks(codec, 20, 16)))
		fixture.Must(t, err)
		var kept [][]int64
		var words []string
		var want string
		for r.Next() {
			b := r.RecordBatch()
			kept = append(kept, b.Column(0).(*array.Int64).Int64Values())
			words = append(words, b.Column(8).(*array.String).Value(3), b.Column(2).(*array.Dictionary).Dictionary().(*array.String).Value(1))
			want = fmt.Sprint(want, kept[len(kept)-1], words[len(words)-2:])
		}
		r.Release()
		drain(t, bytes.NewReader(workload.Wide(codec, 3, 30)), ipc.WithReuse(true))
		var got string
		for i := range kept {
			got = fmt.Sprint(got, kept[i], words[2*i:2*i+2])
		}
		if got != want || len(kept) != 20 {
			t.Errorf("%s: values changed", name)
		}
	}
}

func TestBatchMetadataIsNotScratch(t *testing.T) {
	data := fixture.Read(t, "valid/metadata_batch.arrows")
	r, err := ipc.NewReader(bytes.NewReader(data), ipc.WithReuse(true))
	fixture.Must(t, err)
	var kept []arrow.Metadata
	var want []string
	for r.Next() {
		kept = append(kept, r.RecordBatch().(arrow.RecordBatchWithMetadata).Metadata())
		want = append(want, kept[len(kept)-1].String())
	}
	r.Release()
	drain(t, bytes.NewReader(workload.Tiny(wire.Uncompressed)))
	if got := fmt.Sprint(kept); got != fmt.Sprint(want) || kept[0].Len() == 0 {
		t.Errorf("got %s, want %s", got, want)
	}
}

// holds are the ways to keep part of a batch. Each returns how to read the part,
// and how to let it go.
var holds = map[string]func(arrow.RecordBatch) (read func() string, release func()){
	"batch": func(b arrow.RecordBatch) (func() string, func()) {
		b.Retain()
		return func() string { return values(b) }, b.Release
	},
	"batch slice": func(b arrow.RecordBatch) (func() string, func()) {
		slice := b.NewSlice(1, 5)
		return func() string { return values(slice) }, slice.Release
	},
	"column": func(b arrow.RecordBatch) (func() string, func()) { return holdArray(b.Column(15)) },
	"list items": func(b arrow.RecordBatch) (func() string, func()) {
		return holdArray(b.Column(10).(*array.List).ListValues())
	},
	"dictionary": func(b arrow.RecordBatch) (func() string, func()) {
		return holdArray(b.Column(2).(*array.Dictionary).Dictionary())
	},
	"buffer": func(b arrow.RecordBatch) (func() string, func()) {
		buffer := b.Column(9).Data().Buffers()[2]
		buffer.Retain()
		return func() string { return string(slices.Clone(buffer.Bytes())) }, buffer.Release
	},
}

func holdArray(a arrow.Array) (func() string, func()) {
	a.Retain()
	return func() string { return strings.Clone(a.String()) }, a.Release
}

func TestWhatIsRetainedIsNeitherFreedNorRecycled(t *testing.T) {
	data := workload.Ticks(wire.LZ4, 6, 16)
	for name, hold := range holds {
		allocator := checked(t)
		for _, cfg := range []ipc.Config{{Reuse: true}, {Allocator: allocator}, {Allocator: allocator, Reuse: true}} {
			r, err := cfg.NewReader(bytes.NewReader(data))
			if fixture.Must(t, err); !r.Next() {
				t.Fatal(r.Err())
			}
			read, release := hold(r.RecordBatch())
			want := read()
			r.Release()
			drain(t, bytes.NewReader(workload.Ticks(wire.Uncompressed, 6, 17)), ipc.WithReuse(true))
			if read() != want || cfg.Allocator != nil && allocator.CurrentAlloc() == 0 {
				t.Errorf("%s, with %+v: changed or freed", name, cfg)
			}
			release()
			allocator.AssertSize(t, 0)
		}
	}
}

func TestReuseWhileOthersReleaseTheirParts(t *testing.T) {
	type part struct {
		read    func() string
		release func()
		want    string
	}
	parts := make(chan part)
	var workers sync.WaitGroup
	for range 3 {
		workers.Go(func() {
			for p := range parts {
				if p.read() != p.want {
					t.Error("a part changed while it was held")
				}
				p.release()
			}
		})
	}
	data := workload.Ticks(wire.Uncompressed, 200, 8)
	for _, hold := range holds {
		r, err := ipc.NewReader(bytes.NewReader(data), ipc.WithReuse(true))
		fixture.Must(t, err)
		for r.Next() {
			read, release := hold(r.RecordBatch())
			parts <- part{read, release, read()}
		}
		r.Release()
	}
	close(parts)
	workers.Wait()
}

func TestReaderNeitherReadsAheadNorAliases(t *testing.T) {
	var reader bytes.Reader
	var buffer bytes.Buffer
	refillBuffer := func(blob []byte) { buffer = *bytes.NewBuffer(blob) }
	// The first two have a way of their own through the reader.
	for _, src := range []struct {
		io.Reader
		refill func([]byte)
		left   func() int
	}{{&reader, reader.Reset, reader.Len}, {&buffer, refillBuffer, buffer.Len}, {iotest.HalfReader(&reader), reader.Reset, reader.Len}} {
		for _, codec := range codecs {
			want := records(t, workload.Ticks(wire.Uncompressed, 3, 40))
			blob, err := ipc.AppendSchema(make([]byte, 0, 1<<16), want[0].Schema())
			fixture.Must(t, err)
			src.refill(blob)
			r, err := ipc.NewReader(src.Reader)
			fixture.Must(t, err)
			for _, b := range want {
				blob, err = ipc.Config{Codec: codec}.AppendBatch(blob[:0], b)
				fixture.Must(t, err)
				if src.refill(append(blob, "more"...)); !r.Next() || src.left() != len("more") {
					t.Fatalf("%T, %v: %d bytes are left: %v", src.Reader, codec, src.left(), r.Err())
				}
				if clear(blob); values(r.RecordBatch()) != values(b) {
					t.Errorf("%T, %v: the batch changed with its source", src.Reader, codec)
				}
			}
			r.Release()
		}
	}
}

func TestAColumnPutIntoABatchIsReleasedWithIt(t *testing.T) {
	for _, reuse := range []bool{false, true} {
		r, err := ipc.NewReader(bytes.NewReader(workload.Ticks(wire.Uncompressed, 3, 4)), ipc.WithReuse(reuse))
		fixture.Must(t, err)
		allocator := checked(t)
		for r.Next() {
			columns := r.RecordBatch().Columns()
			columns[0].Release()
			columns[0] = array.MakeArrayOfNull(allocator, arrow.PrimitiveTypes.Int64, 4)
		}
		r.Release()
		allocator.AssertSize(t, 0)
	}
}

func TestMappedFilesAreNotCopied(t *testing.T) {
	file := fixture.Read(t, "valid/everyday_pyarrow.arrow")
	data := mem.Aligned(len(file) + 5)
	copy(data, file)
	f, err := ipc.NewMappedFileReader(data, ipc.WithFooterOffset(int64(len(file))), ipc.WithAllocator(checked(t)))
	fixture.Must(t, err)
	b, err := f.RecordBatch(2)
	fixture.Must(t, err)
	if at := mem.Address(b.Column(0).Data().Buffers()[1].Bytes()); at-mem.Address(data) >= uintptr(len(data)) {
		t.Error("the values were copied")
	}
	fixture.Must(t, f.Close())
}

func TestResizingABufferFreesNoOtherColumn(t *testing.T) {
	for name, sizes := range map[string][]int{
		"emptied": {0}, "refilled": {0, 8}, "twice": {0, 8, 0, 200}, "enlarged": {200}, "enlarged and emptied": {200, 0},
	} {
		for _, reuse := range []bool{false, true} {
			number, blank := fromJSON(t, arrow.PrimitiveTypes.Int64, "[2]"), fromJSON(t, arrow.BinaryTypes.String, `[""]`)
			schema := arrow.NewSchema([]arrow.Field{{Name: "a", Type: blank.DataType()}, {Name: "b", Type: number.DataType()}}, nil)
			var stream bytes.Buffer
			fixture.Must(t, ipc.NewWriter(&stream).Write(array.NewRecordBatch(schema, []arrow.Array{blank, number}, 1)))

			mem := checked(t)
			r, err := ipc.NewReader(&stream, ipc.WithAllocator(mem), ipc.WithReuse(reuse))
			fixture.Must(t, err)
			r.Next()
			kept := r.RecordBatch().Column(1)
			kept.Retain()
			for _, buffer := range r.RecordBatch().Column(0).Data().Buffers()[1:] { // the text has no bytes
				for _, size := range sizes {
					buffer.Resize(size)
				}
			}
			r.Release()
			if mem.CurrentAlloc() == 0 {
				t.Errorf("%s: the body was freed under a retained column", name)
			}
			kept.Release()
		}
	}
}

func TestMemoryThatIsPutIntoAColumnIsReleased(t *testing.T) {
	batch := records(t, workload.Ticks(wire.Uncompressed, 1, 1))[0]
	mem := checked(t)
	for _, data := range []arrow.ArrayData{batch.Column(0).Data(), batch.Column(10).Data().Children()[0]} {
		values := memory.NewResizableBuffer(mem)
		values.Resize(64)
		data.Reset(data.DataType(), 1, []*memory.Buffer{nil, values}, nil, 0, 0)
		values.Release()
	}
	batch.Release()
}
