// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"github.com/arrowwire/arrowwire/wire"
)

// A batch is decoded in two passes. The first measures the memory that its values
// need, which is then checked against the limit and allocated. The second reads.

// absent stands in a list of rows for one that is null, or lies under a null.
const absent = -1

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
	// holders keep something of a batch between calls within one Decode.
	holders []interface{ release() }

	columns   []wire.Column // of the batch being decoded
	batchRows int
	rows      []int
}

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
	root, err := p.structReader(p.shape.rowStruct(), s.Fields(), position{top: true})
	if err != nil {
		return err.under("", rowName(p.shape.typ))
	}
	p.root = root
	if p.shape.form == pointerForm {
		p.root = p.pointerReader(p.shape, root)
	}
	p.schema = s
	return nil
}

// measure starts on a batch, and reserves its memory.
func (p *decodePlan) measure(b *wire.Batch, limit int64) *Error {
	if err := p.bind(b.Schema()); err != nil {
		return err
	}
	p.batchRows = b.Len()
	for i := range b.NumColumns() {
		p.columns = append(p.columns, b.Column(i))
	}
	p.memory.begin(limit)
	// The smallest rows count as a word, to bound the time that they take too.
	if err := p.memory.charge(int64(b.Len()), max(8, p.shape.typ.Size())); err != nil {
		return err
	}
	if err := p.root.measure(wire.Column{}, 0, b.Len()); err != nil {
		return err.under("", rowName(p.shape.typ))
	}
	return nil
}

// read fills dst with n rows of the batch, from row from on.
func (p *decodePlan) read(from, n int, dst strided) *Error {
	if err := p.root.read(wire.Column{}, countFrom(&p.rows, from, n), dst); err != nil {
		return err.after(from).under("", rowName(p.shape.typ))
	}
	return nil
}

// release lets go of the batch, and of the memory that now belongs to its values.
func (p *decodePlan) release() {
	clear(p.columns)
	p.columns = p.columns[:0]
	p.memory.end()
	for _, h := range p.holders {
		h.release()
	}
}

// position is where in a schema a reader stands.
type position struct {
	top      bool // among the batch's columns, which have no parent
	repeated bool // beneath a dictionary or runs, so that a row may be read many times
}

func (p *decodePlan) columnReader(s *shape, f *wire.Field, at position) (*columnReader, *Error) {
	r := &columnReader{resolver: newResolver(f)}
	values := r.resolver.values
	at = position{repeated: at.repeated || r.resolver.isIndirect()}
	if !s.isOptional() && !s.isNilable() && !p.cfg.Lenient {
		r.refusesNull = s.typ
	}
	if values.Kind == wire.Null {
		return r, nil
	}
	users := p.memory.users
	var err *Error
	r.values, err = p.valueReader(s, values, at)
	r.takesMemory = p.memory.users > users
	r.verbatim = s.isVerbatim(f)
	r.measuresRows = r.resolver.isIndirect()
	r.nullsHideMemory = isNested(values.Kind) || isView(values.Kind) || s.form == pointerForm && s.item.typ.Size() > smallValue
	return r, err
}

func (p *decodePlan) valueReader(s *shape, f *wire.Field, at position) (reader, *Error) {
	if s.isOptional() {
		item, err := p.valueReader(s.item, f, at)
		if s.form == pointerForm {
			return p.pointerReader(s, item), err
		}
		return &sqlNullReader{reader: item, validOffset: s.validOffset()}, err
	}
	if !s.converts(f) {
		return nil, unsupported("%s does not convert to %v", describe(f), s.typ)
	}
	if err := checkFixedSize(s, f); err != nil {
		return nil, err
	}
	if conversion := scalarFor(s, f); conversion != nil {
		return scalarReader{scalar: conversion}, nil
	}
	switch {
	case f.Kind == wire.Struct:
		return p.structReader(s, f.Children, at)
	case s.form == mapForm:
		return p.mapReader(s, f, at)
	case familyOf(f.Kind) == listFamily:
		return p.listReader(s, f, at)
	}
	return p.stringReader(s, f, at), nil
}

// scalarReader reads values that take no memory beyond their own.
type scalarReader struct{ scalar }

func (scalarReader) measure(wire.Column, int, int) *Error { return nil }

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
