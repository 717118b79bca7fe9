// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"github.com/arrowwire/arrowwire/wire"
)

// writer appends Go values of one shape to a column of one type.
type writer interface {
	// write appends the value that lies offset bytes into each row. A nil row is
	// null, or lies under a null. There are at most blockRows, and at least one.
	write(c *column, rows []address, offset uintptr) *Error
}

// encodePlan is all of an encoder that does not depend on the type parameter.
type encodePlan struct {
	shape   *shape
	builder *wire.Builder
	root    writer
	top     *column // whose children are the batch's

	dictionaries []*dictionary
	// dictionariesOnly skips the fields that have none, and so makes no whole batch.
	dictionariesOnly bool

	rows []address
}

// compile makes the writers for a schema, or for the one that s implies.
func (p *encodePlan) compile(s *shape, schema *wire.Schema) *Error {
	if schema == nil {
		var err error
		if schema, err = wire.NewSchema(inferFields(s.rowStruct().members), nil); err != nil {
			return fromWire(err)
		}
	}
	if schema.BigEndian() {
		return unsupported("the schema is big-endian")
	}
	p.shape = s
	p.builder = wire.NewBuilder(schema)
	// This refuses the types that other libraries cannot open.
	if _, err := p.builder.Batch(0, wire.CheckBounds); err != nil {
		return fromWire(err)
	}
	p.builder.PromiseGrowingDictionaries()
	p.top = p.newColumn(&wire.Field{Kind: wire.Struct, Children: schema.Fields()})
	var err *Error
	if p.root, err = p.writer(s, p.top); err != nil {
		return err.under("", rowName(s.typ))
	}
	return nil
}

// begin starts a batch.
func (p *encodePlan) begin() {
	p.top.clear()
	for _, d := range p.dictionaries {
		d.committed = d.values.rows
	}
}

// write adds n rows to the batch.
func (p *encodePlan) write(src strided, n int) *Error {
	defer func() { clear(p.rows[:cap(p.rows)]) }()
	for from := 0; from < n; from += blockRows {
		rows := resize(&p.rows, min(blockRows, n-from))
		for i := range rows {
			rows[i] = src.address(from + i)
		}
		if err := p.root.write(p.top, rows, 0); err != nil {
			return err.after(from).under("", rowName(p.shape.typ))
		}
	}
	return nil
}

// abandon takes back what the batch added to the dictionaries. No writer has seen it.
func (p *encodePlan) abandon() {
	for _, d := range p.dictionaries {
		d.truncate(d.committed)
	}
}

// batch returns all that was written since begin. We made every offset and index
// ourselves, so none needs checking.
func (p *encodePlan) batch() (*wire.Batch, error) {
	for i, c := range p.top.children {
		c.present(p.builder.Column(i))
	}
	return p.builder.Batch(p.top.rows, wire.CheckStructure)
}

func (p *encodePlan) resetDictionaries() {
	for _, d := range p.dictionaries {
		*d = dictionary{id: d.id, values: p.newValues(d.values.field)}
	}
	p.builder.Reset(p.builder.Schema())
	p.builder.PromiseGrowingDictionaries()
}

// writer returns what writes s to c, nulls included.
func (p *encodePlan) writer(s *shape, c *column) (writer, *Error) {
	w, err := p.wrappedWriter(s, c)
	if s.isNilable() && c.isNullable() {
		return &optionalWriter{shape: s, item: w}, err
	}
	return w, err
}

// wrappedWriter is writer for a value whose null is said by what holds it, so that
// a nil slice or map is an empty one.
func (p *encodePlan) wrappedWriter(s *shape, c *column) (writer, *Error) {
	if s.isOptional() {
		item, err := p.wrappedWriter(s.item, c)
		return &optionalWriter{shape: s, item: item}, err
	}
	var values writer
	var err *Error
	switch f := c.field; {
	case hasDictionary(f):
		values, err = p.dictionaryWriter(s, f)
	case f.Kind == wire.RunEndEncoded:
		values, err = p.runWriter(s, c)
	default:
		values, err = p.valueWriter(s, c)
	}
	return &columnWriter{values: values}, err
}

// valueWriter returns what writes s to the buffers and children of c.
func (p *encodePlan) valueWriter(s *shape, c *column) (writer, *Error) {
	f := c.field
	if f.Kind == wire.Null {
		return nullWriter{}, nil
	}
	if !s.converts(f) {
		return nil, unsupported("%v does not convert to %s", s.typ, describe(f))
	}
	if err := checkFixedSize(s, f); err != nil {
		return nil, err
	}
	if conversion := scalarFor(s, f); conversion != nil {
		return conversion, nil
	}
	switch {
	case f.Kind == wire.Struct:
		return p.structWriter(s, c)
	case f.KeysSorted && (s.form != mapForm || keyOrder(s.key) == nil):
		return nil, unsupported("the column's keys must be sorted, and those of %v have no order", s.typ)
	case s.form == mapForm:
		return p.mapWriter(s, c)
	case familyOf(f.Kind) == listFamily:
		return p.listWriter(s, c)
	}
	return stringWriter(s, f), nil
}

// columnWriter has another write the values, and then counts the rows and the nulls.
type columnWriter struct{ values writer }

func (w *columnWriter) write(c *column, rows []address, offset uintptr) *Error {
	if err := w.values.write(c, rows, offset); err != nil {
		return err
	}
	c.addRows(rows)
	return nil
}

// optionalWriter finds what each pointer or sql.Null holds, and which slices and
// maps are nil.
type optionalWriter struct {
	shape *shape
	item  writer
	items []address
}

func (w *optionalWriter) write(c *column, rows []address, offset uintptr) *Error {
	items := resize(&w.items, len(rows))
	defer clear(items)
	w.unwrap(items, rows, offset)
	if !c.isNullable() {
		for i, item := range items {
			if item == nil && rows[i] != nil {
				return invalid(i, "the %v holds no value, and cannot be a null here", w.shape.typ)
			}
		}
	}
	return w.item.write(c, items, 0)
}

// unwrap sets those items, all nil so far, whose rows have a value.
func (w *optionalWriter) unwrap(items, rows []address, offset uintptr) {
	switch w.shape.form {
	case pointerForm:
		followPointers(items, rows, offset)
	case sqlNullForm:
		valid := offset + w.shape.validOffset()
		for i, row := range rows {
			if row != nil && *fieldAt[bool](row, valid) {
				items[i] = advance(row, offset)
			}
		}
	default:
		// A slice starts with a pointer, and a map is one.
		for i, row := range rows {
			if row != nil && *fieldAt[address](row, offset) != nil {
				items[i] = advance(row, offset)
			}
		}
	}
}

func followPointers(items, rows []address, offset uintptr) {
	for i, row := range rows {
		if row != nil {
			items[i] = *fieldAt[address](row, offset)
		}
	}
}

// nullWriter writes a column of kind Null.
type nullWriter struct{}

func (nullWriter) write(_ *column, rows []address, _ uintptr) *Error {
	for i, row := range rows {
		if row != nil {
			return invalid(i, "the column holds only nulls")
		}
	}
	return nil
}
