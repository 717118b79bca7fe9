// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

// arrow-go lets a caller edit a schema's types and metadata in place, and programs do.
// So the schema that a mapping caches is a model that no caller sees. Each reader gets
// a copy, which shares with the model only what cannot be edited: strings, indexes of
// names, and the types that are arrow-go's own global values.

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// copySchema returns a schema that nobody else holds.
func (m *mapping) copySchema() (*arrow.Schema, *wire.Error) {
	var fields []arrow.Field
	if len(m.editable) > 0 {
		fields = m.model.Fields()
	}
	for _, i := range m.editable {
		var c typeCopier
		fields[i] = c.field(fields[i])
		if c.err != nil {
			return nil, invalid(fields[i].Name, c.err)
		}
	}
	return schemaLike(m.model, fields, copyMetadata(m.model.Metadata())), nil
}

// sharedSchema returns the copy that readers share if they ask to.
func (m *mapping) sharedSchema() (*arrow.Schema, *wire.Error) {
	if m.shared.Load() == nil {
		schema, err := m.copySchema()
		if err != nil {
			return nil, err
		}
		m.shared.CompareAndSwap(nil, schema)
	}
	return m.shared.Load(), nil
}

// isEditable reports whether a caller could change anything that f points to.
func isEditable(f arrow.Field) bool { return f.HasMetadata() || !isGlobalType(f.Type) }

// isGlobalType reports whether t is one of the values that arrow-go's reader shares too.
func isGlobalType(t arrow.DataType) bool {
	switch kind := kindOfType(t); kind {
	case wire.Time32, wire.Time64, wire.Duration:
		return true
	default:
		return plainTypes[kind] != nil
	}
}

func copyMetadata(m arrow.Metadata) arrow.Metadata { return arrow.NewMetadata(m.Keys(), m.Values()) }

// typeCopier copies types deeply. Only an extension type's own code can fail.
type typeCopier struct{ err error }

func (c *typeCopier) field(f arrow.Field) arrow.Field {
	f.Type = c.dataType(f.Type)
	f.Metadata = copyMetadata(f.Metadata)
	return f
}

// children returns a copy of each of t's fields, in the new slice that Fields makes.
func (c *typeCopier) children(t arrow.NestedType) []arrow.Field {
	fields := t.Fields()
	for i, f := range fields {
		fields[i] = c.field(f)
	}
	return fields
}

func (c *typeCopier) dataType(t arrow.DataType) arrow.DataType {
	if isGlobalType(t) {
		return t
	}
	var children []arrow.Field
	switch t := t.(type) {
	case arrow.ExtensionType:
		copied, err := t.Deserialize(c.dataType(t.StorageType()), t.Serialize())
		if err != nil {
			c.err = errExtension(t.ExtensionName(), err)
			return t
		}
		return copied
	case *arrow.DictionaryType:
		return &arrow.DictionaryType{IndexType: t.IndexType, ValueType: c.dataType(t.ValueType), Ordered: t.Ordered}
	case *arrow.StructType:
		return structLike(t, c.children(t))
	case arrow.UnionType:
		return arrow.UnionOf(t.Mode(), c.children(t), slices.Clone(t.TypeCodes()))
	case *arrow.RunEndEncodedType:
		copied := arrow.RunEndEncodedOf(t.RunEnds(), c.dataType(t.Encoded()))
		copied.ValueNullable = t.ValueNullable
		return copied
	case *arrow.MapType:
		children = []arrow.Field{c.field(t.KeyField()), c.field(t.ItemField())}
	case arrow.ListLikeType: // without the allocation of Fields
		children = []arrow.Field{c.field(t.ElemField())}
	}
	var described wire.Field
	describeType(&described, t)
	return importType(&described, children)
}

// appendTypes appends t and every type within it, depth first. The order is that in
// which [treeMaker] gives out slots.
func appendTypes(types []arrow.DataType, t arrow.DataType) []arrow.DataType {
	types = append(types, t)
	switch t := storageOf(t).(type) {
	case *arrow.DictionaryType:
		return appendTypes(types, t.ValueType)
	case arrow.ListLikeType:
		return appendTypes(types, t.Elem())
	case *arrow.StructType: // without the allocation of Fields
		for i := range t.NumFields() {
			types = appendTypes(types, t.Field(i).Type)
		}
	case arrow.NestedType:
		for _, f := range t.Fields() {
			types = appendTypes(types, f.Type)
		}
	}
	return types
}
