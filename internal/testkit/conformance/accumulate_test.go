// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/testkit/canon"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/ipc"
	"github.com/arrowwire/arrowwire/wire"
)

// rowsOf spells out each row of b, which is the model that an accumulator must match.
func rowsOf(b *wire.Batch) (rows []string) {
	for i := range b.Len() {
		rows = append(rows, string(canon.AppendWire(nil, b.Slice(i, i+1))))
	}
	return rows
}

func sameRows(t testing.TB, what string, got, want []string) {
	t.Helper()
	same(t, what, strings.Join(got, "|"), strings.Join(want, "|"))
}

// joiner feeds an accumulator and its model in random ways, and writes what it joins.
type joiner struct {
	*rand.Rand
	joined  *wire.Accumulator
	writer  *wire.Writer
	out     bytes.Buffer
	model   []string
	flushed int // rows of the model
}

func newJoiner(r *rand.Rand, s *wire.Schema, cfg wire.WriteConfig) *joiner {
	j := &joiner{Rand: r, joined: wire.NewAccumulator(s)}
	j.writer = wire.NewWriter(&j.out, s, cfg)
	return j
}

func (j *joiner) add(t testing.TB, b *wire.Batch) {
	if j.IntN(2) == 0 {
		from := j.IntN(b.Len() + 1)
		b = b.Slice(from, from+j.IntN(b.Len()-from+1))
	}
	all := rowsOf(b)
	if b.Len() == 0 || j.IntN(2) == 0 {
		fixture.Must(t, j.joined.Add(b))
		j.model = append(j.model, all...)
	} else {
		rows := j.someRows(b.Len())
		fixture.Must(t, j.joined.AddRows(b, rows))
		for _, row := range rows {
			j.model = append(j.model, all[row])
		}
	}
	if j.IntN(3) == 0 {
		j.flush(t)
	}
}

// someRows returns runs, jumps and repeats.
func (j *joiner) someRows(n int) []int {
	rows, row := make([]int, j.IntN(min(2*n, 90))), 0
	for i := range rows {
		row = []int{row, row + 1, row + 1, row + 2, j.IntN(n)}[j.IntN(5)] % n
		rows[i] = row
	}
	return rows
}

func (j *joiner) flush(t testing.TB) {
	sameRows(t, "joined", rowsOf(j.joined.Batch()), j.model[j.flushed:])
	fixture.Must(t, j.writer.Write(j.joined.Batch()))
	j.joined.Clear()
	j.flushed = len(j.model)
}

// finish returns the output, once that has read back as the model under every check.
func (j *joiner) finish(t testing.TB) []byte {
	j.flush(t)
	fixture.Must(t, j.writer.Close())
	var read []string
	for b, err := range wireBatches(j.out.Bytes(), wire.ReadConfig{Check: wire.CheckFull}, true) {
		fixture.Must(t, err)
		read = append(read, rowsOf(b)...)
	}
	sameRows(t, "written", read, j.model)
	return j.out.Bytes()
}

// joinRecords joins arrow-go's arrays as they are, or as a reader gives them.
func joinRecords(t testing.TB, r *rand.Rand, records []arrow.RecordBatch, cfg wire.WriteConfig) []byte {
	schema, err := ipc.SchemaToWire(records[0].Schema())
	fixture.Must(t, err)
	j := newJoiner(r, schema, cfg)
	if r.IntN(2) == 0 {
		var stream bytes.Buffer
		fixture.Must(t, writeAll(ipcWriter(t, &stream, records[0].Schema(), wire.WriteConfig{DictionaryDeltas: true}), records))
		for b, err := range wireBatches(stream.Bytes(), wire.ReadConfig{}, false) {
			fixture.Must(t, err)
			j.add(t, b)
			j.add(t, b)
		}
		return j.finish(t)
	}
	var bridge ipc.Bridge
	defer bridge.Release()
	for range 2 * len(records) {
		b, err := bridge.ToWire(records[r.IntN(len(records))])
		fixture.Must(t, err)
		j.add(t, b)
	}
	return j.finish(t)
}

