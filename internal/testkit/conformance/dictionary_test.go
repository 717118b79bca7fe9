// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
	"github.com/arrowwire/arrowwire/wire"
)

func mustSchema(t testing.TB, fields ...wire.Field) *wire.Schema {
	t.Helper()
	schema, err := wire.NewSchema(fields, nil)
	fixture.Must(t, err)
	return schema
}

func mustBatch(t testing.TB, b *wire.Builder, rows int) *wire.Batch {
	t.Helper()
	batch, err := b.Batch(rows, wire.CheckBounds)
	fixture.Must(t, err)
	return batch
}

func int32Bytes(values ...int32) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, uint32(v))
	}
	return b
}

// repeatedDelta returns a stream that has a dictionary, and then the same values
// again in each of n deltas. An empty batch follows each of those messages.
func repeatedDelta(t *testing.T, values wire.Field, set func(wire.ColumnBuilder), n int) []byte {
	values.Name = "d"
	values.Dictionary.Index = wire.Int8
	schema := mustSchema(t, values)
	builder := wire.NewBuilder(schema)
	var out bytes.Buffer
	// A file cannot replace its empty first dictionary, so the values come as a delta.
	var encoder wire.Encoder
	encoder.Reset(schema, wire.WriteConfig{File: true})
	_, err := encoder.Encode(mustBatch(t, builder, 0))
	fixture.Must(t, err)
	set(builder.Column(0).Dictionary())
	payloads, err := encoder.Encode(mustBatch(t, builder, 0))
	fixture.Must(t, err)
	for _, p := range payloads {
		out.Write(p.Append(nil))
	}
	start, err := wire.AppendBatch(wire.AppendSchema(nil, schema), mustBatch(t, builder, 0), wire.WriteConfig{})
	fixture.Must(t, err)
	return append(start, bytes.Repeat(out.Bytes(), n)...)
}

// In each case the values fit twice in what their layout can address, and not three
// times. Nulls have no buffers, so these streams are tiny.
func TestDeltasCannotOverflowTheirLayout(t *testing.T) {
	const (
		mostRows  = min(math.MaxInt, 1<<62)
		items     = 1_000_000_000
		runLength = 16_000
	)
	nulls := wire.Field{Name: "item", Kind: wire.Null, Nullable: true}
	for _, c := range []struct {
		values wire.Field
		set    func(wire.ColumnBuilder)
	}{
		{
			values: nulls,
			set:    func(c wire.ColumnBuilder) { c.SetLen(mostRows / 5 * 2) },
		},
		{
			values: wire.Field{Kind: wire.List, Children: []wire.Field{nulls}},
			set: func(c wire.ColumnBuilder) {
				wire.SetOffsets(c, []int32{0, items})
				c.Child(0).SetLen(items)
			},
		},
		{
			values: wire.Field{Kind: wire.ListView, Children: []wire.Field{nulls}},
			set: func(c wire.ColumnBuilder) {
				c.SetBuffers(1, 0, 0, nil, int32Bytes(0), int32Bytes(items))
				c.Child(0).SetLen(items)
			},
		},
		{
			values: wire.Field{Kind: wire.RunEndEncoded, Children: []wire.Field{{Name: "run_ends", Kind: wire.Int16}, nulls}},
			set: func(c wire.ColumnBuilder) {
				c.SetLen(runLength)
				wire.SetValues(c.Child(0), []int16{runLength})
				c.Child(1).SetLen(1)
			},
		},
	} {
		t.Run(c.values.Kind.String(), func(t *testing.T) {
			stream := repeatedDelta(t, c.values, c.set, 2)
			want := refusal{kind: wire.ErrInvalid, column: anyColumn, text: "can address", after: 2}
			for _, w := range ways {
				for _, level := range levels {
					want.check(t, w.name, w.read(t, stream, wire.ReadConfig{Check: level}))
				}
			}
		})
	}
}

// encodedField is a dictionary-encoded field with an ID of our choosing, which
// wire.NewSchema does not allow.
type encodedField struct {
	name      string
	id        int64
	indexBits int32
	values    flatbuf.Type
	children  []encodedField
}

