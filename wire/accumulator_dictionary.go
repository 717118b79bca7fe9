// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// mergedDictionary is the union of the dictionaries that an accumulator has met under one ID.
type mergedDictionary struct {
	table  table // the values, as batches see them
	joined concatenation
	grew   bool // in the call at hand

	mappings mappings
	lookup   valueLookup
	fresh    rowSet // scratch: the values of a source that are new

	// A caller's dictionary has no lineage, so it is compared with the last, and given one.
	borrowed        snapshot
	borrowedLineage uint64
}

// forget drops all that was learnt about the values, and keeps them.
func (d *mergedDictionary) forget() {
	d.grew = false
	d.table.clones.forget()
	d.mappings.forget()
	d.lookup.forget()
	d.borrowed.forget()
}

func (d *mergedDictionary) free() {
	d.forget()
	d.table.empty()
	d.joined.free()
}

func (d *mergedDictionary) values() Column { return d.table.arrays[0].column() }

// merge takes in the dictionary of a column of indexes, and returns where its values are.
func (d *mergedDictionary) merge(s *step, indexes Column, rows rowSet, v *versions) (*mapping, *Error) {
	source, lineage := indexes.a.dictionary, indexes.a.dictionary.lineage
	switch {
	case lineage != 0:
	case len(source.plan.encoded) > 0: // the same bytes may stand for other values
		lineage = v.next()
	default:
		if err := d.borrow(indexes, rows, v); err != nil {
			return nil, err
		}
		source, lineage = d.borrowed.values, d.borrowedLineage
	}
	m := d.mappings.of(lineage)
	if source.arrays[0].length <= m.rows {
		return m, nil
	}
	return m, d.extend(m, s, source)
}

// borrow brings d.borrowed up to date, at least in the entries that the rows use.
func (d *mergedDictionary) borrow(indexes Column, rows rowSet, v *versions) *Error {
	source := indexes.a.dictionary
	if d.borrowed.holdsUsed(source, indexes, rows.extents) || d.borrowed.holds(source) {
		return nil
	}
	grew, err := d.borrowed.startOf(source)
	if err != nil {
		return err
	}
	if !grew {
		d.borrowedLineage = v.next()
	}
	d.borrowed.keep(source)
	return nil
}

// extend makes m cover all values of source.
func (d *mergedDictionary) extend(m *mapping, s *step, source *table) *Error {
	all, merged := source.arrays[0].column(), d.values()
	if m.rows == 0 && merged.n > 0 {
		if err := source.checkComparable(); err != nil {
			return err
		}
	}
	work := newComparison(source)
	work.byValue = true
	d.fresh.clear()

	// A dictionary that was sent again, or that grew, keeps its indexes and needs no lookup.
	shared := min(all.n, merged.n)
	if m.unchanged && (m.rows == shared || work.sameRows(all.Slice(m.rows, shared), merged.Slice(m.rows, shared))) {
		d.fresh.add(shared, all.n)
	} else if err := d.lookUp(m, s, source); err != nil {
		return err
	}
	m.rows = all.n
	if d.fresh.rows == 0 {
		return nil
	}
	d.grew = true
	if err := d.joined.append(0, all, d.fresh); err != nil {
		return err
	}
	d.joined.publish(&d.table)
	return nil
}

// checkComparable verifies the offsets and indexes that comparing t's values follows.
func (t *table) checkComparable() *Error {
	if _, err := t.checkValues(CheckBounds); err != nil {
		return err
	}
	for _, i := range t.plan.encoded {
		if err := t.arrays[i].checkIndexes(); err != nil {
			return err
		}
	}
	return nil
}

// lookUp finds the place of each value of source that m lacks, and lists in d.fresh those
// that go at the end.
func (d *mergedDictionary) lookUp(m *mapping, s *step, source *table) *Error {
	if err := d.lookup.start(&d.table, source); err != nil {
		return err.in(s)
	}
	m.spellOut()
	all := source.arrays[0].column()
	for row := m.rows; row < all.n; row++ {
		place, isNew := d.lookup.placeOf(all, row)
		if isNew {
			d.fresh.add(row, row+1)
		}
		if s.field.Dictionary.Ordered && !all.IsNull(row) {
			if place < m.lastInOrder {
				return invalid("ordered dictionaries conflict: value %d of one must follow a value that it precedes in the merged order", row).in(s)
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
