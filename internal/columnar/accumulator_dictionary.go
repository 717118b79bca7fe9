// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "slices"

// To merge all of a source's dictionary, an accumulator keeps a mapping for its lineage, and
// looks up only the values that the mapping does not cover yet.

// mergedDictionary is the union of the dictionaries that an accumulator has met under one ID.
type mergedDictionary struct {
	joinedTable      // the values
	grew        bool // in the call at hand
	searched    bool // likewise, so that its lookups may tell of values that a rollback drops

	mappings []mapping // the most recently used first
	lookup   valueLookup
	fresh    rowSet // scratch: the values of a source that are new

	borrowed []*borrowedSource // likewise
	used     usedEntries
}

// borrowedSource is a caller's dictionary. That has no lineage, so it is compared with
// those that came lately, and given one.
type borrowedSource struct {
	Snapshot
	lineage uint64
}

// maxBorrowed is how many such sources can take turns at no cost. Each holds a copy.
const maxBorrowed = 8

// clearLookups drops all that was learnt about the values, and keeps them.
func (d *mergedDictionary) clearLookups() {
	d.grew = false
	d.searched = false
	d.table.clones.clear()
	d.mappings = d.mappings[:0]
	d.lookup.clear()
	d.used.clear()
	for _, b := range d.borrowed {
		b.Trim()
	}
}

func (d *mergedDictionary) free() {
	d.clearLookups()
	d.joinedTable.free()
}

func (d *mergedDictionary) values() Column { return d.table.Values() }

// isStartOf reports whether source is known to start with all of the merged values.
func (d *mergedDictionary) isStartOf(source *Table) bool {
	return slices.ContainsFunc(d.mappings, func(m mapping) bool {
		return m.lineage == source.Lineage && m.unchanged && m.rows == d.values().n
	})
}

// mergeAll takes in every value of source, and points the indexes at the result.
func (d *mergedDictionary) mergeAll(all *merger, source *Table, indexes Column) *Error {
	values, lineage := source, source.Lineage
	switch {
	case lineage != 0:
	case len(source.Plan.Encoded) > 0: // the same bytes may stand for other values
		lineage = all.versions.next()
	default:
		known, err := d.borrow(source, indexes, &all.versions)
		if err != nil {
			return err
		}
		values, lineage = known.Kept, known.lineage
	}
	m := d.mappingOf(lineage)
	if values.Len() > m.rows {
		if err := d.extend(m, indexes.a.Step, values); err != nil {
			return err
		}
		if err := d.appendFresh(all, values); err != nil {
			return err
		}
	}
	return m.translate(indexes, source.Len())
}

// borrow returns a copy of source, which is up to date in the entries that the indexes use.
func (d *mergedDictionary) borrow(source *Table, indexes Column, v *Versions) (*borrowedSource, *Error) {
	i := slices.IndexFunc(d.borrowed, func(b *borrowedSource) bool { return b.holdsUsed(source, indexes) })
	if i < 0 {
		i = slices.IndexFunc(d.borrowed, func(b *borrowedSource) bool { return b.holds(source) })
	}
	for k := 0; i < 0 && k < len(d.borrowed); k++ {
		change, err := d.borrowed[k].Compare(source, nil, false)
		if err != nil {
			return nil, err
		}
		if change == Grown {
			i = k
			d.borrowed[i].Keep(source)
		}
	}
	if i < 0 { // the oldest makes way
		if n := len(d.borrowed); n == 0 || n < maxBorrowed && d.borrowed[n-1].Kept != nil {
			d.borrowed = append(d.borrowed, new(borrowedSource))
		}
		i = len(d.borrowed) - 1
		d.borrowed[i].lineage = v.next()
		d.borrowed[i].Keep(source)
	}
	return *toFront(d.borrowed, i), nil
}

// toFront makes an element the first, and keeps the order of the others.
func toFront[T any](s []T, i int) *T {
	if i > 0 {
		moved := s[i]
		copy(s[1:], s[:i])
		s[0] = moved
	}
	return &s[0]
}

// extend makes m cover all values of source, and lists in d.fresh those that go at the end.
func (d *mergedDictionary) extend(m *mapping, s *Step, source *Table) *Error {
	d.searched = true
	all, merged := source.Values(), d.values()
	if m.rows == 0 && merged.n > 0 {
		if err := source.checkComparable(); err != nil {
			return err
		}
	}
	work := newComparison(source)
	work.byValue = true

	// A dictionary that was sent again, or that grew, keeps its indexes and needs no lookup.
	shared := min(all.n, merged.n)
	if m.unchanged && (m.rows == shared || work.sameRows(all.Slice(m.rows, shared), merged.Slice(m.rows, shared))) {
		d.fresh.only(shared, all.n)
	} else if err := d.lookUp(m, s, source); err != nil {
		return err
	}
	m.rows = all.n
	return nil
}

// appendFresh adds the values of source that d.fresh lists.
func (d *mergedDictionary) appendFresh(all *merger, source *Table) *Error {
	if d.fresh.rows == 0 {
		return nil
	}
	d.grew = true
	if err := d.append(0, source.Values(), d.fresh); err != nil {
		return err
	}
	if err := all.translate(&d.joinedTable, source); err != nil {
		return err
	}
	d.publish(&d.table)
	return nil
}

// checkComparable verifies the offsets and indexes that comparing t's values follows.
func (t *Table) checkComparable() *Error {
	if _, err := t.CheckBounds(); err != nil {
		return err
	}
	for _, i := range t.Plan.Encoded {
		if err := t.Arrays[i].CheckIndexes(); err != nil {
			return err
		}
	}
	return nil
}

// lookUp finds the place of each value of source that m lacks, and lists in d.fresh those
// that go at the end.
func (d *mergedDictionary) lookUp(m *mapping, s *Step, source *Table) *Error {
	if err := d.lookup.start(&d.table, source); err != nil {
		return err.in(s)
	}
	m.spellOut()
	d.fresh.clear()
	all := source.Values()
	for row := m.rows; row < all.n; row++ {
		place, isNew := d.lookup.placeOf(all, row)
		if isNew {
			d.fresh.add(row, row+1)
		}
		if s.Ordered && !all.IsNull(row) {
			if place < m.lastInOrder {
				return full("ordered dictionaries conflict: value %d of one must follow a value that it precedes in the merged order", row).in(s)
			}
			m.lastInOrder = place
		}
		m.places = append(m.places, uint32(place))
		m.end = max(m.end, place+1)
	}
	if d.lookup.exhausted() {
		return unsupported("a dictionary's values overlap too much to merge").in(s)
	}
	return nil
}
