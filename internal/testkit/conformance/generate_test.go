// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package conformance

import (
	"fmt"
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var leafTypes = []arrow.DataType{
	arrow.Null, arrow.FixedWidthTypes.Boolean,
	arrow.PrimitiveTypes.Int8, arrow.PrimitiveTypes.Uint16, arrow.PrimitiveTypes.Int32, arrow.PrimitiveTypes.Uint64,
	arrow.FixedWidthTypes.Float16, arrow.PrimitiveTypes.Float32, arrow.PrimitiveTypes.Float64,
	arrow.FixedWidthTypes.Date32, arrow.FixedWidthTypes.Date64, arrow.FixedWidthTypes.Time32s, arrow.FixedWidthTypes.Time64ns,
	arrow.FixedWidthTypes.Timestamp_us, &arrow.TimestampType{Unit: arrow.Second}, arrow.FixedWidthTypes.Duration_ms,
	arrow.FixedWidthTypes.MonthInterval, arrow.FixedWidthTypes.DayTimeInterval, arrow.FixedWidthTypes.MonthDayNanoInterval,
	&arrow.Decimal32Type{Precision: 9, Scale: 2}, &arrow.Decimal64Type{Precision: 18}, &arrow.Decimal128Type{Precision: 38, Scale: -3},
	&arrow.Decimal256Type{Precision: 76}, &arrow.FixedSizeBinaryType{ByteWidth: 3},
	arrow.BinaryTypes.String, arrow.BinaryTypes.LargeString, arrow.BinaryTypes.StringView,
	arrow.BinaryTypes.Binary, arrow.BinaryTypes.LargeBinary, arrow.BinaryTypes.BinaryView,
}

var indexTypes = []arrow.DataType{
	arrow.PrimitiveTypes.Int8, arrow.PrimitiveTypes.Uint8, arrow.PrimitiveTypes.Int16, arrow.PrimitiveTypes.Uint32, arrow.PrimitiveTypes.Int64,
}

func drawFields(t *rapid.T, least, depth int) []arrow.Field {
	fields := make([]arrow.Field, rapid.IntRange(least, 3).Draw(t, "fields"))
	for i := range fields {
		fields[i] = arrow.Field{Name: fmt.Sprint("f", i), Type: drawType(t, depth, true), Nullable: true}
		if rapid.IntRange(0, 5).Draw(t, "metadata") == 5 {
			fields[i].Metadata = arrow.NewMetadata([]string{"k"}, []string{"v"})
		}
	}
	return fields
}

func drawType(t *rapid.T, depth int, mayEncode bool) arrow.DataType {
	if depth == 0 || rapid.Bool().Draw(t, "leaf") {
		return rapid.SampledFrom(leafTypes).Draw(t, "type")
	}
	child := func() arrow.DataType { return drawType(t, depth-1, true) }
	switch rapid.IntRange(0, 11).Draw(t, "nested") {
	case 0:
		return arrow.ListOf(child())
	case 1:
		return arrow.LargeListOf(child())
	case 2:
		return arrow.ListViewOf(child())
	case 3:
		return arrow.LargeListViewOf(child())
	case 4:
		return arrow.FixedSizeListOf(rapid.Int32Range(0, 3).Draw(t, "size"), child())
	case 5:
		return arrow.MapOf(arrow.BinaryTypes.String, child())
	case 6:
		return arrow.RunEndEncodedOf(rapid.SampledFrom([]arrow.DataType{indexTypes[2], indexTypes[4]}).Draw(t, "ends"), child())
	case 7:
		fields := drawFields(t, 1, depth-1)
		return arrow.UnionOf(rapid.SampledFrom([]arrow.UnionMode{arrow.SparseMode, arrow.DenseMode}).Draw(t, "mode"), fields, []int8{5, 0, 100}[:len(fields)])
	case 8, 9:
		if mayEncode {
			return &arrow.DictionaryType{IndexType: rapid.SampledFrom(indexTypes).Draw(t, "index"), ValueType: drawType(t, depth-1, false)}
		}
	}
	return arrow.StructOf(drawFields(t, 0, depth-1)...)
}

// maker makes arrays from raw buffers, so that no library's builder limits them.
type maker struct {
	*rand.Rand
	// sliced makes every array, at every depth, a slice of a longer one.
	sliced bool
}

func (m maker) data(t arrow.DataType, n int, nullable bool) arrow.ArrayData {
	if !m.sliced {
		return m.whole(t, n, nullable)
	}
	before := m.IntN(11)
	return array.NewSliceData(m.whole(t, before+n+m.IntN(3), nullable), int64(before), int64(before+n))
}

func (m maker) bytes(n int, from, to int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(from + m.IntN(to-from))
	}
	return b
}

