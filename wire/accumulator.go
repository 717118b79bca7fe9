// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/columnar"

// Accumulator copies whole batches, or chosen rows, into one batch that it owns. It keeps
// no batch's metadata. It allocates nothing once warm, and is not safe for concurrent use.
//
// Dictionaries are merged by value. Add takes all of a batch's values, and keeps the first
// dictionary as it is. AddRows takes only those that its rows use. The merged ones grow until
// a Reset or a ClearReplaced, so a writer with [WriteConfig.DictionaryDeltas] sends just the
// new values. Batches that share a dictionary add no work for it.
type Accumulator struct {
	schema schemaGate
	rows   columnar.Accumulator
	batch  Batch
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
		a.rows.Free()
		*a = Accumulator{}
		return
	}
	s.needPlan()
	a.schema.reset(s)
	a.batch.metadata = nil
	a.rows.Reset(&s.plan.Plan)
}

// Clear drops the rows and goes on with the same dictionaries.
func (a *Accumulator) Clear() {
	a.batch.metadata = nil
	a.rows.Clear()
}

// ClearReplaced is Clear, and also empties each dictionary, unless it is just an earlier state
// of the one in next, the batch to be added next. Use it in place of Clear when writing a
// stream, so that old values do not pile up. A file cannot replace a dictionary, and needs Clear.
func (a *Accumulator) ClearReplaced(next *Batch) {
	a.Clear()
	if a.admit(next) != nil {
		a.Reset(a.schema.wanted)
		return
	}
	a.rows.ClearReplaced(next.table)
}

// Len returns the number of rows.
func (a *Accumulator) Len() int { return a.rows.Len() }

// Size returns the bytes that the rows take, without padding. It leaves out the
// dictionaries, which Clear does not drop.
func (a *Accumulator) Size() int { return a.rows.Size() }

// DictionaryGrowth returns the bytes that the dictionaries have gained since the first Add or
// AddRows of the batch at hand. Add it to Size to tell when to write. What that first call brought
// is left out, or a large ordered dictionary would fill every batch by itself.
func (a *Accumulator) DictionaryGrowth() int { return a.rows.DictionaryGrowth() }

// SetMetadata gives the batch metadata of its own until the next Clear, without a copy.
func (a *Accumulator) SetMetadata(metadata []KeyValue) { a.batch.metadata = metadata }

// Batch returns the rows so far, which are valid until rows are added or dropped.
func (a *Accumulator) Batch() *Batch {
	if a.schema.wanted != nil {
		a.batch.set(a.schema.wanted, a.rows.Table(), a.rows.Len())
	}
	return &a.batch
}

// Add appends every row of b, and takes every value of its dictionaries. It fails if b does
// not pass [Schema.Check]. It fails with [ErrFull] if 32-bit offsets, run ends or dictionary
// indexes would overflow, or if an ordered dictionary has an order that the merged one cannot
// get by growing. An error leaves the accumulator as it was.
func (a *Accumulator) Add(b *Batch) error {
	if err := a.admit(b); err != nil {
		return err
	}
	return inColumn(a.rows.Add(b.tableRows())).orNil()
}

// AddRows is Add for the given rows of b, in that order and with any repeats. A row that
// b lacks is an error. It takes only the dictionary values that those rows use, at a cost
// that follows the rows. An ordered dictionary is taken whole, as its order is its meaning.
// Values that lie under a null parent, or in a member that a union does not choose, become zeros.
func (a *Accumulator) AddRows(b *Batch, rows []int) error {
	if err := a.admit(b); err != nil {
		return err
	}
	return inColumn(a.rows.AddChosen(b.tableRows(), rows)).orNil()
}

func (a *Accumulator) admit(b *Batch) *Error {
	if a.schema.wanted == nil {
		return invalid("the accumulator has no schema; Reset it with one")
	}
	return a.schema.admit(b, "add")
}
