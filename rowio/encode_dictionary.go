// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"
	"hash/maphash"
	"math"

	"github.com/arrowwire/arrowwire/wire"
)

// dictionary is distinct values, in the order that they came. Its hash table holds
// only positions in our own column, so it keeps no string of the caller's, and a new
// value costs no allocation of its own.
type dictionary struct {
	id        int64
	values    *column
	committed int // the values that came before the batch being written

	// slots hold an index plus one, or zero. They are probed linearly, are a power of
	// two, and are at most half full.
	slots []uint32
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

// slot returns the one that has a value's index, or else the empty one where that belongs.
func (d *dictionary) slot(value string) *uint32 {
	for i := maphash.String(hashSeed, value); ; i++ {
		slot := &d.slots[i&uint64(len(d.slots)-1)]
		if *slot == 0 || d.values.value(int(*slot-1)) == value {
			return slot
		}
	}
}

// makeRoom readies the table for one more value.
func (d *dictionary) makeRoom() {
	if 2*d.values.rows < len(d.slots) {
		return
	}
	d.slots = make([]uint32, max(64, 4*len(d.slots)))
	for i := range d.values.rows {
		*d.slot(d.values.value(i)) = uint32(i + 1)
	}
}

// truncate keeps the first n values. Taking the newest out first leaves no gap on
// the way to an older one.
func (d *dictionary) truncate(n int) {
	for d.values.rows > n {
		*d.slot(d.values.value(d.values.rows - 1)) = 0
		d.values.dropValue()
	}
}

// stage converts a block of rows into a column of its own, so that they can be
// compared as the bytes that they will be stored as.
type stage struct {
	column *column
	values writer
}

func (p *encodePlan) newStage(s *shape, f *wire.Field) (stage, *Error) {
	if !isBytes(f.Kind) {
		return stage{}, unsupported("cannot write a dictionary or runs of %s", describe(f))
	}
	c := p.newValues(f)
	values, err := p.valueWriter(s, c)
	return stage{column: c, values: values}, err
}

func (s *stage) fill(rows []address, offset uintptr) *Error {
	s.column.clear()
	return s.values.write(s.column, rows, offset)
}

type dictionaryWriter struct {
	stage    stage
	maxIndex int
}

func (p *encodePlan) dictionaryWriter(s *shape, f *wire.Field) (writer, *Error) {
	staged, err := p.newStage(s, f)
	index := f.Dictionary.Index
	return &dictionaryWriter{stage: staged, maxIndex: min(maxInteger(kinds[index].width, isUnsigned(index)), math.MaxInt32)}, err
}

func (w *dictionaryWriter) write(c *column, rows []address, offset uintptr) *Error {
	if err := w.stage.fill(rows, offset); err != nil {
		return err
	}
	d, indexes := c.dictionary, c.values.extendZero(len(rows)*c.width)
	for i, row := range rows {
		// A row under a null, in a column that has no nulls, needs index zero to exist.
		if row == nil && (c.field.Nullable || d.values.rows > 0) {
			continue
		}
		value := w.stage.column.value(i)
		d.makeRoom()
		slot := d.slot(value)
		index := int(*slot) - 1
		if index < 0 {
			index = d.values.rows
		}
		if index > w.maxIndex {
			text := fmt.Sprintf("the dictionary outgrows its %v indexes; reset it, or give it wider ones", c.field.Dictionary.Index)
			return newError(i, text, wire.ErrLimit)
		}
		if *slot == 0 {
			if err := d.values.appendValue(value); err != nil {
				return err.at(i)
			}
			d.values.addValid(1)
			*slot = uint32(d.values.rows)
		}
		putInteger(indexes, c.width, i, index)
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
	if err := w.stage.fill(rows, offset); err != nil {
		return err
	}
	ends, values := c.children[0], c.children[1]
	limit := maxInteger(ends.width, false)
	for i, row := range rows {
		if c.rows+i >= limit {
			return errTooLarge(i, c.field, limit, "rows")
		}
		value, last := w.stage.column.value(i), values.rows-1
		sameRun := last >= 0 && values.value(last) == value &&
			(!values.field.Nullable || bitAt(values.validity, last) == oneIf(row != nil))
		if !sameRun {
			if err := values.appendValue(value); err != nil {
				return err.at(i)
			}
			values.addRows(rows[i : i+1])
			ends.values.extend(ends.width)
			ends.addValid(1)
		}
		putInteger(ends.values, ends.width, ends.rows-1, c.rows+i+1)
	}
	return nil
}
