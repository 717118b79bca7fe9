// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A reader keeps the values of each dictionary from the message that brings them until one that
// replaces them. Deltas are appended to a copy, whose buffers have room to spare. All of that
// memory stays within a quarter over Limits.DictionarySize: buffers get less room as the limit
// nears, and give it up if other dictionaries come to need it.

// dictionary is the current values under one ID.
type dictionary struct {
	columnar.Growing
	plan   *plan
	loaded bool
	size   int64 // that counts against the limit
	excess int64 // of its buffers, as last counted
	// needed holds, for each nested dictionary-encoded array, how many values its
	// dictionary must have. That one can change, and this spares a new scan.
	needed []uint64
}

// free pools the values' memory, which the limit on dictionaries no longer counts.
func (d *dictionary) free() {
	d.Free()
	d.size = 0
	d.excess = 0
}

// dictionarySet is the dictionaries of one stream, in the order of its schema's.
type dictionarySet struct {
	all       []*dictionary
	held      int64 // the sum of their sizes
	excess    int64 // and of their excess
	versions  columnar.Versions
	unsettled bool // a change has come since the last batch
	delta     columnar.Table
}

func (ds *dictionarySet) use(s *Schema) {
	// Those beyond the length stay for a later schema, unless they are many.
	n := len(s.dictionaries)
	oversized := cap(ds.all) > 1024+16*n
	if cap(ds.all) < n || oversized {
		ds.all = append(make([]*dictionary, 0, n), ds.all[:min(n, cap(ds.all))]...)
	}
	ds.all = ds.all[:n]
	for i, p := range s.dictionaries {
		if ds.all[i] == nil {
			ds.all[i] = new(dictionary)
		}
		ds.all[i].plan = &p.plan
		ds.all[i].Use(&p.Plan)
		ds.versions.Replaced(&ds.all[i].Table)
	}
	ds.unsettled = true
}

func (ds *dictionarySet) reset() {
	for _, d := range ds.all {
		d.Clear()
		d.free()
		d.loaded = false
		d.needed = d.needed[:0]
	}
	ds.held = 0
	ds.excess = 0
}

func (d *Decoder) decodeDictionary(m *Message, mayReplace bool) *Error {
	i, wanted := d.schema.dictionaryIndex(m.DictionaryID)
	if !wanted {
		if whole := d.schema.whole; whole != nil {
			if _, skipped := whole.dictionaryIndex(m.DictionaryID); skipped {
				return nil
			}
		}
		return invalid("dictionary id %d belongs to no field of the schema", m.DictionaryID)
	}
	if d.schema.bigEndian {
		return nil // no batch that needs it will be read
	}
	ds := &d.dictionaries
	dict := ds.all[i]
	var err *Error
	switch {
	case m.Delta && !dict.loaded:
		err = invalid("a delta came before the dictionary").in(&dict.Plan.Steps[0])
	case m.Delta:
		err = d.extendDictionary(dict, m)
	case dict.loaded && !mayReplace:
		err = invalid("a file cannot replace a dictionary").in(&dict.Plan.Steps[0])
	default:
		err = d.replaceDictionary(dict, m)
	}
	if err == nil {
		err = ds.makeRoom(d.cfg.Limits.DictionarySize)
	}
	if err != nil {
		return err.about("dictionary id %d", m.DictionaryID)
	}
	dict.loaded = true
	ds.unsettled = true
	return nil
}

func (d *Decoder) replaceDictionary(dict *dictionary, m *Message) *Error {
	ds := &d.dictionaries
	ds.held -= dict.size
	ds.excess -= dict.excess
	dict.free()
	dict.Scratch.LeanAbove = mem.LeanAbove(d.cfg.Limits.DictionarySize, ds.held)
	size, err := d.loader.load(&dict.Table, dict.plan, m, loadOptions{cfg: &d.cfg, swap: d.schema.swap, outlivesMessage: true, otherDictionaries: ds.held})
	if err != nil {
		return err
	}
	dict.size = int64(size)
	dict.needed = dict.needed[:0]
	ds.held += dict.size
	dict.noteIndexes(&dict.Table)
	ds.versions.Replaced(&dict.Table)
	return nil
}

