// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// array is one field's rows in one batch or dictionary.
type array struct {
	length, nulls int
	offset        int    // rows that the buffers hold before the first; only a Builder sets it
	validity      []byte // may be present without nulls, and then means nothing
	values, data  []byte // as the layout says

	step       *step
	children   []array
	variadic   [][]byte
	dictionary *table
	table      *table
}

// table holds the arrays of one plan, for one batch or dictionary after another.
// Its arrays point back to it, so it is never copied.
type table struct {
	plan     *plan
	arrays   []array
	variadic [][]byte // backs the arrays' own

	owner      Owner       // of the bytes, if they are counted
	scratch    mem.Scratch // holds the bytes, if they had to be rewritten
	generation uint64      // of a dictionary
}

// use shapes the table for p. It costs nothing if that is its shape already.
func (t *table) use(p *plan) {
	if t.plan == p {
		return
	}
	n := len(p.steps)
	clear(t.arrays)
	if cap(t.arrays) < n || cap(t.arrays) > 4096+16*n {
		t.arrays = make([]array, n)
	}
	t.plan, t.arrays = p, t.arrays[:n]
	for i := range t.arrays {
		s := &p.steps[i]
		t.arrays[i] = array{step: s, table: t, children: t.arrays[s.firstChild:][:s.children]}
	}
}

// empty leaves every array without rows, and lets go of what they pointed into.
func (t *table) empty() {
	release(&t.owner)
	for i := range t.arrays {
		a := &t.arrays[i]
		a.length, a.nulls, a.offset = 0, 0, 0
		a.validity, a.values, a.data, a.variadic = nil, nil, nil, nil
	}
	clear(t.variadic)
	t.variadic = t.variadic[:0]
}

// size returns the bytes of all buffers, each padded to 8.
func (t *table) size() (size int) {
	for i := range t.arrays {
		a := &t.arrays[i]
		size += mem.Pad8(len(a.validity)) + mem.Pad8(len(a.values)) + mem.Pad8(len(a.data))
		for _, b := range a.variadic {
			size += mem.Pad8(len(b))
		}
	}
	return size
}

// copyFrom makes t a copy of src, in bytes from take. Nested dictionaries are
// shared, not copied.
func (t *table) copyFrom(src *table, take func(int) []byte) {
	variadic := 0
	for i := range src.arrays {
		variadic += len(src.arrays[i].variadic)
	}
	free := take(src.size())
	keep := func(b []byte) []byte {
		kept := free[:len(b):len(b)]
		free = free[mem.Pad8(copy(kept, b)):]
		return kept
	}
	t.use(src.plan)
	t.variadic = slices.Grow(t.variadic[:0], variadic)
	for i := range src.arrays {
		from, to := &src.arrays[i], &t.arrays[i]
		to.length, to.nulls, to.offset, to.dictionary = from.length, from.nulls, from.offset, from.dictionary
		to.validity, to.values, to.data = keep(from.validity), keep(from.values), keep(from.data)
		first := len(t.variadic)
		for _, b := range from.variadic {
			t.variadic = append(t.variadic, keep(b))
		}
		to.variadic = t.variadic[first:]
	}
}

func (a *array) column() Column { return Column{a, a.offset, a.length} }

// fits reports whether the buffers hold n rows, for n up to maxRows. An array
// without rows needs no offsets.
func (a *array) fits(s *step, n uint64) bool {
	return n == 0 || (n*s.valueBits+s.extraBits)/8 <= uint64(len(a.values)) &&
		n*s.dataWidth <= uint64(len(a.data)) &&
		(a.nulls == 0 || (n+7)/8 <= uint64(len(a.validity)))
}

// explainShort says which buffer made fits fail.
func (a *array) explainShort() *Error {
	s, n := a.step, uint64(a.offset+a.length)
	name, have, need := "validity", len(a.validity), uint64(bitmap.Size(int(n)))
	if values := (n*s.valueBits + s.extraBits) / 8; values > uint64(len(a.values)) {
		name, have, need = "values", len(a.values), values
		if s.layout == layoutBinary || s.layout == layoutList || s.layout == layoutListView {
			name = "offsets"
		}
	} else if n*s.dataWidth > uint64(len(a.data)) {
		name, have, need = "sizes or offsets", len(a.data), n*s.dataWidth
	} else if !s.hasValidity {
		return unsupported("%v has nulls of its own, which the format dropped in 1.0", s.kind).in(s)
	}
	return invalid("%s buffer is too small for the length: %d rows need %d bytes, and it has %d", name, n, need, have).in(s)
}

// checkShape verifies the lengths of columns against rows, and of children
// against their parents.
func (t *table) checkShape(rows int64) *Error {
	for i := range t.plan.columns {
		if a := &t.arrays[i]; int64(a.length) != rows {
			return invalid("column has %d rows, and the batch has %d", a.length, rows).in(a.step)
		}
	}
	for _, i := range t.plan.parents {
		if err := t.arrays[i].checkChildren(); err != nil {
			return err
		}
	}
	return nil
}

func (a *array) checkChildren() *Error {
	s, rows := a.step, a.offset+a.length
	first := &a.children[0]
	switch s.layout {
	case layoutStruct, layoutSparseUnion:
		for i := range a.children {
			if child := &a.children[i]; child.length < rows {
				return invalid("child has %d rows, and its parent has %d", child.length, rows).in(child.step)
			}
		}
	case layoutFixedList:
		if size := int(s.field.Size); size > 0 && first.length/size < rows {
			return invalid("child has %d items, too few for %d lists of %d", first.length, rows, size).in(s)
		}
	case layoutList:
		if first.nulls > 0 || first.children[0].nulls > 0 {
			return invalid("map has null entries or keys").in(s)
		}
	case layoutRunEnd:
		if first.nulls > 0 {
			return invalid("run ends hold nulls").in(s)
		}
		if values := a.children[1].length; values < first.length || first.length == 0 && a.length > 0 {
			return invalid("%d rows have %d run ends and %d values", a.length, first.length, values).in(s)
		}
	}
	return nil
}

// noOffsets replaces the offsets of an array without rows, which may hold anything.
var noOffsets = mem.Aligned(8)
