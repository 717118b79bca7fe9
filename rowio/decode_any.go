// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// This file reads values without a struct. Each column is read as its natural type, by
// the same readers that a field of that type has, and then put in an any.

func (p *decodePlan) anyReader(o options, f *wire.Field, at position) (reader, *Error) {
	if familyOf(f.Kind) == unionFamily {
		return p.unionReader(o, f)
	}
	as := naturalOf(f)
	if at.entries {
		as = naturalFor[[]any]()
	}
	var sh shaper
	s, err := sh.shapeByForm(as.typ, options{unshared: o.unshared})
	if err != nil {
		return nil, err
	}
	values, err := p.valueReader(s, f, at)
	return &boxReader{values: values, natural: as, memory: p.memory.use(), block: newSlice(as.typ)}, err
}

// boxReader reads a block of values into a kept slice, and puts each in an any.
type boxReader struct {
	values  reader
	natural natural
	memory  *memory
	block   reflect.Value
}

func (r *boxReader) measure(c wire.Column, from, to int) *Error {
	if err := r.memory.charge(int64(to-from), r.natural.typ.Size()); err != nil {
		return err
	}
	return r.values.measure(c, from, to)
}

func (r *boxReader) read(c wire.Column, rows []int, dst strided) *Error {
	zeroSlice(r.block, len(rows))
	defer zeroSlice(r.block, 0)
	values := stridedOfSlice(r.block)
	if err := r.values.read(c, rows, values); err != nil {
		return err
	}
	for i, row := range rows {
		if row != absent {
			*valueAt[any](dst, i) = r.natural.box(values.address(i))
		}
	}
	return nil
}

// anyColumns reads each child of a struct column, or each of the batch's columns, as an any.
type anyColumns struct {
	parent
	fields  []wire.Field
	readers []*columnReader
}

func (p *decodePlan) anyColumns(item *shape, fields []wire.Field, at position) (anyColumns, *Error) {
	a := anyColumns{parent: p.parentAt(at), fields: fields}
	for i := range fields {
		r, err := p.columnReader(item, &fields[i], at)
		if err != nil {
			return a, err.under(fields[i].Name, "")
		}
		a.readers = append(a.readers, r)
	}
	return a, nil
}

func (a *anyColumns) measure(c wire.Column, from, to int) *Error {
	for i, r := range a.readers {
		if err := r.measure(a.child(c, i), from, to); err != nil {
			return err.under(a.fields[i].Name, "")
		}
	}
	return nil
}

func (a *anyColumns) readColumn(c wire.Column, i int, rows []int, dst strided) *Error {
	if err := a.readers[i].read(a.child(c, i), rows, dst); err != nil {
		return err.under(a.fields[i].Name, "")
	}
	return nil
}

// tupleReader reads the columns of each row into a []any.
type tupleReader struct {
	columns anyColumns
	pool    *pool
	present presentRows
}

func (p *decodePlan) tupleReader(s *shape, fields []wire.Field, at position) (reader, *Error) {
	columns, err := p.anyColumns(s.item, fields, at)
	return &tupleReader{columns: columns, pool: p.memory.pool(anyType)}, err
}

func (r *tupleReader) measure(c wire.Column, from, to int) *Error {
	for range r.columns.fields {
		if err := r.pool.reserve(int64(to - from)); err != nil {
			return err
		}
	}
	return r.columns.measure(c, from, to)
}

func (r *tupleReader) read(c wire.Column, rows []int, dst strided) *Error {
	present, origins := r.present.of(rows)
	if len(present) == 0 {
		return nil
	}
	width := len(r.columns.fields)
	if width > r.pool.left()/len(present) {
		return errUnmeasured(origins[0])
	}
	values := r.pool.take(len(present) * width)
	for k, i := range origins {
		setSlice(dst.address(i), values.part(k*width, width))
	}
	for i := range width {
		if err := r.columns.readColumn(c, i, present, values.everyNth(i, width)); err != nil {
			return err.at(origins[err.Row])
		}
	}
	return nil
}

// recordReader reads the columns of each row into a map[string]any. The keys are the
// schema's strings, which never change.
type recordReader struct {
	columns anyColumns
	memory  *memory
	rowSize uintptr // of a map, and of its keys, which are hashed for each row
	block   []any
}

func (p *decodePlan) recordReader(s *shape, fields []wire.Field, at position) (reader, *Error) {
	if err := checkDistinctNames(fields); err != nil {
		return nil, err
	}
	columns, err := p.anyColumns(s.item, fields, at)
	r := &recordReader{columns: columns, memory: p.memory.use(), rowSize: recordSize(len(fields))}
	for i := range fields {
		r.rowSize += uintptr(len(fields[i].Name))
	}
	return r, err
}

func (r *recordReader) measure(c wire.Column, from, to int) *Error {
	if err := r.memory.charge(int64(to-from), r.rowSize); err != nil {
		return err
	}
	return r.columns.measure(c, from, to)
}

func (r *recordReader) read(c wire.Column, rows []int, dst strided) *Error {
	fields := r.columns.fields
	for i, row := range rows {
		if row != absent {
			*valueAt[map[string]any](dst, i) = make(map[string]any, len(fields))
		}
	}
	values := resize(&r.block, len(rows))
	defer clear(values)
	for k := range fields {
		clear(values)
		if err := r.columns.readColumn(c, k, rows, stridedOf(values)); err != nil {
			return err
		}
		for i, row := range rows {
			if row != absent {
				(*valueAt[map[string]any](dst, i))[fields[k].Name] = values[i]
			}
		}
	}
	return nil
}

// unionReader reads each row from the child that holds it.
type unionReader struct {
	children anyColumns
	row      [1]int
}

func (p *decodePlan) unionReader(o options, f *wire.Field) (reader, *Error) {
	children, err := p.anyColumns(&shape{typ: anyType, form: anyForm, options: o}, f.Children, position{repeated: true})
	return &unionReader{children: children}, err
}

func (r *unionReader) measure(c wire.Column, from, to int) *Error {
	for row := from; row < to; row++ {
		child, childRow, ok := columnar.Column(c).Member(row)
		if !ok {
			continue // read reports it
		}
		if err := r.children.readers[child].measure(c.Child(child), childRow, childRow+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *unionReader) read(c wire.Column, rows []int, dst strided) *Error {
	for i, row := range rows {
		if row == absent {
			continue
		}
		child, childRow, ok := columnar.Column(c).Member(row)
		if !ok {
			return invalid(i, "the union's tag or offset leads to no value")
		}
		r.row[0] = childRow
		if err := r.children.readColumn(c, child, r.row[:], dst.part(i, 1)); err != nil {
			return err.at(i)
		}
	}
	return nil
}
