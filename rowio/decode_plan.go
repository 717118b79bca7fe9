// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// A batch is decoded in two passes. The first measures the memory that its values
// need, which is then checked against the limit and allocated. The second reads.

// absent stands in a list of rows for one that is null, or lies under a null.
const absent = columnar.Absent

// reader fills Go values of one shape from a column of one type.
type reader interface {
	// measure reserves all that read may take for the rows from from up to to. It
	// fails only at the limit, and leaves faults in the data to read.
	measure(c wire.Column, from, to int) *Error
	// read sets value i of dst, which is zero, to row rows[i] of c. It leaves those
	// that are absent as they are. There is at least one row, and none is null.
	read(c wire.Column, rows []int, dst strided) *Error
}

// decodePlan is all of a decoder that does not depend on the type parameter.
type decodePlan struct {
	shape *shape
	cfg   DecodeConfig

	schema *wire.Schema // that the rest was compiled for
	root   reader
	memory memory
	// holders keep something of a batch from one call of read to the next.
	holders []interface{ clear() }

	columns []wire.Column // of the batch being decoded
	rows    []int
}

func newDecodePlan(t reflect.Type, cfg DecodeConfig) (*decodePlan, *Error) {
	row, err := rowTypeOf(t, rules{tag: cfg.Tag})
	if err != nil {
		return nil, err
	}
	cfg.Tag = row.rules.tag
	return &decodePlan{shape: row.shape, cfg: cfg}, nil
}

// place completes the path of an error's field.
func (p *decodePlan) place(err *Error) *Error { return err.under("", rowName(p.shape.typ)) }

// bind compiles the readers for a schema, unless they suit it already.
func (p *decodePlan) bind(s *wire.Schema) *Error {
	if p.schema != nil && p.schema.Matches(s) {
		p.schema = s
		return nil
	}
	if s.BigEndian() {
		return unsupported("the batch is big-endian; read it without KeepByteOrder")
	}
	p.schema = nil
	p.holders = nil
	p.memory = memory{reuse: p.cfg.Borrow}
	root, err := p.membersReader(p.shape.rowStruct(), s.Fields(), position{top: true})
	if err != nil {
		return p.place(err)
	}
	p.root = root
	if p.shape.form == pointerForm {
		p.root = p.pointerReader(p.shape, root)
	}
	p.schema = s
	return nil
}

// begin starts on a batch, which lasts until clear.
func (p *decodePlan) begin(b *wire.Batch) *Error {
	if err := p.bind(b.Schema()); err != nil {
		return err
	}
	p.columns = p.columns[:0]
	for i := range b.NumColumns() {
		p.columns = append(p.columns, b.Column(i))
	}
	return nil
}

// measure reserves the memory for the rows from from up to to, in place of any others.
func (p *decodePlan) measure(from, to int, limit int64) *Error {
	p.memory.begin(limit)
	// The smallest rows count as a word, to bound the time that they take too.
	if err := p.memory.charge(int64(to-from), max(sizeOf[uint64](), p.shape.typ.Size())); err != nil {
		return err
	}
	if err := p.root.measure(wire.Column{}, from, to); err != nil {
		return p.place(err)
	}
	return nil
}

// readRows sets dst to the rows that were measured, which start at from. After an error,
// whose row counts from the start of the batch, dst holds none.
func readRows[T any](p *decodePlan, from int, dst []T) *Error {
	p.memory.allocate()
	defer p.memory.end()
	for done := 0; done < len(dst); done += blockRows {
		block := dst[done:min(done+blockRows, len(dst))]
		clear(block)
		if err := p.readBlock(from+done, stridedOf(block)); err != nil {
			clear(dst[:done+len(block)])
			return err
		}
	}
	return nil
}

// readBlock fills dst, which is zero, with the rows from from on.
func (p *decodePlan) readBlock(from int, dst strided) *Error {
	if err := p.root.read(wire.Column{}, countFrom(&p.rows, from, dst.length), dst); err != nil {
		return p.place(err.after(from))
	}
	return nil
}

// clear lets go of the batch.
func (p *decodePlan) clear() {
	clear(p.columns)
	for _, h := range p.holders {
		h.clear()
	}
}

// position is where in a schema a reader stands.
type position struct {
	top      bool // among the batch's columns, which have no parent
	repeated bool // beneath a dictionary, runs or a union, so that a row may be read many times
	entries  bool // at the entries of a map
}

