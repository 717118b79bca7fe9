// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// mapping says where the values of one lineage of dictionaries are in a merged one. It
// stays right because both only grow.
type mapping struct {
	lineage   uint64
	rows      int  // how many of the values it covers
	unchanged bool // each has the index that it had, and places is empty
	recurs    bool // the lineage has come back after another

	places      []uint32
	end         int // one past the highest place
	lastInOrder int // the place of the last value, if they are ordered
}

// restart makes m cover no values, with the given memory.
func (m *mapping) restart(places []uint32) {
	*m = mapping{lineage: m.lineage, unchanged: true, places: places[:0]}
}

// spellOut lists the places of an unchanged mapping, so that others can follow.
func (m *mapping) spellOut() {
	if !m.unchanged {
		return
	}
	m.unchanged = false
	for row := range m.rows {
		m.places = append(m.places, uint32(row))
	}
	m.end = m.rows
	m.lastInOrder = m.rows - 1
}

// maxMappings is how many streams can take turns, and each have its values looked up once.
const maxMappings = 256

// mappingOf returns the mapping of a lineage, which covers no values if it is new.
func (d *mergedDictionary) mappingOf(lineage uint64) *mapping {
	if i := slices.IndexFunc(d.mappings, func(m mapping) bool { return m.lineage == lineage }); i >= 0 {
		m := toFront(d.mappings, i)
		m.recurs = m.recurs || i > 0
		return m
	}
	n := min(len(d.mappings)+1, maxMappings)
	d.mappings = slices.Grow(d.mappings[:0], n)[:n]
	m := toFront(d.mappings, n-1)
	places := m.places
	// Most lineages never come back, so those share the memory of one mapping.
	if n > 1 && !d.mappings[1].recurs && cap(d.mappings[1].places) > cap(places) {
		places = d.mappings[1].places
		d.mappings[1].restart(m.places)
	}
	m.lineage = lineage
	m.restart(places)
	return m
}

// translate rewrites indexes into a source of the given length.
func (m *mapping) translate(indexes Column, length int) *Error {
	s := indexes.a.Step
	if uint64(m.end) > s.indexCount() {
		return errIndexOverflow(s, m.end)
	}
	limit := min(uint64(length), s.indexCount())
	switch s.Width {
	case 1:
		return translate[uint8](m, indexes, limit)
	case 2:
		return translate[uint16](m, indexes, limit)
	case 4:
		return translate[uint32](m, indexes, limit)
	}
	return translate[uint64](m, indexes, limit)
}

func translate[T uint8 | uint16 | uint32 | uint64](m *mapping, c Column, limit uint64) *Error {
	indexes, places := mem.Cast[T](c.Slots()), m.places
	for row, index := range indexes {
		switch {
		case uint64(index) >= limit && !c.IsNull(row):
			return errIndex(c, row)
		case uint64(index) >= limit:
			indexes[row] = 0
		case !m.unchanged:
			indexes[row] = T(places[index])
		}
	}
	return nil
}

func errIndexOverflow(s *Step, values int) *Error {
	return full("merged dictionaries overflow their %v indexes: they have %d values", s.Kind, values).in(s)
}

func errIndex(c Column, row int) *Error {
	return invalid("dictionary index out of range: row %d of those added has %d", row, int64(c.a.index(c.offset+row))).in(c.a.Step)
}
