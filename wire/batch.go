// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"errors"

	"github.com/arrowwire/arrowwire/internal/columnar"
)

// Batch is some rows of every column. It borrows them: it is valid until the next call
// on the reader, builder or accumulator that made it, and safe for concurrent reading until
// then. The zero Batch is empty, and ready for [File.ReadBatch].
type Batch struct {
	schema      *Schema
	columns     []columnar.Array
	start, rows int
	metadata    []KeyValue
	table       *columnar.Table

	store reusedMemory // nil unless File.ReadBatch has filled the batch
}

// reusedMemory is what a batch keeps from one [File.ReadBatch] to the next.
type reusedMemory interface {
	// trim lets go of the file, and of large buffers.
	trim()
}

// set makes b all rows of t.
func (b *Batch) set(s *Schema, t *columnar.Table, rows int) {
	b.schema = s
	b.table = t
	b.columns = t.Arrays[:t.Plan.Columns]
	b.start = 0
	b.rows = rows
}

func (b *Batch) tableRows() columnar.Rows {
	return columnar.Rows{Table: b.table, Start: b.start, Len: b.rows}
}

// Schema returns the schema, which outlives the batch.
func (b *Batch) Schema() *Schema { return b.schema }

// Len returns the number of rows.
func (b *Batch) Len() int { return b.rows }

// NumColumns returns the number of columns.
func (b *Batch) NumColumns() int { return len(b.columns) }

// Column returns column i, which is valid for as long as the batch is.
func (b *Batch) Column(i int) Column { return Column(b.columns[i].Rows(b.start, b.rows)) }

// Metadata returns the batch's own metadata. Its strings too are valid only for
// as long as the batch is.
func (b *Batch) Metadata() []KeyValue { return b.metadata }

// Slice returns the rows from from up to to, without a copy. They are valid for as
// long as b is. It does not allocate unless the result is stored.
func (b *Batch) Slice(from, to int) *Batch {
	if from < 0 || from > to || to > b.rows {
		panic("wire: slice out of range")
	}
	return &Batch{schema: b.schema, columns: b.columns, start: b.start + from, rows: to - from, metadata: b.metadata, table: b.table}
}

// Clone returns a copy of just b's rows, which lives as long as it is held. It shares
// only bytes that never change and that the collector owns: the clones of batches that
// share a dictionary share one copy of it.
func (b *Batch) Clone() *Batch {
	clone := new(Batch)
	if b.table != nil {
		rows := b.tableRows().Clone()
		clone.set(b.schema, rows.Table, rows.Len)
		clone.start = rows.Start
		clone.metadata = cloneMetadata(b.metadata)
	}
	return clone
}

// Release empties a batch that [File.ReadBatch] filled, and lets go of the file
// and of large buffers. It is needed only with a [ReadConfig.Allocator].
func (b *Batch) Release() {
	if b.store != nil {
		*b = Batch{store: b.store}
		b.store.trim()
	}
}

// schemaGate admits the batches of one schema, and checks each other schema only once.
type schemaGate struct {
	wanted   *Schema
	accepted *Schema // the last other one that passed
}

func (g *schemaGate) reset(s *Schema) {
	if s != g.wanted {
		*g = schemaGate{wanted: s}
	}
}

// admit refuses a batch that does not fit. verb is what was to be done with it.
func (g *schemaGate) admit(b *Batch, verb string) *Error {
	if b == nil || b.schema == nil {
		return invalid("there is no batch to %s", verb)
	}
	if b.schema == g.wanted || b.schema == g.accepted {
		return nil
	}
	if err, differs := errors.AsType[*Error](g.wanted.Check(b.schema)); differs {
		return err.about("cannot %s the batch", verb)
	}
	g.accepted = b.schema
	return nil
}
