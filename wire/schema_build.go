// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
)

// Schemas are written as FlatBuffers, through the builders that internal/flatbuf generates. Headers
// and footers use the same builder.

// ref is a finished table, vector or string in a metadataBuilder.
type ref = flatbuffers.UOffsetT

// metadataBuilder builds FlatBuffers without allocating once warm. The order of
// its calls decides the bytes, and is such that they equal arrow-go's.
type metadataBuilder struct {
	b     *flatbuffers.Builder
	stack []ref // the elements of the vectors in progress
}

func (m *metadataBuilder) reset() {
	// Most headers fit the first size. Keeping what a huge schema or footer grew would pin it.
	const firstSize, largestKept = 512, 4 << 20
	if m.b == nil || len(m.b.Bytes) > largestKept {
		m.b = flatbuffers.NewBuilder(firstSize)
	}
	m.b.Reset()
}

// vector ends a vector of the tables pushed since the stack had base of them.
func (m *metadataBuilder) vector(base int) ref {
	tables := m.stack[base:]
	m.stack = m.stack[:base]
	m.b.StartVector(4, len(tables), 4)
	for _, table := range slices.Backward(tables) {
		m.b.PrependUOffsetT(table)
	}
	return m.b.EndVector(len(tables))
}

// zeros adds a vector of n structs or longs, to be filled in through elements.
func (m *metadataBuilder) zeros(size, n int) ref {
	m.b.StartVector(size, n, 8)
	m.b.Pad(size * n)
	return m.b.EndVector(n)
}

// elements returns the bytes of a vector that zeros made, within the finished buffer.
func elements(finished []byte, vector ref, size int) []byte {
	start := len(finished) - int(vector) + 4
	return finished[start : start+size]
}

func (m *metadataBuilder) keyValues(entries []KeyValue) ref {
	if len(entries) == 0 {
		return 0
	}
	base := len(m.stack)
	for _, kv := range entries {
		key := m.b.CreateString(kv.Key)
		value := m.b.CreateString(kv.Value)
		m.stack = append(m.stack, flatbuf.BuildKeyValue(m.b).Key(key).Value(value).End())
	}
	return m.vector(base)
}

// message finishes the buffer. It also returns where the body size lies, counted
// from the end, if that is not zero.
func (m *metadataBuilder) message(kind MessageKind, header ref, bodySize int64, metadata []KeyValue) ([]byte, ref) {
	custom := m.keyValues(metadata)
	t := flatbuf.BuildMessage(m.b).Version(flatbuf.VersionV5).HeaderType(flatbuf.Header(kind)).Header(header).BodyLength(bodySize)
	bodySizeAt := m.b.Offset()
	m.b.Finish(t.Metadata(custom).End())
	return m.b.FinishedBytes(), bodySizeAt
}

// encoded returns the metadata of the schema's message.
func (s *Schema) encoded() []byte {
	s.built.Do(func() {
		var m metadataBuilder
		m.reset()
		message, _ := m.message(SchemaMessage, m.schema(s), 0, nil)
		s.message = slices.Clip(slices.Clone(message)) // without the room that the builder has left
	})
	return s.message
}

func (m *metadataBuilder) schema(s *Schema) ref {
	fields := m.vector(m.pushFields(s.fields))
	metadata := m.keyValues(s.metadata)
	order := flatbuf.EndiannessLittle
	if s.bigEndian {
		order = flatbuf.EndiannessBig
	}
	return flatbuf.BuildSchema(m.b).Endianness(order).Fields(fields).Metadata(metadata).End()
}

func (m *metadataBuilder) pushFields(fields []Field) (base int) {
	base = len(m.stack)
	for i := range fields {
		field := m.field(&fields[i])
		m.stack = append(m.stack, field)
	}
	return base
}

