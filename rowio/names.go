// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/wire"
)

// This file finds the column of each of a struct's fields, by name.

// noColumn is the position of a column that is missing.
const noColumn = -1

// findField returns the position of the one field that has the name, or noColumn.
func findField(fields []wire.Field, name string) (int, *Error) {
	found := noColumn
	for i := range fields {
		if fields[i].Name != name {
			continue
		}
		if found != noColumn {
			return 0, invalid(noRow, "columns %d and %d both have this name", found, i)
		}
		found = i
	}
	return found, nil
}

// checkDistinctNames refuses fields whose names could not be the keys of a map.
func checkDistinctNames(fields []wire.Field) *Error {
	seen := make(map[string]bool, len(fields))
	for i := range fields {
		name := fields[i].Name
		if seen[name] {
			return unsupported("two columns have this name, which a map cannot hold; use []any").under(name, "")
		}
		seen[name] = true
	}
	return nil
}

// foldsEqual reports whether two names differ at most in case and underscores.
func foldsEqual(a, b string) bool {
	for {
		a = strings.TrimLeft(a, "_")
		b = strings.TrimLeft(b, "_")
		if a == "" || b == "" {
			return a == b
		}
		_, sizeA := utf8.DecodeRuneInString(a)
		_, sizeB := utf8.DecodeRuneInString(b)
		if !strings.EqualFold(a[:sizeA], b[:sizeB]) {
			return false
		}
		a = a[sizeA:]
		b = b[sizeB:]
	}
}

// matcher finds the columns of one struct among those of the data.
type matcher struct {
	wanted []string // the struct's columns, with those of its embedded pointers
	fields []wire.Field
	cfg    *DecodeConfig
}

func newMatcher(s *shape, fields []wire.Field, cfg *DecodeConfig) *matcher {
	return &matcher{wanted: appendColumnNames(nil, s.members), fields: fields, cfg: cfg}
}

func appendColumnNames(names []string, members []member) []string {
	for _, m := range members {
		if m.embedded {
			names = appendColumnNames(names, m.shape.item.members)
		} else {
			names = append(names, m.column)
		}
	}
	return names
}

// find returns the position of a column, or noColumn if it may be missing and is.
func (m *matcher) find(name string) (int, *Error) {
	exact, err := findField(m.fields, name)
	if err != nil || exact != noColumn {
		return exact, err
	}
	near, second := m.nearColumns(name)
	switch {
	case near == noColumn && m.cfg.Lenient:
		return noColumn, nil
	case near == noColumn:
		return 0, invalid(noRow, "the column is missing from the data; name it in an arrow tag or by DecodeConfig.Tag, or set Lenient")
	case !m.cfg.FoldNames:
		return 0, invalid(noRow, "the column is missing from the data, which has %s; set DecodeConfig.FoldNames, or name it in the tag", quote(m.fields[near].Name))
	case second != noColumn:
		return 0, invalid(noRow, "both %s and %s match under FoldNames; name one in the tag", quote(m.fields[near].Name), quote(m.fields[second].Name))
	}
	for _, rival := range m.wanted {
		hasOwnColumn := func(f wire.Field) bool { return f.Name == rival }
		if rival != name && foldsEqual(rival, name) && !slices.ContainsFunc(m.fields, hasOwnColumn) {
			return 0, invalid(noRow, "under FoldNames, %s matches both this field and %s; name it in one tag", quote(m.fields[near].Name), rival)
		}
	}
	return near, nil
}

// nearColumns returns the first two columns that fold to the name. One that another
// field names exactly is that field's alone.
func (m *matcher) nearColumns(name string) (first, second int) {
	first = noColumn
	for i := range m.fields {
		if !foldsEqual(m.fields[i].Name, name) || slices.Contains(m.wanted, m.fields[i].Name) {
			continue
		}
		if first != noColumn {
			return first, i
		}
		first = i
	}
	return first, noColumn
}

// errNotInSchema points out a column whose name differs only in case or underscores.
func errNotInSchema(name string, fields []wire.Field) *Error {
	for i := range fields {
		if foldsEqual(fields[i].Name, name) {
			return invalid(noRow, "the column is missing from the schema, which has %s; name that in an arrow tag or by EncodeConfig.Tag", quote(fields[i].Name))
		}
	}
	return invalid(noRow, `the column is missing from the schema; add it there, or give the field the tag arrow:"-"`)
}
