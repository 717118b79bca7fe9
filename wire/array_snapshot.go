// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/mem"

// snapshot keeps the values that a dictionary had, to tell what a later batch has
// changed: callers put new values at the same address.
type snapshot struct {
	values  *table // own, or a clone's, which never changes; nil before the first keep
	own     table
	grown   concatenation // holds own's bytes, once they have grown
	checked bool          // values has had its bounds checked
	size    int           // of values, in bytes

	// These are of the dictionary that last had the values.
	version version
	address uintptr
}

// A dictionary is compared whole up to this size, and this much more for each row of the
// batch: reading it in order is then faster than looking up the rows' entries.
const (
	smallDictionary = 4 << 10
	lookupBytes     = 256
)

// forget empties the snapshot, and pools its memory unless that is small.
func (s *snapshot) forget() {
	s.values = nil
	s.version = version{}
	s.own.empty()
	s.own.scratch.Trim()
	s.grown.free()
}

func (s *snapshot) rows() int { return s.values.arrays[0].length }

// keep takes the values of source.
func (s *snapshot) keep(source *table) {
	switch {
	case source.cloned:
		s.forget()
		s.values = source
	case !s.grow(source):
		s.grown.free()
		s.own.copyFrom(source, s.own.scratch.Take)
		s.values = &s.own
	}
	s.checked = false
	s.size = s.values.size()
	s.note(source)
}

// grow copies just the new values of a source that is known to start with ours, if it is one.
func (s *snapshot) grow(source *table) bool {
	all := source.arrays[0].column()
	if s.values != &s.own || !source.continues(s.version) || all.n < s.rows() {
		return false
	}
	if s.grown.extend(&s.own, all.Slice(s.rows(), all.n)) != nil {
		return false
	}
	s.own.scratch.Trim()
	return true
}

func (s *snapshot) note(source *table) {
	s.version = source.version
	s.address = source.address()
}

// address stands for the places of all buffers. Only speed rests on it: it decides
// whether all values are compared, or just those that are used.
func (t *table) address() (sum uintptr) {
	for i := range t.arrays {
		a := &t.arrays[i]
		sum = 31*sum + mem.Address(a.validity) + mem.Address(a.values) + mem.Address(a.data)
	}
	return sum
}

// holds reports whether source is known to have our values, or has our very bytes.
func (s *snapshot) holds(source *table) bool {
	switch {
	case s.values == nil:
		return false
	case source.continues(s.version):
		return source.arrays[0].length == s.rows()
	case identical(s.values, source):
		s.note(source)
		return true
	}
	return false
}

// holdsUsed reports whether source is a caller's large dictionary, where it was before,
// and has our bytes in each entry that some rows of indexes use. Its others may differ.
func (s *snapshot) holdsUsed(source *table, indexes Column, rows []extent) bool {
	if s.values == nil || source.lineage != 0 || source.address() != s.address || !sameShape(s.values, source) {
		return false
	}
	known, lookups := s.values.arrays[0].column(), (s.size-smallDictionary)/lookupBytes
	for _, e := range rows {
		lookups -= e.len()
	}
	if lookups <= 0 {
		return false
	}
	c := comparison{left: int64(s.size)}
	for _, e := range rows {
		if !c.identicalEntries(known, &source.arrays[0], indexes.Slice(e.from, e.to)) {
			return false
		}
	}
	return true
}

// startOf reports whether source starts with all of our values.
func (s *snapshot) startOf(source *table) (bool, *Error) {
	all := source.arrays[0].column()
	if s.values == nil || all.n < s.rows() {
		return false, nil
	}
	if source.continues(s.version) {
		return true, nil
	}
	if _, err := source.checkValues(CheckBounds); err != nil {
		return false, err
	}
	if !s.checked {
		if _, err := s.values.checkValues(CheckBounds); err != nil {
			return false, err
		}
		s.checked = true
	}
	c := newComparison(s.values)
	return c.sameRows(s.values.arrays[0].column(), all.Slice(0, s.rows())), nil
}
