// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"strings"

	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// schemas holds compiled schemas under the bytes that they were parsed from.
var schemas cache.Cache[string, *Schema]

// loadSchema returns the schema whose table starts at encoding[root]. It tries
// last, which may be nil, and then the cache.
func loadSchema(encoding []byte, root int, last *Schema, limits *Limits) (*Schema, *Error) {
	s, found := last, last != nil && last.encoding == string(encoding)
	if !found {
		s, found = schemas.Get(mem.String(encoding))
	}
	if found && s.root == root {
		return s, limits.checkSchema(s.depth, s.size)
	}
	s, err := parseSchema(encoding, root, limits)
	if err != nil {
		return nil, err
	}
	schemas.Put(s.encoding, s, s.Footprint())
	return s, nil
}

func (l *Limits) checkSchema(depth, fields int) *Error {
	switch {
	case depth > l.Depth:
		return overLimit("schema nesting depth", int64(depth), int64(l.Depth), "Depth")
	case fields > l.Fields:
		return overLimit("schema field count", int64(fields), int64(l.Fields), "Fields")
	}
	return nil
}

// allowance stops FlatBuffers tables and strings that are referred to many
// times from multiplying the work. Unshared ones never exhaust it.
type allowance struct{ tables, text int64 }

func allowanceFor(size int) allowance {
	return allowance{tables: int64(size) / 8, text: 16*int64(size) + 1<<20}
}

func (a *allowance) exhausted() bool { return a.tables < 0 || a.text < 0 }

// appendKeyValues appends strings that alias the vector's buffer.
func (a *allowance) appendKeyValues(dst []KeyValue, entries flatbuf.KeyValueVector) []KeyValue {
	a.tables -= int64(entries.Len())
	for i := 0; i < entries.Len() && !a.exhausted(); i++ {
		dst = append(dst, KeyValue{a.string(entries.At(i).Key()), a.string(entries.At(i).Value())})
	}
	return dst
}

func (a *allowance) string(b []byte) string {
	a.text -= int64(len(b))
	return mem.String(b)
}

func (a *allowance) check(src *flatbuf.Source, what string) *Error {
	switch {
	case src.Damaged():
		return invalid("corrupt %s: an offset leads outside it", what)
	case a.exhausted():
		return invalid("corrupt %s: shared tables or strings expand far beyond its size", what)
	}
	return nil
}

func cloneMetadata(metadata []KeyValue) []KeyValue {
	var cloned []KeyValue
	for _, kv := range metadata {
		cloned = append(cloned, KeyValue{strings.Clone(kv.Key), strings.Clone(kv.Value)})
	}
	return cloned
}

type schemaParser struct {
	allowance
	src    flatbuf.Source
	limits *Limits
	schema *Schema

	nextID    int64
	mayRepeat bool // the dictionary IDs do not ascend
}

func parseSchema(encoding []byte, root int, limits *Limits) (*Schema, *Error) {
	// Every name points into this one copy, which nothing modifies.
	encoding = append([]byte(nil), encoding...)
	s := &Schema{encoding: mem.String(encoding), root: root}
	p := schemaParser{allowance: allowanceFor(len(encoding)), src: flatbuf.NewSource(encoding), limits: limits, schema: s}

	table := flatbuf.Schema(p.src.TableAt(root))
	order := table.Endianness()
	s.swap = order == flatbuf.EndiannessBig
	s.metadata = p.appendKeyValues(nil, table.Metadata())
	var err *Error
	s.fields, err = p.fields(table.Fields(), 1)
	if damage := p.check(&p.src, "schema"); damage != nil {
		return nil, damage // which is the reason for any other error
	}
	if err != nil {
		return nil, err
	}
	if !s.swap && order != flatbuf.EndiannessLittle {
		return nil, invalid("corrupt schema: unknown byte order %d", order)
	}
	// Only fields that share a dictionary can make compiling fail.
	if s.deferred = !p.mayRepeat; s.deferred {
		return s, checkHost()
	}
	return s, s.compile(s.fields, nil)
}

func (p *schemaParser) fields(tables flatbuf.FieldVector, depth int) ([]Field, *Error) {
	n := tables.Len()
	if n == 0 {
		return nil, nil
	}
	p.tables -= int64(n)
	p.schema.size += n
	p.schema.depth = max(p.schema.depth, depth)
	if err := p.limits.checkSchema(depth, p.schema.size); err != nil {
		return nil, err
	}
	// The slice grows with the fields that prove real, not by their stated count.
	fields := make([]Field, 0, min(n, 1024))
	for i := range n {
		if err := p.check(&p.src, "schema"); err != nil {
			return nil, err
		}
		if len(fields) == cap(fields) {
			fields = append(make([]Field, 0, min(n, 4*i)), fields...)
		}
		fields = fields[:i+1]
		if err := p.field(&fields[i], tables.At(i), depth); err != nil {
			return nil, err.under(fields[i].Name)
		}
	}
	return fields, nil
}

