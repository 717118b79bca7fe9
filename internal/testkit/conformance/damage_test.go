// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// cost bounds how many values spelling a column visits. Rows without buffers are
// free to declare, and list views and indexes may share what they point to.
func cost(c wire.Column, values bool) float64 {
	rows := float64(c.Len() + 1)
	if c.Field().Dictionary.Index != 0 && !values {
		return rows * cost(c.Dictionary(), true)
	}
	children := 0.0
	for i := range c.NumChildren() {
		children += cost(c.Child(i).Whole(), false)
	}
	switch c.Field().Kind {
	case wire.ListView, wire.LargeListView, wire.DenseUnion, wire.RunEndEncoded:
		children *= rows
	}
	return rows + children
}

func affordable(b *wire.Batch) bool {
	total := 0.0
	for i := range b.NumColumns() {
		total += cost(b.Column(i), false)
	}
	return total < 1e5
}

// exercise reads every value of whatever is accepted, through both packages, and
// writes it again. Nothing may panic, and every way must agree.
func exercise(t testing.TB, data []byte) {
	cfg := wire.ReadConfig{Limits: wire.Limits{BodySize: 1 << 22, DictionarySize: 1 << 22}}
	var out bytes.Buffer
	var w *wire.Writer
	var want result
	small := true
	for b, err := range wireBatches(data, cfg, true) {
		want.err = err
		if err != nil {
			mustBeOurs(t, err)
			break
		}
		if w == nil {
			w = wire.NewWriter(&out, b.Schema(), wire.WriteConfig{Codec: codecs[len(data)%3], DictionaryDeltas: true})
		}
		small = small && affordable(b)
		if small {
			want.batches = append(want.batches, string(canon.AppendWire(nil, b)))
			fixture.Must(t, w.Write(b.Slice(0, b.Len()/2)))
			fixture.Must(t, w.Write(b.Slice(b.Len()/2, b.Len())))
		}
	}
	// The other levels promise less, or refuse more, but still never panic by themselves.
	for _, cfg.Check = range []wire.Check{wire.CheckStructure, wire.CheckFull} {
		for b, err := range ipcBatches(data, configOf(cfg), true) {
			if err == nil && small && cfg.Check == wire.CheckStructure {
				_, _ = ipc.AppendBatch(nil, b) // which may refuse wild offsets
			}
		}
	}
	if !small {
		return
	}
	cfg.Check = wire.CheckBounds
	if w != nil {
		again := ways[1].read(t, out.Bytes(), wire.ReadConfig{})
		fixture.Must(t, again.err)
		same(t, "rewritten", again.columns(), want.columns())
	}
	mem := memory.NewCheckedAllocator(memory.DefaultAllocator)
	defer mem.AssertSize(t, 0)
	c := configOf(cfg)
	c.Allocator, c.Reuse = mem, len(data)%2 == 0
	mustAgree(t, collectArrow(ipcBatches(data, c, false)), want)
}

// mustAgree wants ipc to end as wire did, with the same batches. It may refuse more
// only for an extension type, to which wire gives no meaning.
func mustAgree(t testing.TB, byIPC, byWire result) {
	if byIPC.err != nil {
		mustBeOurs(t, byIPC.err)
		if errors.Is(byIPC.err, arrow.ErrInvalid) && strings.Contains(byIPC.err.Error(), "extension type") {
			return
		}
	}
	if (byIPC.err == nil) != (byWire.err == nil) {
		t.Fatalf("ipc ended with %v, and wire with %v", byIPC.err, byWire.err)
	}
	same(t, "ipc", byIPC.text(), byWire.text())
}

func mustBeOurs(t testing.TB, err error) {
	matches := 0
	for _, kind := range []error{wire.ErrInvalid, wire.ErrTruncated, wire.ErrUnsupported, wire.ErrLimit} {
		if errors.Is(err, kind) {
			matches++
		}
	}
	if _, ok := errors.AsType[*wire.Error](err); !ok || matches != 1 {
		t.Fatalf("%T matches %d sentinels: %v", err, matches, err)
	}
}

