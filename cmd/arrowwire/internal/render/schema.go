// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package render

import (
	"fmt"
	"strings"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/wire"
)

// Type returns a field's type with its parameters and without its children. It
// is not escaped.
func Type(f *wire.Field) string {
	name := f.Kind.String()
	switch f.Kind {
	case wire.Decimal32, wire.Decimal64, wire.Decimal128, wire.Decimal256:
		name += fmt.Sprintf("(%d, %d)", f.Precision, f.Scale)
	case wire.Time32, wire.Time64, wire.Duration, wire.Timestamp:
		if name += "(" + f.Unit.String(); f.TimeZone != "" {
			name += ", " + f.TimeZone
		}
		name += ")"
	case wire.FixedSizeBinary, wire.FixedSizeList:
		name += fmt.Sprintf("(%d)", f.Size)
	case wire.Map:
		if f.KeysSorted {
			name += "(sorted)"
		}
	case wire.SparseUnion, wire.DenseUnion:
		if len(f.TypeIDs) > 0 {
			name += "(tags " + strings.Trim(fmt.Sprint(f.TypeIDs), "[]") + ")"
		}
	}
	if d := f.Dictionary; d.Index != 0 {
		if name = fmt.Sprintf("dictionary(%s, %v indexes, id %d", name, d.Index, d.ID); d.Ordered {
			name += ", ordered"
		}
		name += ")"
	}
	return name
}

// AppendFields appends a line for each field, with its metadata and its children
// indented beneath it.
func AppendFields(dst []byte, fields []wire.Field, indent string) []byte {
	for i := range fields {
		f := &fields[i]
		dst = fmt.Appendf(dst, "%s%s: %s", indent, Name(f), escape.Terminal(Type(f)))
		if !f.Nullable {
			dst = append(dst, " not null"...)
		}
		dst = AppendMetadata(append(dst, '\n'), f.Metadata, indent+"  ")
		dst = AppendFields(dst, f.Children, indent+"  ")
	}
	return dst
}

// Name returns a field's name, safe to print and visible even if it is empty.
func Name(f *wire.Field) string {
	if f.Name == "" {
		return `""`
	}
	return escape.Terminal(f.Name)
}

// AppendMetadata appends a line for each entry.
func AppendMetadata(dst []byte, metadata []wire.KeyValue, indent string) []byte {
	for _, entry := range metadata {
		dst = fmt.Appendf(dst, "%s@ %s = %s\n", indent, escape.Terminal(entry.Key), escape.Terminal(entry.Value))
	}
	return dst
}
