// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// Rows are encoded a block at a time. A writer gets the address of each row, and appends
// one of its fields to one column; one for a nested type calls those of its children.

// writer appends Go values of one shape to a column of one type.
type writer interface {
	// write appends the value that lies offset bytes into each row. A nil row is
	// null, or lies under a null. There are at most blockRows, and at least one.
	write(c *column, rows []address, offset uintptr) *Error
}

// encodePlan is all of an encoder that does not depend on the type parameter.
type encodePlan struct {
	shape   *shape
	rules   rules
	builder *wire.Builder
	root    writer
	top     *column // whose children are the batch's

	dictionaries []*dictionary
	// dictionariesOnly skips the fields that have none, and so makes no whole batch.
	dictionariesOnly bool

	rows  []address
	marks []mark // of the dictionaries
}

// newEncodePlan makes the writers for the configured schema, or for the one that t implies.
func newEncodePlan(t reflect.Type, cfg EncodeConfig) (*encodePlan, *Error) {
	if _, ok := unitOf(cfg.TimePrecision); !ok && cfg.TimePrecision != 0 {
		return nil, unsupported("EncodeConfig.TimePrecision is %v, and must be 1s, 1ms, 1µs or 1ns", cfg.TimePrecision)
	}
	row, err := rowTypeOf(t, rules{encoding: true, tag: cfg.Tag, sqlTypes: cfg.SQLTypes, timePrecision: cfg.TimePrecision})
	if err != nil {
		return nil, err
	}
	schema := cfg.Schema
	if schema == nil {
		schema, err = row.inferred()
	}
	if err != nil {
		return nil, err.clone()
	}
	if schema.BigEndian() {
		return nil, unsupported("the schema is big-endian")
	}
	p := &encodePlan{shape: row.shape, rules: row.rules, builder: wire.NewBuilder(schema)}
	// This refuses the types that other libraries cannot open.
	if _, err := p.builder.Batch(0, wire.CheckBounds); err != nil {
		return nil, fromWire(err)
	}
	p.builder.PromiseGrowingDictionaries()
	p.top = p.newColumn(&wire.Field{Kind: wire.Struct, Children: schema.Fields()})
	p.root, err = p.writer(p.shape, p.top)
	if err != nil {
		return nil, err.under("", rowName(t))
	}
	return p, nil
}

// write adds rows to the batch. After an error, the columns differ in length.
func (p *encodePlan) write(src strided) *Error {
	defer clear(resize(&p.rows, min(blockRows, src.length)))
	for from := 0; from < src.length; from += blockRows {
		rows := p.rows[:min(blockRows, src.length-from)]
		for i := range rows {
			rows[i] = src.address(from + i)
		}
		if err := p.root.write(p.top, rows, 0); err != nil {
			return err.after(from).under("", rowName(p.shape.typ))
		}
	}
	return nil
}

// markDictionaries notes how far they have come.
func (p *encodePlan) markDictionaries() {
	p.marks = p.marks[:0]
	for _, d := range p.dictionaries {
		p.marks = d.appendMarks(p.marks)
	}
}

// rewindDictionaries takes back the values since the mark.
func (p *encodePlan) rewindDictionaries() {
	marks := p.marks
	for _, d := range p.dictionaries {
		marks = d.rewind(marks)
	}
}

// clearDictionaries empties them, and keeps their memory.
func (p *encodePlan) clearDictionaries() {
	for _, d := range p.dictionaries {
		d.clear()
	}
	p.builder.PromiseGrowingDictionaries()
}

// freeDictionaries empties them, and lets go of their memory.
func (p *encodePlan) freeDictionaries() {
	for _, d := range p.dictionaries {
		d.free()
	}
	p.builder.Reset(p.builder.Schema())
	p.builder.PromiseGrowingDictionaries()
}

// dictionarySize returns the bytes of their values.
func (p *encodePlan) dictionarySize() (size int64) {
	for _, d := range p.dictionaries {
		stored, _ := d.values.size()
		size += stored
	}
	return size
}

