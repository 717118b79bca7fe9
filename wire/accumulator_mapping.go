// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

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

// mappings remembers the last lineages, for batches of several streams that take turns.
// Most lineages never come back, so those share the memory of one mapping.
type mappings struct {
	all     []mapping
	current int
	oldest  int // once all is full
}

const maxMappings = 256

func (ms *mappings) forget() {
	*ms = mappings{all: ms.all[:0]}
}

// of returns the mapping of a lineage, which covers no values if it is new.
func (ms *mappings) of(lineage uint64) *mapping {
	if len(ms.all) > 0 && ms.all[ms.current].lineage == lineage {
		return &ms.all[ms.current]
	}
	for i := range ms.all {
		if m := &ms.all[i]; m.lineage == lineage {
			ms.current = i
			m.recurs = true
			return m
		}
	}
	return ms.add(lineage)
}

func (ms *mappings) add(lineage uint64) *mapping {
	last := ms.current
	if len(ms.all) < maxMappings {
		ms.current = len(ms.all)
		ms.all = slices.Grow(ms.all, 1)[:ms.current+1]
	} else {
		ms.current = ms.oldest
		ms.oldest = (ms.oldest + 1) % maxMappings
	}
	m := &ms.all[ms.current]
	places := m.places
	if before := &ms.all[last]; before != m && !before.recurs && cap(before.places) > cap(places) {
		places = before.places
		before.restart(m.places)
	}
	m.lineage = lineage
	m.restart(places)
	return m
}

// translate fills dst with the merged indexes of some rows of c.
func (m *mapping) translate(dst []byte, s *step, c Column, rows rowSet) *Error {
	if uint64(m.end) > s.indexCount() {
		return invalid("merged dictionaries overflow their %v indexes: they have %d values", s.kind, m.end).in(s)
	}
	var bad int
	switch s.width {
	case 1:
		bad = translate(m, dst, c, rows)
	case 2:
		bad = translate(m, mem.Cast[uint16](dst), c, rows)
	case 4:
		bad = translate(m, mem.Cast[uint32](dst), c, rows)
	default:
		bad = translate(m, mem.Cast[uint64](dst), c, rows)
	}
	if bad >= 0 {
		return invalid("dictionary index out of range: row %d has %d", bad, int64(c.a.index(c.offset+bad))).in(s)
	}
	return nil
}

// translate returns the first row whose index is out of range, or -1.
func translate[T uint8 | uint16 | uint32 | uint64](m *mapping, dst []T, c Column, rows rowSet) int {
	src, places := mem.Cast[T](c.slots()), m.places
	limit := min(uint64(c.a.dictionary.arrays[0].length), c.a.step.indexCount())
	for _, e := range rows.extents {
		for i, index := range src[e.from:e.to] {
			switch {
			case uint64(index) >= limit && !c.IsNull(e.from+i):
				return e.from + i
			case uint64(index) >= limit:
				dst[i] = 0
			case m.unchanged:
				dst[i] = index
			default:
				dst[i] = T(places[index])
			}
		}
		dst = dst[e.len():]
	}
	return -1
}
