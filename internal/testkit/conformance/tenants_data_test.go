// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// This file is the data that the tenants of tenants_test.go write and read.

// takenBack is the mark of bytes whose owner has overwritten them.
const takenBack = "<T-->"

func takeBack(b []byte) {
	for i := range b {
		b[i] = takenBack[i%len(takenBack)]
	}
}

// requestBuffers pass from tenant to tenant, as a service's do.
var requestBuffers = make(chan []byte, 4)

// loan makes strings that lie in a request's buffer, and last only until its end.
type loan struct{ buffer []byte }

func newLoan() *loan {
	select {
	case buffer := <-requestBuffers:
		return &loan{buffer: buffer}
	default:
		return &loan{buffer: make([]byte, 0, 4<<10)}
	}
}

func (l *loan) bytes(text string) []byte {
	l.buffer = append(l.buffer, text...)
	return l.buffer[len(l.buffer)-len(text):]
}

func (l *loan) text(text string) string { return mem.String(l.bytes(text)) }

func (l *loan) end() {
	takeBack(l.buffer)
	select {
	case requestBuffers <- l.buffer[:0]:
	default:
	}
}

// The columns of a request, which all hold text.
const (
	plainColumn = iota
	viewColumn
	encodedColumn
	structColumn
)

// request is a few batches in which every name, metadata and value has a mark.
type request struct {
	mark string
	// variant tells a tenant's schemas apart. They are few, so that caches are hit.
	variant       int
	batches, rows int
	codec         wire.Codec
	file          bool
	chosen        []int // the columns to read back, or nil for all
}

func drawRequest(random *rand.Rand, mark string) request {
	return request{
		mark:    mark,
		variant: random.IntN(2),
		batches: 1 + random.IntN(3),
		rows:    1 + random.IntN(20),
		codec:   []wire.Codec{wire.Uncompressed, wire.Uncompressed, wire.LZ4, wire.Zstd}[random.IntN(4)],
		file:    random.IntN(3) == 0,
		chosen:  [][]int{nil, {encodedColumn, plainColumn}, {viewColumn, structColumn}}[random.IntN(3)],
	}
}

func (r request) label(what string, n int) string {
	return fmt.Sprint(r.mark, what, n, ".", r.variant)
}

func (r request) value(batch, column, row int) string {
	if column == encodedColumn && r.file {
		batch = 0 // a file cannot replace a dictionary
	}
	return strings.Repeat(r.label("value", batch+column), 1+row%3)
}

func (r request) values(batch, column int) (values []string) {
	for row := range r.rows {
		values = append(values, r.value(batch, column, row))
	}
	return values
}

func (r request) chosenNames(l *loan) (names []string) {
	for _, column := range r.chosen {
		names = append(names, l.text(r.label("column", column)))
	}
	return names
}

// transcript is what a reader found, and does not show where batches were cut.
type transcript struct{ strings.Builder }

func (t *transcript) add(texts ...string) { t.WriteString(strings.Join(texts, " ") + "\n") }

// want is the transcript of reading the request back.
func (r request) want() string {
	columns := r.chosen
	if columns == nil {
		columns = []int{plainColumn, viewColumn, encodedColumn, structColumn}
	}
	var t transcript
	t.add(r.label("key", 0), r.label("schema", 0))
	for _, column := range columns {
		t.add(r.label("column", column), r.label("key", 0), r.label("field", column))
		if column == structColumn {
			t.add(r.label("member", 0))
		}
	}
	for batch := range r.batches {
		for row := range r.rows {
			t.add(r.label("key", 0), r.label("batch", batch))
			for _, column := range columns {
				t.add(r.value(batch, column, row))
			}
		}
	}
	return t.String()
}

func (r request) wireMetadata(l *loan, what string, n int) []wire.KeyValue {
	return []wire.KeyValue{{Key: l.text(r.label("key", 0)), Value: l.text(r.label(what, n))}}
}

// wireSchema takes its strings back at once, as NewSchema copies them.
func (r request) wireSchema() (*wire.Schema, error) {
	l := newLoan()
	defer l.end()
	fields := []wire.Field{
		plainColumn:   {Kind: wire.String},
		viewColumn:    {Kind: wire.StringView},
		encodedColumn: {Kind: wire.String, Dictionary: wire.Dictionary{Index: wire.Int8}},
		structColumn:  {Kind: wire.Struct, Children: []wire.Field{{Name: l.text(r.label("member", 0)), Kind: wire.String}}},
	}
	for i := range fields {
		fields[i].Name = l.text(r.label("column", i))
		fields[i].Metadata = r.wireMetadata(l, "field", i)
	}
	return wire.NewSchema(fields, r.wireMetadata(l, "schema", 0))
}

