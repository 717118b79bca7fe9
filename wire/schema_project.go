// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Selecting columns makes a schema of its own, whose plan finds them in the messages of the whole one.
// The decoder then needs no other knowledge of what is skipped.

// selection is what a [ReadConfig] asks to have of each schema, in a form that can
// be compared. The zero value asks for the schema as it is.
type selection struct {
	byName        bool   // only the named columns are wanted, even if they are none
	byMask        bool   // only the columns that names marks are wanted
	names         string // as packNames or appendMask gives them
	keepByteOrder bool
}

// packNames appends each name after its length. The copy is what lets a reader
// keep its configuration, whatever becomes of the caller's strings.
func packNames(dst []byte, names []string) []byte {
	for _, name := range names {
		dst = binary.AppendUvarint(dst, uint64(len(name)))
		dst = append(dst, name...)
	}
	return dst
}

func unpackNames(packed []byte) []string {
	var names []string
	for len(packed) > 0 {
		size, start := binary.Uvarint(packed)
		end := start + int(size)
		names = append(names, mem.String(packed[start:end]))
		packed = packed[end:]
	}
	return names
}

// appendMask appends a byte for each field, which is 1 if keep wants the field.
func appendMask(dst []byte, fields []Field, keep func(string) bool) []byte {
	for i := range fields {
		dst = append(dst, 0)
		if keep(fields[i].Name) {
			dst[len(dst)-1] = 1
		}
	}
	return dst
}

// Whole returns the schema of the input from which s selects columns. It returns s if
// there is no other, or if a skipped column has a type that this package does not know.
func (s *Schema) Whole() *Schema {
	if s.whole == nil || len(s.whole.unknownTypes) > 0 {
		return s
	}
	return s.whole
}

// project returns the schema that a reader with the selection presents. That keeps
// no string of sel.
func (s *Schema) project(sel selection) (*Schema, *Error) {
	chosen, err := s.positionsOf(sel)
	if err != nil {
		return nil, err
	}
	out, err := s.withColumns(chosen)
	if err != nil {
		return nil, err
	}
	out.selection = sel
	out.selection.names = strings.Clone(sel.names)
	if sel.keepByteOrder {
		out.swap = false
		out.bigEndian = true
	}
	return out, nil
}

// withColumns returns a schema of the columns at the given positions, which must be
// in range. Its plan finds them in the messages of s.
func (s *Schema) withColumns(chosen []int) (*Schema, *Error) {
	s.needPlan() // which tells a skipped dictionary from an unknown one
	out := &Schema{fields: make([]Field, len(chosen)), metadata: s.metadata, whole: s, swap: s.swap, bigEndian: s.bigEndian}
	for i, column := range chosen {
		byColumn := func(u unknownType, column int) int { return u.column - column }
		if k, unknown := slices.BinarySearchFunc(s.unknownTypes, column, byColumn); unknown {
			return nil, new(s.unknownTypes[k].refusal)
		}
		out.fields[i] = s.fields[column]
	}
	return out, out.compile(s.fields, chosen)
}

// positionsOf returns the positions of the selected columns.
func (s *Schema) positionsOf(sel selection) ([]int, *Error) {
	if sel.byName {
		return s.choose(unpackNames([]byte(sel.names)))
	}
	chosen := make([]int, 0, len(s.fields))
	for i := range s.fields {
		if !sel.byMask || sel.names[i] == 1 {
			chosen = append(chosen, i)
		}
	}
	return chosen, nil
}

// choose returns the positions of the named columns.
func (s *Schema) choose(names []string) ([]int, *Error) {
	found := make(map[string][]int, len(names))
	for _, name := range names {
		if _, twice := found[name]; twice {
			return nil, invalid("column %q is selected twice", name)
		}
		found[name] = nil
	}
	for i := range s.fields {
		if columns, wanted := found[s.fields[i].Name]; wanted {
			found[s.fields[i].Name] = append(columns, i)
		}
	}
	chosen := make([]int, 0, len(names))
	for _, name := range names {
		if found[name] == nil {
			return nil, errNoColumn(name, s.fields)
		}
		chosen = append(chosen, found[name]...)
	}
	return chosen, nil
}

// unknownType marks a column that holds a type which this package cannot present,
// but can pass over. Its field is only a stand-in of the same layout, so a schema
// with such a column is never handed out: only projections that skip it are.
type unknownType struct {
	column  int
	refusal Error // copied for each reader, which adds its own place
}

// refuseUnknownTypes fails if any column has an unknown type.
func (s *Schema) refuseUnknownTypes() *Error {
	if len(s.unknownTypes) == 0 {
		return nil
	}
	return new(s.unknownTypes[0].refusal)
}