// batch returns all that was written since the columns were cleared. We made every offset
// and index ourselves, so none needs checking.
func (p *encodePlan) batch() (*wire.Batch, error) {
	for i, c := range p.top.children {
		c.present(p.builder.Column(i))
	}
	return p.builder.Batch(p.top.rows, wire.CheckStructure)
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
	f := c.field
	c.goSize = max(c.goSize, goSizeOf(s, f))
	// A union has no one Go type, so its dictionary or its runs take the any as it is.
	isEncodedUnion := (hasDictionary(f) || f.Kind == wire.RunEndEncoded) && familyOf(valuesOf(f).Kind) == unionFamily
	switch {
	case s.isOptional():
		item, err := p.wrappedWriter(s.item, c)
		return &optionalWriter{shape: s, item: item, targetSize: s.item.typ.Size()}, err
	case (s.isAny() || s.form == valuerForm) && !isEncodedUnion:
		return p.anyWriter(s, c)
	}
	var values writer
	var err *Error
	switch {
	case hasDictionary(f):
		values, err = p.dictionaryWriter(s, c)
	case f.Kind == wire.RunEndEncoded:
		values, err = p.runWriter(s, c)
	default:
		values, err = p.valueWriter(s, c)
	}
	return &columnWriter{values: values}, err
}

// goSizeOf returns about what a value takes once it is read, without its items.
func goSizeOf(s *shape, f *wire.Field) uintptr {
	size := s.typ.Size()
	switch {
	case s.isRecord() && f.Kind == wire.Struct:
		return recordSize(len(f.Children))
	case s.form == mapForm:
		return mapHeaderSize + slotsPerGroup*slotSize(s.typ)
	case s.isText() && familyOf(f.Kind) == decimalFamily:
		column := fixedPointOf(f)
		return size + uintptr(column.MaxTextSize())
	}
	for _, m := range s.members {
		if m.embedded {
			size += goSizeOf(m.shape.item, f)
		}
	}
	return size
}

// valueWriter returns what writes s to the buffers and children of c.
func (p *encodePlan) valueWriter(s *shape, c *column) (writer, *Error) {
	f := c.field
	s = s.against(f)
	if f.Kind == wire.Null {
		return nullWriter{}, nil
	}
	if !s.converts(f) {
		return nil, unsupported("%v does not convert to %s%s", s.typ, describe(f), adviceFor(s, f, p.rules))
	}
	if err := s.checkParameters(f); err != nil {
		return nil, err
	}
	if conversion := scalarFor(s, f); conversion != nil {
		return conversion, nil
	}
	switch {
	case f.Kind == wire.Struct && s.form == structForm:
		return p.structWriter(s, c)
	case f.Kind == wire.Struct:
		return p.rowWriter(s, c)
	case familyOf(f.Kind) == intervalFamily:
		return intervals{parts: intervalParts[f.Kind]}, nil
	case f.KeysSorted && s.isTuple():
		return p.sortedPairsWriter(s, c)
	case f.KeysSorted && s.form != mapForm:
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
	shape      *shape
	item       writer
	targetSize uintptr // of what a pointer leads to
	items      []address
}

func (w *optionalWriter) write(c *column, rows []address, offset uintptr) *Error {
	items := resize(&w.items, len(rows))
	defer clear(items)
	w.unwrap(items, rows, offset)
	if !c.isNullable() {
		for i, item := range items {
			if item.isNil() && !rows[i].isNil() {
				return invalid(i, "the %v holds no value, and the column is not nullable", w.shape.typ)
			}
		}
	}
	return w.item.write(c, items, 0)
}

// unwrap sets those items, all nil so far, whose rows have a value.
func (w *optionalWriter) unwrap(items, rows []address, offset uintptr) {
	switch w.shape.form {
	case pointerForm:
		followPointers(items, rows, offset, w.targetSize)
	case sqlNullForm:
		valid := offset + w.shape.validOffset()
		for i, row := range rows {
			if !row.isNil() && *fieldAt[bool](row, valid) {
				items[i] = advance(row, offset)
			}
		}
	default:
		for i, row := range rows {
			if !row.isNil() && !follow(row, offset, 0).isNil() {
				items[i] = advance(row, offset)
			}
		}
	}
}

func followPointers(items, rows []address, offset, targetSize uintptr) {
	for i, row := range rows {
		if !row.isNil() {
			items[i] = follow(row, offset, targetSize)
		}
	}
}

// nullWriter writes a column of kind Null.
type nullWriter struct{}

func (nullWriter) write(_ *column, rows []address, _ uintptr) *Error {
	for i, row := range rows {
		if !row.isNil() {
			return invalid(i, "the column holds only nulls")
		}
	}
	return nil
}
