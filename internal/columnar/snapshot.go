// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Snapshot keeps the values that a dictionary had, to tell what a later batch has
// changed: callers put new values at the same address.
type Snapshot struct {
	Kept    *Table // own, or a clone's, which never changes; nil before the first Keep
	own     Table
	grown   concatenation // holds own's bytes, once they have grown
	staged  bool          // grown has values that own does not show yet
	checked bool          // Kept has had its bounds checked
	size    int           // of Kept, in bytes

	version   Version    // of the dictionary that last had the values
	addresses [4]uintptr // of the last few that had them, as sources may take turns
}

// A dictionary is compared whole up to this size, and this much more for each row of the
// batch: reading it in order is then faster than looking up the rows' entries.
const (
	smallDictionary = 4 << 10
	lookupBytes     = 256
)

// Trim empties the snapshot, and pools its memory unless that is small.
func (s *Snapshot) Trim() {
	s.Kept = nil
	s.staged = false
	s.version = Version{}
	s.own.Clear()
	s.own.Scratch.Trim()
	s.grown.free()
}

// Len returns the number of values, of a snapshot that has kept some.
func (s *Snapshot) Len() int { return s.Kept.Len() }

// Change is how a dictionary relates to a snapshot.
type Change uint8

// The changes.
const (
	Replaced      Change = iota // or the snapshot is empty
	Grown                       // it starts with the snapshot's values, and may have no others
	Same                        // it has the snapshot's values, or the first of them
	SameWhereUsed               // its other entries were not compared
)

// Compare says how source has changed, as far as that matters to the indexes in used, or to any
// if used is nil. With lazyGrowth, Grown too may rest on just the entries that are used.
func (s *Snapshot) Compare(source *Table, used *Column, lazyGrowth bool) (Change, *Error) {
	s.unstage()
	n, alike := source.Len(), Grown
	switch {
	case s.Kept == nil:
		return Replaced, nil
	case used != nil && s.holdsUsed(source, *used):
		return SameWhereUsed, nil
	case s.holds(source):
		return Same, nil
	case n < s.Len() && !source.cloned:
		return Replaced, nil
	case n < s.Len(): // a clone may be of an earlier state
		alike = Same
	case n > s.Len() && lazyGrowth && used != nil && s.agreesWhereUsed(source, *used) && s.stage(source):
		return Grown, nil
	}
	if ok, err := s.startsAlike(source); !ok {
		return Replaced, err
	}
	return alike, nil
}

// Keep takes the values of source, which the last Compare was of. After lazy growth, it takes
// just the new ones.
func (s *Snapshot) Keep(source *Table) {
	switch {
	case source.cloned:
		s.Trim()
		s.Kept = source
	case s.staged || source.continues(s.version) && s.stage(source):
		s.grown.commit()
		s.grown.publish(&s.own)
		s.own.Scratch.Trim()
	default:
		s.grown.free()
		s.own.CopyFrom(source, s.own.Scratch.Take)
		s.Kept = &s.own
	}
	s.staged = false
	s.checked = false
	s.size = s.Kept.Size()
	s.version = source.Version
	s.addresses = [len(s.addresses)]uintptr{source.address()}
}

// stage copies the values that source has beyond our number, and reports whether it could. Our
// own stay as they are until Keep, as the caller may yet fail.
func (s *Snapshot) stage(source *Table) bool {
	all := source.Values()
	if s.Kept != &s.own || all.n < s.Len() {
		return false
	}
	s.staged = true
	if s.grown.stage(&s.own, all.Slice(s.Len(), all.n)) != nil {
		s.unstage()
	}
	return s.staged
}

func (s *Snapshot) unstage() {
	if s.staged && s.grown.plan != nil {
		s.grown.rollback()
		s.grown.publish(&s.own)
	}
	s.staged = false
}

// noteTwin remembers another dictionary that has our values.
func (s *Snapshot) noteTwin(source *Table) {
	s.version = source.Version
	if address := source.address(); !slices.Contains(s.addresses[:], address) {
		copy(s.addresses[1:], s.addresses[:])
		s.addresses[0] = address
	}
}

// address stands for the places of all buffers but the bitmaps, which a delta may move. Only
// speed rests on it: it decides whether all values are compared, or just those that are used.
func (t *Table) address() (sum uintptr) {
	for i := range t.Arrays {
		a := &t.Arrays[i]
		sum = 31*sum + mem.Address(a.Values) + mem.Address(a.Data)
	}
	return sum
}

// holds reports whether source has our very bytes, or is known to have our values or the
// first of them.
func (s *Snapshot) holds(source *Table) bool {
	switch {
	case s.Kept == nil:
		return false
	case source.continues(s.version):
		return source.Len() <= s.Len()
	case Identical(s.Kept, source):
		s.noteTwin(source)
		return true
	}
	return false
}

// agreesWhereUsed reports whether source is a caller's large dictionary, where it was before
// and no shorter, and has our bytes in each of our entries that the indexes use. Its other
// entries may differ.
func (s *Snapshot) agreesWhereUsed(source *Table, indexes Column) bool {
	if s.Kept == nil || source.Lineage != 0 || indexes.n >= (s.size-smallDictionary)/lookupBytes {
		return false
	}
	if !slices.Contains(s.addresses[:], source.address()) {
		return false
	}
	c := comparison{left: int64(s.size)}
	return c.identicalEntries(s.Kept, source, indexes)
}

// holdsUsed is agreesWhereUsed for a source that has not grown.
func (s *Snapshot) holdsUsed(source *Table, indexes Column) bool {
	return s.Kept != nil && source.Len() == s.Len() && s.agreesWhereUsed(source, indexes)
}

// startsAlike reports whether source has our values, as far as both go.
func (s *Snapshot) startsAlike(source *Table) (bool, *Error) {
	if source.continues(s.version) {
		return true, nil
	}
	if _, err := source.CheckBounds(); err != nil {
		return false, err
	}
	if !s.checked {
		if _, err := s.Kept.CheckBounds(); err != nil {
			return false, err
		}
		s.checked = true
	}
	ours, theirs := s.Kept.Values(), source.Values()
	shared, c := min(ours.n, theirs.n), newComparison(s.Kept)
	return c.sameRows(ours.Slice(0, shared), theirs.Slice(0, shared)), nil
}
