// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// snapshot keeps the values that a dictionary had, to tell what a later batch has
// changed: callers put new values at the same address.
type snapshot struct {
	values  *table // own, or a clone's, which never changes; nil before the first keep
	own     table
	grown   concatenation // holds own's bytes, once they have grown
	staged  bool          // grown has values that own does not show yet
	checked bool          // values has had its bounds checked
	size    int           // of values, in bytes

	version   version    // of the dictionary that last had the values
	addresses [4]uintptr // of the last few that had them, as sources may take turns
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
	s.staged = false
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
	case source.continues(s.version) && s.stage(source):
		s.keepStaged(source)
		return
	default:
		s.staged = false
		s.grown.free()
		s.own.copyFrom(source, s.own.scratch.Take)
		s.values = &s.own
	}
	s.noteChange(source)
}

// stage copies the values that source has beyond our number, for keepStaged to add to ours.
// It reports whether it could.
func (s *snapshot) stage(source *table) bool {
	all := source.arrays[0].column()
	if s.values != &s.own || all.n < s.rows() {
		return false
	}
	if s.staged && s.grown.plan != nil {
		s.grown.rollback()
		s.grown.publish(&s.own)
	}
	s.staged = true
	return s.grown.stage(&s.own, all.Slice(s.rows(), all.n)) == nil
}

func (s *snapshot) keepStaged(source *table) {
	s.staged = false
	s.grown.commit()
	s.grown.publish(&s.own)
	s.own.scratch.Trim()
	s.noteChange(source)
}

func (s *snapshot) noteChange(source *table) {
	s.checked = false
	s.size = s.values.size()
	s.version = source.version
	s.addresses = [len(s.addresses)]uintptr{source.address()}
}

// noteTwin remembers another dictionary that has our values.
func (s *snapshot) noteTwin(source *table) {
	s.version = source.version
	if address := source.address(); !slices.Contains(s.addresses[:], address) {
		copy(s.addresses[1:], s.addresses[:])
		s.addresses[0] = address
	}
}

// address stands for the places of all buffers but the bitmaps, which a delta may move. Only
// speed rests on it: it decides whether all values are compared, or just those that are used.
func (t *table) address() (sum uintptr) {
	for i := range t.arrays {
		a := &t.arrays[i]
		sum = 31*sum + mem.Address(a.values) + mem.Address(a.data)
	}
	return sum
}

// holds reports whether source has our very bytes, or is known to have our values or the
// first of them.
func (s *snapshot) holds(source *table) bool {
	switch {
	case s.values == nil:
		return false
	case source.continues(s.version):
		return source.arrays[0].length <= s.rows()
	case identical(s.values, source):
		s.noteTwin(source)
		return true
	}
	return false
}

// agreesWhereUsed reports whether source is a caller's large dictionary, where it was before
// and no shorter, and has our bytes in each of our entries that the indexes use. Its other
// entries may differ.
func (s *snapshot) agreesWhereUsed(source *table, indexes Column) bool {
	if s.values == nil || source.lineage != 0 || indexes.n >= (s.size-smallDictionary)/lookupBytes {
		return false
	}
	if !slices.Contains(s.addresses[:], source.address()) || !covers(source, s.values) {
		return false
	}
	c := comparison{left: int64(s.size)}
	return c.identicalEntries(s.values.arrays[0].column(), &source.arrays[0], indexes)
}

// holdsUsed is agreesWhereUsed for a source that has not grown.
func (s *snapshot) holdsUsed(source *table, indexes Column) bool {
	return s.values != nil && source.arrays[0].length == s.rows() && s.agreesWhereUsed(source, indexes)
}

// startOf reports whether source starts with all of our values.
func (s *snapshot) startOf(source *table) (bool, *Error) {
	if s.values == nil || source.arrays[0].length < s.rows() {
		return false, nil
	}
	return s.startsAlike(source)
}

// startsAlike reports whether source has our values, as far as both go.
func (s *snapshot) startsAlike(source *table) (bool, *Error) {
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
	ours, theirs := s.values.arrays[0].column(), source.arrays[0].column()
	shared, c := min(ours.n, theirs.n), newComparison(s.values)
	return c.sameRows(ours.Slice(0, shared), theirs.Slice(0, shared)), nil
}
