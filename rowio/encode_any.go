// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"database/sql/driver"
	"maps"
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// This file writes values whose type is known only as they come: those in an any, and those
// that a driver.Valuer returns. Each type gets the writer that a field of it would have.

// maxUnwrapped bounds how often one any may lead to another, as one can point to itself.
const maxUnwrapped = 8

// nullRow is one row that is null, or lies under a null. Nothing changes it.
var nullRow = []address{{}}

// anyWriter writes one value at a time.
type anyWriter struct {
	plan   *encodePlan
	shape  *shape
	values *wire.Field // beneath any runs
	union  *unionWriter

	// natural is for the column's natural type, and for nulls.
	natural *typedWriter
	last    *typedWriter
	byType  map[reflect.Type]*typedWriter
}

// typedWriter writes a value of one type, from a copy that has an address.
type typedWriter struct {
	writer writer
	typ    reflect.Type
	copied reflect.Value // a slice of one
	row    [1]address
}

func (p *encodePlan) anyWriter(s *shape, c *column) (writer, *Error) {
	w := &anyWriter{plan: p, shape: s, values: valuesOf(c.field), byType: map[reflect.Type]*typedWriter{}}
	var err *Error
	if familyOf(c.field.Kind) == unionFamily {
		w.union, err = p.unionWriter(c)
		return w, err
	}
	w.natural, err = w.compile(naturalOf(c.field).typ, c)
	w.last = w.natural
	return w, err
}

func (w *anyWriter) compile(t reflect.Type, c *column) (*typedWriter, *Error) {
	var o options
	if t == timeType {
		o = w.shape.options
	}
	// What an any holds has no tag, so the column asks for its text.
	if isUTF8(w.values.Kind) && spellsItself(t) {
		o = options{text: true}
	}
	// What was written from a Valuer is read by a Scanner.
	o.unshared = w.shape.options.unshared || w.shape.form == valuerForm
	sh := shaper{rules: w.plan.rules}
	s, err := sh.shapeOf(t, o)
	if err != nil {
		return nil, err
	}
	typed := &typedWriter{typ: t, copied: newSlice(t)}
	typed.writer, err = w.plan.writer(s, c)
	if err != nil {
		return nil, err
	}
	zeroSlice(typed.copied, 1)
	typed.row[0] = stridedOfSlice(typed.copied).address(0)
	w.byType[t] = typed
	return typed, nil
}

// spellsItself reports whether t, or what it points to, has a MarshalText and is no string.
func spellsItself(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() != reflect.String && ownsMethods(t, marshalerType)
}

func (w *anyWriter) write(c *column, rows []address, offset uintptr) *Error {
	for i, row := range rows {
		var err *Error
		switch {
		case row.isNil():
			err = w.writeAbsent(c)
		case w.shape.form == valuerForm:
			valuer, _ := reflect.TypeAssert[driver.Valuer](pointerTo(w.shape.typ, advance(row, offset)))
			err = w.writeValuer(c, valuer)
		default:
			err = w.writeAny(c, *fieldAt[any](row, offset))
		}
		if err != nil {
			return err.at(i)
		}
	}
	return nil
}

// writeAbsent writes a null, or a zero if the column has none and the row lies under a null.
func (w *anyWriter) writeAbsent(c *column) *Error {
	if w.union != nil {
		return w.union.writeAbsent(c)
	}
	return w.natural.writer.write(c, nullRow, 0)
}

// writeAny takes a Valuer by its method, as database/sql does, unless the column is nested.
func (w *anyWriter) writeAny(c *column, value any) *Error {
	valuer, ok := value.(driver.Valuer)
	if !ok || isNested(w.values.Kind) {
		return w.writeValue(c, value)
	}
	if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && v.IsNil() {
		return w.writeValue(c, nil)
	}
	return w.writeValuer(c, valuer)
}

// writeValuer spells any value for a column of text, which is what SQLTypes infers when it
// knows no better.
func (w *anyWriter) writeValuer(c *column, valuer driver.Valuer) *Error {
	value, err := valuer.Value()
	if err != nil {
		return failed("Value", err)
	}
	if isUTF8(w.values.Kind) {
		if text, ok := textOf(value, w.values); ok {
			return w.writeValue(c, text)
		}
	}
	return w.writeValue(c, value)
}

