// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"errors"
	"math"
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// This file writes unions, which only an any can fill.

// unionWriter gives each value to the first child that holds it exactly. It asks those of
// the value's own type first, so that what was read from a union comes back the same.
type unionWriter struct {
	children []writer
	naturals []reflect.Type // of each child
	value    any
	row      [1]address // of value
	marks    []mark
}

func (p *encodePlan) unionWriter(c *column) (*unionWriter, *Error) {
	if len(c.children) == 0 {
		return nil, unsupported("cannot write a union that has no members")
	}
	children, err := p.childWriters(&shape{typ: anyType, form: anyForm}, c)
	w := &unionWriter{children: children}
	w.row[0] = addressOf(&w.value)
	for _, child := range c.children {
		w.naturals = append(w.naturals, naturalOf(child.field).typ)
	}
	return w, err
}

func (w *unionWriter) writeValue(c *column, value any) *Error {
	w.value = value
	defer func() { w.value = nil }()
	for _, wantsNatural := range []bool{true, false} {
		for i, child := range c.children {
			if isNatural := w.naturals[i] == reflect.TypeOf(value); isNatural != wantsNatural {
				continue
			}
			w.marks = child.appendMarks(w.marks[:0])
			err := w.children[i].write(child, w.row[:], 0)
			if err == nil {
				return w.addRow(c, i)
			}
			if errors.Is(err, wire.ErrLimit) {
				return err // the value is this child's, and may fit the next batch
			}
			child.rewind(w.marks)
		}
	}
	return invalid(noRow, "no member of the union holds this %T", value)
}

// writeAbsent prefers a child that can say null.
func (w *unionWriter) writeAbsent(c *column) *Error {
	i := max(0, slices.IndexFunc(c.children, (*column).isNullable))
	if err := w.children[i].write(c.children[i], nullRow, 0); err != nil {
		return err
	}
	return w.addRow(c, i)
}

// addRow counts a row whose value a child has just taken.
func (w *unionWriter) addRow(c *column, chosen int) *Error {
	c.values.extend(1)[0] = byte(c.field.TypeIDs[chosen])
	c.rows++
	if c.field.Kind == wire.DenseUnion {
		rows := c.children[chosen].rows
		if rows >= math.MaxInt32 {
			return errTooLarge(noRow, c.field, math.MaxInt32, "rows")
		}
		extend[int32](&c.data, 1)[0] = int32(rows - 1)
		return nil
	}
	for i, child := range c.children {
		if i == chosen {
			continue
		}
		if err := w.children[i].write(child, nullRow, 0); err != nil {
			return err
		}
	}
	return nil
}
