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
	plan     *plan
	rows     int64
	metadata arrow.Metadata
	columns  []arrow.Array // what callers see, and may rearrange
	arrays   []arrow.Array // the same, in the plan's order
	shown    []arrow.Array // backs columns, if the record is recycled
	onHeap   bool          // no release of its arrays would free anything
	slab
}

var _ arrow.RecordBatchWithMetadata = (*record)(nil)

func (p *plan) newRecord(recycled bool) *record {
	if recycled {
		if r, ok := p.spare.Get().(*record); ok {
			return r
		}
	}
	r := &record{plan: p}
	if p.batch.cells == 1 {
		room := new(struct {
			single
			column [1]arrow.Array
		})
		r.adopt(&room.single)
		r.arrays = room.column[:]
	} else {
		r.arrays = make([]arrow.Array, len(p.batch.roots))
	}
	if recycled {
		r.shown = make([]arrow.Array, len(r.arrays))
	}
	for _, g := range p.classes {
		g.class.allocate(r.arrays, g.columns)
	}
	return r
}

func (r *record) publish(b *wire.Batch) {
	r.rows, r.metadata, r.columns = int64(b.Len()), importMetadata(b.Metadata()), r.arrays
	if r.shown != nil {
		r.columns = r.shown[:copy(r.shown, r.arrays)]
	}
	r.refs.Store(1)
}

func (r *record) Retain() { r.refs.Add(1) }

func (r *record) Release() {
	if r.refs.Add(-1) != 0 || r.columns == nil {
		return
	}
	if r.shown != nil {
		r.recycle()
		return
	}
	if r.onHeap {
		r.abandon()
		return
	}
	r.releaseColumns()
	r.unlease()
}

// abandon leaves our own columns to the collector, which spares three atomic
// operations for each. Those that the caller put in their place are released, and so
// are those in which it may have set a dictionary.
func (r *record) abandon() {
	roots := r.plan.batch.roots
	for i, column := range r.columns {
		if data, _ := column.Data().(*array.Data); data != &r.cells[roots[i].cell].data || roots[i].dictionary >= 0 {
			column.Release()
		}
	}
	r.columns, r.arrays, r.cells, r.buffers, r.children = nil, nil, nil, nil, nil
}

func (r *record) releaseColumns() {
	for _, column := range r.columns {
		column.Release()
	}
	r.columns = nil
}

// recycle pools the record only if this goroutine made the last Release of every
// buffer. arrow-go writes to an array after its buffers report, so one that
// another goroutine released may be in use for a moment yet. The bytes have no
// such problem, and go back whenever their last buffer does.
func (r *record) recycle() {
	l := r.lease
	l.own = 0
	l.releaser.Enter()
	r.releaseColumns()
	alone := l.releaser.Leave() && l.own == r.leased
	l.drop(l.own + 1)
	if alone {
		l.owner = nil
		r.plan.spare.Put(r)
	}
}

func (r *record) Schema() *arrow.Schema    { return r.plan.schema }
func (r *record) Metadata() arrow.Metadata { return r.metadata }
func (r *record) NumRows() int64           { return r.rows }
func (r *record) NumCols() int64           { return int64(len(r.columns)) }
func (r *record) Columns() []arrow.Array   { return r.columns }
func (r *record) Column(i int) arrow.Array { return r.columns[i] }
func (r *record) ColumnName(i int) string  { return r.plan.schema.Field(i).Name }

// The rarer methods go through arrow-go's own batch, and so behave as its do.

func (r *record) stock() arrow.RecordBatch {
	return array.NewRecordBatchWithMetadata(r.plan.schema, r.columns, r.rows, r.metadata)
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
