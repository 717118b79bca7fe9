// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"
	"hash/maphash"
	"math"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// This file writes the two encodings that store a repeated value once: dictionaries and runs.

// dictionary is distinct values, in the order that they came. Its hash table holds only
// places in our own column, so it keeps no string of the caller's.
type dictionary struct {
	id     int64
	values *column
	slots  columnar.Slots
	marked int // the values that came before those which may yet be taken back
}

var hashSeed = maphash.MakeSeed()

// dictionaryOf returns a field's dictionary, which a given schema may share among several.
func (p *encodePlan) dictionaryOf(f *wire.Field) *dictionary {
	for _, d := range p.dictionaries {
		if d.id == f.Dictionary.ID {
			return d
		}
	}
	d := &dictionary{id: f.Dictionary.ID, values: p.newValues(f)}
	p.dictionaries = append(p.dictionaries, d)
	return d
}

// truncate keeps the first n values.
func (d *dictionary) truncate(n int) {
	if d.values.rows > n {
		d.slots.Truncate(n)
	}
	for d.values.rows > n {
		d.values.dropValue()
	}
}

// stage converts a block of rows into a column of its own, so that they can be
// compared as the bytes that they will be stored as.
type stage struct {
	column *column
	values writer
	// isCopied says that each row gets its own copy of a value when it is read.
	isCopied bool
}

func (p *encodePlan) newStage(s *shape, f *wire.Field) (stage, *Error) {
	if !isBytes(f.Kind) {
		return stage{}, unsupported("cannot write a dictionary or runs of %s", describe(f))
	}
	c := p.newValues(f)
	values, err := p.valueWriter(s, c)
	return stage{column: c, values: values, isCopied: !s.sharesText()}, err
}

// fill stages rows that are meant for dst.
func (s *stage) fill(dst *column, rows []address, offset uintptr) *Error {
	s.column.clear()
	err := s.values.write(s.column, rows, offset)
	if s.isCopied {
		dst.repeated += int64(len(s.column.values)) + int64(len(s.column.data))
	}
	return err
}

type dictionaryWriter struct {
	stage    stage
	maxIndex int
}

func (p *encodePlan) dictionaryWriter(s *shape, f *wire.Field) (writer, *Error) {
	if f.Dictionary.Ordered {
		return nil, unsupported("the dictionary is ordered, and rows do not give that order; clear Dictionary.Ordered in the schema, or use a wire.Builder")
	}
	staged, err := p.newStage(s, f)
	index := f.Dictionary.Index
	maxIndex := min(columnar.LargestIndex(index.Width(), isUnsigned(index)), math.MaxInt32-1)
	return &dictionaryWriter{stage: staged, maxIndex: maxIndex}, err
}

func (w *dictionaryWriter) write(c *column, rows []address, offset uintptr) *Error {
	if err := w.stage.fill(c, rows, offset); err != nil {
		return err
	}
	d, indexes := c.dictionary, c.values.extendZero(len(rows)*c.width)
	for i, row := range rows {
		// A row under a null, in a column that has no nulls, needs index zero to exist.
		if row.isNil() && (c.field.Nullable || d.values.rows > 0) {
			continue
		}
		value := w.stage.column.value(i)
		hash := uint32(maphash.String(hashSeed, value))
		index := d.slots.Find(hash, func(place int) bool { return d.values.value(place) == value })
		isNew := index < 0
		if isNew {
			index = d.values.rows
		}
		if index > w.maxIndex {
			text := fmt.Sprintf("the dictionary outgrows its %v indexes; reset it, or give it wider ones", c.field.Dictionary.Index)
			return newError(i, text, wire.ErrLimit)
		}
		if isNew {
			if err := d.values.appendValue(value); err != nil {
				return err.at(i)
			}
			d.values.addValid(1)
			d.slots.Add(hash, index)
		}
		columnar.PutInteger(indexes, c.width, i, int64(index))
	}
	return nil
}

// runWriter writes a run-end encoded column, which only a given schema has.
type runWriter struct{ stage stage }

func (p *encodePlan) runWriter(s *shape, c *column) (writer, *Error) {
	values := c.children[1]
	if values.dictionary != nil {
		return nil, unsupported("cannot write runs of a dictionary")
	}
	staged, err := p.newStage(s, values.field)
	return &runWriter{stage: staged}, err
}

func (w *runWriter) write(c *column, rows []address, offset uintptr) *Error {
	if err := w.stage.fill(c, rows, offset); err != nil {
		return err
	}
	ends, values := c.children[0], c.children[1]
	limit := columnar.LargestIndex(ends.width, false)
	for i, row := range rows {
		if c.rows+i >= limit {
			return errTooLarge(i, c.field, limit, "rows")
		}
		value, last := w.stage.column.value(i), values.rows-1
		sameRun := last >= 0 && values.value(last) == value &&
			(!values.field.Nullable || bitAt(values.validity, last) == oneIf(!row.isNil()))
		if !sameRun {
			if err := values.appendValue(value); err != nil {
				return err.at(i)
			}
			values.addRows(rows[i : i+1])
			ends.values.extend(ends.width)
			ends.addValid(1)
		}
		columnar.PutInteger(ends.values, ends.width, ends.rows-1, int64(c.rows+i+1))
	}
	return nil
}