func (d *Decoder) extendDictionary(dict *dictionary, m *Message) *Error {
	ds := &d.dictionaries
	// Appending follows offsets, so even trusted data has its bounds checked. The
	// delta is copied at once, so it needs none of the caller's memory.
	cfg := d.cfg
	cfg.Allocator = nil
	if cfg.Check == CheckStructure {
		cfg.Check = CheckBounds
		if !dict.HasGrown() {
			if _, err := dict.CheckBounds(); err != nil {
				return inColumn(err)
			}
		}
	}
	limit := cfg.Limits.DictionarySize
	ds.delta.Use(dict.Plan)
	ds.delta.Scratch.LeanAbove = mem.LeanAbove(limit, ds.held)
	defer ds.trimDelta()
	size, err := d.loader.load(&ds.delta, dict.plan, m, loadOptions{cfg: &cfg, swap: d.schema.swap, otherDictionaries: ds.held})
	if err != nil {
		return err
	}
	dict.size += int64(size)
	ds.held += int64(size)
	dict.noteIndexes(&ds.delta)

	// With an allocator, the batches so far may be in use on other goroutines, and keep
	// the values that they came with.
	how := columnar.Growth{Epoch: d.batches, Headroom: ds.headroom(limit), LeanAbove: mem.LeanAbove(limit, ds.held)}
	if d.cfg.Allocator != nil {
		how.Allocator = (*configAllocator)(&d.cfg)
	}
	if err := dict.Extend(ds.delta.Values(), how); err != nil {
		return inColumn(err).about("adding a delta")
	}
	ds.noteGrown(dict)
	return loadOptions{cfg: &cfg, otherDictionaries: ds.held}.checkDictionarySize(0)
}

// trimDelta lets go of a delta that has been copied.
func (ds *dictionarySet) trimDelta() {
	ds.delta.Clear()
	ds.delta.Scratch.Trim()
}

// headroom lets buffers double until the limit is near, and then shares out all that is left. So
// the last move is from half the limit at most, and the outgrown buffers add up to the limit at
// most. What is left reaches a little past the limit, or buffers would move ever more often.
func (ds *dictionarySet) headroom(limit int64) float64 {
	const doubles, twoDoublings = 1, 3
	left := limit + limit/columnar.SnugShare - ds.held
	if share := float64(left) / float64(max(1, ds.held)); share < twoDoublings {
		return share
	}
	return doubles
}

// noteGrown brings all else up to date with a dictionary whose buffers have changed.
func (ds *dictionarySet) noteGrown(d *dictionary) {
	ds.versions.Grown(&d.Table)
	size, excess := d.Memory()
	// Joined values can outweigh their messages, which may share bytes or lack a bitmap.
	if uncounted := size - d.size; uncounted > 0 {
		d.size += uncounted
		ds.held += uncounted
	}
	ds.excess += excess - d.excess
	d.excess = excess
}

// makeRoom takes back the room that buffers have to spare, once values have come that the
// limit could not hold beside it.
func (ds *dictionarySet) makeRoom(limit int64) *Error {
	if ds.held+ds.excess <= limit+limit/columnar.SnugShare {
		return nil
	}
	for _, d := range ds.all {
		if d.excess == 0 {
			continue
		}
		if err := d.Tighten(); err != nil {
			return inColumn(err)
		}
		ds.noteGrown(d)
	}
	return nil
}

// noteIndexes raises needed by the indexes in t, which is the dictionary or a delta.
func (d *dictionary) noteIndexes(t *columnar.Table) {
	for k, i := range t.Plan.Encoded {
		if k == len(d.needed) {
			d.needed = append(d.needed, 0)
		}
		d.needed[k] = max(d.needed[k], t.Arrays[i].ValuesNeeded(0))
	}
}

// settle prepares the dictionaries for a batch. Those nested in others are
// linked only now, as they may come in any order and be replaced at any time.
func (ds *dictionarySet) settle(s *Schema) *Error {
	if !ds.unsettled {
		return nil
	}
	for i := 0; s.nested && i < len(ds.all); i++ {
		if err := ds.linkNested(ds.all[i]); err != nil {
			return err
		}
	}
	ds.unsettled = false
	return nil
}

func (ds *dictionarySet) linkNested(outer *dictionary) *Error {
	for k, i := range outer.Plan.Encoded {
		a := &outer.Arrays[i]
		inner := ds.all[a.Step.Dictionary]
		a.Dictionary = &inner.Table
		switch size := uint64(inner.Arrays[0].Length); {
		case !outer.loaded || outer.needed[k] <= size:
		case !inner.loaded:
			return errMissing(a.Step)
		default:
			return invalid("dictionary index out of range: %d, and the dictionary has %d values", outer.needed[k]-1, size).in(a.Step)
		}
	}
	ds.versions.FollowNested(&outer.Table)
	return nil
}

// link points a batch's dictionary-encoded arrays at their values.
func (ds *dictionarySet) link(t *columnar.Table, level Check) *Error {
	for _, i := range t.Plan.Encoded {
		a := &t.Arrays[i]
		d := ds.all[a.Step.Dictionary]
		a.Dictionary = &d.Table
		if !d.loaded && a.Nulls < a.Length {
			return errMissing(a.Step)
		}
		if level != CheckStructure {
			if err := a.CheckIndexes(); err != nil {
				return inColumn(err)
			}
		}
	}
	return nil
}

func errMissing(s *columnar.Step) *Error {
	return invalid("missing dictionary id %d: the column has values, and none was sent", fieldOf(s).Dictionary.ID).in(s)
}
