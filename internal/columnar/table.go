// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// A table shows the buffers of one batch or dictionary after another. It is shaped once for a
// plan, and then only pointed at new bytes, so a warm reader or builder allocates nothing.

// Array is one field's rows in one batch or dictionary.
type Array struct {
	Length, Nulls int
	Offset        int    // rows that the buffers hold before the first; only a builder sets it
	Validity      []byte // may be present without nulls, and then means nothing
	Values, Data  []byte // as the layout says

	Step       *Step
	Children   []Array
	Variadic   [][]byte
	Dictionary *Table
	Table      *Table
}

// Table holds the arrays of one plan, for one batch or dictionary after another.
// Its arrays point back to it, so it is never copied.
type Table struct {
	Plan     *Plan
	Arrays   []Array
	Variadic [][]byte // backs the arrays' own

	Owner   Owner       // of the bytes, if they are counted
	Scratch mem.Scratch // holds the bytes, if they had to be rewritten
	Lasting bool        // the bytes never change, and live while held or while the owner is retained
	Built   bool        // by a builder, so that an array may be a slice of a longer one
	cloned  bool        // by Clone, so that nothing in the table ever changes

	// These are for a dictionary.
	Version
	clones clones
}

// Use shapes the table for p. It costs nothing if that is its shape already.
func (t *Table) Use(p *Plan) {
	if t.Plan == p {
		return
	}
	n := len(p.Steps)
	clear(t.Arrays)
	const keptAlways, oversized = 4096, 16 // so that one very wide schema is not paid for ever after
	if cap(t.Arrays) < n || cap(t.Arrays) > keptAlways+oversized*n {
		t.Arrays = make([]Array, n)
	}
	t.Plan = p
	t.Arrays = t.Arrays[:n]
	t.clones.clear()
	for i := range t.Arrays {
		s := &p.Steps[i]
		t.Arrays[i] = Array{Step: s, Table: t, Children: t.Arrays[s.FirstChild:][:s.Children]}
	}
}

// Clear leaves every array without rows, and lets go of what they pointed into.
func (t *Table) Clear() {
	release(&t.Owner)
	for i := range t.Arrays {
		a := &t.Arrays[i]
		a.Length, a.Nulls, a.Offset = 0, 0, 0
		a.Validity, a.Values, a.Data, a.Variadic = nil, nil, nil, nil
	}
	clear(t.Variadic)
	t.Variadic = t.Variadic[:0]
}

// Size returns the bytes of all buffers, each padded to 8.
func (t *Table) Size() (size int) {
	for i := range t.Arrays {
		a := &t.Arrays[i]
		size += mem.Pad8(len(a.Validity)) + mem.Pad8(len(a.Values)) + mem.Pad8(len(a.Data))
		for _, b := range a.Variadic {
			size += mem.Pad8(len(b))
		}
	}
	return size
}

// CopyFrom makes t a copy of src, in bytes from take. It leaves out the dictionaries.
func (t *Table) CopyFrom(src *Table, take func(int) []byte) {
	variadic := 0
	for i := range src.Arrays {
		variadic += len(src.Arrays[i].Variadic)
	}
	free := take(src.Size())
	keep := func(b []byte) []byte {
		kept := free[:len(b):len(b)]
		mem.Copy(kept, b)
		free = free[mem.Pad8(len(b)):]
		return kept
	}
	t.Use(src.Plan)
	t.Variadic = slices.Grow(t.Variadic[:0], variadic)
	for i := range src.Arrays {
		from, to := &src.Arrays[i], &t.Arrays[i]
		to.Length, to.Nulls, to.Offset = from.Length, from.Nulls, from.Offset
		to.Validity = keep(from.Validity)
		to.Values = keep(from.Values)
		to.Data = keep(from.Data)
		first := len(t.Variadic)
		for _, b := range from.Variadic {
			t.Variadic = append(t.Variadic, keep(b))
		}
		to.Variadic = t.Variadic[first:]
	}
}

// Column returns all of the rows.
func (a *Array) Column() Column { return Column{a: a, offset: a.Offset, n: a.Length} }

// Rows returns n of the rows from start on, which must exist.
func (a *Array) Rows(start, n int) Column { return Column{a: a, offset: a.Offset + start, n: n} }

// PointAt makes a and its children share the rows of src, which is of their type.
func (a *Array) PointAt(src *Array) {
	a.Length, a.Nulls, a.Offset = src.Length, src.Nulls, src.Offset
	a.Validity, a.Values, a.Data, a.Variadic = src.Validity, src.Values, src.Data, src.Variadic
	a.Dictionary = src.Dictionary
	for k := range a.Children {
		a.Children[k].PointAt(&src.Children[k])
	}
}

// Aligned reports whether the entries of each buffer can be read as numbers, of their own width
// or of 8 bytes.
func (a *Array) Aligned() bool {
	isAligned := func(buffer []byte, width uintptr) bool {
		alignment := min(width&-width, 8) // the largest power of two that divides the width
		return alignment == 0 || mem.Address(buffer)&(alignment-1) == 0
	}
	return isAligned(a.Values, uintptr(a.Step.Width)) && isAligned(a.Data, uintptr(a.Step.DataWidth))
}

// Owner counts the references to some memory, from any goroutine.
type Owner interface {
	Retain()
	Release()
}

// release drops the reference in *owner, if there is one.
func release(owner *Owner) {
	if *owner != nil {
		(*owner).Release()
		*owner = nil
	}
}

// Release drops the table's reference to its bytes.
func (t *Table) Release() { release(&t.Owner) }

// Len returns the rows of the first column, such as the values of a dictionary.
func (t *Table) Len() int { return t.Arrays[0].Length }

// Values returns the one column of a dictionary.
func (t *Table) Values() Column { return t.Arrays[0].Column() }