func TestRandomRowsAccumulateAsTheModelDoes(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		_, records := drawRecords(rt, rapid.Bool().Draw(rt, "sliced"), 3)
		cfg := wire.WriteConfig{File: rapid.Bool().Draw(rt, "file"), DictionaryDeltas: true}
		joinRecords(drawn{TB: outer, t: rt}, drawMaker(rt, false).Rand, records, cfg)
	})
}

func TestRandomGrowingDictionariesAccumulate(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		m, valueType := drawMaker(rt, rapid.Bool().Draw(rt, "sliced")), drawType(rt, 2, false)
		_, first := growing(m, valueType, 3)
		_, second := growing(m, valueType, 3)
		joinRecords(drawn{TB: outer, t: rt}, m.Rand, append(first, second...), wire.WriteConfig{File: true})
	})
}

// everyKind returns a field of each of the 43 kinds.
func everyKind(t *testing.T) []arrow.Field {
	item := arrow.Field{Name: "item", Type: arrow.BinaryTypes.StringView, Nullable: true}
	members := []arrow.Field{item, {Name: "n", Type: arrow.PrimitiveTypes.Int32, Nullable: true}}
	types := append([]arrow.DataType{
		arrow.PrimitiveTypes.Int16, arrow.PrimitiveTypes.Int64, arrow.PrimitiveTypes.Uint8, arrow.PrimitiveTypes.Uint32,
		arrow.ListOfField(item), arrow.LargeListOfField(item), arrow.ListViewOfField(item), arrow.LargeListViewOfField(item),
		arrow.FixedSizeListOfField(2, item), arrow.StructOf(members...), arrow.MapOf(arrow.BinaryTypes.String, item.Type),
		arrow.SparseUnionOf(members, []int8{3, 1}), arrow.DenseUnionOf(members, []int8{3, 1}),
		arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int32, item.Type),
	}, leafTypes...)
	var fields []arrow.Field
	for i, dataType := range types {
		fields = append(fields, arrow.Field{Name: fmt.Sprint("f", i), Type: dataType, Nullable: true})
	}
	schema, err := ipc.SchemaToWire(arrow.NewSchema(fields, nil))
	fixture.Must(t, err)
	kinds := map[wire.Kind]bool{}
	for _, f := range schema.Fields() {
		kinds[f.Kind] = true
	}
	if len(kinds) != int(wire.RunEndEncoded) {
		t.Fatalf("%d kinds", len(kinds))
	}
	return fields
}

func TestEveryKindAccumulatesPlainAndEncodedWithoutAllocating(t *testing.T) {
	fields, m := everyKind(t), maker{Rand: rand.New(rand.NewPCG(1, 2)), sliced: true}
	for _, f := range fields {
		f.Type = &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int16, ValueType: f.Type}
		fields = append(fields, f)
	}
	schema := arrow.NewSchema(fields, nil)
	records := []arrow.RecordBatch{m.record(schema, 20), m.record(schema, 9), m.record(schema, 30)}
	for range 4 {
		joinRecords(t, m.Rand, records, wire.WriteConfig{DictionaryDeltas: true})
	}

	var stream bytes.Buffer
	fixture.Must(t, writeAll(ipcWriter(t, &stream, schema, wire.WriteConfig{}), records))
	r, joined, rows := wire.NewReader(nil, wire.ReadConfig{}), wire.NewAccumulator(nil), []int{8, 0, 0, 3, 4}
	fixture.AtMost(t, 0, "accumulating", func() {
		r.ResetBytes(stream.Bytes())
		s, err := r.Schema()
		fixture.Must(t, err)
		joined.Reset(s)
		for r.Next() {
			fixture.Must(t, joined.Add(r.Batch()))
			fixture.Must(t, joined.AddRows(r.Batch(), rows))
		}
		if n := joined.Batch().Len(); n != 59+3*len(rows) {
			t.Fatalf("%d rows", n)
		}
	})
}

// joinInput joins the batches of a stream or file.
func joinInput(t *testing.T, data []byte) []byte {
	j := newJoiner(rand.New(rand.NewPCG(3, 4)), wireSchema(t, data), wire.WriteConfig{DictionaryDeltas: true})
	for b, err := range wireBatches(data, wire.ReadConfig{}, false) {
		fixture.Must(t, err)
		j.add(t, b.Slice(0, min(b.Len(), 100)))
	}
	return j.finish(t)
}