// writeViews gives write each batch, and takes its metadata back when that returns.
func (r request) writeViews(schema *wire.Schema, write func(*wire.Batch) error) error {
	builder := wire.NewBuilder(schema)
	indexes := make([]int8, r.rows)
	for row := range indexes {
		indexes[row] = int8(row)
	}
	for batch := range r.batches {
		builder.Column(plainColumn).SetStrings(r.values(batch, plainColumn))
		builder.Column(viewColumn).SetStrings(r.values(batch, viewColumn))
		wire.SetValues(builder.Column(encodedColumn), indexes)
		builder.Column(encodedColumn).Dictionary().SetStrings(r.values(batch, encodedColumn))
		builder.Column(structColumn).SetLen(r.rows)
		builder.Column(structColumn).Child(0).SetStrings(r.values(batch, structColumn))
		l := newLoan()
		builder.SetMetadata(r.wireMetadata(l, "batch", batch))
		b, err := builder.Batch(r.rows, wire.CheckFull)
		if err == nil {
			err = write(b)
		}
		l.end()
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *transcript) addViewSchema(s *wire.Schema) {
	t.add(s.Metadata()[0].Key, s.Metadata()[0].Value)
	for _, f := range s.Fields() {
		t.add(f.Name, f.Metadata[0].Key, f.Metadata[0].Value)
		for _, child := range f.Children {
			t.add(child.Name)
		}
	}
}

func (t *transcript) addViews(batches iter.Seq2[*wire.Batch, error]) error {
	for b, err := range batches {
		if err != nil {
			return err
		}
		if t.Len() == 0 {
			t.addViewSchema(b.Schema())
		}
		for row := range b.Len() {
			t.add(b.Metadata()[0].Key, b.Metadata()[0].Value)
			for i, f := range b.Schema().Fields() {
				switch column := b.Column(i); {
				case f.Dictionary.Index != 0:
					t.add(column.Dictionary().String(column.Index(row)))
				case f.Kind == wire.Struct:
					t.add(column.Child(0).String(row))
				default:
					t.add(column.String(row))
				}
			}
		}
	}
	return nil
}

func (r request) arrowMetadata(l *loan, what string, n int) arrow.Metadata {
	pair := r.wireMetadata(l, what, n)[0]
	return arrow.NewMetadata([]string{pair.Key}, []string{pair.Value})
}

// arrowSchema is valid until l ends, as arrow-go copies no string.
func (r request) arrowSchema(l *loan) *arrow.Schema {
	text := arrow.BinaryTypes.String
	fields := []arrow.Field{
		plainColumn:   {Type: text},
		viewColumn:    {Type: arrow.BinaryTypes.StringView},
		encodedColumn: {Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: text}},
		structColumn:  {Type: arrow.StructOf(arrow.Field{Name: l.text(r.label("member", 0)), Type: text})},
	}
	for i := range fields {
		fields[i].Name = l.text(r.label("column", i))
		fields[i].Metadata = r.arrowMetadata(l, "field", i)
	}
	metadata := r.arrowMetadata(l, "schema", 0)
	return arrow.NewSchema(fields, &metadata)
}

// takingBack is an allocator that overwrites what is freed.
type takingBack struct{ *memory.GoAllocator }

func (takingBack) Free(b []byte) { takeBack(b) }

// writeRecords gives write each batch, and takes all of it back when that returns.
func (r request) writeRecords(schema *arrow.Schema, write func(arrow.RecordBatch) error) error {
	builder := array.NewRecordBuilder(takingBack{GoAllocator: memory.NewGoAllocator()}, schema)
	defer builder.Release()
	members := builder.Field(structColumn).(*array.StructBuilder)
	for batch := range r.batches {
		builder.Field(plainColumn).(*array.StringBuilder).AppendValues(r.values(batch, plainColumn), nil)
		builder.Field(viewColumn).(*array.StringViewBuilder).AppendValues(r.values(batch, viewColumn), nil)
		for row := range r.rows {
			if err := builder.Field(encodedColumn).AppendValueFromString(r.value(batch, encodedColumn, row)); err != nil {
				return err
			}
			members.Append(true)
			members.FieldBuilder(0).(*array.StringBuilder).Append(r.value(batch, structColumn, row))
		}
		l := newLoan()
		bare := builder.NewRecordBatch()
		record := array.NewRecordBatchWithMetadata(schema, bare.Columns(), bare.NumRows(), r.arrowMetadata(l, "batch", batch))
		bare.Release()
		err := write(record)
		record.Release()
		l.end()
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *transcript) addArrowSchema(s *arrow.Schema) {
	t.add(s.Metadata().Keys()[0], s.Metadata().Values()[0])
	for _, f := range s.Fields() {
		t.add(f.Name, f.Metadata.Keys()[0], f.Metadata.Values()[0])
		if members, ok := f.Type.(*arrow.StructType); ok {
			t.add(members.Field(0).Name)
		}
	}
}

func (t *transcript) addRecords(batches iter.Seq2[arrow.RecordBatch, error]) error {
	for b, err := range batches {
		if err != nil {
			return err
		}
		if t.Len() == 0 {
			t.addArrowSchema(b.Schema())
		}
		metadata := b.(arrow.RecordBatchWithMetadata).Metadata()
		for row := range int(b.NumRows()) {
			t.add(metadata.Keys()[0], metadata.Values()[0])
			for _, column := range b.Columns() {
				if members, ok := column.(*array.Struct); ok {
					column = members.Field(0)
				}
				t.add(column.ValueStr(row))
			}
		}
	}
	return nil
}
