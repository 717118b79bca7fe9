// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "slices"

// usedEntries remembers where single entries of the sources' dictionaries are in a merged
// one. Unlike a mapping, it costs nothing for the entries that no row uses. It stays right
// because a lineage only grows, and so does the merged dictionary.
type usedEntries struct {
	places  HashIndex
	entries []usedEntry

	// The rest is scratch for one call.
	ofRows  []int32 // the entry of each row, or Absent for a null
	unknown rowSet  // the indexes of the last entries, which have no place yet
	mapping mapping // their places
}

type usedEntry struct {
	lineage, index uint64
	place          uint32
}

// Entries of lineages that have ended pile up, so all are dropped when they outnumber the
// merged values by this much. That leaves room for a few sources of the same values.
const (
	entriesForEachValue = 4
	spareEntries        = 1024
)

func (u *usedEntries) clear() {
	u.places.Truncate(0)
	u.entries = u.entries[:0]
}

// mergeUsed takes in the values of source that the indexes use, and points those at the result.
func (d *mergedDictionary) mergeUsed(all *merger, source *Table, indexes Column) *Error {
	u, s := &d.used, indexes.a.Step
	d.searched = true
	if (len(u.entries)-spareEntries)/entriesForEachValue > d.values().n {
		u.clear()
	}
	lineage := source.Lineage
	if lineage == 0 { // a caller may change the values before the next call
		lineage = all.versions.next()
	}
	if err := u.find(indexes, lineage, source.Len()); err != nil {
		return err
	}
	if u.unknown.rows > 0 {
		if err := d.placeUnknown(all, s, source); err != nil {
			return err
		}
	}
	slots, indexCount := indexes.Slots(), s.indexCount()
	for row, entry := range u.ofRows {
		var place uint32
		if entry != Absent {
			place = u.entries[entry].place
		}
		if uint64(place) >= indexCount {
			return errIndexOverflow(s, d.values().n)
		}
		PutInteger(slots, s.Width, row, int64(place))
	}
	return nil
}

// find fills u.ofRows for indexes into a source of the given length, and adds the entries that it lacks.
func (u *usedEntries) find(c Column, lineage uint64, length int) *Error {
	u.ofRows = slices.Grow(u.ofRows[:0], c.n)[:c.n]
	u.unknown.clear()
	for row := range u.ofRows {
		if c.IsNull(row) {
			u.ofRows[row] = Absent
			continue
		}
		index := c.a.index(c.offset + row)
		if index >= uint64(length) {
			return errIndex(c, row)
		}
		hash := uint32((lineage*goldenRatio + index) * goldenRatio >> 32)
		at := u.places.Find(hash, func(i int) bool { return u.entries[i].index == index && u.entries[i].lineage == lineage })
		if at < 0 {
			at = len(u.entries)
			u.places.Add(hash, at)
			u.entries = append(u.entries, usedEntry{lineage: lineage, index: index})
			u.unknown.add(int(index), int(index)+1)
		}
		u.ofRows[row] = int32(at)
	}
	return nil
}

// placeUnknown merges the values of the entries that have no place yet. It works on a copy of
// just those, so that checking them does not cost what the source holds.
func (d *mergedDictionary) placeUnknown(all *merger, s *Step, source *Table) *Error {
	u := &d.used
	g := newGatherer(d.plan)
	defer g.free()
	copies, err := g.gatherValues(source, u.unknown)
	if err != nil {
		return err
	}
	for _, i := range copies.Plan.Encoded {
		copies.Arrays[i].Dictionary = source.Arrays[i].Dictionary
	}
	if err := copies.checkComparable(); err != nil {
		return err
	}
	u.mapping.restart(u.mapping.places)
	if err := d.lookUp(&u.mapping, s, copies); err != nil {
		return err
	}
	for i, place := range u.mapping.places {
		u.entries[len(u.entries)-u.unknown.rows+i].place = place
	}
	return d.appendFresh(all, copies)
}
