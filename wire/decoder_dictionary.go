// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/mem"

// A reader keeps the values of each dictionary from the message that brings them until one that
// replaces them. Deltas are appended to a copy, whose buffers have room to spare. All of that
// memory stays within a quarter over Limits.DictionarySize: buffers get less room as the limit
// nears, and give it up if other dictionaries come to need it.

// dictionary is the current values under one ID.
type dictionary struct {
	table
	loaded bool
	size   int64 // that counts against the limit
	excess int64 // of grown, as last counted
	// needed holds, for each nested dictionary-encoded array, how many values its
	// dictionary must have. That one can change, and this spares a new scan.
	needed []uint64
	// grown holds the bytes, once a delta has come.
	grown concatenation
}

// free pools the values' memory, which the limit on dictionaries no longer counts.
// It keeps only about as much as describing the dictionary takes anyway.
func (d *dictionary) free() {
	d.grown.free()
	d.clones.forget()
	d.freeScratch()
	d.size = 0
	d.excess = 0
}

func (d *dictionary) freeScratch() {
	const kept = 1 << 10
	if d.scratch.Cap() > kept {
		d.scratch.Free()
	}
}

// dictionarySet is the dictionaries of one stream, in the order of its schema's.
type dictionarySet struct {
	all       []*dictionary
	held      int64 // the sum of their sizes
	excess    int64 // and of their excess
	versions  versions
	unsettled bool // a change has come since the last batch
	delta     table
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
		ds.all[i].use(&p.plan)
		ds.versions.replaced(&ds.all[i].table)
	}
	ds.unsettled = true
}

func (ds *dictionarySet) reset() {
	for _, d := range ds.all {
		d.empty()
		d.free()
		d.loaded = false
		d.needed = d.needed[:0]
	}
	ds.delta.empty()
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
		err = invalid("a delta came before the dictionary").in(&dict.plan.steps[0])
	case m.Delta:
		err = d.extendDictionary(dict, m)
	case dict.loaded && !mayReplace:
		err = invalid("a file cannot replace a dictionary").in(&dict.plan.steps[0])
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
	dict.scratch.LeanAbove = mem.LeanAbove(d.cfg.Limits.DictionarySize, ds.held)
	size, err := d.loader.load(&dict.table, m, loadOptions{cfg: &d.cfg, swap: d.schema.swap, outlivesMessage: true, otherDictionaries: ds.held})
	if err != nil {
		return err
	}
	dict.size = int64(size)
	dict.needed = dict.needed[:0]
	ds.held += dict.size
	dict.noteIndexes(&dict.table)
	ds.versions.replaced(&dict.table)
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
		if dict.grown.plan == nil {
			if _, err := dict.checkValues(CheckBounds); err != nil {
				return err
			}
		}
	}
	limit := cfg.Limits.DictionarySize
	ds.delta.use(dict.plan)
	ds.delta.scratch.LeanAbove = mem.LeanAbove(limit, ds.held)
	defer ds.dropDelta()
	size, err := d.loader.load(&ds.delta, m, loadOptions{cfg: &cfg, swap: d.schema.swap, otherDictionaries: ds.held})
	if err != nil {
		return err
	}
	dict.size += int64(size)
	ds.held += int64(size)
	dict.noteIndexes(&ds.delta)

	// With an allocator, the batches so far may be in use on other goroutines, and keep
	// the values that they came with.
	g := &dict.grown
	g.allocator = d.cfg.Allocator
	g.epoch = d.batches
	g.headroom = ds.headroom(limit)
	g.leanAbove = mem.LeanAbove(limit, ds.held)
	g.moved = g.plan == nil // out of the first message
	if err := g.extend(&dict.table, ds.delta.arrays[0].column()); err != nil {
		return err.about("adding a delta")
	}
	ds.noteGrown(dict)
	return loadOptions{cfg: &cfg, otherDictionaries: ds.held}.checkDictionarySize(0)
}

// dropDelta lets go of a delta that has been copied.
func (ds *dictionarySet) dropDelta() {
	ds.delta.empty()
	ds.delta.scratch.Trim()
}

// headroom lets buffers double for as long as all of them could, and then shares out what is
// left. That is measured up to a little past the limit, or they would move ever more often.
func (ds *dictionarySet) headroom(limit int64) float64 {
	left := limit + limit/snugShare - ds.held
	return min(1, float64(left)/float64(max(1, ds.held)))
}

// noteGrown brings all else up to date with d.grown, which has just been published.
func (ds *dictionarySet) noteGrown(d *dictionary) {
	ds.versions.grown(&d.table)
	// Joined values can outweigh their messages, which may share bytes or lack a bitmap.
	if uncounted := int64(d.grown.size()) - d.size; uncounted > 0 {
		d.size += uncounted
		ds.held += uncounted
	}
	ds.excess -= d.excess
	d.excess = d.grown.excess()
	ds.excess += d.excess
	if !d.grown.moved {
		return
	}
	release(&d.owner)
	d.freeScratch()
	clear(d.variadic[len(d.variadic):cap(d.variadic)]) // or the first message would stay alive
	d.lasting = d.grown.allocator != nil
	if d.lasting {
		d.owner = d.grown.owners()
	}
}

// makeRoom takes back the room that buffers have to spare, once values have come that the
// limit could not hold beside it.
func (ds *dictionarySet) makeRoom(limit int64) *Error {
	if ds.held+ds.excess <= limit+limit/snugShare {
		return nil
	}
	for _, d := range ds.all {
		if d.excess == 0 {
			continue
		}
		if err := d.grown.tighten(&d.table); err != nil {
			return err
		}
		ds.noteGrown(d)
	}
	return nil
}

// noteIndexes raises needed by the indexes in t, which is the dictionary or a delta.
func (d *dictionary) noteIndexes(t *table) {
	for k, i := range t.plan.encoded {
		if k == len(d.needed) {
			d.needed = append(d.needed, 0)
		}
		d.needed[k] = max(d.needed[k], t.arrays[i].valuesNeeded(0))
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
	for k, i := range outer.plan.encoded {
		a := &outer.arrays[i]
		inner := ds.all[a.step.dictionary]
		a.dictionary = &inner.table
		switch size := uint64(inner.arrays[0].length); {
		case !outer.loaded || outer.needed[k] <= size:
		case !inner.loaded:
			return errMissing(a.step)
		default:
			return invalid("dictionary index out of range: %d, and the dictionary has %d values", outer.needed[k]-1, size).in(a.step)
		}
	}
	ds.versions.followNested(&outer.table)
	return nil
}

// link points a batch's dictionary-encoded arrays at their values.
func (ds *dictionarySet) link(t *table, level Check) *Error {
	for _, i := range t.plan.encoded {
		a := &t.arrays[i]
		d := ds.all[a.step.dictionary]
		a.dictionary = &d.table
		if !d.loaded && a.nulls < a.length {
			return errMissing(a.step)
		}
		if level != CheckStructure {
			if err := a.checkIndexes(); err != nil {
				return err
			}
		}
	}
	return nil
}

func errMissing(s *step) *Error {
	return invalid("missing dictionary id %d: the column has values, and none was sent", s.field.Dictionary.ID).in(s)
}
