// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "math"

// Accumulator copies whole batches, or chosen rows, into one batch that it owns. It keeps
// no batch's metadata. It allocates nothing once warm, and is not safe for concurrent use.
//
// Dictionaries are merged by value. Add takes all of a batch's values, and keeps the first
// dictionary as it is. AddRows takes only those that its rows use. The merged ones grow until
// a Reset or a ClearReplaced, so a writer with [WriteConfig.DictionaryDeltas] sends just the
// new values. Batches that share a dictionary add no work for it.
type Accumulator struct {
	schema schemaGate
	rows   int
	picked rowSet // of the batch being added

	joined       concatenation
	dictionaries merger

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
		a.dictionaries.use(nil)
		*a = Accumulator{}
		return
	}
	s.needPlan()
	a.schema.reset(s)
	a.rows = 0
	a.batch.metadata = nil
	a.dictionaries.use(s.dictionaries)
	a.dictionaries.start(&a.joined, &a.table, &s.plan)
}

// Clear drops the rows and goes on with the same dictionaries.
func (a *Accumulator) Clear() {
	a.rows = 0
	a.batch.metadata = nil
	a.joined.clear()
}

// ClearReplaced is Clear, and also starts each dictionary afresh unless all of it is an
// earlier state of the one in next. Before each first Add of a batch for a stream, it keeps
// replaced values from piling up, and leaves the dictionaries that stay or grow alone.
func (a *Accumulator) ClearReplaced(next *Batch) {
	a.Clear()
	if a.admit(next) != nil {
		a.Reset(a.schema.wanted)
		return
	}
	a.dictionaries.restartReplaced(&a.schema.wanted.plan, next.table)
}

// Len returns the number of rows.
func (a *Accumulator) Len() int { return a.rows }

// Size returns the bytes that the rows take, without padding. It leaves out the
// dictionaries, which Clear does not drop.
func (a *Accumulator) Size() int { return a.joined.size() }

// DictionarySize returns the bytes that the dictionaries take, without padding.
func (a *Accumulator) DictionarySize() int { return a.dictionaries.size() }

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

// Add appends every row of b, and takes every value of its dictionaries. It fails if b does
// not pass [Schema.Check], if 32-bit offsets, run ends or dictionary indexes would overflow,
// or if an ordered dictionary has an order that the merged one cannot get by growing. An
// error leaves the accumulator as it was.
func (a *Accumulator) Add(b *Batch) error {
	if err := a.admit(b); err != nil {
		return err
	}
	a.picked.only(0, b.rows)
	return a.addPicked(b, allValues).orNil()
}

// AddRows is Add for the given rows of b, in that order and with any repeats. A row that
// b lacks is an error. It takes only the dictionary values that those rows use, at a cost
// that follows the rows. An ordered dictionary is taken whole, as its order is its meaning.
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
	return a.addPicked(b, usedValues).orNil()
}

func (a *Accumulator) admit(b *Batch) *Error {
	if a.schema.wanted == nil {
		return invalid("the accumulator has no schema; Reset it with one")
	}
	return a.schema.admit(b, "add")
}

func (a *Accumulator) addPicked(b *Batch, take valueChoice) *Error {
	if a.picked.rows > math.MaxInt-a.rows {
		return invalid("the joined rows overflow their count")
	}
	if err := a.appendPicked(b, take); err != nil {
		a.joined.rollback()
		a.joined.publish(&a.table)
		a.dictionaries.rollback()
		return err
	}
	a.joined.commit()
	a.dictionaries.commit()
	a.rows += a.picked.rows
	return nil
}

func (a *Accumulator) appendPicked(b *Batch, take valueChoice) *Error {
	b.prefetch()
	for i := range b.columns {
		if err := a.joined.append(i, b.Column(i), a.picked); err != nil {
			return err
		}
	}
	a.dictionaries.take = take
	return a.dictionaries.translate(&a.joined, &a.table, b.table)
}
