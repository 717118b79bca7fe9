// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/wire"
)

// record is our arrow.RecordBatch. It is one allocation with its slab's header,
// and needs no validation. Nothing that it holds points back to it, so a finalizer
// on it can run.
type record struct {
	refs     atomic.Int64
	mapping  *mapping
	schema   *arrow.Schema
	rows     int64
	metadata arrow.Metadata
	columns  []arrow.Array // what callers see, and may rearrange; nil once released
	arrays   []arrow.Array // what the importer made
	shown    []arrow.Array // backs columns if the record may be recycled, and is otherwise nil
	// uncounted is set if releasing the arrays would free nothing.
	uncounted bool
	slab
}

var _ arrow.RecordBatchWithMetadata = (*record)(nil)

// newRecord returns a record whose arrays are blank.
func (m *mapping) newRecord(recycled bool) *record {
	if recycled {
		if r, ok := m.spare.Get().(*record); ok {
			return r
		}
	}
	r := &record{mapping: m}
	if m.batch.nodes == 1 {
		room := new(struct {
			roomForOne
			column [1]arrow.Array
		})
		r.adopt(&room.roomForOne)
		r.arrays = room.column[:]
	} else {
		r.arrays = make([]arrow.Array, len(m.batch.roots))
	}
	if recycled {
		r.shown = make([]arrow.Array, len(r.arrays))
	}
	for _, g := range m.groups {
		g.arrayType.allocate(r.arrays, g.columns)
	}
	return r
}

func (r *record) publish(schema *arrow.Schema, b *wire.Batch) {
	r.schema = schema
	r.rows = int64(b.Len())
	r.metadata = importMetadata(b.Metadata())
	r.columns = r.arrays
	if r.shown != nil {
		copy(r.shown, r.arrays)
		r.columns = r.shown
	}
	r.refs.Store(1)
}

func (r *record) Retain() { r.refs.Add(1) }

func (r *record) Release() {
	left := r.refs.Add(-1)
	switch {
	case left != 0 || r.columns == nil:
	case r.shown != nil:
		r.recycle()
	case r.uncounted:
		r.leaveToCollector()
	default:
		r.releaseColumns()
		r.dropLease()
	}
}

// leaveToCollector does not release our own flat columns, which spares three atomic
// operations for each. It releases any that may hold the caller's memory by now.
func (r *record) leaveToCollector() {
	roots := r.mapping.batch.roots
	for i, column := range r.columns {
		n := &roots[i]
		isFlat := len(n.children) == 0 && n.dictionary == noDictionary
		if !isFlat || !r.parts[n.index].areAllOf(column) {
			column.Release()
		}
	}
	r.columns = nil
	r.arrays = nil
	r.slab = slab{}
}

func (r *record) releaseColumns() {
	for _, column := range r.columns {
		column.Release()
	}
	r.columns = nil
}

func (r *record) Schema() *arrow.Schema    { return r.schema }
func (r *record) Metadata() arrow.Metadata { return r.metadata }
func (r *record) NumRows() int64           { return r.rows }
func (r *record) NumCols() int64           { return int64(len(r.columns)) }
func (r *record) Columns() []arrow.Array   { return r.columns }
func (r *record) Column(i int) arrow.Array { return r.columns[i] }
func (r *record) ColumnName(i int) string  { return r.schema.Field(i).Name }

// The rarer methods go through arrow-go's own batch, and so behave as its do.

func (r *record) stock() arrow.RecordBatch {
	return array.NewRecordBatchWithMetadata(r.schema, r.columns, r.rows, r.metadata)
}

func (r *record) SetColumn(i int, column arrow.Array) (arrow.RecordBatch, error) {
	stock := r.stock()
	defer stock.Release()
	return stock.SetColumn(i, column)
}

func (r *record) NewSlice(i, j int64) arrow.RecordBatch {
	stock := r.stock()
	defer stock.Release()
	return stock.NewSlice(i, j)
}

func (r *record) MarshalJSON() ([]byte, error) {
	stock := r.stock()
	defer stock.Release()
	return stock.MarshalJSON()
}

func (r *record) String() string {
	if r.refs.Load() <= 0 {
		return "record: released"
	}
	stock := r.stock()
	defer stock.Release()
	return fmt.Sprint(stock)
}
