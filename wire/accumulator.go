// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"slices"
)

// Accumulator copies whole batches, or chosen rows, into one batch that it owns. It keeps
// no batch's metadata. It allocates nothing once warm, and is not safe for concurrent use.
//
// Dictionaries are merged by value: the first stays as it is, and each other adds the
// values that are new, used or not. The result only grows until a Reset, so a writer with
// [WriteConfig.DictionaryDeltas] sends just those. Batches that share a dictionary add no
// work for it.
type Accumulator struct {
	schema schemaGate
	rows   int
	picked rowSet // of the batch being added

	joined       concatenation
	dictionaries []*mergedDictionary // in the order of the schema's
	versions     versions

	table table
	batch Batch
}

// NewAccumulator returns an empty accumulator of batches that pass [Schema.Check] for s.
// s may be nil until a Reset.
func NewAccumulator(s *Schema) *Accumulator {
	a := new(Accumulator)
	a.Reset(s)
	return a
}

// Reset drops the rows and the dictionaries, to start another stream or to start the
// dictionaries afresh. It keeps the accumulator's memory, unless s is nil.
func (a *Accumulator) Reset(s *Schema) {
	if s == nil {
		a.joined.free()
		for _, d := range a.dictionaries {
			d.free()
		}
		*a = Accumulator{}
		return
	}
	s.needPlan()
	a.schema.reset(s)
	a.rows = 0
	a.batch.metadata = nil
	a.resetDictionaries(s)
	a.start(&a.joined, &a.table, &s.plan)
}

func (a *Accumulator) resetDictionaries(s *Schema) {
	n := len(s.dictionaries)
	for _, d := range a.dictionaries[min(n, len(a.dictionaries)):] {
		d.free()
	}
	a.dictionaries = slices.Grow(a.dictionaries[:0], n)[:n]
	for i, p := range s.dictionaries {
		if a.dictionaries[i] == nil {
			a.dictionaries[i] = new(mergedDictionary)
		}
		d := a.dictionaries[i]
		d.forget()
		a.start(&d.joined, &d.table, &p.plan)
		a.versions.replaced(&d.table)
	}
}

// start makes g empty, and t its rows.
func (a *Accumulator) start(g *concatenation, t *table, p *plan) {
	g.indexes = a
	g.use(p)
	t.use(p)
	g.publish(t)
	for _, i := range p.encoded {
		t.arrays[i].dictionary = &a.dictionaries[p.steps[i].dictionary].table
	}
}

// Clear drops the rows and goes on with the same dictionaries.
func (a *Accumulator) Clear() {
	a.rows = 0
	a.batch.metadata = nil
	a.joined.clear()
}

// Len returns the number of rows.
func (a *Accumulator) Len() int { return a.rows }

// Size returns the bytes that the rows take, without padding. It leaves out the
// dictionaries, which Clear does not drop.
func (a *Accumulator) Size() int { return a.joined.size() }

// SetMetadata gives the batch metadata of its own until the next Clear, without a copy.
func (a *Accumulator) SetMetadata(metadata []KeyValue) { a.batch.metadata = metadata }

// Batch returns the rows so far, which are valid until the next Add, AddRows, Clear or Reset.
func (a *Accumulator) Batch() *Batch {
	if a.schema.wanted != nil {
		a.joined.publish(&a.table)
		a.batch.set(a.schema.wanted, &a.table, a.rows)
	}
	return &a.batch
}

// Add appends every row of b. An error leaves the accumulator as it was. It is one if b's
// schema differs, if 32-bit offsets, run ends or dictionary indexes would overflow, or if
// an ordered dictionary has an order that the merged one cannot get by growing.
func (a *Accumulator) Add(b *Batch) error {
	if err := a.admit(b); err != nil {
		return err
	}
	a.picked.only(0, b.rows)
	return a.addPicked(b).orNil()
}

// AddRows is Add for the given rows of b, in that order and with any repeats. A row that
// b lacks is an error.
func (a *Accumulator) AddRows(b *Batch, rows []int) error {
	if err := a.admit(b); err != nil {
		return err
	}
	a.picked.clear()
	for _, row := range rows {
		if row < 0 || row >= b.rows {
			return invalid("row %d is out of range: the batch has %d", row, b.rows)
		}
		a.picked.add(row, row+1)
	}
	if a.picked.scattered() {
		a.picked.listed = rows
		defer a.picked.clear()
	}
	return a.addPicked(b).orNil()
}

func (a *Accumulator) admit(b *Batch) *Error {
	if a.schema.wanted == nil {
		return invalid("the accumulator has no schema; Reset it with one")
	}
	return a.schema.admit(b, "add")
}

func (a *Accumulator) addPicked(b *Batch) *Error {
	if a.picked.rows > math.MaxInt-a.rows {
		return invalid("the joined rows overflow their count")
	}
	b.prefetch()
	for i := range b.columns {
		if err := a.joined.append(i, b.Column(i), a.picked); err != nil {
			a.rollback()
			return err
		}
	}
	a.commit()
	a.rows += a.picked.rows
	return nil
}

func (a *Accumulator) commit() {
	a.joined.commit()
	for _, d := range a.dictionaries {
		if d.grew {
			d.grew = false
			d.joined.commit()
			a.versions.grown(&d.table)
		}
		a.versions.followNested(&d.table)
	}
}

func (a *Accumulator) rollback() {
	a.joined.rollback()
	a.joined.publish(&a.table)
	for _, d := range a.dictionaries {
		d.joined.rollback()
		d.joined.publish(&d.table)
		d.forget()
	}
}

// copyIndexes merges the dictionary of c, and points the rows' indexes into the result.
func (a *Accumulator) copyIndexes(dst []byte, s *step, c Column, rows rowSet) *Error {
	m, err := a.dictionaries[s.dictionary].merge(s, c, rows, &a.versions)
	if err != nil {
		return err
	}
	return m.translate(dst, s, c, rows)
}
