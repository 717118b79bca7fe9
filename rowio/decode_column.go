// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"sort"

	"github.com/arrowwire/arrowwire/wire"
)

// This file deals with nulls, dictionaries and runs, so that other readers see plain values.

// smallValue is the most bytes that we would rather waste on a null than test for one.
const smallValue = 32

// columnReader is a [reader] for a column as it comes: with nulls, and perhaps
// behind a dictionary or runs. It hands the plain values to another.
type columnReader struct {
	resolver resolver
	values   reader                   // nil if the column is of kind Null
	setNull  func(dst address) *Error // nil if a null leaves the value zero

	verbatim        bool // the values can be copied as they are
	takesMemory     bool
	measuresRows    bool // one by one, as they are scattered over the values
	nullsHideMemory bool // what lies under a null may be large, and must not be counted

	rows []int
}

func (r *columnReader) measure(c wire.Column, from, to int) *Error {
	if !r.takesMemory || from == to {
		return nil
	}
	mustSkipNulls := r.nullsHideMemory && c.Buffer(0) != nil
	if !r.measuresRows && !mustSkipNulls {
		return r.values.measure(c, from, to)
	}
	for ; from < to; from += min(blockRows, to-from) {
		values, rows, err := r.resolver.resolve(c, countFrom(&r.rows, from, min(blockRows, to-from)))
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
	if r.resolver.isPlain(c) {
		return r.values.read(c, rows, dst)
	}
	values, resolved, err := r.resolver.resolve(c, rows)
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

// resolver finds the values of a column's rows. It checks each index itself, as a
// batch may have skipped [wire.CheckBounds], and its cost never follows a dictionary.
type resolver struct {
	steps  []step
	values *wire.Field
	rows   []int
}

// step follows one dictionary or one level of runs. It sets out[i] to the row that
// rows[i] stands for in the column that it returns. The slices may be the same.
type step func(c wire.Column, rows, out []int) (wire.Column, *Error)

var (
	followIndexesOf = map[wire.Kind]step{
		wire.Int8: followIndexes[int8], wire.Int16: followIndexes[int16],
		wire.Int32: followIndexes[int32], wire.Int64: followIndexes[int64],
		wire.Uint8: followIndexes[uint8], wire.Uint16: followIndexes[uint16],
		wire.Uint32: followIndexes[uint32], wire.Uint64: followIndexes[uint64],
	}
	followRunsOf = map[wire.Kind]step{
		wire.Int16: followRuns[int16], wire.Int32: followRuns[int32], wire.Int64: followRuns[int64],
	}
)

func newResolver(f *wire.Field) resolver {
	var steps []step
	for {
		if hasDictionary(f) {
			steps = append(steps, followIndexesOf[f.Dictionary.Index])
		}
		if f.Kind != wire.RunEndEncoded {
			return resolver{steps: steps, values: f}
		}
		steps = append(steps, followRunsOf[f.Children[0].Kind])
		f = &f.Children[1]
	}
}

func (r *resolver) isIndirect() bool { return len(r.steps) > 0 }

// isPlain reports whether c holds its own values, and none is null.
func (r *resolver) isPlain(c wire.Column) bool {
	return !r.isIndirect() && r.values.Kind != wire.Null && c.Buffer(0) == nil
}

// resolve returns the column that holds the values, and the rows in it, of which
// the null ones are absent. Those are valid until the next call.
func (r *resolver) resolve(c wire.Column, rows []int) (wire.Column, []int, *Error) {
	out := resize(&r.rows, len(rows))
	for _, step := range r.steps {
		var err *Error
		c, err = step(c, dropNulls(c, rows, out), out)
		if err != nil {
			return c, nil, err
		}
		rows = out
	}
	if r.values.Kind != wire.Null {
		return c, dropNulls(c, rows, out), nil
	}
	for i := range out {
		out[i] = absent
	}
	return c, out, nil
}

// dropNulls returns rows with the null ones absent, in out if c has any.
func dropNulls(c wire.Column, rows, out []int) []int {
	validity, offset := c.Buffer(0), c.Offset()
	if validity == nil {
		return rows
	}
	out = out[:len(rows)]
	for i, row := range rows {
		if row != absent {
			// Nulls fall at random, so a branch would often be mispredicted.
			row |= bitAt(validity, offset+row) - 1
		}
		out[i] = row
	}
	return out
}

func followIndexes[T wire.Number](c wire.Column, rows, out []int) (wire.Column, *Error) {
	indexes, dictionary := wire.Values[T](c), c.Dictionary()
	size := uint64(dictionary.Len())
	for i, row := range rows {
		if row != absent {
			index := indexes[row]
			if uint64(index) >= size {
				return c, invalid(i, "index %v is outside a dictionary of %d values", index, size)
			}
			row = int(index)
		}
		out[i] = row
	}
	return dictionary, nil
}

func followRuns[T int16 | int32 | int64](c wire.Column, rows, out []int) (wire.Column, *Error) {
	ends := wire.Values[T](c.Child(0))
	run := 0
	for i, row := range rows {
		if row == absent {
			out[i] = absent
			continue
		}
		run = findRun(ends, run, int64(c.Offset()+row))
		if run == len(ends) {
			return c, invalid(i, "the runs end before this row")
		}
		out[i] = run
	}
	return c.Child(1), nil
}

// findRun returns the first run that ends after a slot, or len(ends). Rows mostly
// come in order, so it tries the last answer and the next before it searches.
func findRun[T int16 | int32 | int64](ends []T, last int, slot int64) int {
	for run := last; run < min(last+2, len(ends)); run++ {
		if int64(ends[run]) > slot && (run == 0 || int64(ends[run-1]) <= slot) {
			return run
		}
	}
	return sort.Search(len(ends), func(run int) bool { return int64(ends[run]) > slot })
}