func (p *schemaParser) field(f *Field, table flatbuf.Field, depth int) *Error {
	f.Name, f.Nullable = p.string(table.Name()), table.Nullable()
	f.Metadata = p.appendKeyValues(nil, table.Metadata())
	parameters, _ := table.Type()
	err := p.parseType(f, table.TypeType(), parameters)
	if err != nil {
		return err
	}
	if encoding, ok := table.Dictionary(); ok {
		f.Dictionary = Dictionary{Index: Int32, Ordered: encoding.Ordered(), ID: encoding.ID()}
		id := f.Dictionary.ID
		p.mayRepeat, p.nextID = p.mayRepeat || id < p.nextID || id == math.MaxInt64, id+1
		if index, ok := encoding.Index(); ok {
			if f.Dictionary.Index, err = integerKind(index); err != nil {
				return err
			}
		}
		if encoding.Kind() != 0 {
			return unsupported("unknown dictionary kind %d", encoding.Kind())
		}
	}
	if f.Children, err = p.fields(table.Children(), depth+1); err != nil {
		return err
	}
	return f.complete()
}

// plainKinds are the types whose tables have no fields.
var plainKinds = [...]Kind{
	flatbuf.TypeNull: Null, flatbuf.TypeBool: Bool, flatbuf.TypeStruct: Struct, flatbuf.TypeRunEndEncoded: RunEndEncoded,
	flatbuf.TypeBinary: Binary, flatbuf.TypeLargeBinary: LargeBinary, flatbuf.TypeBinaryView: BinaryView,
	flatbuf.TypeUtf8: String, flatbuf.TypeLargeUtf8: LargeString, flatbuf.TypeUtf8View: StringView,
	flatbuf.TypeList: List, flatbuf.TypeLargeList: LargeList,
	flatbuf.TypeListView: ListView, flatbuf.TypeLargeListView: LargeListView,
}

func (p *schemaParser) parseType(f *Field, tag flatbuf.Type, t flatbuf.Table) (err *Error) {
	var unit flatbuf.TimeUnit
	switch tag {
	case flatbuf.TypeNONE:
		return invalid("corrupt schema: field has no type")
	case flatbuf.TypeInt:
		f.Kind, err = integerKind(flatbuf.Int(t))
	case flatbuf.TypeFloatingPoint:
		f.Kind, err = kindByEnum(Float16, Float64, int16(flatbuf.FloatingPoint(t).Precision()), "floating-point precision")
	case flatbuf.TypeDecimal:
		f.Precision, f.Scale = flatbuf.Decimal(t).Precision(), flatbuf.Decimal(t).Scale()
		f.Kind, err = kindByWidth(Decimal32, Decimal256, flatbuf.Decimal(t).BitWidth(), "decimal")
	case flatbuf.TypeDate:
		f.Kind, err = kindByEnum(Date32, Date64, int16(flatbuf.Date(t).Unit()), "date unit")
	case flatbuf.TypeTime:
		unit = flatbuf.Time(t).Unit()
		f.Kind, err = kindByWidth(Time32, Time64, flatbuf.Time(t).BitWidth(), "time")
	case flatbuf.TypeTimestamp:
		f.Kind, f.TimeZone, unit = Timestamp, p.string(flatbuf.Timestamp(t).TimeZone()), flatbuf.Timestamp(t).Unit()
	case flatbuf.TypeDuration:
		f.Kind, unit = Duration, flatbuf.Duration(t).Unit()
	case flatbuf.TypeInterval:
		f.Kind, err = kindByEnum(IntervalYearMonth, IntervalMonthDayNano, int16(flatbuf.Interval(t).Unit()), "interval unit")
	case flatbuf.TypeFixedSizeBinary:
		f.Kind, f.Size = FixedSizeBinary, flatbuf.FixedSizeBinary(t).ByteWidth()
	case flatbuf.TypeFixedSizeList:
		f.Kind, f.Size = FixedSizeList, flatbuf.FixedSizeList(t).ListSize()
	case flatbuf.TypeMap:
		f.Kind, f.KeysSorted = Map, flatbuf.Map(t).KeysSorted()
	case flatbuf.TypeUnion:
		if f.Kind, err = kindByEnum(SparseUnion, DenseUnion, int16(flatbuf.Union(t).Mode()), "union mode"); err == nil {
			f.TypeIDs, err = parseTypeIDs(flatbuf.Union(t).TypeIDs())
		}
	default:
		if int(tag) >= len(plainKinds) {
			return unsupported("unknown type %d", tag)
		}
		f.Kind = plainKinds[tag]
	}
	if unit < 0 || unit > flatbuf.TimeUnitNanosecond {
		return unsupported("unknown time unit %d", unit)
	}
	f.Unit = TimeUnit(unit)
	return err
}

func integerKind(t flatbuf.Int) (Kind, *Error) {
	if t.Signed() {
		return kindByWidth(Int8, Int64, t.BitWidth(), "integer")
	}
	return kindByWidth(Uint8, Uint64, t.BitWidth(), "integer")
}

func kindByWidth(first, last Kind, bits int32, what string) (Kind, *Error) {
	for k := first; k <= last; k++ {
		if int32(8*kinds[k].width) == bits {
			return k, nil
		}
	}
	return 0, unsupported("unsupported %s bit width %d", what, bits)
}

func kindByEnum(first, last Kind, value int16, what string) (Kind, *Error) {
	if value < 0 || value > int16(last-first) {
		return 0, unsupported("unknown %s %d", what, value)
	}
	return first + Kind(value), nil
}

func parseTypeIDs(ids flatbuf.Int32Vector) ([]int8, *Error) {
	var tags []int8
	for i := range ids.Len() {
		if ids.At(i) < 0 || ids.At(i) > math.MaxInt8 || i > math.MaxInt8 {
			return nil, invalid("union type id %d is out of range", ids.At(i))
		}
		tags = append(tags, int8(ids.At(i)))
	}
	return tags, nil
}