func (m maker) bits(n, oneIn int) (bits []byte, zeros int) {
	bits = make([]byte, (n+7)/8)
	for i := range n {
		if m.IntN(oneIn) == 0 {
			zeros++
		} else {
			bitutil.SetBit(bits, i)
		}
	}
	return bits, zeros
}

func integers(width int, values []int) []byte {
	b := make([]byte, 0, 8*len(values))
	for _, v := range values {
		for k := range width {
			b = append(b, byte(int64(v)>>(8*k)))
		}
	}
	return b
}

// ascending returns n+1 numbers from zero, each at least least above the last.
func (m maker) ascending(n, least int) []int {
	values := make([]int, n+1)
	for i := range n {
		values[i+1] = values[i] + least + m.IntN(3)
	}
	return values
}

func (m maker) below(n, limit int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = m.IntN(limit)
	}
	return values
}

func (m maker) whole(t arrow.DataType, n int, nullable bool) arrow.ArrayData {
	buffers, nulls := []*memory.Buffer{nil}, 0
	if kind := t.ID(); nullable && kind != arrow.NULL && kind != arrow.RUN_END_ENCODED && !arrow.IsUnion(kind) {
		var valid []byte
		valid, nulls = m.bits(n, []int{1, 3, 3, 1 << 30}[m.IntN(4)])
		buffers[0] = memory.NewBufferBytes(valid)
	}
	rest, children := m.layout(t, n)
	for _, b := range rest {
		buffers = append(buffers, memory.NewBufferBytes(b))
	}
	if t.ID() == arrow.DICTIONARY {
		return array.NewDataWithDictionary(t, n, buffers, nulls, 0, children[0].(*array.Data))
	}
	return array.NewData(t, n, buffers, children, nulls, 0)
}

