// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import "github.com/arrowwire/arrowwire/wire"

// This file reads Go structs, and the two types that add a null: pointers and sql.Null.

// structReader reads the members of a struct from the children of a column, or
// from the batch's columns.
type structReader struct {
	parent
	members  []memberReader
	embedded []*embeddedReader
}

type memberReader struct {
	member
	index  int // of its column
	reader *columnReader
}

func (p *decodePlan) structReader(s *shape, names *matcher, at position) (*structReader, *Error) {
	r := &structReader{parent: p.parentAt(at)}
	for _, m := range s.members {
		if m.embedded {
			inner, err := p.structReader(m.shape.item, names, at)
			if err != nil {
				return nil, err.under("", m.field)
			}
			r.embedded = append(r.embedded, &embeddedReader{member: m, inner: inner, pointer: p.pointerReader(m.shape, inner)})
			continue
		}
		index, err := names.find(m.column)
		if err != nil {
			return nil, err.under(m.column, m.field)
		}
		if index == noColumn {
			continue
		}
		m.column = names.fields[index].Name // which errors are to show, and FoldNames lets differ
		column, err := p.columnReader(m.shape, &names.fields[index], at)
		if err != nil {
			return nil, err.under(m.column, m.field)
		}
		r.members = append(r.members, memberReader{member: m, index: index, reader: column})
	}
	return r, nil
}

func (r *structReader) measure(c wire.Column, from, to int) *Error {
	for i := range r.members {
		m := &r.members[i]
		if !m.reader.takesMemory {
			continue
		}
		if err := m.reader.measure(r.child(c, m.index), from, to); err != nil {
			return err.under(m.column, m.field)
		}
	}
	for _, e := range r.embedded {
		if err := e.pointer.measure(c, from, to); err != nil {
			return err.under("", e.field)
		}
	}
	return nil
}

func (r *structReader) read(c wire.Column, rows []int, dst strided) *Error {
	for i := range r.members {
		m := &r.members[i]
		if err := m.reader.read(r.child(c, m.index), rows, dst.field(m.offset)); err != nil {
			return err.under(m.column, m.field)
		}
	}
	for _, e := range r.embedded {
		if err := e.read(c, rows, dst.field(e.offset)); err != nil {
			return err.under("", e.field)
		}
	}
	return nil
}

// markPresent sets present[i] to rows[i] wherever one of the members is not null.
func (r *structReader) markPresent(c wire.Column, rows, present []int) *Error {
	for _, m := range r.members {
		_, resolved, err := m.reader.locate(r.child(c, m.index), rows)
		if err != nil {
			return err.under(m.column, m.field)
		}
		for i, row := range resolved {
			if row != absent {
				present[i] = rows[i]
			}
		}
	}
	for _, e := range r.embedded {
		if err := e.inner.markPresent(c, rows, present); err != nil {
			return err.under("", e.field)
		}
	}
	return nil
}

// embeddedReader reads an embedded pointer, which stays nil where all of its
// columns are null.
type embeddedReader struct {
	member
	inner   *structReader
	pointer *pointerReader // to inner
	present []int
}

func (r *embeddedReader) read(c wire.Column, rows []int, dst strided) *Error {
	present := resize(&r.present, len(rows))
	for i := range present {
		present[i] = absent
	}
	if err := r.inner.markPresent(c, rows, present); err != nil {
		return err
	}
	return r.pointer.read(c, present, dst)
}

// pointerReader reads the rows that are present into adjacent values of a pool.
type pointerReader struct {
	item    reader
	pool    *pool
	present presentRows
}

// presentRows lists the rows that are not absent.
type presentRows struct{ rows, origins []int }

// of returns those among rows, and where in rows each came from, until the next call.
func (p *presentRows) of(rows []int) (present, origins []int) {
	present = resize(&p.rows, len(rows))
	origins = resize(&p.origins, len(rows))
	n := 0
	for i, row := range rows {
		// Nulls fall at random, so there is no branch on one.
		present[n] = row
		origins[n] = i
		n += oneIf(row != absent)
	}
	return present[:n], origins[:n]
}

func (p *decodePlan) pointerReader(s *shape, item reader) *pointerReader {
	return &pointerReader{item: item, pool: p.memory.pool(s.item.typ)}
}

func (r *pointerReader) measure(c wire.Column, from, to int) *Error {
	if err := r.pool.reserve(int64(to - from)); err != nil {
		return err
	}
	return r.item.measure(c, from, to)
}

func (r *pointerReader) read(c wire.Column, rows []int, dst strided) *Error {
	present, origins := r.present.of(rows)
	if len(present) == 0 {
		return nil
	}
	if len(present) > r.pool.left() {
		return errUnmeasured(origins[0])
	}
	items := r.pool.take(len(present))
	for k, i := range origins {
		setPointer(dst.address(i), items.address(k))
	}
	if err := r.item.read(c, present, items); err != nil {
		return err.at(origins[err.Row])
	}
	return nil
}

// sqlNullReader reads the value, which is a sql.Null's first field, and marks it valid.
type sqlNullReader struct {
	reader
	validOffset uintptr
}

func (r *sqlNullReader) read(c wire.Column, rows []int, dst strided) *Error {
	valid := dst.field(r.validOffset)
	for i, row := range rows {
		*valueAt[bool](valid, i) = row != absent
	}
	return r.reader.read(c, rows, dst)
}
