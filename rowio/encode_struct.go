// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// This file writes Go structs, a field at a time.

// structWriter writes the members of a struct to the children of a column.
type structWriter struct {
	plan     *encodePlan
	members  []memberWriter
	embedded []*embeddedWriter
}

type memberWriter struct {
	member
	child          *column
	writer         writer
	usesDictionary bool
}

// embeddedWriter writes what an embedded pointer points to, or nulls.
type embeddedWriter struct {
	member
	inner *structWriter
	items []address
}

func (p *encodePlan) structWriter(s *shape, c *column) (writer, *Error) {
	filled := make([]bool, len(c.children))
	w, err := p.membersWriter(s, c, filled, false)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(filled, false); i >= 0 {
		return nil, invalid(noRow, "%v has no field for the column; name it in an arrow tag or by EncodeConfig.Tag", s.typ).under(c.children[i].field.Name, "")
	}
	return w, nil
}

// membersWriter marks the children of c that it fills.
func (p *encodePlan) membersWriter(s *shape, c *column, filled []bool, embedded bool) (*structWriter, *Error) {
	w := &structWriter{plan: p}
	for _, m := range s.members {
		if m.embedded {
			inner, err := p.membersWriter(m.shape.item, c, filled, true)
			if err != nil {
				return nil, err.under("", m.field)
			}
			w.embedded = append(w.embedded, &embeddedWriter{member: m, inner: inner})
			continue
		}
		index, err := findField(c.field.Children, m.column)
		if err == nil && index == noColumn {
			err = errNotInSchema(m.column, c.field.Children)
		}
		if err != nil {
			return nil, err.under(m.column, m.field)
		}
		filled[index] = true
		child := c.children[index]
		// Under an embedded pointer, a null says that the pointer is nil.
		compile := p.writer
		if embedded {
			compile = p.wrappedWriter
		}
		values, err := compile(m.shape, child)
		if err != nil {
			return nil, err.under(m.column, m.field)
		}
		w.members = append(w.members, memberWriter{member: m, child: child, writer: values, usesDictionary: child.usesDictionary()})
	}
	return w, nil
}

func (w *structWriter) write(c *column, rows []address, offset uintptr) *Error {
	for i := range w.members {
		m := &w.members[i]
		if w.plan.dictionariesOnly && !m.usesDictionary {
			continue
		}
		if err := m.writer.write(m.child, rows, offset+m.offset); err != nil {
			return err.under(m.column, m.field)
		}
	}
	for _, e := range w.embedded {
		if err := e.write(c, rows, offset+e.offset); err != nil {
			return err.under("", e.field)
		}
	}
	return nil
}

func (w *embeddedWriter) write(c *column, rows []address, offset uintptr) *Error {
	items := resize(&w.items, len(rows))
	defer clear(items)
	followPointers(items, rows, offset, w.shape.item.typ.Size())
	if required := w.inner.firstRequired(); required != nil {
		for i, item := range items {
			if item.isNil() && !rows[i].isNil() {
				return invalid(i, "the %v is nil, and the column is not nullable", w.shape.typ).under(required.Name, "")
			}
		}
	}
	return w.inner.write(c, items, 0)
}

// firstRequired returns the field of a member that cannot be null, or nil.
func (w *structWriter) firstRequired() *wire.Field {
	for i := range w.members {
		if child := w.members[i].child; !child.isNullable() {
			return child.field
		}
	}
	for _, e := range w.embedded {
		if required := e.inner.firstRequired(); required != nil {
			return required
		}
	}
	return nil
}