func damageable(t testing.TB) (inputs [][]byte) {
	for _, name := range []string{
		"dict_delta.arrow", "dict_delta.arrows", "dict_nested.arrows", "dict_of_union.arrows", "list_view.arrows",
		"views_variadic.arrows", "metadata_footer.arrow", "java_lz4.arrows", "extension_types.arrows",
	} {
		inputs = append(inputs, fixture.Read(t, "valid/"+name))
	}
	// The corpus has run ends and dense unions only in large files.
	ints := []arrow.Field{{Name: "i", Type: arrow.PrimitiveTypes.Int8, Nullable: true}, {Name: "s", Type: arrow.BinaryTypes.LargeString}}
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "runs", Type: arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int16, arrow.FixedWidthTypes.Boolean)},
		{Name: "union", Type: arrow.DenseUnionOf(ints, []int8{3, 1})},
		{Name: "map", Type: arrow.MapOf(arrow.BinaryTypes.String, arrow.FixedSizeListOf(2, arrow.Null))},
	}, nil)
	var out bytes.Buffer
	m := maker{Rand: rand.New(rand.NewPCG(1, 2))}
	fixture.Must(t, writeAll(ipcWriter(t, &out, schema, wire.WriteConfig{}), []arrow.RecordBatch{m.record(schema, 5)}))
	return append(inputs, out.Bytes())
}

func TestEveryBitFlipIsRefusedOrSafe(t *testing.T) {
	step := 1
	if testing.Short() {
		step = 37
	}
	for _, data := range damageable(t) {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			for bit := 0; bit < 8*len(data); bit += step {
				flipped := bytes.Clone(data)
				flipped[bit/8] ^= 1 << (bit % 8)
				exercise(t, flipped)
			}
		})
	}
}

func TestEveryCutKeepsTheBatchesBeforeIt(t *testing.T) {
	for _, data := range damageable(t) {
		whole := mustRead(t, data)
		// A stream may end after any message. ends maps those places to the batches so far.
		ends := map[int]int{}
		var messages wire.MessageReader
		messages.Configure(wire.ReadConfig{})
		rest := bytes.NewReader(data)
		messages.Reset(rest)
		for batches := 0; !fixture.IsFile(data); {
			m, err := messages.Next()
			if err != nil {
				break
			}
			if m.Kind == wire.BatchMessage {
				batches++
			}
			ends[len(data)-rest.Len()] = batches
		}
		want := 0
		for n := 1; n < len(data); n++ {
			batches, clean := ends[n]
			want = max(want, batches)
			if fixture.IsFile(data) && !fixture.IsFile(data[:n]) {
				continue // too short to be taken for a file
			}
			for _, w := range ways[:4] {
				got := w.read(t, data[:n], wire.ReadConfig{})
				same(t, w.name, got.text(), result{batches: whole.batches[:want]}.text())
				cut := errors.Is(got.err, wire.ErrTruncated) && errors.Is(got.err, io.ErrUnexpectedEOF) && !errors.Is(got.err, io.EOF)
				if clean && got.err != nil || !clean && !cut {
					t.Fatalf("%s: cut to %d of %d bytes: %v", w.name, n, len(data), got.err)
				}
			}
		}
	}
}

func TestAwkwardSources(t *testing.T) {
	data, broken := fixture.Read(t, "valid/everyday_pyarrow.arrows"), errors.New("cable cut")
	want := mustRead(t, data)
	readers := map[string]func(io.Reader) result{
		"wire": func(src io.Reader) result { return collect(wire.NewReader(src, wire.ReadConfig{}).All()) },
		"ipc": func(src io.Reader) result {
			r, err := ipc.NewReader(src)
			if err != nil {
				return result{err: err}
			}
			defer r.Release()
			return collectArrow(r.All())
		},
	}
	for name, read := range readers {
		for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader, iotest.HalfReader} {
			for _, input := range [][]byte{data, data[:len(data)-8]} {
				got := read(wrap(bytes.NewReader(input)))
				fixture.Must(t, got.err)
				same(t, name, got.text(), want.text())
			}
		}
		for n := 0; n < len(data); n += 13 {
			err := read(io.MultiReader(bytes.NewReader(data[:n]), iotest.ErrReader(broken))).err
			if _, ours := errors.AsType[*wire.Error](err); !ours || !errors.Is(err, broken) || errors.Is(err, wire.ErrTruncated) {
				t.Fatalf("%s: source fails after %d bytes: %v", name, n, err)
			}
		}
	}
}