func (p *decodePlan) columnReader(s *shape, f *wire.Field, at position) (*columnReader, *Error) {
	values := valuesOf(f)
	indirect := hasDictionary(f) || values != f
	at = position{repeated: at.repeated || indirect, entries: at.entries}
	r := &columnReader{setNull: p.nullSetter(s, values)}
	if values.Kind == wire.Null {
		return r, nil
	}
	users := p.memory.users
	var err *Error
	r.values, err = p.valueReader(s, values, at)
	r.takesMemory = p.memory.users > users
	r.verbatim = s.isVerbatim(f)
	r.plain = !indirect
	hasLargeTarget := s.form == pointerForm && s.item.typ.Size() > smallValue
	r.nullsHideMemory = isNested(values.Kind) || isView(values.Kind) || hasLargeTarget
	return r, err
}

// nullSetter returns what reads a null into the type, or nil if that leaves it zero.
func (p *decodePlan) nullSetter(s *shape, f *wire.Field) func(dst address) *Error {
	switch {
	case s.isOptional() || s.isNilable() || s.isAny():
		return nil
	case s.scans(f):
		return nullScanner(s.typ, p.cfg.Lenient)
	case p.cfg.Lenient:
		return nil
	}
	return func(address) *Error {
		return invalid(noRow, "the value is null, which %v cannot hold; use a pointer or sql.Null, or set DecodeConfig.Lenient", s.typ)
	}
}

func (p *decodePlan) valueReader(s *shape, f *wire.Field, at position) (reader, *Error) {
	s = s.against(f)
	switch {
	case s.scans(f):
		return p.scanReader(s, f, at)
	case s.isAny():
		return p.anyReader(s.options, f, at)
	case s.form == pointerForm:
		item, err := p.valueReader(s.item, f, at)
		return p.pointerReader(s, item), err
	case s.form == sqlNullForm:
		item, err := p.valueReader(s.item, f, at)
		return &sqlNullReader{reader: item, validOffset: s.validOffset()}, err
	case !s.converts(f):
		return nil, unsupported("%s does not convert to %v%s", describe(f), s.typ, adviceFor(s, f, rules{}))
	}
	if err := s.checkParameters(f); err != nil {
		return nil, err
	}
	if conversion := scalarFor(s, f); conversion != nil {
		return scalarReader{scalar: conversion}, nil
	}
	switch {
	case f.Kind == wire.Struct:
		return p.membersReader(s, f.Children, position{repeated: at.repeated})
	case familyOf(f.Kind) == intervalFamily:
		return intervals{parts: intervalParts[f.Kind], memory: p.memory.use()}, nil
	case s.form == mapForm:
		return p.mapReader(s, f, position{repeated: at.repeated})
	case familyOf(f.Kind) == listFamily:
		return p.listReader(s, f, position{repeated: at.repeated, entries: f.Kind == wire.Map})
	}
	return p.stringReader(s, f, at), nil
}

// membersReader returns the reader of a struct column, or of the batch's columns.
func (p *decodePlan) membersReader(s *shape, fields []wire.Field, at position) (reader, *Error) {
	switch {
	case s.isTuple():
		return p.tupleReader(s, fields, at)
	case s.isRecord():
		return p.recordReader(s, fields, at)
	}
	return p.structReader(s, newMatcher(s, fields, &p.cfg), at)
}

// parent finds the children of a struct column, or else the batch's columns.
type parent struct {
	plan *decodePlan // if they are the batch's
}

func (p *decodePlan) parentAt(at position) parent {
	if at.top {
		return parent{plan: p}
	}
	return parent{}
}

func (p parent) child(c wire.Column, index int) wire.Column {
	if p.plan != nil {
		return p.plan.columns[index]
	}
	return c.Child(index)
}

// scalarReader reads values that take no memory beyond their own.
type scalarReader struct{ scalar }

func (scalarReader) measure(wire.Column, int, int) *Error { return nil }

// convertingReader has another read a block of T, and makes a Go value of each.
type convertingReader[T any] struct {
	reader
	convert func(value T, dst address) *Error
	block   []T
}

func (r *convertingReader[T]) read(c wire.Column, rows []int, dst strided) *Error {
	values := resize(&r.block, len(rows))
	defer clear(values)
	if err := r.reader.read(c, rows, stridedOf(values)); err != nil {
		return err
	}
	for i, row := range rows {
		if row == absent {
			continue
		}
		if err := r.convert(values[i], dst.address(i)); err != nil {
			return err.at(i)
		}
	}
	return nil
}

// resize returns n values of a kept slice, which hold whatever they last held.
func resize[T any](kept *[]T, n int) []T {
	if cap(*kept) < n {
		*kept = make([]T, max(n, 2*cap(*kept)))
	}
	*kept = (*kept)[:n]
	return *kept
}

// countFrom returns n consecutive rows, in a kept slice.
func countFrom(kept *[]int, from, n int) []int {
	rows := resize(kept, n)
	for i := range rows {
		rows[i] = from + i
	}
	return rows
}
