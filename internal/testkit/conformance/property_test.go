// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// TestMain makes the property tests repeatable. The flags can still choose
// another seed, or more checks.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// drawn lets the helpers report to rapid, which then shrinks the case.
type drawn struct {
	testing.TB
	t *rapid.T
}

func (d drawn) Helper()                           {}
func (d drawn) Fatal(args ...any)                 { d.t.Fatal(args...) }
func (d drawn) Fatalf(format string, args ...any) { d.t.Fatalf(format, args...) }
func (d drawn) Errorf(format string, args ...any) { d.t.Errorf(format, args...) }

func drawConfig(t *rapid.T) wire.WriteConfig {
	return wire.WriteConfig{
		Codec: rapid.SampledFrom(codecs).Draw(t, "codec"), MinSpaceSavings: rapid.SampledFrom([]float64{0, 0.2}).Draw(t, "savings"),
		File: rapid.Bool().Draw(t, "file"), DictionaryDeltas: rapid.Bool().Draw(t, "deltas"),
	}
}

func drawRecords(t *rapid.T, sliced bool, most int) (*arrow.Schema, []arrow.RecordBatch) {
	schema, m := arrow.NewSchema(drawFields(t, 1, 3), nil), drawMaker(t, sliced)
	var records []arrow.RecordBatch
	for _, rows := range rapid.SliceOfN(rapid.IntRange(0, 70), 1, most).Draw(t, "rows") {
		records = append(records, m.record(schema, rows))
	}
	return schema, records
}

func readsBack(t testing.TB, data []byte, want result) {
	for _, w := range ways {
		got := w.read(t, data, wire.ReadConfig{Check: wire.CheckFull})
		fixture.Must(t, got.err)
		same(t, w.name, got.text(), want.text())
	}
}

func TestRandomBatchesRoundTrip(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		t, cfg, most := drawn{TB: outer, t: rt}, drawConfig(rt), 3
		if cfg.File {
			most = 1 // each batch has new dictionaries
		}
		schema, records := drawRecords(rt, rapid.Bool().Draw(rt, "sliced"), most)
		want := resultOf(records)
		var out bytes.Buffer
		fixture.Must(t, writeAll(ipcWriter(t, &out, schema, cfg), records))
		readsBack(t, out.Bytes(), want)
		if got, _ := ipcRecords(t, out.Bytes()); got.String() != schema.String() {
			t.Fatalf("schema became %v", got)
		}
		if !hasUnionInDictionary(schema.Fields(), false) {
			theirs := readStock(out.Bytes())
			fixture.Must(t, theirs.err)
			same(t, "arrow-go", theirs.text(), want.text())
		}
		again := rewrite{cfg: drawConfig(rt), sliced: true}
		again.cfg.File = cfg.File
		same(t, "rewritten by wire", mustRead(t, again.apply(t, out.Bytes())).columns(), want.columns())
	})
}

// hasUnionInDictionary finds what arrow-go misreads: it takes every dictionary
// batch for V4, where unions and run ends have one more buffer.
func hasUnionInDictionary(fields []arrow.Field, inside bool) bool {
	for _, f := range fields {
		t, inside := f.Type, inside
		if d, ok := t.(*arrow.DictionaryType); ok {
			t, inside = d.ValueType, true
		}
		if inside && (arrow.IsUnion(t.ID()) || t.ID() == arrow.RUN_END_ENCODED) {
			return true
		}
		if nested, ok := t.(arrow.NestedType); ok && hasUnionInDictionary(nested.Fields(), inside) {
			return true
		}
	}
	return false
}

func TestRandomUnslicedBytesEqualArrowGos(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		t, cfg := drawn{TB: outer, t: rt}, wire.WriteConfig{File: rapid.Bool().Draw(rt, "file")}
		schema, records := drawRecords(rt, false, 1)
		var ours, theirs bytes.Buffer
		fixture.Must(t, writeAll(ipcWriter(t, &ours, schema, cfg), records))
		fixture.Must(t, writeAll(stockWriter(t, &theirs, schema, cfg), records))
		same(t, "output", ours.String(), theirs.String())
	})
}

// A slice must not give away its neighbours: two that hold the same rows, of
// arrays that differ everywhere else, have the same bytes.
func TestSlicesWriteOnlyTheirRows(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		t := drawn{TB: outer, t: rt}
		kind := rapid.SampledFrom(leafTypes).Draw(rt, "type")
		schema := arrow.NewSchema([]arrow.Field{{Name: "a", Type: kind, Nullable: true}}, nil)
		from, rows := rapid.Int64Range(0, 20).Draw(rt, "from"), rapid.Int64Range(0, 20).Draw(rt, "rows")
		m := drawMaker(rt, false)
		middle := m.record(schema, int(rows)).Column(0)
		if _, isView := kind.(arrow.BinaryViewDataType); isView {
			return // which may keep their data buffers
		}
		var outputs [2][]byte
		for i := range outputs {
			joined, err := array.Concatenate([]arrow.Array{m.record(schema, int(from)).Column(0), middle, m.record(schema, 600).Column(0)}, memory.DefaultAllocator)
			fixture.Must(t, err)
			outputs[i], err = ipc.AppendBatch(nil, array.NewRecordBatch(schema, []arrow.Array{array.NewSlice(joined, from, from+rows)}, rows))
			fixture.Must(t, err)
		}
		same(t, "output", string(outputs[0]), string(outputs[1]))
	})
}

func TestRandomDictionariesGrowByDeltas(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		t, cfg, m := drawn{TB: outer, t: rt}, drawConfig(rt), drawMaker(rt, rapid.Bool().Draw(rt, "sliced"))
		cfg.DictionaryDeltas = true
		schema, records := growing(m, drawType(rt, 2, false), 12)
		var out bytes.Buffer
		fixture.Must(t, writeAll(ipcWriter(t, &out, schema, cfg), records))
		readsBack(t, out.Bytes(), resultOf(records))

		// Batches that are kept must still see the dictionary that they came with.
		_, kept := ipcRecords(t, out.Bytes())
		same(t, "kept batches", resultOf(kept).text(), resultOf(records).text())
	})
}

func TestEncodedSizeIsExact(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		t := drawn{TB: outer, t: rt}
		schema, records := drawRecords(rt, true, 1)
		size, dictionaries, err := ipc.EncodedSize(records[0])
		fixture.Must(t, err)
		blob, err := ipc.AppendBatch(nil, records[0])
		fixture.Must(t, err)
		payload, err := ipc.GetRecordBatchPayload(records[0])
		fixture.Must(t, err)
		defer payload.Release()
		var own bytes.Buffer
		_, err = payload.WritePayload(&own)
		fixture.Must(t, err)
		if int64(len(blob)) != size+dictionaries || !bytes.Equal(own.Bytes(), blob[dictionaries:]) {
			t.Fatalf("sizes %d and %d; wrote %d, of which the batch is %d", size, dictionaries, len(blob), own.Len())
		}
		head, err := ipc.AppendSchema(nil, schema)
		fixture.Must(t, err)
		readsBack(t, append(head, blob...), resultOf(records))
	})
}
