// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
)

// reflection is the part of flatc's JSON that the accessors depend on.
type reflection struct {
	Objects []struct {
		Name     string
		IsStruct bool `json:"is_struct"`
		ByteSize int
		Fields   []reflectedField
	}
	Enums []struct {
		Name       string
		Values     []enumValue
		Underlying reflectedType `json:"underlying_type"`
	}
}

type reflectedField struct {
	Name    string
	Type    reflectedType
	ID      int
	Offset  int
	Default int64 `json:"default_integer"`
}

type reflectedType struct {
	Base    string `json:"base_type"`
	Element string
	Index   int // of the object or enum, or -1
}

// file is what the template sees.
type file struct {
	Enums   []enum
	Structs []object
	Tables  []object
	Scalars []scalar // those that some vector holds
}

type enum struct {
	Name, Type string
	Values     []enumValue
}

type enumValue struct {
	Name  string
	Value int
}

type object struct {
	Name     string
	Size     int // of a struct
	Fields   []field
	InVector bool
}

type field struct {
	Name    string
	Form    string // scalar, string, table, inline or tables
	Type    string // in Go
	Slot    int
	Offset  int    // in a struct
	Size    int    // of one element of an inline vector
	Scalar  scalar // when Form is scalar
	Default int64
}

type scalar struct {
	Go   string
	Size int
}

var scalars = map[string]scalar{
	"Bool": {Go: "bool", Size: 1}, "Byte": {Go: "int8", Size: 1}, "UType": {Go: "uint8", Size: 1},
	"Short": {Go: "int16", Size: 2}, "Int": {Go: "int32", Size: 4}, "Long": {Go: "int64", Size: 8},
}

// Title is the scalar's name in the FlatBuffers builder's methods.
func (s scalar) Title() string { return exported(s.Go) }

// Load is the expression that reads the scalar, as typ, from data at pos.
func (s scalar) Load(typ, data, pos string) string {
	switch {
	case s.Go == "bool":
		return fmt.Sprintf("%s[%s] != 0", data, pos)
	case s.Size == 1:
		return fmt.Sprintf("%s(%s[%s])", typ, data, pos)
	}
	return fmt.Sprintf("%s(le.Uint%d(%s[%s:]))", typ, s.Bits(), data, pos)
}

// Bits is the scalar's width.
func (s scalar) Bits() int { return 8 * s.Size }

// VtableOffset is where a vtable holds the field's entry, after its two sizes.
func (f field) VtableOffset() int { return 4 + 2*f.Slot }

// Literal is the field's default value in Go.
func (f field) Literal() string {
	if f.Type == "bool" {
		return strconv.FormatBool(f.Default != 0)
	}
	return strconv.FormatInt(f.Default, 10)
}

func (r *reflection) model() *file {
	out := new(file)
	for _, e := range r.Enums {
		out.Enums = append(out.Enums, enum{Name: e.Name, Type: scalars[e.Underlying.Base].Go, Values: e.Values})
	}
	inVector := map[int]bool{}
	objects := make([]object, len(r.Objects))
	for i, o := range r.Objects {
		objects[i] = object{Name: o.Name, Size: o.ByteSize}
		for _, reflected := range o.Fields {
			objects[i].Fields = append(objects[i].Fields, r.field(reflected))
			if t := reflected.Type; t.Element == "Obj" {
				inVector[t.Index] = true
			} else if s, ok := scalars[t.Element]; ok && !slices.Contains(out.Scalars, s) {
				out.Scalars = append(out.Scalars, s)
			}
		}
		slices.SortFunc(objects[i].Fields, func(a, b field) int { return a.Slot - b.Slot })
	}
	for i, o := range objects {
		o.InVector = inVector[i]
		if r.Objects[i].IsStruct {
			out.Structs = append(out.Structs, o)
		} else {
			out.Tables = append(out.Tables, o)
		}
	}
	return out
}

func (r *reflection) field(in reflectedField) field {
	f := field{Name: exported(in.Name), Slot: in.ID, Offset: in.Offset, Default: in.Default}
	t := in.Type
	base, isScalar := scalars[t.Base]
	element, holdsScalars := scalars[t.Element]
	switch {
	case isScalar:
		f.Form, f.Scalar, f.Type = "scalar", base, base.Go
		if t.Index >= 0 {
			f.Type = r.Enums[t.Index].Name
		}
	case t.Base == "String":
		f.Form = "string"
	case t.Base == "Union":
		f.Form, f.Type = "table", "Table"
	case t.Base == "Obj" && !r.Objects[t.Index].IsStruct:
		f.Form, f.Type = "table", r.Objects[t.Index].Name
	case t.Base == "Vector" && holdsScalars:
		f.Form, f.Type, f.Size = "inline", element.Title()+"Vector", element.Size
	case t.Base == "Vector" && t.Element == "Obj":
		o := r.Objects[t.Index]
		f.Form, f.Type, f.Size = "tables", o.Name+"Vector", o.ByteSize
		if o.IsStruct {
			f.Form = "inline"
		}
	default:
		log.Fatalf("fbgen: field %s: no accessor for type %s %s", in.Name, t.Base, t.Element)
	}
	return f
}

// exported turns snake_case into a Go name.
func exported(name string) string {
	words := strings.Split(name, "_")
	for i, w := range words {
		if strings.TrimSuffix(w, "s") == "id" {
			words[i] = "ID" + w[2:]
		} else {
			words[i] = strings.ToUpper(w[:1]) + w[1:]
		}
	}
	return strings.Join(words, "")
}