func TestOtherWritersBatchesAccumulate(t *testing.T) {
	fixture.EachValid(t, func(t *testing.T, in fixture.Input) { joinInput(t, in.Data) })
}

// The generator's numbers are any bits, which pyarrow refuses as decimals, dates or times.
func fitsAnyBits(t arrow.DataType) bool {
	if d, ok := t.(*arrow.DictionaryType); ok {
		t = d.ValueType
	}
	if nested, ok := t.(arrow.NestedType); ok {
		for _, f := range nested.Fields() {
			if !fitsAnyBits(f.Type) {
				return false
			}
		}
	}
	return !arrow.IsDecimal(t.ID()) && t.ID() != arrow.DATE64 && t.ID() != arrow.TIME32 && t.ID() != arrow.TIME64
}

func TestPyarrowValidatesAccumulatedRowsInFull(outer *testing.T) {
	python, dir := fixture.Python(outer), outer.TempDir()
	count := 0
	save := func(t testing.TB, data []byte) {
		fixture.Must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(count)), data, 0o600))
		count++
	}
	for _, in := range fixture.Corpus(outer, "valid") {
		save(outer, joinInput(outer, in.Data))
	}
	rapid.Check(outer, func(rt *rapid.T) {
		schema, records := drawRecords(rt, rapid.Bool().Draw(rt, "sliced"), 3)
		if t := (drawn{TB: outer, t: rt}); fitsAnyBits(arrow.StructOf(schema.Fields()...)) {
			save(t, joinRecords(t, drawMaker(rt, false).Rand, records, wire.WriteConfig{DictionaryDeltas: true}))
		}
	})
	const script = `
import pathlib, sys, pyarrow
paths = list(pathlib.Path(sys.argv[1]).iterdir())
for path in paths:
    for batch in pyarrow.ipc.open_stream(path.read_bytes()):
        batch.validate(full=True)
print(len(paths))`
	if out, err := exec.Command(python, "-c", script, dir).CombinedOutput(); err != nil || string(out) != fmt.Sprintln(count) {
		outer.Fatalf("%v, of %d streams:\n%s", err, count, out)
	}
}

// varied makes some dictionaries of a type ordered, and some fields of its structs not nullable.
func varied(r *rand.Rand, t arrow.DataType, mayOrder bool) arrow.DataType {
	switch t := t.(type) {
	case *arrow.DictionaryType:
		return &arrow.DictionaryType{IndexType: t.IndexType, ValueType: varied(r, t.ValueType, mayOrder), Ordered: mayOrder && r.IntN(3) == 0}
	case *arrow.ListType:
		return arrow.ListOf(varied(r, t.Elem(), mayOrder))
	case *arrow.StructType:
		fields := t.Fields()
		for i := range fields {
			fields[i].Type = varied(r, fields[i].Type, mayOrder)
			fields[i].Nullable = r.IntN(2) == 0
		}
		return arrow.StructOf(fields...)
	}
	return t
}

// drawParent returns a struct around a dictionary and any other fields, as those hide the most.
func drawParent(rt *rapid.T, r *rand.Rand, mayOrder bool) *arrow.Schema {
	encoded := arrow.Field{Name: "d", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: drawType(rt, 2, false)}}
	parent := arrow.StructOf(append(drawFields(rt, 1, 3), encoded)...)
	return arrow.NewSchema([]arrow.Field{{Name: "c", Type: varied(r, parent, mayOrder), Nullable: true}}, nil)
}

