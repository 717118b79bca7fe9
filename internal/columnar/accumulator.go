// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/scan"
)

// Accumulator joins rows of many tables into one, and merges their dictionaries by value. An
// error leaves it as it was. The zero value needs Reset.
type Accumulator struct {
	joined       joinedTable
	dictionaries merger
	rows         int
	picked       rowSet // of the rows being added

	begun       bool // rows have been added since the last Clear, if only none
	firstValues int  // the bytes of the dictionaries just after that
}

// Reset drops the rows and the dictionaries, and shapes a for p. It keeps the memory.
func (a *Accumulator) Reset(p *Plan) {
	a.dictionaries.use(p.Dictionaries)
	a.dictionaries.start(&a.joined, p)
	a.Clear()
}

// Free gives the memory back. a then needs Reset.
func (a *Accumulator) Free() {
	a.joined.free()
	a.dictionaries.use(nil)
}

// Clear drops the rows, and keeps the dictionaries.
func (a *Accumulator) Clear() {
	a.rows = 0
	a.begun = false
	a.joined.clear()
}

// ClearReplaced empties each dictionary that is not the start of its match in next. a must
// have no rows.
func (a *Accumulator) ClearReplaced(next *Table) { a.dictionaries.restartReplaced(a.joined.plan, next) }

// Len returns the number of rows.
func (a *Accumulator) Len() int { return a.rows }

// Size returns the bytes of the rows.
func (a *Accumulator) Size() int { return a.joined.size() }

// DictionaryGrowth returns the bytes that the dictionaries have gained since the first rows came.
func (a *Accumulator) DictionaryGrowth() int {
	if !a.begun {
		return 0
	}
	return a.dictionaries.size() - a.firstValues
}

// Table returns the rows, which are valid until a changes.
func (a *Accumulator) Table() *Table {
	a.joined.publish(&a.joined.table)
	return &a.joined.table
}

// Add appends the rows, and takes every value of their dictionaries.
func (a *Accumulator) Add(from Rows) *Error {
	a.picked.only(0, from.Len)
	return a.addPicked(from, allValues)
}

// AddChosen appends the listed ones of the rows, and takes the dictionary values that they use.
func (a *Accumulator) AddChosen(from Rows, chosen []int) *Error {
	a.picked.clear()
	for _, row := range chosen {
		if row < 0 || row >= from.Len {
			return invalid("row %d is out of range: the batch has %d", row, from.Len)
		}
		a.picked.add(row, row+1)
	}
	if a.picked.scattered() {
		a.picked.listed = chosen
		defer a.picked.clear()
	}
	return a.addPicked(from, usedValues)
}

func (a *Accumulator) addPicked(from Rows, take valueChoice) *Error {
	if a.picked.rows > math.MaxInt-a.rows {
		return full("the joined rows overflow their count")
	}
	a.dictionaries.take = take
	if err := a.appendPicked(from); err != nil {
		a.joined.rollback()
		a.dictionaries.rollback()
		return err
	}
	a.joined.commit()
	a.dictionaries.commit()
	a.rows += a.picked.rows
	if !a.begun {
		a.begun = true
		a.firstValues = a.dictionaries.size()
	}
	return nil
}

func (a *Accumulator) appendPicked(from Rows) *Error {
	from.Table.prefetch()
	for i := range a.joined.plan.Columns {
		if err := a.joined.append(i, from.column(i), a.picked); err != nil {
			return err
		}
	}
	return a.dictionaries.translate(&a.joined, from.Table)
}

// prefetch asks for the buffers of a small table all at once, so that their cache misses overlap.
func (t *Table) prefetch() {
	const smallRows = 256 // beyond which the processor sees each copy coming by itself
	if len(t.Arrays) == 0 || t.Len() > smallRows {
		return
	}
	for i := range t.Arrays {
		a := &t.Arrays[i]
		scan.Prefetch(a.Values)
		if len(a.Data) > 0 {
			scan.Prefetch(a.Data)
		}
	}
}
