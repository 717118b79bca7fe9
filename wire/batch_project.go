// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/columnar"

// Projection presents some columns of batches that are already in memory, without a copy
// or an allocation. To skip columns while reading, see [ReadConfig.Columns]. A Projection
// is not safe for concurrent use.
type Projection struct {
	source  schemaGate
	schema  *Schema
	columns []int
	table   columnar.Table // points into the last batch, and holds no reference to its owner
	batch   Batch
}

// NewProjection returns the projection of s to the columns at the given positions, in that
// order. None may be given twice.
func NewProjection(s *Schema, columns ...int) (*Projection, error) {
	if s == nil {
		return nil, invalid("cannot project without a schema")
	}
	chosen := make([]bool, len(s.fields))
	for _, i := range columns {
		if i < 0 || i >= len(s.fields) {
			return nil, invalid("there is no column %d in a schema of %d", i, len(s.fields))
		}
		if chosen[i] {
			return nil, invalid("column %d is selected twice", i)
		}
		chosen[i] = true
	}
	columns = append([]int{}, columns...)
	schema, err := s.withColumns(columns)
	if err != nil {
		return nil, err
	}
	p := &Projection{source: schemaGate{wanted: s}, schema: schema, columns: columns}
	p.table.Use(&schema.plan.Plan)
	return p, nil
}

// Schema returns the schema of the projected batches.
func (p *Projection) Schema() *Schema { return p.schema }

// Apply returns the chosen columns of b, which must pass [Schema.Check] for the projection's
// source. The result has b's metadata, and is valid until the next Apply and while b is.
func (p *Projection) Apply(b *Batch) (*Batch, error) {
	if err := p.source.admit(b, "project"); err != nil {
		return nil, err
	}
	if b.table == &p.table {
		return nil, invalid("cannot apply a projection to its own result")
	}
	for i, column := range p.columns {
		p.table.Arrays[i].PointAt(&b.columns[column])
	}
	p.table.Owner = b.table.Owner
	p.table.Lasting = b.table.Lasting
	p.table.Built = b.table.Built
	p.batch.set(p.schema, &p.table, b.rows)
	p.batch.start = b.start
	p.batch.metadata = b.metadata
	return &p.batch, nil
}
