// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"
	"hash/maphash"
	"math"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// This file writes dictionaries. Each value is looked up by a key, which is its own bytes,
// or for a bool or a nested value what a stage makes of it.

// dictionary is distinct values, in the order that they came. Its hash table holds only
// places in our own column, so it keeps no string of the caller's.
type dictionary struct {
	id     int64
	values *column
	keys   *column // the same column, if the values are bytes
	places columnar.HashIndex
}

var (
	hashSeed = maphash.MakeSeed()
	keyField = &wire.Field{Kind: wire.LargeBinary}
	keyShape = &shape{typ: stringType, form: stringForm}
)

// dictionaryOf returns a field's dictionary, which a given schema may share among several.
func (p *encodePlan) dictionaryOf(f *wire.Field) *dictionary {
	for _, d := range p.dictionaries {
		if d.id == f.Dictionary.ID {
			return d
		}
	}
	values := p.newValues(f)
	d := &dictionary{id: f.Dictionary.ID, values: values, keys: values}
	if !isBytes(f.Kind) {
		d.keys = p.newColumn(keyField)
	}
	p.dictionaries = append(p.dictionaries, d)
	return d
}

// appendMarks and rewind are as a column's. No writer may have seen what is taken back.
func (d *dictionary) appendMarks(marks []mark) []mark {
	return d.values.appendMarks(d.keys.appendMarks(marks))
}

func (d *dictionary) rewind(marks []mark) []mark {
	before := d.keys.rows
	marks = d.values.rewind(d.keys.rewind(marks))
	if d.keys.rows < before {
		d.places.Truncate(d.keys.rows)
	}
	return marks
}

func (d *dictionary) clear() {
	d.values.clear()
	d.keys.clear()
	d.places.Truncate(0)
}

func (d *dictionary) free() {
	d.values.free()
	d.keys.free()
	d.places = columnar.HashIndex{}
}

func (p *encodePlan) dictionaryWriter(s *shape, c *column) (writer, *Error) {
	f := c.field
	if f.Dictionary.Ordered {
		return nil, unsupported("the dictionary is ordered, and rows do not give that order; clear Dictionary.Ordered in the schema, or use a wire.Builder")
	}
	index := f.Dictionary.Index
	maxIndex := min(columnar.LargestIndex(index.Width(), isUnsigned(index)), math.MaxInt32-1)
	staged, err := p.newStage(s, p.newValues(f))
	if err != nil || isBytes(f.Kind) {
		return &indexWriter{keys: staged, maxIndex: maxIndex}, err
	}
	keys, err := p.newStage(keyShape, p.newColumn(keyField))
	if err != nil {
		return nil, err
	}
	values, err := p.wrappedWriter(s, c.dictionary.values)
	return &keyedWriter{stage: staged, indexes: indexWriter{keys: keys, maxIndex: maxIndex}, values: values}, err
}

// indexWriter writes the index of each key, and adds those that are new to the dictionary.
type indexWriter struct {
	keys     stage
	maxIndex int
}

func (w *indexWriter) write(c *column, rows []address, offset uintptr) *Error {
	if err := w.keys.fill(c, rows, offset); err != nil {
		return err
	}
	d, indexes := c.dictionary, c.values.extendZero(len(rows)*c.width)
	for i, row := range rows {
		// A row under a null, in a column that has no nulls, needs index zero to exist.
		if row.isNil() && (c.field.Nullable || d.keys.rows > 0) {
			continue
		}
		key := w.keys.column.value(i)
		hash := uint32(maphash.String(hashSeed, key))
		index := d.places.Find(hash, func(place int) bool { return d.keys.value(place) == key })
		isNew := index < 0
		if isNew {
			index = d.keys.rows
		}
		if index > w.maxIndex {
			text := fmt.Sprintf("the dictionary outgrows its %v indexes; give it wider ones, or Reset the encoder", c.field.Dictionary.Index)
			return newError(i, text, wire.ErrLimit)
		}
		if isNew {
			if err := d.keys.appendValue(key); err != nil {
				return err.at(i)
			}
			d.keys.addValid(1)
			d.places.Add(hash, index)
		}
		columnar.PutInteger(indexes, c.width, i, int64(index))
	}
	return nil
}

// keyedWriter writes a dictionary whose values are not their own keys, a row at a time.
type keyedWriter struct {
	stage   stage
	indexes indexWriter
	values  writer // of the dictionary
	key     string
	keyRow  [1]address
	marks   []mark
}

func (w *keyedWriter) write(c *column, rows []address, offset uintptr) *Error {
	for i := range rows {
		if err := w.writeRow(c, rows[i:i+1], offset); err != nil {
			return err.at(i)
		}
	}
	return nil
}

func (w *keyedWriter) writeRow(c *column, row []address, offset uintptr) *Error {
	w.keyRow[0] = address{}
	if !row[0].isNil() {
		key, err := w.stage.keyOf(c, row, offset)
		if err != nil {
			return err
		}
		w.key = mem.String(key)
		w.keyRow[0] = addressOf(&w.key)
	}
	d := c.dictionary
	w.marks = d.appendMarks(w.marks[:0])
	if err := w.indexes.write(c, w.keyRow[:], 0); err != nil {
		return err
	}
	isNew := d.keys.rows > d.values.rows
	if !isNew {
		return nil
	}
	err := w.values.write(d.values, row, offset)
	if err != nil {
		d.rewind(w.marks) // or the key would stand for the next value
	}
	return err
}
