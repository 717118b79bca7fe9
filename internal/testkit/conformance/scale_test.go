// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/internal/workload"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// manyColumns is one row of n columns.
func manyColumns(t testing.TB, n int) []byte {
	fields := make([]wire.Field, n)
	for i := range fields {
		fields[i] = wire.Field{Name: strconv.Itoa(i), Kind: wire.Int8}
	}
	s, err := wire.NewSchema(fields, nil)
	fixture.Must(t, err)
	b := wire.NewBuilder(s)
	for i := range fields {
		wire.SetValues(b.Column(i), []int8{1})
	}
	batch, err := b.Batch(1, wire.CheckBounds)
	fixture.Must(t, err)
	data, err := wire.AppendBatch(wire.AppendSchema(nil, s), batch, wire.WriteConfig{})
	fixture.Must(t, err)
	return data
}

// manyDeltas repeats a delta of eleven values, and its batch, n times. The first
// dictionary has a null, so the deltas extend a bitmap too.
func manyDeltas(t testing.TB, n int, nullInEach bool) []byte {
	s, err := wire.NewSchema([]wire.Field{{Name: "d", Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int32}}}, nil)
	fixture.Must(t, err)
	values, valid := make([]string, 14), make([]bool, 14)
	for i := range values {
		values[i], valid[i] = fmt.Sprint("value ", i), i != 1 && (i != 3 || !nullInEach)
	}
	var out bytes.Buffer
	w, b, start := wire.NewWriter(&out, s, wire.WriteConfig{DictionaryDeltas: true}), wire.NewBuilder(s), 0
	wire.SetValues(b.Column(0), []int32{2})
	for _, size := range []int{3, 14} {
		b.Column(0).Dictionary().SetStrings(values[:size])
		b.Column(0).Dictionary().SetValid(valid[:size])
		batch, err := b.Batch(1, wire.CheckBounds)
		fixture.Must(t, err)
		start = out.Len()
		fixture.Must(t, w.Write(batch))
	}
	return append(out.Bytes()[:start:start], bytes.Repeat(out.Bytes()[start:], n)...)
}

var scaled = []struct {
	name  string
	small int
	make  func(t testing.TB, n int) []byte
}{
	{"columns", 10_000, manyColumns},
	{"batches", 1000, func(_ testing.TB, n int) []byte { return workload.Ticks(wire.Uncompressed, n, 1) }},
	{"deltas", 1000, func(t testing.TB, n int) []byte { return manyDeltas(t, n, false) }},
}

var skimmers = map[string]func(testing.TB, []byte){
	"wire": func(t testing.TB, data []byte) {
		for _, err := range wireBatches(data, wire.ReadConfig{}, false) {
			fixture.Must(t, err)
		}
	},
	"ipc": func(t testing.TB, data []byte) {
		for _, err := range ipcBatches(data, ipc.Config{}, false) {
			fixture.Must(t, err)
		}
	},
}

func TestMemoryIsLinear(t *testing.T) {
	fixture.SkipUnlessCounting(t)
	for _, c := range scaled {
		for name, skim := range skimmers {
			// Sizes of their own keep one package from finding the other's schemas cached.
			small, large := c.make(t, c.small+len(name)), c.make(t, 10*c.small+len(name))
			few, many := fixture.Allocated(func() { skim(t, small) }), fixture.Allocated(func() { skim(t, large) })
			if many > 18*few {
				t.Errorf("%s, %s: %d bytes, and %d for ten times as many", c.name, name, few, many)
			}
		}
	}
}

// Of the two schemas that BenchmarkScale reads, only the narrower fits the cache.
func BenchmarkScale(b *testing.B) {
	for _, c := range scaled {
		for _, name := range []string{"wire", "ipc"} {
			for _, n := range []int{c.small, 10 * c.small} {
				b.Run(fmt.Sprintf("%s/%s=%d", name, c.name, n), func(b *testing.B) {
					data := c.make(b, n)
					b.ReportAllocs()
					for b.Loop() {
						skimmers[name](b, data)
					}
				})
			}
		}
	}
}

// endless repeats its messages after its start, and watches the heap meanwhile.
type endless struct {
	bytes.Reader
	repeated []byte
	left     int
	peak     int64
}