func (m maker) layout(t arrow.DataType, n int) (buffers [][]byte, children []arrow.ArrayData) {
	one := func(t arrow.DataType, n int, nullable bool) []arrow.ArrayData {
		return []arrow.ArrayData{m.data(t, n, nullable)}
	}
	var width int
	if specs := t.Layout().Buffers; len(specs) > 1 {
		width = specs[1].ByteWidth
	}
	switch t := t.(type) {
	case *arrow.NullType:
		return nil, nil
	case *arrow.BooleanType:
		bits, _ := m.bits(n, 2)
		return [][]byte{bits}, nil
	case *arrow.DictionaryType:
		size := 1 + m.IntN(5)
		return [][]byte{integers(width, m.below(n, size))}, one(t.ValueType, size, true)
	case arrow.BinaryViewDataType:
		views, data := make([]arrow.ViewHeader, n), [2][]byte{m.bytes(40, 'a', 'z'), m.bytes(40, 'a', 'z')}
		for i := range views {
			buffer, start := m.IntN(2), m.IntN(20)
			views[i].SetBytes(data[buffer][start:][:m.IntN(20)])
			if !views[i].IsInline() {
				views[i].SetIndexOffset(int32(buffer), int32(start))
			}
		}
		return [][]byte{arrow.ViewHeaderTraits.CastToBytes(views), data[0], data[1]}, nil
	case arrow.BinaryDataType:
		offsets := m.ascending(n, 0)
		return [][]byte{integers(width, offsets), m.bytes(offsets[n], 'a', 'z')}, nil
	case *arrow.ListViewType, *arrow.LargeListViewType:
		return [][]byte{integers(width, m.below(n, 6)), integers(width, m.below(n, 3))}, one(t.(arrow.ListLikeType).Elem(), 8, true)
	case *arrow.FixedSizeListType:
		return nil, one(t.Elem(), n*int(t.Len()), true)
	case arrow.ListLikeType:
		offsets := m.ascending(n, 0)
		return [][]byte{integers(width, offsets)}, one(t.Elem(), offsets[n], t.ID() != arrow.MAP)
	case *arrow.StructType:
		for _, f := range t.Fields() {
			children = append(children, m.data(f.Type, n, f.Nullable))
		}
		return nil, children
	case *arrow.RunEndEncodedType:
		ends := m.ascending(n, 1)[1:]
		for len(ends) > 1 && ends[len(ends)-2] >= n {
			ends = ends[:len(ends)-1]
		}
		if n > 0 {
			ends[len(ends)-1] = n
		}
		values := memory.NewBufferBytes(integers(t.RunEnds().(arrow.FixedWidthDataType).Bytes(), ends))
		return nil, append([]arrow.ArrayData{array.NewData(t.RunEnds(), len(ends), []*memory.Buffer{nil, values}, nil, 0, 0)}, m.data(t.Encoded(), len(ends), true))
	case arrow.UnionType:
		return m.union(t, n)
	}
	return [][]byte{m.bytes(n*t.(arrow.FixedWidthDataType).BitWidth()/8, 0, 256)}, nil
}

func (m maker) union(t arrow.UnionType, n int) (buffers [][]byte, children []arrow.ArrayData) {
	tags, offsets, counts := m.below(n, t.NumFields()), make([]int, n), make([]int, t.NumFields())
	for i, child := range tags {
		tags[i], offsets[i] = int(t.TypeCodes()[child]), counts[child]
		counts[child]++
	}
	buffers = [][]byte{integers(1, tags)}
	for i, f := range t.Fields() {
		if t.Mode() == arrow.SparseMode {
			counts[i] = n
		}
		children = append(children, m.data(f.Type, counts[i], true))
	}
	if t.Mode() == arrow.DenseMode {
		buffers = append(buffers, integers(4, offsets))
	}
	return buffers, children
}

func (m maker) record(schema *arrow.Schema, rows int) arrow.RecordBatch {
	columns := make([]arrow.Array, schema.NumFields())
	for i := range columns {
		columns[i] = array.MakeFromData(m.data(schema.Field(i).Type, rows, true))
	}
	return array.NewRecordBatch(schema, columns, int64(rows))
}

func drawMaker(t *rapid.T, sliced bool) maker {
	return maker{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), sliced: sliced}
}

// growing returns batches whose one dictionary gains up to two values each time.
func growing(m maker, valueType arrow.DataType, steps int) (schema *arrow.Schema, records []arrow.RecordBatch) {
	kind := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int16, ValueType: valueType}
	schema = arrow.NewSchema([]arrow.Field{{Name: "d", Type: kind, Nullable: true}}, nil)
	values := m.data(valueType, 2*steps, true)
	for _, size := range m.ascending(steps, 0) {
		indexes := []*memory.Buffer{nil, memory.NewBufferBytes(integers(2, m.below(2*size, max(size, 1))))}
		data := array.NewDataWithDictionary(kind, 2*size, indexes, 0, 0, array.NewSliceData(values, 0, int64(size)).(*array.Data))
		records = append(records, array.NewRecordBatch(schema, []arrow.Array{array.MakeFromData(data)}, -1))
	}
	return schema, records
}