func (m *metadataBuilder) field(f *Field) ref {
	name := m.b.CreateString(f.Name)
	base := m.pushFields(f.Children)
	tag, parameters := m.fieldType(f, m.stack[base:])
	children := m.vector(base)
	var dictionary ref
	if d := f.Dictionary; f.encoded() {
		index := m.integer(d.Index)
		dictionary = flatbuf.BuildDictionaryEncoding(m.b).ID(d.ID).Index(index).Ordered(d.Ordered).End()
	}
	metadata := m.keyValues(f.Metadata)
	return flatbuf.BuildField(m.b).Name(name).Nullable(f.Nullable).TypeType(tag).Type(parameters).
		Dictionary(dictionary).Children(children).Metadata(metadata).End()
}

func (m *metadataBuilder) integer(k Kind) ref {
	return flatbuf.BuildInt(m.b).BitWidth(int32(8 * kinds[k].width)).Signed(k.isSigned()).End()
}

func (m *metadataBuilder) fieldType(f *Field, children []ref) (flatbuf.Type, ref) {
	b := m.b
	bits := int32(8 * kinds[f.Kind].width)
	unit := flatbuf.TimeUnit(f.Unit)
	switch f.Kind {
	case Int8, Int16, Int32, Int64, Uint8, Uint16, Uint32, Uint64:
		return flatbuf.TypeInt, m.integer(f.Kind)
	case Float16, Float32, Float64:
		return flatbuf.TypeFloatingPoint, flatbuf.BuildFloatingPoint(b).Precision(flatbuf.Precision(slices.Index(floatKinds, f.Kind))).End()
	case Decimal32, Decimal64, Decimal128, Decimal256:
		return flatbuf.TypeDecimal, flatbuf.BuildDecimal(b).Precision(f.Precision).Scale(f.Scale).BitWidth(bits).End()
	case Date32, Date64:
		return flatbuf.TypeDate, flatbuf.BuildDate(b).Unit(flatbuf.DateUnit(slices.Index(dateKinds, f.Kind))).End()
	case Time32, Time64:
		return flatbuf.TypeTime, flatbuf.BuildTime(b).Unit(unit).BitWidth(bits).End()
	case Timestamp:
		var zone ref
		if f.TimeZone != "" {
			zone = b.CreateString(f.TimeZone)
		}
		return flatbuf.TypeTimestamp, flatbuf.BuildTimestamp(b).Unit(unit).TimeZone(zone).End()
	case Duration:
		return flatbuf.TypeDuration, flatbuf.BuildDuration(b).Unit(unit).End()
	case IntervalYearMonth, IntervalDayTime, IntervalMonthDayNano:
		return flatbuf.TypeInterval, flatbuf.BuildInterval(b).Unit(flatbuf.IntervalUnit(slices.Index(intervalKinds, f.Kind))).End()
	case FixedSizeBinary:
		return flatbuf.TypeFixedSizeBinary, flatbuf.BuildFixedSizeBinary(b).ByteWidth(f.Size).End()
	case FixedSizeList:
		return flatbuf.TypeFixedSizeList, flatbuf.BuildFixedSizeList(b).ListSize(f.Size).End()
	case Map:
		return flatbuf.TypeMap, flatbuf.BuildMap(b).KeysSorted(f.KeysSorted).End()
	case SparseUnion, DenseUnion:
		b.StartVector(4, len(f.TypeIDs), 4)
		for _, id := range slices.Backward(f.TypeIDs) {
			b.PlaceInt32(int32(id))
		}
		ids := b.EndVector(len(f.TypeIDs))
		return flatbuf.TypeUnion, flatbuf.BuildUnion(b).Mode(flatbuf.UnionMode(slices.Index(unionKinds, f.Kind))).TypeIDs(ids).End()
	}
	b.StartObject(0)
	if f.Kind == Struct || f.Kind == RunEndEncoded {
		// No slot leads to these, and no reader sees them. arrow-go writes them.
		for _, child := range slices.Backward(children) {
			b.PrependUOffsetT(child)
		}
	}
	return flatbuf.Type(slices.Index(plainKinds[:], f.Kind)), b.EndObject()
}