func (e *endless) Read(p []byte) (int, error) {
	if e.Len() == 0 && e.left > 0 {
		e.left--
		if e.left%500 == 0 {
			e.peak = max(e.peak, fixture.Live())
		}
		e.Reset(e.repeated)
	}
	return e.Reader.Read(p)
}

func TestLongStreamsPassInConstantSpace(t *testing.T) {
	if testing.Short() {
		t.Skip("copies gigabytes")
	}
	stream := workload.Ticks(wire.Uncompressed, 1, 4000)
	schema := wire.AppendSchema(nil, wireSchema(t, stream))
	for name, pipe := range map[string]func(io.Reader){
		"wire": func(src io.Reader) {
			w := wire.NewWriter(io.Discard, wireSchema(t, stream), wire.WriteConfig{})
			for b, err := range wire.NewReader(src, wire.ReadConfig{}).All() {
				fixture.Must(t, err)
				fixture.Must(t, w.Write(b))
			}
		},
		"ipc": func(src io.Reader) {
			r, err := ipc.NewReader(src)
			fixture.Must(t, err)
			w := ipc.NewWriter(io.Discard)
			for b, err := range r.All() {
				fixture.Must(t, err)
				fixture.Must(t, w.Write(b))
			}
		},
	} {
		src, before := &endless{repeated: stream[len(schema) : len(stream)-8], left: 5000}, fixture.Live()
		src.Reset(schema)
		pipe(src)
		if src.left != 0 || src.peak-before > 8<<20 {
			t.Errorf("%s: the heap grew by %d bytes, with %d repeats left", name, src.peak-before, src.left)
		}
	}
}

func TestFloodOfSchemasStaysBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles thousands of schemas")
	}
	before := fixture.Live()
	for i := range 3000 {
		metadata := arrow.NewMetadata([]string{strconv.Itoa(i)}, []string{string(make([]byte, 100<<10))})
		blob, err := ipc.AppendSchema(nil, arrow.NewSchema(nil, &metadata))
		fixture.Must(t, err)
		schema, err := ipc.DecodeSchema(blob)
		if err != nil || !schema.Metadata().Equal(metadata) {
			t.Fatal("schema", i, err)
		}
	}
	if grown := fixture.Live() - before; grown > 64<<20 {
		t.Errorf("%d bytes are held", grown)
	}
}

// The race detector judges the tests below.

func TestReadersAndWritersShareCachesAndPools(t *testing.T) {
	var workers sync.WaitGroup
	inputs := fixture.Corpus(t, "valid")
	for g := range 6 {
		workers.Go(func() {
			for _, in := range inputs {
				out := rewrite{cfg: wire.WriteConfig{Codec: codecs[g%3]}, byIPC: g%2 == 0}.apply(t, in.Data)
				if got := ways[g%len(ways)].read(t, out, wire.ReadConfig{}); got.err != nil || got.text() != mustRead(t, in.Data).text() {
					t.Errorf("%s: other values, or %v", in.Name, got.err)
				}
			}
		})
	}
	workers.Wait()
}

func TestBatchesAreReadElsewhereWhileTheirDictionaryGrows(t *testing.T) {
	for _, cfg := range []ipc.Config{{}, {Reuse: true}} {
		data := manyDeltas(t, 300, true)
		batches := make(chan arrow.RecordBatch, 8)
		go func() {
			defer close(batches)
			for b, err := range ipcBatches(data, cfg, false) {
				if err == nil {
					b.Retain()
					batches <- b
				}
			}
		}()
		count := 0
		for b := range batches {
			values, nulls := b.Column(0).(*array.Dictionary).Dictionary(), 0
			for i := range values.Len() {
				if values.IsNull(i) {
					nulls++
				}
			}
			if values.Len() != 3+11*count || nulls != 1+count || string(canon.AppendArrow(nil, b)) != fmt.Sprintf("%x,\n", "value 2") {
				t.Fatalf("batch %d sees %d values, %d of them null", count, values.Len(), nulls)
			}
			b.Release()
			count++
		}
		if count != 301 {
			t.Errorf("%d batches", count)
		}
	}
}
