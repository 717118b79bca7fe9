// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "math"

// Dictionaries are merged by value, so each value of a source is looked up among the merged ones.
// That compares and hashes values of any layout, within a bound on the work.

// valueLookup is a hash table of the values of a merged dictionary. It is filled only once
// two dictionaries differ.
type valueLookup struct {
	places HashIndex
	count  int // of the merged values that it has seen, the pending included

	// These are of the source being merged.
	merged  Column
	pending []int // its rows that are to follow the merged values
	work    comparison
}

func (l *valueLookup) clear() {
	l.places.Truncate(0)
	l.count = 0
	l.merged = Column{}
}

// start readies l for the values of source.
func (l *valueLookup) start(merged, source *Table) *Error {
	l.merged = merged.Values()
	l.pending = l.pending[:0]
	size := int64(merged.Size()) + int64(source.Size())
	l.work = comparison{left: workFor(size), byValue: true}
	// Rows without buffers cost nothing to declare, and would here buy memory.
	most := min(8*size+trustedSize, math.MaxInt32/2)
	if n := source.Len(); int64(n) > most || int64(l.merged.n) > most {
		return unsupported("cannot merge dictionaries of %d and %d values, in %d bytes", l.merged.n, n, size)
	}
	for l.count < l.merged.n {
		l.placeOrAdd(l.merged, l.count, Column{})
		l.count++
	}
	return nil
}

// exhausted reports whether the answers since start are of no use.
func (l *valueLookup) exhausted() bool { return l.work.left < 0 }

// placeOf returns where a value of the source is among the merged ones, or will be if it is new.
func (l *valueLookup) placeOf(source Column, row int) (place int, isNew bool) {
	place = l.placeOrAdd(source, row, source)
	if place < l.count {
		return place, false
	}
	l.pending = append(l.pending, row)
	l.count++
	return place, true
}

// placeOrAdd returns the place of a row's value, or enters it at place l.count.
func (l *valueLookup) placeOrAdd(c Column, row int, source Column) int {
	hash := uint32(l.work.hash(c, row))
	place := l.places.Find(hash, func(place int) bool {
		known, knownRow := l.merged, place
		if place >= l.merged.n {
			known, knownRow = source, l.pending[place-l.merged.n]
		}
		return l.work.sameRow(known, knownRow, c, row) || l.exhausted()
	})
	if place >= 0 {
		return place
	}
	l.places.Add(hash, l.count)
	return l.count
}
