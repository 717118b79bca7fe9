// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// This file deals with nulls, dictionaries and runs, so that other readers see plain values.

// smallValue is the most bytes that we would rather waste on a null than test for one.
const smallValue = 32

// columnReader is a [reader] for a column as it comes: with nulls, and perhaps
// behind a dictionary or runs. It hands the plain values to another.
type columnReader struct {
	values  reader                   // nil if the column is of kind Null
	setNull func(dst address) *Error // nil if a null leaves the value zero

	verbatim        bool // the values can be copied as they are
	plain           bool // the column holds its own values, but for any nulls
	takesMemory     bool
	nullsHideMemory bool // what lies under a null may be large, and must not be counted

	rows, located []int
}

func (r *columnReader) measure(c wire.Column, from, to int) *Error {
	if !r.takesMemory || from == to {
		return nil
	}
	mustSkipNulls := r.nullsHideMemory && c.Buffer(0) != nil
	if r.plain && !mustSkipNulls {
		return r.values.measure(c, from, to)
	}
	for ; from < to; from += min(blockRows, to-from) {
		values, rows, err := r.locate(c, countFrom(&r.rows, from, min(blockRows, to-from)))
		if err != nil {
			// read reports it, and may first come to the rows before it.
			return r.measure(c, from, from+err.Row)
		}
		if err := r.measureEach(values, rows); err != nil {
			return err
		}
	}
	return nil
}

// measureEach measures the rows that are not absent, and those that are adjacent at once.
func (r *columnReader) measureEach(values wire.Column, rows []int) *Error {
	for i := 0; i < len(rows); i++ {
		first := rows[i]
		if first == absent {
			continue
		}
		for i+1 < len(rows) && rows[i+1] == rows[i]+1 {
			i++
		}
		if err := r.values.measure(values, first, rows[i]+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *columnReader) read(c wire.Column, rows []int, dst strided) *Error {
	if r.plain && c.Buffer(0) == nil {
		return r.values.read(c, rows, dst)
	}
	values, resolved, err := r.locate(c, rows)
	if err != nil {
		return err
	}
	if r.setNull != nil {
		for i, row := range resolved {
			if row != absent || rows[i] == absent {
				continue
			}
			if err := r.setNull(dst.address(i)); err != nil {
				return err.at(i)
			}
		}
	}
	if r.values == nil {
		return nil
	}
	return r.values.read(values, resolved, dst)
}

// readRange fills dst, whose values are adjacent, with the rows from from on. An error's
// row counts from there.
func (r *columnReader) readRange(c wire.Column, from int, dst strided) *Error {
	if r.verbatim && c.Buffer(0) == nil {
		copy(dst.bytes(), c.Buffer(1)[(c.Offset()+from)*int(dst.stride):])
		return nil
	}
	for done := 0; done < dst.length; done += blockRows {
		rows := countFrom(&r.rows, from+done, min(blockRows, dst.length-done))
		if err := r.read(c, rows, dst.from(done)); err != nil {
			return err.after(done)
		}
	}
	return nil
}

// locate returns the column that holds the values, and the rows in it, of which the null
// ones are absent. Those are valid until the next call.
func (r *columnReader) locate(c wire.Column, rows []int) (wire.Column, []int, *Error) {
	values, located, err := columnar.Column(c).Locate(rows, resize(&r.located, len(rows)))
	return wire.Column(values), located, fromColumnar(err)
}
