// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"math/bits"
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// This file is the columns that writers append to, and that a batch then points into.

// column holds the rows of one field in Arrow's layout, and keeps its memory from
// one batch to the next.
type column struct {
	field *wire.Field
	width int // of a value, an offset, a view or an index

	rows, nulls            int
	validity, values, data buffer
	children               []*column
	dictionary             *dictionary

	// These tell what the rows will take once they are read, which a reader limits.
	goSize   uintptr // of each row
	repeated int64   // bytes of a dictionary or of runs, of which each row gets its own copy

	lastRun   []byte // its key, or empty if the next row is to start a run
	unwrapped int    // how many times the any that is being written has held another
}

func (p *encodePlan) newColumn(f *wire.Field) *column {
	if hasDictionary(f) {
		return &column{field: f, width: f.Dictionary.Index.Width(), dictionary: p.dictionaryOf(f)}
	}
	c := &column{field: f, width: widthOf(f)}
	for i := range f.Children {
		c.children = append(c.children, p.newColumn(&f.Children[i]))
	}
	c.clear()
	return c
}

// newValues returns a column for the values that a field's dictionary would hold.
func (p *encodePlan) newValues(f *wire.Field) *column {
	plain := *f
	plain.Dictionary = wire.Dictionary{}
	plain.Nullable = false
	return p.newColumn(&plain)
}

func (c *column) isNullable() bool {
	if c.field.Kind == wire.RunEndEncoded && c.dictionary == nil {
		return c.field.Nullable && c.children[1].isNullable()
	}
	return c.field.Nullable || c.field.Kind == wire.Null
}

// hasOffsets reports whether the values are one more than the rows, and start at zero.
func (c *column) hasOffsets() bool {
	k := c.field.Kind
	return c.dictionary == nil && (hasStringOffsets(k) || k == wire.List || k == wire.LargeList || k == wire.Map)
}

// usesDictionary reports whether the column or one beneath it has a dictionary.
func (c *column) usesDictionary() bool {
	return c.dictionary != nil || slices.ContainsFunc(c.children, (*column).usesDictionary)
}

// clear drops the rows, and keeps any dictionary.
func (c *column) clear() {
	c.rows = 0
	c.nulls = 0
	c.repeated = 0
	c.unwrapped = 0
	c.lastRun = c.lastRun[:0]
	c.validity = c.validity[:0]
	c.values = c.values[:0]
	c.data = c.data[:0]
	if c.hasOffsets() {
		c.values.extendZero(c.width)
	}
	for _, child := range c.children {
		child.clear()
	}
}

// free drops the rows, and lets go of their memory.
func (c *column) free() {
	c.validity = nil
	c.values = nil
	c.data = nil
	c.lastRun = nil
	for _, child := range c.children {
		child.free()
	}
	c.clear()
}

// addRows counts rows whose values have been written. The nil ones are null, if the
// column has nulls. If not, they lie under a null, and stay as the zeros they are.
func (c *column) addRows(rows []address) {
	if c.field.Nullable {
		validity := c.validity.extendBits(c.rows + len(rows))
		for done := 0; done < len(rows); done += bitmap.WordBits {
			some := rows[done:min(done+bitmap.WordBits, len(rows))]
			var valid uint64
			for i, row := range some {
				valid |= uint64(oneIf(!row.isNil())) << (i & 63)
			}
			bitmap.Or(validity, c.rows+done, valid)
			c.nulls += len(some) - bits.OnesCount64(valid)
		}
	}
	c.rows += len(rows)
}

// addValid counts n rows whose values have been written, and of which none is null.
func (c *column) addValid(n int) {
	if c.field.Nullable {
		bitmap.SetRange(c.validity.extendBits(c.rows+n), c.rows, n)
	}
	c.rows += n
}

// size returns the bytes that the rows take, apart from dictionaries, and about what they
// take as Go values.
func (c *column) size() (stored, decoded int64) {
	stored = int64(len(c.validity)) + int64(len(c.values)) + int64(len(c.data))
	decoded = int64(c.rows)*int64(c.goSize) + c.repeated
	for _, child := range c.children {
		childStored, childDecoded := child.size()
		stored += childStored
		decoded += childDecoded
	}
	return stored, decoded
}

// mark is how far a column had come.
type mark struct {
	rows, nulls, values, data int
	repeated                  int64
}

// appendMarks appends the marks of the column and of all beneath it.
func (c *column) appendMarks(marks []mark) []mark {
	marks = append(marks, mark{rows: c.rows, nulls: c.nulls, values: len(c.values), data: len(c.data), repeated: c.repeated})
	for _, child := range c.children {
		marks = child.appendMarks(marks)
	}
	return marks
}

// rewind takes back what was written since appendMarks, and returns the marks after its own.
func (c *column) rewind(marks []mark) []mark {
	m := marks[0]
	c.rows = m.rows
	c.nulls = m.nulls
	c.repeated = m.repeated
	c.values = c.values[:m.values]
	c.data = c.data[:m.data]
	c.validity.truncateBits(c.rows)
	c.lastRun = c.lastRun[:0]
	marks = marks[1:]
	for _, child := range c.children {
		marks = child.rewind(marks)
	}
	switch {
	case c.dictionary != nil: // whose values are indexes, whatever its kind
	case c.field.Kind == wire.Bool:
		c.values.truncateBits(c.rows)
	case c.field.Kind == wire.RunEndEncoded && c.rows > 0:
		ends := c.children[0]
		columnar.PutInteger(ends.values, ends.width, ends.rows-1, int64(c.rows))
	}
	return marks
}

// present gives the builder the rows, without a copy.
func (c *column) present(b wire.ColumnBuilder) {
	if c.dictionary == nil && isView(c.field.Kind) && len(c.data) == 0 {
		b.SetBuffers(c.rows, 0, c.nulls, c.validity, c.values)
	} else {
		b.SetBuffers(c.rows, 0, c.nulls, c.validity, c.values, c.data)
	}
	if c.dictionary != nil {
		c.dictionary.values.present(b.Dictionary())
	}
	for i, child := range c.children {
		child.present(b.Child(i))
	}
}
