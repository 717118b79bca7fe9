// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/endian"

	"github.com/arrowwire/arrowwire/wire"
)

// schemaImporter turns wire's fields into arrow-go's.
type schemaImporter struct {
	// extensions is what the registry said of each name, nil if it had none.
	extensions map[string]arrow.ExtensionType
}

// current reports whether the registry would still give the same answers.
func (im *schemaImporter) current() bool {
	if len(im.extensions) == 0 {
		return true
	}
	for name, was := range im.extensions {
		if was != nil && !reflect.TypeOf(was).Comparable() || arrow.GetExtensionType(name) != was {
			return false
		}
	}
	return true
}

func (im *schemaImporter) schema(s *wire.Schema) (*arrow.Schema, *wire.Error) {
	fields, err := im.fields(s.Fields())
	if err != nil {
		return nil, err
	}
	order, metadata := endian.LittleEndian, importMetadata(s.Metadata())
	if s.BigEndian() {
		order = endian.BigEndian
	}
	return arrow.NewSchemaWithEndian(fields, &metadata, order), nil
}

func (im *schemaImporter) fields(from []wire.Field) ([]arrow.Field, *wire.Error) {
	fields := make([]arrow.Field, len(from))
	for i := range from {
		if err := im.field(&fields[i], &from[i]); err != nil {
			err.Column = strings.TrimSuffix(from[i].Name+"."+err.Column, ".")
			return nil, err
		}
	}
	return fields, nil
}

func (im *schemaImporter) field(to *arrow.Field, f *wire.Field) *wire.Error {
	nested := f.Children
	if f.Kind == wire.Map {
		nested = nested[0].Children // arrow-go makes the struct of key and value itself
	}
	children, err := im.fields(nested)
	if err != nil {
		return err
	}
	to.Name, to.Nullable, to.Type = f.Name, f.Nullable, importType(f, children)
	if d := f.Dictionary; d.Index != 0 {
		to.Type = &arrow.DictionaryType{IndexType: plainTypes[d.Index], ValueType: to.Type, Ordered: d.Ordered}
	}
	if len(f.Metadata) == 0 {
		return nil
	}
	to.Metadata = importMetadata(f.Metadata)
	return im.extend(to, f)
}

// extend gives the field its extension type, if that is registered, in place of
// the keys that name it.
func (im *schemaImporter) extend(to *arrow.Field, f *wire.Field) *wire.Error {
	name, ok := to.Metadata.GetValue(ExtensionTypeKeyName)
	if !ok {
		return nil
	}
	registered := arrow.GetExtensionType(name)
	if im.extensions == nil {
		im.extensions = make(map[string]arrow.ExtensionType)
	}
	if im.extensions[name] = registered; registered == nil {
		return nil
	}
	parameters, _ := to.Metadata.GetValue(ExtensionMetadataKeyName)
	extension, err := registered.Deserialize(to.Type, parameters)
	switch {
	case err != nil && f.Dictionary.Index != 0:
		return nil // a dictionary of the extension's values, which looks the same on the wire
	case err != nil:
		return invalid("", fmt.Errorf("extension type %q: %w", name, quotedError{err}))
	}
	nameAt, parametersAt := to.Metadata.FindKey(ExtensionTypeKeyName), to.Metadata.FindKey(ExtensionMetadataKeyName)
	rest := slices.Delete(slices.Clone(f.Metadata), max(nameAt, parametersAt), max(nameAt, parametersAt)+1)
	if other := min(nameAt, parametersAt); other >= 0 {
		rest = slices.Delete(rest, other, other+1)
	}
	to.Type, to.Metadata = extension, importMetadata(rest)
	return nil
}

// quotedError escapes another package's message, which may hold the input's text.
type quotedError struct{ error }

func (e quotedError) Error() string { return fmt.Sprintf("%q", e.error.Error()) }
func (e quotedError) Unwrap() error { return e.error }

func importType(f *wire.Field, children []arrow.Field) arrow.DataType {
	switch f.Kind {
	case wire.Decimal32:
		return &arrow.Decimal32Type{Precision: f.Precision, Scale: f.Scale}
	case wire.Decimal64:
		return &arrow.Decimal64Type{Precision: f.Precision, Scale: f.Scale}
	case wire.Decimal128:
		return &arrow.Decimal128Type{Precision: f.Precision, Scale: f.Scale}
	case wire.Decimal256:
		return &arrow.Decimal256Type{Precision: f.Precision, Scale: f.Scale}
	case wire.Time32, wire.Time64:
		return timeTypes[f.Unit]
	case wire.Duration:
		return durationTypes[f.Unit]
	case wire.Timestamp:
		return &arrow.TimestampType{Unit: arrow.TimeUnit(f.Unit), TimeZone: f.TimeZone}
	case wire.FixedSizeBinary:
		return &arrow.FixedSizeBinaryType{ByteWidth: int(f.Size)}
	case wire.List:
		return arrow.ListOfField(children[0])
	case wire.LargeList:
		return arrow.LargeListOfField(children[0])
	case wire.ListView:
		return arrow.ListViewOfField(children[0])
	case wire.LargeListView:
		return arrow.LargeListViewOfField(children[0])
	case wire.FixedSizeList:
		return arrow.FixedSizeListOfField(f.Size, children[0])
	case wire.Struct:
		return arrow.StructOf(children...)
	case wire.Map:
		children[0].Nullable = false // arrow-go insists, and the keys themselves are checked
		t := arrow.MapOfFields(children[0], children[1])
		t.KeysSorted = f.KeysSorted
		return t
	case wire.SparseUnion:
		return arrow.SparseUnionOf(children, slices.Clone(f.TypeIDs))
	case wire.DenseUnion:
		return arrow.DenseUnionOf(children, slices.Clone(f.TypeIDs))
	case wire.RunEndEncoded:
		t := arrow.RunEndEncodedOf(plainTypes[f.Children[0].Kind], children[1].Type)
		t.ValueNullable = children[1].Nullable
		return t
	}
	return plainTypes[f.Kind]
}

// importMetadata copies the strings too, as they may be a reader's scratch.
func importMetadata(from []wire.KeyValue) arrow.Metadata {
	if len(from) == 0 {
		return arrow.Metadata{}
	}
	size := 0
	for _, kv := range from {
		size += len(kv.Key) + len(kv.Value)
	}
	var text strings.Builder
	text.Grow(size)
	keep := func(s string) string {
		text.WriteString(s)
		return text.String()[text.Len()-len(s):]
	}
	var few [2][8]string
	keys, values := few[0][:0], few[1][:0]
	for _, kv := range from {
		keys, values = append(keys, keep(kv.Key)), append(values, keep(kv.Value))
	}
	return arrow.NewMetadata(keys, values)
}