func TestRandomProgramsAccumulateAsTheModelDoes(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		t, m := drawn{TB: outer, t: rt}, drawMaker(rt, rapid.Bool().Draw(rt, "sliced"))
		schema := drawParent(rt, m.Rand, true)
		var sources []*wire.Batch
		for range 4 {
			b, err := new(ipc.Bridge).ToWire(m.record(schema, 1+m.IntN(12)))
			fixture.Must(t, err)
			sources = append(sources, b, b.Clone())
		}
		s := sources[0].Schema()
		j := newJoiner(m.Rand, s, wire.WriteConfig{DictionaryDeltas: m.IntN(2) == 0, Compact: m.IntN(2) == 0})
		for range 12 {
			b := sources[m.IntN(len(sources))]
			all, rows := rowsOf(b), j.someRows(b.Len())
			add := func() error { return j.joined.AddRows(b, rows) }
			if m.IntN(3) == 0 {
				rows = rows[:0]
				for row := range all {
					rows = append(rows, row)
				}
				add = func() error { return j.joined.Add(b) }
			}
			if m.IntN(4) == 0 {
				j.flush(t)
				[]func(){j.joined.Clear, func() { j.joined.ClearReplaced(b) }, func() { j.joined.Reset(s) }}[m.IntN(3)]()
			}
			err := add()
			if errors.Is(err, wire.ErrFull) {
				j.flush(t)
				j.joined.ClearReplaced(b)
				err = add()
			}
			fixture.Must(t, err)
			for _, row := range rows {
				j.model = append(j.model, all[row])
			}
		}
		j.finish(t)
	})
}

// leafValues is a set of the values that columns without children hold.
type leafValues map[string]bool

func holdsBytes(c wire.Column) bool {
	kind := c.Field().Kind
	return c.NumChildren() == 0 && kind != wire.Null && kind != wire.Bool && kind != wire.Struct
}

// addShown adds those that are part of the value of a row.
func (v leafValues) addShown(c wire.Column, row int) {
	switch c, row = c.Resolve(row); {
	case c.IsNull(row):
	case holdsBytes(c):
		v[string(c.Bytes(row))] = true
	case c.Field().Kind == wire.Struct:
		for k := range c.NumChildren() {
			v.addShown(c.Child(k), row)
		}
	case c.NumChildren() > 0:
		for i := range c.List(row).Len() {
			v.addShown(c.List(row), i)
		}
	}
}

// wantNoOthers wants each value in the buffers of c to be in the set, or blank.
func (v leafValues) wantNoOthers(t testing.TB, c wire.Column, isDictionary bool) {
	c = c.Whole()
	if c.Field().Dictionary.Index != 0 && !isDictionary {
		v.wantNoOthers(t, c.Dictionary(), true)
		return
	}
	for k := range c.NumChildren() {
		if c.Field().Kind != wire.RunEndEncoded || k == 1 {
			v.wantNoOthers(t, c.Child(k), false)
		}
	}
	for row := 0; holdsBytes(c) && row < c.Len(); row++ {
		if value := c.String(row); !c.IsNull(row) && !v[value] && strings.Trim(value, "\x00") != "" {
			t.Fatalf("no row shows %q, of %v", value, c.Field())
		}
	}
	if kind := c.Field().Kind; (kind == wire.StringView || kind == wire.BinaryView) && c.NumBuffers() > 2 {
		unused := bytes.Clone(c.Buffer(2))
		for view := range slices.Chunk(c.Buffer(1)[:16*c.Len()], 16) {
			if size := binary.LittleEndian.Uint32(view); size > 12 {
				clear(unused[binary.LittleEndian.Uint32(view[12:]):][:size])
			}
		}
		if text := bytes.Trim(unused, "\x00"); len(text) > 0 {
			t.Fatalf("no view shows %q", text)
		}
	}
}

func TestRandomChosenRowsBringNothingOfTheOthers(outer *testing.T) {
	rapid.Check(outer, func(rt *rapid.T) {
		t, m := drawn{TB: outer, t: rt}, drawMaker(rt, rapid.Bool().Draw(rt, "sliced"))
		schema, shown := drawParent(rt, m.Rand, false), leafValues{}
		s, err := ipc.SchemaToWire(schema)
		fixture.Must(t, err)
		j := newJoiner(m.Rand, s, wire.WriteConfig{File: true})
		for range 3 {
			b, err := new(ipc.Bridge).ToWire(m.record(schema, 8))
			fixture.Must(t, err)
			rows := m.below(m.IntN(5), 8)
			fixture.Must(t, j.joined.AddRows(b, rows))
			for _, row := range rows {
				shown.addShown(b.Column(0), row)
				j.model = append(j.model, rowsOf(b)[row])
			}
			shown.wantNoOthers(t, j.joined.Batch().Column(0), false)
			if m.IntN(2) == 0 {
				j.flush(t)
			}
		}
		j.finish(t)
	})
}