func (w *anyWriter) writeValue(c *column, value any) *Error {
	if w.union != nil {
		return w.union.writeValue(c, value)
	}
	value, err := fromDriver(value, w.values)
	switch {
	case err != nil:
		return err
	case value == nil && !c.isNullable():
		return invalid(noRow, "the value is null, and the column is not nullable")
	case value == nil:
		return w.writeAbsent(c)
	case c.unwrapped == maxUnwrapped:
		return invalid(noRow, "the %T leads to itself", value)
	}
	typed, err := w.writerFor(reflect.TypeOf(value), c)
	if err != nil {
		return err
	}
	copied := typed.copied.Index(0)
	copied.Set(reflect.ValueOf(value))
	c.unwrapped++
	err = typed.writer.write(c, typed.row[:], 0)
	c.unwrapped--
	copied.SetZero()
	return err
}

func (w *anyWriter) writerFor(t reflect.Type, c *column) (*typedWriter, *Error) {
	if w.last.typ == t {
		return w.last, nil
	}
	typed, known := w.byType[t]
	if !known {
		var err *Error
		typed, err = w.compile(t, c)
		if err != nil {
			// The fault is one value's, and not that of the row's type.
			return nil, newError(noRow, err.Err.Error(), wire.ErrInvalid).under(err.Column, err.Field)
		}
	}
	w.last = typed
	return typed, nil
}

// childWriters returns a writer of an any for each child of a column.
func (p *encodePlan) childWriters(item *shape, c *column) ([]writer, *Error) {
	var writers []writer
	for _, child := range c.children {
		w, err := p.writer(item, child)
		if err != nil {
			return nil, err.under(child.field.Name, "")
		}
		writers = append(writers, w)
	}
	return writers, nil
}

// rowWriter writes a []any or a map[string]any to the children of a struct column.
type rowWriter struct {
	children []writer
	byName   bool
	values   []any     // of one child
	items    []address // of those values
}

func (p *encodePlan) rowWriter(s *shape, c *column) (writer, *Error) {
	if s.isRecord() {
		if err := checkDistinctNames(c.field.Children); err != nil {
			return nil, err
		}
	}
	children, err := p.childWriters(s.item, c)
	return &rowWriter{children: children, byName: s.isRecord()}, err
}

func (w *rowWriter) write(c *column, rows []address, offset uintptr) *Error {
	values := resize(&w.values, len(rows))
	defer clear(values)
	items := resize(&w.items, len(rows))
	clear(items)
	for i, row := range rows {
		if row.isNil() {
			continue
		}
		if err := w.checkRow(c.field.Children, advance(row, offset)); err != nil {
			return err.at(i)
		}
		items[i] = addressOf(&values[i])
	}
	for k, child := range c.children {
		for i, row := range rows {
			switch {
			case row.isNil():
			case w.byName:
				values[i] = (*fieldAt[map[string]any](row, offset))[child.field.Name]
			default:
				values[i] = (*fieldAt[[]any](row, offset))[k]
			}
		}
		if err := w.children[k].write(child, items, 0); err != nil {
			return err.under(child.field.Name, "")
		}
	}
	return nil
}

// checkRow refuses a value that has no column. A key that a map lacks is a null.
func (w *rowWriter) checkRow(fields []wire.Field, row address) *Error {
	if !w.byName {
		if n := len(*fieldAt[[]any](row, 0)); n != len(fields) {
			return invalid(noRow, "%d values do not fit %d columns", n, len(fields))
		}
		return nil
	}
	record := *fieldAt[map[string]any](row, 0)
	found := 0
	for i := range fields {
		_, ok := record[fields[i].Name]
		found += oneIf(ok)
	}
	if found == len(record) {
		return nil
	}
	extra := maps.Clone(record)
	for i := range fields {
		delete(extra, fields[i].Name)
	}
	return invalid(noRow, "the schema has no column for this key").under(slices.Min(slices.Collect(maps.Keys(extra))), "")
}
