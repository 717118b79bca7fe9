// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package render spells out schemas and values, as tables and as JSON.
package render

import (
	"encoding/binary"
	"io"
	"strconv"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

var le = binary.LittleEndian

// speller appends values as JSON. One value can stand for billions of items, so
// the text is passed on whenever it outgrows limit.
type speller struct {
	text  []byte
	limit int
	// out takes the text. Without it the speller fills a table's cell, and stops
	// at the limit.
	out     io.Writer
	err     error
	stopped bool
	keys    map[*wire.Field][]string // of each struct's or union's members
}

// more makes room, and reports whether to go on.
func (s *speller) more() bool {
	if len(s.text) > s.limit {
		if s.out == nil {
			s.stopped = true
		} else {
			s.flush()
		}
	}
	return !s.stopped
}

func (s *speller) flush() {
	if s.err == nil {
		_, s.err = s.out.Write(s.text)
	}
	s.text, s.stopped = s.text[:0], s.err != nil
}

func (s *speller) put(text string) { s.text = append(s.text, text...) }

// value takes the steps of [wire.Column.Resolve] one by one, to name the members
// of unions on the way.
func (s *speller) value(c wire.Column, i int) {
	if leaf, row := c.Resolve(i); leaf.IsNull(row) {
		s.put("null")
		return
	}
	if c.Field().Dictionary.Index != 0 {
		c, i = c.Dictionary(), c.Index(i)
	}
	switch f := c.Field(); f.Kind {
	case wire.RunEndEncoded:
		values, run := columnar.Column(c).Follow(i)
		s.value(wire.Column(values), run)
	case wire.SparseUnion, wire.DenseUnion:
		s.member(c, i)
	case wire.Struct:
		s.object(s.keysOf(f), c.Child, i)
	case wire.List, wire.LargeList, wire.ListView, wire.LargeListView, wire.FixedSizeList, wire.Map:
		s.list(c.List(i), f.Kind == wire.Map)
	default:
		s.scalar(c, i, `"`)
	}
}

func (s *speller) member(c wire.Column, i int) {
	child, row, _ := columnar.Column(c).Member(i)
	s.put("{")
	s.put(s.keysOf(c.Field())[child])
	s.value(c.Child(child), row)
	s.put("}")
}

func (s *speller) object(keys []string, child func(int) wire.Column, i int) {
	s.put("{")
	for k := 0; k < len(keys) && s.more(); k++ {
		if k > 0 {
			s.put(",")
		}
		s.put(keys[k])
		s.value(child(k), i)
	}
	s.put("}")
}

// entryKeys replace the names of a map's children, on which writers disagree.
var entryKeys = []string{`"key":`, `"value":`}

func (s *speller) list(items wire.Column, isMap bool) {
	s.put("[")
	for i := 0; i < items.Len() && s.more(); i++ {
		if i > 0 {
			s.put(",")
		}
		if isMap && items.NumChildren() == len(entryKeys) && !items.IsNull(i) {
			s.object(entryKeys, items.Child, i)
		} else {
			s.value(items, i)
		}
	}
	s.put("]")
}

func (s *speller) keysOf(f *wire.Field) []string {
	keys, ok := s.keys[f]
	if !ok {
		keys = objectKeys(f.Children)
		s.keys[f] = keys
	}
	return keys
}

// objectKeys returns each field's JSON key with its colon. A parser keeps only one
// value for a key, so a repeated name gets the first free suffix of _2, _3 and so on.
func objectKeys(fields []wire.Field) []string {
	key := func(name string) string { return string(append(escape.AppendJSON(nil, name), ':')) }
	keys, taken := make([]string, len(fields)), make(map[string]bool, len(fields))
	for i := range fields {
		keys[i] = key(fields[i].Name)
		taken[keys[i]] = true
	}
	suffixes := make(map[string]int, len(fields))
	for i, plain := range keys {
		for suffixes[plain]++; suffixes[plain] > 1; suffixes[plain]++ {
			if keys[i] = key(fields[i].Name + "_" + strconv.Itoa(suffixes[plain])); !taken[keys[i]] {
				taken[keys[i]] = true
				break
			}
		}
	}
	return keys
}