// failingAllocator panics at its nth allocation.
type failingAllocator struct {
	memory.Allocator
	left int
}

type outOfMemory struct{}

func (outOfMemory) Error() string { return "out of memory" }

func (a *failingAllocator) Allocate(size int) []byte {
	a.left--
	if a.left == 0 {
		panic(outOfMemory{})
	}
	return a.Allocator.Allocate(size)
}

func TestAllocatorPanicsLeakNothing(t *testing.T) {
	for _, in := range fixture.Corpus(t, "valid") {
		for n := 1; ; n++ {
			mem := memory.NewCheckedAllocator(memory.DefaultAllocator)
			failing := &failingAllocator{Allocator: mem, left: n}
			got := collectArrow(ipcBatches(in.Data, ipc.Config{Allocator: failing, Reuse: n%2 == 0}, false))
			mem.AssertSize(t, 0)
			if failing.left > 0 {
				fixture.Must(t, got.err)
				break
			}
			if _, ok := errors.AsType[outOfMemory](got.err); !ok {
				t.Fatalf("%s: allocation %d: %v", in.Name, n, got.err)
			}
		}
	}
}

func addSeeds(f *testing.F, files bool) {
	for _, folder := range []string{"valid", "invalid", "disputed"} {
		for _, in := range fixture.Corpus(f, folder) {
			if fixture.IsFile(in.Data) == files {
				f.Add(in.Data)
			}
		}
	}
	// Deltas of every layout, and files with what only streams of the corpus have.
	for _, data := range damageable(f) {
		f.Add(rewrite{cfg: wire.WriteConfig{File: files, DictionaryDeltas: true}}.apply(f, data))
	}
	for _, kind := range []arrow.DataType{
		arrow.BinaryTypes.StringView, arrow.FixedWidthTypes.Boolean, arrow.ListViewOf(arrow.BinaryTypes.Binary),
		arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int16, arrow.StructOf(arrow.Field{Name: "n", Type: arrow.Null})),
		arrow.DenseUnionOf([]arrow.Field{{Name: "l", Type: arrow.ListOf(arrow.PrimitiveTypes.Int8)}}, []int8{2}),
	} {
		var out bytes.Buffer
		schema, records := growing(maker{Rand: rand.New(rand.NewPCG(1, 2))}, kind, 3)
		fixture.Must(f, writeAll(ipcWriter(f, &out, schema, wire.WriteConfig{File: files, DictionaryDeltas: true}), records))
		f.Add(out.Bytes())
	}
}

func FuzzStream(f *testing.F) {
	addSeeds(f, false)
	f.Fuzz(func(t *testing.T, data []byte) { exercise(t, data) })
}

func FuzzFile(f *testing.F) {
	addSeeds(f, true)
	f.Fuzz(func(t *testing.T, data []byte) {
		exercise(t, append([]byte("ARROW1"), data[min(len(data), 6):]...))
	})
}

// FuzzSchema takes bare metadata. What is accepted must survive being written.
func FuzzSchema(f *testing.F) {
	for _, in := range fixture.Corpus(f, "valid") {
		f.Add(wireSchema(f, in.Data).Payload().Metadata)
	}
	f.Fuzz(func(t *testing.T, metadata []byte) {
		var m wire.Message
		var d wire.Decoder
		d.Configure(wire.ReadConfig{})
		err := m.Parse(metadata)
		if err == nil {
			_, err = d.Decode(&m)
		}
		if err != nil {
			mustBeOurs(t, err)
			return
		}
		schema, err := d.ReadSchema(nil) // which it has already
		fixture.Must(t, err)
		blob := wire.AppendSchema(nil, schema)
		again := wireSchema(t, blob)
		if !again.Matches(schema) || !bytes.Equal(wire.AppendSchema(nil, again), blob) {
			t.Fatal("the schema changed on being written")
		}
		empty, err := wire.NewBuilder(again).Batch(0, wire.CheckStructure)
		fixture.Must(t, err)
		stream, err := wire.AppendBatch(blob, empty, wire.WriteConfig{})
		fixture.Must(t, err)
		exercise(t, stream)
		if schema, err := ipc.DecodeSchema(blob); err == nil {
			_, err = ipc.AppendSchema(nil, schema)
			fixture.Must(t, err)
		}
	})
}
