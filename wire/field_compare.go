// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "slices"

// Fields are compared in two ways. Matching is an equality, for caches. Finding the first difference
// asks whether one field's rows can stand for another's, and says why not.

// Equal reports whether two fields agree in everything but dictionary IDs.
func (f *Field) Equal(other *Field) bool { return f.matches(other, sameMetadata) }

// strictness is what a comparison of fields covers beyond names and types.
type strictness uint8

const (
	sameTypes strictness = iota
	sameMetadata
	sameDictionaries
)

func (f *Field) matches(g *Field, how strictness) bool {
	return f.Name == g.Name && f.Nullable == g.Nullable && f.sameEncoding(g) &&
		(how != sameDictionaries || f.Dictionary.ID == g.Dictionary.ID) &&
		(how != sameTypes || f.extension() == g.extension()) &&
		(how != sameMetadata || slices.Equal(f.Metadata, g.Metadata)) &&
		f.valuesMatch(g, how)
}

func (f *Field) valuesMatch(g *Field, how strictness) bool {
	return f.sameKindAndParameters(g) && fieldsMatch(f.Children, g.Children, how)
}

// extension is the part of a field's metadata that belongs to its type.
type extension struct{ name, parameters string }

const (
	extensionNameKey       = "ARROW:extension:name"
	extensionParametersKey = "ARROW:extension:metadata"
)

// extension returns the zero value for a field of no extension type.
func (f *Field) extension() extension {
	name := f.metadataValue(extensionNameKey)
	if name == "" {
		return extension{}
	}
	return extension{name: name, parameters: f.metadataValue(extensionParametersKey)}
}

func (f *Field) metadataValue(key string) string {
	for _, entry := range f.Metadata {
		if entry.Key == key {
			return entry.Value
		}
	}
	return ""
}

func (f *Field) sameEncoding(g *Field) bool {
	return f.Dictionary.Index == g.Dictionary.Index && f.Dictionary.Ordered == g.Dictionary.Ordered
}

func (f *Field) sameKindAndParameters(g *Field) bool {
	return f.Kind == g.Kind && f.KeysSorted == g.KeysSorted && f.Unit == g.Unit &&
		f.Precision == g.Precision && f.Scale == g.Scale && f.Size == g.Size &&
		f.TimeZone == g.TimeZone && slices.Equal(f.TypeIDs, g.TypeIDs)
}

func fieldsMatch(a, b []Field, how strictness) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !a[i].matches(&b[i], how) {
			return false
		}
	}
	return true
}

// naming says which names mean something. The others are each writer's choice.
type naming uint8

const (
	named      naming = iota // columns, and the members of structs and unions
	unnamed                  // the item of a list; run ends and their values
	mapEntries               // unnamed, as the key and the value within it are
)

// ofChildren returns the naming of f's children, given that of f.
func (n naming) ofChildren(f *Field) naming {
	switch {
	case f.Kind == Map:
		return mapEntries
	case f.Kind.isUnion(), f.Kind == Struct && n != mapEntries:
		return named
	}
	return unnamed
}

// firstDifference returns how got differs from want, or nil.
func firstDifference(want, got []Field, names naming) *Error {
	for i := range min(len(want), len(got)) {
		w, g := &want[i], &got[i]
		if names == named && w.Name != g.Name {
			return invalid("different schema: field %d is named %q, not %q", i, g.Name, w.Name)
		}
		if err := w.firstDifference(g, names); err != nil {
			return err.under(w.Name)
		}
	}
	switch {
	case len(got) < len(want):
		return invalid("different schema: field %q is missing", want[len(got)].Name)
	case len(got) > len(want):
		return invalid("different schema: field %q is not expected", got[len(want)].Name)
	}
	return nil
}

func (f *Field) firstDifference(got *Field, names naming) *Error {
	switch wanted, gotExtension := f.extension(), got.extension(); {
	case !f.sameKindAndParameters(got) || !f.sameEncoding(got):
		return invalid("different schema: the type is %s, not %s", got.appendType(nil), f.appendType(nil))
	case got.Nullable && !f.Nullable:
		return invalid("different schema: the field is nullable, and is expected not to be")
	case gotExtension.name != wanted.name:
		return invalid("different schema: %s is %.100q, not %.100q", extensionNameKey, gotExtension.name, wanted.name)
	case gotExtension != wanted:
		return invalid("different schema: %s is %.100q, not %.100q", extensionParametersKey, gotExtension.parameters, wanted.parameters)
	}
	return firstDifference(f.Children, got.Children, names.ofChildren(f))
}
