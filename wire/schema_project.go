// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math/rand/v2"
	"slices"
)

// view is a schema as one reader's configuration presents it.
type view struct {
	columns   []string
	bigEndian bool
	schema    *Schema
}

// projectedFor applies a reader's projection and byte order. A schema remembers a few
// views, so that a new reader for each request compiles nothing.
func (s *Schema) projectedFor(cfg *ReadConfig) (*Schema, *Error) {
	bigEndian := s.swap && cfg.KeepByteOrder
	if cfg.Columns == nil && !bigEndian {
		return s, nil
	}
	slot := rand.IntN(len(s.views))
	for i := range s.views {
		v := s.views[i].Load()
		if v == nil {
			slot = i
			break
		}
		if v.bigEndian == bigEndian && (v.columns == nil) == (cfg.Columns == nil) && slices.Equal(v.columns, cfg.Columns) {
			return v.schema, nil
		}
	}

	s.needPlan() // which tells a skipped dictionary from an unknown one
	out := &Schema{fields: s.fields, metadata: s.metadata, whole: s, swap: s.swap && !bigEndian, bigEndian: bigEndian}
	var chosen []int
	if cfg.Columns != nil {
		var err *Error
		if chosen, err = s.choose(cfg.Columns); err != nil {
			return nil, err
		}
		out.fields = make([]Field, len(chosen))
		for i, column := range chosen {
			out.fields[i] = s.fields[column]
		}
	}
	if err := out.compile(s.fields, chosen); err != nil {
		return nil, err
	}
	s.views[slot].Store(&view{slices.Clone(cfg.Columns), bigEndian, out})
	return out, nil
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
			return nil, invalid("the schema has no column %q", name)
		}
		chosen = append(chosen, found[name]...)
	}
	return chosen, nil
}
