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

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/wire"
)

// extensionLookups remembers what arrow-go's registry said of each name, which is nil
// if it had no such type.
type extensionLookups struct {
	answers map[string]arrow.ExtensionType
}

func (l *extensionLookups) asked() bool { return len(l.answers) > 0 }

func (l *extensionLookups) find(name string) arrow.ExtensionType {
	if l.answers == nil {
		l.answers = make(map[string]arrow.ExtensionType)
	}
	registered := arrow.GetExtensionType(name)
	l.answers[name] = registered
	return registered
}

// current reports whether the registry would still give the same answers.
func (l *extensionLookups) current() bool {
	if !l.asked() {
		return true // without the cost of starting on a map
	}
	for name, was := range l.answers {
		if was != nil && !reflect.TypeOf(was).Comparable() || arrow.GetExtensionType(name) != was {
			return false
		}
	}
	return true
}

func importSchema(s *wire.Schema, extensions *extensionLookups) (*arrow.Schema, *wire.Error) {
	fields, err := importFields(s.Fields(), extensions)
	if err != nil {
		return nil, err
	}
	order := endian.LittleEndian
	if s.BigEndian() {
		order = endian.BigEndian
	}
	metadata := importMetadata(s.Metadata())
	return arrow.NewSchemaWithEndian(fields, &metadata, order), nil
}

func importFields(from []wire.Field, extensions *extensionLookups) ([]arrow.Field, *wire.Error) {
	fields := make([]arrow.Field, len(from))
	for i := range from {
		if err := importField(&fields[i], &from[i], extensions); err != nil {
			err.Column = strings.TrimSuffix(from[i].Name+"."+err.Column, ".")
			return nil, err
		}
	}
	return fields, nil
}

func importField(to *arrow.Field, f *wire.Field, extensions *extensionLookups) *wire.Error {
	nested := f.Children
	if f.Kind == wire.Map {
		nested = nested[0].Children // arrow-go makes the struct of key and value itself
	}
	children, err := importFields(nested, extensions)
	if err != nil {
		return err
	}
	to.Name = f.Name
	to.Nullable = f.Nullable
	to.Type = importType(f, children)
	if isEncoded(f) {
		to.Type = &arrow.DictionaryType{IndexType: plainTypes[f.Dictionary.Index], ValueType: to.Type, Ordered: f.Dictionary.Ordered}
	}
	if len(f.Metadata) == 0 {
		return nil
	}
	to.Metadata = importMetadata(f.Metadata)
	return importExtension(to, f, extensions)
}

// importExtension gives the field its extension type, if that is registered, in
// place of the keys that name it.
func importExtension(to *arrow.Field, f *wire.Field, extensions *extensionLookups) *wire.Error {
	name, ok := to.Metadata.GetValue(ExtensionTypeKeyName)
	if !ok {
		return nil
	}
	registered := extensions.find(name)
	if registered == nil {
		return nil
	}
	parameters, _ := to.Metadata.GetValue(ExtensionMetadataKeyName)
	extension, err := registered.Deserialize(to.Type, parameters)
	switch {
	case err != nil && isEncoded(f):
		return nil // a dictionary of the extension's values, which looks the same on the wire
	case err != nil:
		return invalid("", errExtension(name, err))
	}
	to.Type = extension
	to.Metadata = importMetadata(without(without(f.Metadata, ExtensionTypeKeyName), ExtensionMetadataKeyName))
	return nil
}

// without returns metadata less the first entry that has the key.
func without(metadata []wire.KeyValue, key string) []wire.KeyValue {
	i := slices.IndexFunc(metadata, func(kv wire.KeyValue) bool { return kv.Key == key })
	if i < 0 {
		return metadata
	}
	return slices.Concat(metadata[:i], metadata[i+1:])
}

func errExtension(name string, cause error) error {
	return fmt.Errorf("extension type %q: %w", name, quotedError{eof.Hide(cause)})
}

// quotedError escapes another package's message, which may hold the input's text.
type quotedError struct{ error }

func (e quotedError) Error() string { return fmt.Sprintf("%q", e.error.Error()) }
func (e quotedError) Unwrap() error { return e.error }

// importType returns a new type, unless it is one of arrow-go's global values. It keeps neither
// f nor children.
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
		return arrow.SparseUnionOf(slices.Clone(children), slices.Clone(f.TypeIDs))
	case wire.DenseUnion:
		return arrow.DenseUnionOf(slices.Clone(children), slices.Clone(f.TypeIDs))
	case wire.RunEndEncoded:
		ends := plainTypes[f.Children[0].Kind] // arrow-go panics on an extension type here
		t := arrow.RunEndEncodedOf(ends, children[1].Type)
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
	const few = 8 // that fit on the stack; NewMetadata copies the slices
	keys := make([]string, 0, few)
	values := make([]string, 0, few)
	for _, kv := range from {
		keys = append(keys, keep(kv.Key))
		values = append(values, keep(kv.Value))
	}
	return arrow.NewMetadata(keys, values)
}
