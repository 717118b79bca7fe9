// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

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
	place      int // in the table's arrays
}

// table holds the arrays of one plan, for one batch or dictionary after another.
// Its arrays point back to it, so it is never copied.
type table struct {
	plan     *plan
	arrays   []array
	variadic [][]byte // backs the arrays' own

	owner   Owner       // of the bytes, if they are counted
	scratch mem.Scratch // holds the bytes, if they had to be rewritten
	lasting bool        // the bytes never change, and live while held or while the owner is retained
	built   bool        // by a Builder, so that an array may be a slice of a longer one
	cloned  bool        // by Clone, so that nothing in the table ever changes

	// These are for a dictionary.
	version
	clones clones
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
	t.plan = p
	t.arrays = t.arrays[:n]
	t.clones.forget()
	for i := range t.arrays {
		s := &p.steps[i]
		t.arrays[i] = array{step: s, table: t, place: i, children: t.arrays[s.firstChild:][:s.children]}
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

// copyFrom makes t a copy of src, in bytes from take. It leaves out the dictionaries.
func (t *table) copyFrom(src *table, take func(int) []byte) {
	variadic := 0
	for i := range src.arrays {
		variadic += len(src.arrays[i].variadic)
	}
	free := take(src.size())
	keep := func(b []byte) []byte {
		kept := free[:len(b):len(b)]
		mem.Copy(kept, b)
		free = free[mem.Pad8(len(b)):]
		return kept
	}
	t.use(src.plan)
	t.variadic = slices.Grow(t.variadic[:0], variadic)
	for i := range src.arrays {
		from, to := &src.arrays[i], &t.arrays[i]
		to.length, to.nulls, to.offset = from.length, from.nulls, from.offset
		to.validity = keep(from.validity)
		to.values = keep(from.values)
		to.data = keep(from.data)
		first := len(t.variadic)
		for _, b := range from.variadic {
			t.variadic = append(t.variadic, keep(b))
		}
		to.variadic = t.variadic[first:]
	}
}

func (a *array) column() Column { return Column{a: a, offset: a.offset, n: a.length} }

// noOffsets replaces the offsets of an array without rows, which may hold anything.
var noOffsets = mem.Aligned(8)