func buildFields(b *flatbuffers.Builder, fields []encodedField) flatbuffers.UOffsetT {
	var tables []flatbuffers.UOffsetT
	for _, f := range fields {
		name := b.CreateString(f.name)
		children := buildFields(b, f.children)
		index := flatbuf.BuildInt(b).BitWidth(max(f.indexBits, 8)).Signed(true).End()
		encoding := flatbuf.BuildDictionaryEncoding(b).ID(f.id).Index(index).End()
		tables = append(tables, flatbuf.BuildField(b).Name(name).TypeType(f.values).Dictionary(encoding).Children(children).End())
	}
	b.StartVector(4, len(tables), 4)
	for _, table := range slices.Backward(tables) {
		b.PrependUOffsetT(table)
	}
	return b.EndVector(len(tables))
}

func schemaMessage(fields ...encodedField) []byte {
	b := flatbuffers.NewBuilder(0)
	vector := buildFields(b, fields)
	schema := flatbuf.BuildSchema(b).Fields(vector).End()
	b.Finish(flatbuf.BuildMessage(b).Version(flatbuf.VersionV5).HeaderType(flatbuf.HeaderSchema).Header(schema).End())
	return (&wire.Payload{Metadata: b.FinishedBytes()}).Append(nil)
}

func TestFieldsOfDifferentTypesCannotShareADictionary(t *testing.T) {
	text := func(name string, id int64) encodedField {
		return encodedField{name: name, id: id, values: flatbuf.TypeUtf8}
	}
	listOf := func(name string, item encodedField) encodedField {
		return encodedField{name: name, id: 7, values: flatbuf.TypeList, children: []encodedField{item}}
	}
	for name, c := range map[string]struct {
		fields []encodedField
		column string
	}{
		"other values":            {fields: []encodedField{text("a", 7), {name: "b", id: 7, values: flatbuf.TypeBool}}, column: "b"},
		"other nested dictionary": {fields: []encodedField{listOf("a", text("item", 1)), listOf("b", text("item", 2))}, column: "b"},
		"within itself":           {fields: []encodedField{listOf("a", text("item", 7))}, column: "a.item"},
	} {
		want := refusal{kind: wire.ErrInvalid, column: c.column, text: "dictionary id 7 is shared by fields of different types"}
		for _, w := range ways {
			want.check(t, name+" "+w.name, w.read(t, schemaMessage(c.fields...), wire.ReadConfig{}))
		}
	}
}

func TestAWriterRefusesTwoDictionariesUnderOneID(t *testing.T) {
	// The indexes may differ in width, as they are no part of the dictionary.
	shared := wireSchema(t, schemaMessage(
		encodedField{name: "from", id: 7, indexBits: 8, values: flatbuf.TypeUtf8},
		encodedField{name: "to", id: 7, indexBits: 32, values: flatbuf.TypeUtf8},
	))
	builder := wire.NewBuilder(mustSchema(t, shared.Fields()...))
	wire.SetValues(builder.Column(0), []int8{0})
	wire.SetValues(builder.Column(1), []int32{1})
	builder.Column(0).Dictionary().SetStrings([]string{"Oslo", "Rome"})
	var out bytes.Buffer
	w := wire.NewWriter(&out, shared, wire.WriteConfig{})

	builder.Column(1).Dictionary().SetStrings([]string{"Oslo", "Lima"})
	want := refusal{kind: wire.ErrInvalid, column: "to", text: "share dictionary id 7, and have different dictionaries"}
	want.check(t, "different values", result{err: w.Write(mustBatch(t, builder, 1))})

	builder.Column(1).Dictionary().SetStrings([]string{"Oslo", "Rome"})
	fixture.Must(t, w.Write(mustBatch(t, builder, 1)))
	fixture.Must(t, w.Close())
	readsBack(t, out.Bytes(), result{batches: []string{fmt.Sprintf("%x,\n%x,\n", "Oslo", "Rome")}})
}
