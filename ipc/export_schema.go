// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/endian"

	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/wire"
)

// schemaExporter turns arrow-go's schemas into wire's. It describes each anew in
// scratch, and looks for a compiled one that is equal. Going by pointer would
// miss a schema built for each request, and one that was modified in place.
type schemaExporter struct {
	fields  scratch[wire.Field]
	entries scratch[wire.KeyValue]
	last    *wire.Schema
}

// scratch hands out slices that last until it is reset.
type scratch[T wire.Field | wire.KeyValue] struct{ used []T }

func (s *scratch[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	if n > cap(s.used)-len(s.used) {
		s.used = make([]T, 0, 2*cap(s.used)+n)
	}
	s.used = s.used[:len(s.used)+n]
	return s.used[len(s.used)-n:]
}

func (s *scratch[T]) reset() {
	clear(s.used)
	s.used = s.used[:0]
	if cap(s.used) > 1<<14 {
		s.used = nil
	}
}

var (
	// exported is sound to share: wire.NewSchema copies every string, and an entry is
	// used only after it has been compared in full.
	exported cache.Cache[uint64, *wire.Schema]
	seed     = maphash.MakeSeed()
)

func (ex *schemaExporter) schema(s *arrow.Schema) (*wire.Schema, error) {
	if s == nil {
		return nil, invalidf("cannot write without a schema")
	}
	defer ex.fields.reset()
	defer ex.entries.reset()
	fields := ex.fields.take(s.NumFields())
	for i := range fields {
		ex.field(&fields[i], s.Field(i))
	}
	metadata := exportMetadata(ex.entries.take(s.Metadata().Len())[:0], s.Metadata())

	if !describes(ex.last, fields, metadata) {
		key := hashSchema(fields, metadata)
		compiled, _ := exported.Get(key)
		if !describes(compiled, fields, metadata) {
			var err error
			compiled, err = wire.NewSchema(fields, metadata)
			if err != nil {
				return nil, adapt(err)
			}
			exported.Put(key, compiled, compiled.Footprint())
		}
		ex.last = compiled
	}
	if s.Endianness() == endian.BigEndian {
		return ex.last.AsBigEndian(), nil
	}
	return ex.last, nil
}

func describes(s *wire.Schema, fields []wire.Field, metadata []wire.KeyValue) bool {
	if s == nil || len(s.Fields()) != len(fields) || !slices.Equal(s.Metadata(), metadata) {
		return false
	}
	for i := range fields {
		if !fields[i].Equal(&s.Fields()[i]) {
			return false
		}
	}
	return true
}

// hashSchema covers what usually tells schemas apart.
func hashSchema(fields []wire.Field, metadata []wire.KeyValue) uint64 {
	var h uint64
	mix := func(v uint64) { h = (h ^ v) * 0x9E3779B97F4A7C15 }
	for _, kv := range metadata {
		mix(maphash.String(seed, kv.Key) + maphash.String(seed, kv.Value))
	}
	for i := range fields {
		f := &fields[i]
		mix(maphash.String(seed, f.Name) + uint64(f.Kind) + uint64(f.Unit)<<8 + uint64(f.Dictionary.Index)<<16)
		mix(hashSchema(f.Children, f.Metadata))
	}
	return h
}

func exportMetadata(dst []wire.KeyValue, metadata arrow.Metadata) []wire.KeyValue {
	for i, key := range metadata.Keys() {
		dst = append(dst, wire.KeyValue{Key: key, Value: metadata.Values()[i]})
	}
	return dst
}

// field describes f in to, which is zero. An unknown type leaves it without a kind.
func (ex *schemaExporter) field(to *wire.Field, f arrow.Field) {
	to.Name = f.Name
	to.Nullable = f.Nullable
	extension, _ := f.Type.(arrow.ExtensionType)
	t := storageOf(f.Type)
	if encoded, ok := t.(*arrow.DictionaryType); ok {
		// An unknown index type must not pass for no dictionary: NewSchema refuses Null.
		to.Dictionary = wire.Dictionary{Index: cmp.Or(kindOfType(encoded.IndexType), wire.Null), Ordered: encoded.Ordered}
		if extension == nil {
			extension, _ = encoded.ValueType.(arrow.ExtensionType)
		}
		t = storageOf(encoded.ValueType)
	}
	if extension != nil {
		to.Metadata = append(exportMetadata(ex.entries.take(f.Metadata.Len() + 2)[:0], f.Metadata),
			wire.KeyValue{Key: ExtensionMetadataKeyName, Value: extension.Serialize()},
			wire.KeyValue{Key: ExtensionTypeKeyName, Value: extension.ExtensionName()})
	} else if n := f.Metadata.Len(); n > 0 {
		to.Metadata = exportMetadata(ex.entries.take(n)[:0], f.Metadata)
	}
	describeType(to, t)
	if isParameterized(to.Kind) {
		ex.children(to, t)
	}
}

// children avoids Fields, which allocates, wherever arrow-go has another way.
func (ex *schemaExporter) children(to *wire.Field, t arrow.DataType) {
	switch t := t.(type) {
	case arrow.ListLikeType:
		to.Children = ex.fields.take(1)
		ex.field(&to.Children[0], t.ElemField())
	case *arrow.StructType:
		to.Children = ex.fields.take(t.NumFields())
		for i := range to.Children {
			ex.field(&to.Children[i], t.Field(i))
		}
	case arrow.NestedType:
		to.Children = ex.fields.take(t.NumFields())
		for i, child := range t.Fields() {
			ex.field(&to.Children[i], child)
		}
	}
}

// describeType sets the kind and its parameters.
func describeType(to *wire.Field, t arrow.DataType) {
	to.Kind = kindOfType(t)
	if !isParameterized(to.Kind) {
		return
	}
	switch t := t.(type) {
	case arrow.DecimalType:
		to.Precision = t.GetPrecision()
		to.Scale = t.GetScale()
	case *arrow.TimestampType:
		to.Unit = wire.TimeUnit(t.Unit)
		to.TimeZone = t.TimeZone
	case arrow.TemporalWithUnit:
		to.Unit = wire.TimeUnit(t.TimeUnit())
	case *arrow.FixedSizeBinaryType:
		to.Size = int32(t.ByteWidth)
	case *arrow.FixedSizeListType:
		to.Size = t.Len()
	case *arrow.MapType:
		to.KeysSorted = t.KeysSorted
	case arrow.UnionType:
		to.TypeIDs = t.TypeCodes()
	}
}
