// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// This file infers the schema that a type is written with. What it gives for a type is a
// promise to those who have stored data with it.

// inferSchema returns the schema of a row's shape.
func (s *shape) inferSchema() (*wire.Schema, *Error) {
	if s.holds((*shape).isAny) {
		return nil, unsupported("%v holds an any, which has no Arrow type of its own; set EncodeConfig.Schema", s.typ)
	}
	schema, err := wire.NewSchema(inferFields(s.rowStruct().members), nil)
	if err != nil {
		return nil, fromWire(err)
	}
	return schema, nil
}

// inferFields returns the columns of a struct's members. Names and nullability
// are as arrow-go's arreflect has them.
func inferFields(members []member) []wire.Field {
	var fields []wire.Field
	for _, m := range members {
		if !m.embedded {
			fields = append(fields, inferField(m.column, m.shape))
			continue
		}
		for _, f := range inferFields(m.shape.item.members) {
			f.Nullable = true
			fields = append(fields, f)
		}
	}
	return fields
}

func inferField(name string, s *shape) wire.Field {
	f := wire.Field{Name: name}
	switch s.form {
	case pointerForm, sqlNullForm, valuerForm:
		return inferNullable(name, s.item)
	case sliceForm:
		f.Kind = listKind(s.options)
		f.Children = []wire.Field{inferNullable("item", s.item)}
	case arrayForm:
		f.Kind = wire.FixedSizeList
		f.Size = int32(s.typ.Len())
		f.Children = []wire.Field{inferNullable("item", s.item)}
	case mapForm:
		pair := []wire.Field{inferField("key", s.key), inferNullable("value", s.item)}
		f.Kind = wire.Map
		f.Children = []wire.Field{{Name: "entries", Kind: wire.Struct, Children: pair}}
	case structForm:
		f.Kind = wire.Struct
		f.Children = inferFields(s.members)
	default:
		f = inferLeaf(s)
		f.Name = name
		if s.options.dict {
			f.Dictionary.Index = wire.Int32
		}
	}
	return f
}

func inferNullable(name string, s *shape) wire.Field {
	f := inferField(name, s)
	f.Nullable = true
	return f
}

func inferLeaf(s *shape) wire.Field {
	o := s.options
	switch {
	case o.uuid:
		return uuidField()
	case o.precision != 0:
		return wire.Field{Kind: decimalKind(s), Precision: o.precision, Scale: o.scale}
	case o.temporal != 0:
		return wire.Field{Kind: o.temporal, Unit: o.unit, TimeZone: o.zone}
	}
	switch s.form {
	case boolForm:
		return wire.Field{Kind: wire.Bool}
	case decimalForm:
		return wire.Field{Kind: s.stored, Precision: maxPrecision(s.stored)}
	case timeForm:
		return wire.Field{Kind: wire.Timestamp, Unit: wire.Nanosecond, TimeZone: "UTC"}
	case durationForm:
		return wire.Field{Kind: wire.Duration, Unit: wire.Nanosecond}
	case stringForm, textForm:
		return wire.Field{Kind: byLayout(o, wire.String, wire.LargeString, wire.StringView)}
	case bytesForm:
		return wire.Field{Kind: byLayout(o, wire.Binary, wire.LargeBinary, wire.BinaryView)}
	case byteArrayForm:
		return wire.Field{Kind: wire.FixedSizeBinary, Size: int32(s.typ.Len())}
	}
	switch s.typ.Kind() {
	case reflect.Int:
		return wire.Field{Kind: wire.Int64}
	case reflect.Uint, reflect.Uintptr:
		return wire.Field{Kind: wire.Uint64}
	}
	return wire.Field{Kind: s.stored}
}

func byLayout(o options, plain, large, view wire.Kind) wire.Kind {
	switch {
	case o.view:
		return view
	case o.large:
		return large
	}
	return plain
}

func listKind(o options) wire.Kind {
	if o.view && o.large {
		return wire.LargeListView
	}
	return byLayout(o, wire.List, wire.LargeList, wire.ListView)
}

// decimalKind returns the column of a decimal, or of text or a float with the option decimal.
func decimalKind(s *shape) wire.Kind {
	switch {
	case s.form == decimalForm:
		return s.stored
	case s.options.precision <= maxPrecision(wire.Decimal128):
		return wire.Decimal128
	}
	return wire.Decimal256
}
