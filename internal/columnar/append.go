// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"slices"
	"sync"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Appending is the one way in which rows are copied: by accumulators, for a dictionary's deltas,
// for clones, and to write scattered data. A parent appends its own buffers, picks the rows of
// its children that those use, and has them appended in turn. The layouts' files do that part.

// concatenation copies rows of any layout to the end of arrays of its own. It takes
// just the bytes that those rows use, and its buffers double, so its cost follows the
// rows. Appending checks every offset that it follows. The zero value needs use.
type concatenation struct {
	growingMemory
	plan   *Plan
	arrays []growingArray // one for each step

	// bitmapBytes counts those of the validity bitmaps that have been appended.
	bitmapBytes int64
	text        rowSet // scratch: the bytes of the binary values being appended
}

type growingArray struct {
	counts
	validity, values, data growingBuffer

	committed counts
	picked    rowSet // scratch: the rows of this array that its parent is appending

	// These are for accumulator_hidden.go, within one call.
	nulled        rowSet
	hasBlankViews bool
}

type counts struct {
	length, nulls int
	translated    int // the indexes that an accumulator has pointed into its own dictionary
}

func (a *growingArray) buffers() [3]*growingBuffer {
	return [...]*growingBuffer{&a.validity, &a.values, &a.data}
}

// use drops the rows, and shapes g for p. It keeps the memory that it can use again.
func (g *concatenation) use(p *Plan) {
	n := len(p.Steps)
	for i := n; i < len(g.arrays); i++ {
		g.arrays[i].free()
	}
	g.plan = p
	g.arrays = slices.Grow(g.arrays[:0], n)[:n]
	g.clear()
}

// clear drops the rows, whose bytes nobody may still use, and keeps their memory.
func (g *concatenation) clear() {
	for i := range g.arrays {
		a := &g.arrays[i]
		a.counts = counts{}
		for _, b := range a.buffers() {
			mem.Scramble(b.bytes)
			b.bytes = b.bytes[:0]
		}
	}
	g.bitmapBytes = 0
	g.commit()
}

// free drops the rows and their memory. g then needs use.
func (g *concatenation) free() {
	if g.plan == nil {
		return
	}
	for i := range g.arrays {
		g.arrays[i].free()
	}
	g.releaseRetired()
	g.plan = nil
	g.arrays = g.arrays[:0]
	g.Allocator = nil
}

func (a *growingArray) free() {
	for _, b := range a.buffers() {
		release(&b.owner)
	}
	*a = growingArray{picked: a.picked}
}

// commit makes the rows so far those that rollback returns to. What was published
// before it must be published again.
func (g *concatenation) commit() {
	for i := range g.arrays {
		a := &g.arrays[i]
		a.committed = a.counts
		a.validity.committed = len(a.validity.bytes)
		a.values.committed = len(a.values.bytes)
		a.data.committed = len(a.data.bytes)
	}
	g.releaseRetired()
}

// rollback drops all that was appended since the last commit.
func (g *concatenation) rollback() {
	for i := range g.arrays {
		a := &g.arrays[i]
		a.counts = a.committed
		a.nulled.clear()
		for _, b := range a.buffers() {
			b.bytes = b.bytes[:b.committed]
		}
		bitmap.SetSpare(a.validity.bytes, a.length)
		if g.plan.Steps[i].Layout == LayoutBool {
			bitmap.SetSpare(a.values.bytes, a.length)
		}
	}
	g.releaseRetired()
}

// size returns the bytes of all buffers.
func (g *concatenation) size() (size int) {
	for i := range g.arrays {
		a := &g.arrays[i]
		size += len(a.validity.bytes) + len(a.values.bytes) + len(a.data.bytes)
	}
	return size
}

// publish points the columns of t, which has g's plan, at the rows.
func (g *concatenation) publish(t *Table) {
	for i := range g.plan.Columns {
		g.publishArray(t, i)
	}
}

// publishArray is publish for array i and its children.
func (g *concatenation) publishArray(t *Table, i int) {
	from, to := &g.arrays[i], &t.Arrays[i]
	s := to.Step
	to.Length = from.length
	to.Nulls = from.nulls
	to.Offset = 0
	to.Validity = slices.Clip(from.validity.bytes)
	to.Values = slices.Clip(from.values.bytes)
	to.Data = slices.Clip(from.data.bytes)
	switch {
	case s.Layout == LayoutView:
		views := int(t.Plan.views)
		t.Variadic = slices.Grow(t.Variadic[:0], views)[:views]
		t.Variadic[s.viewPlace] = to.Data
		to.Variadic = t.Variadic[s.viewPlace:][:min(len(to.Data), 1)]
		to.Data = nil
	case from.length == 0 && s.Layout.HasOffsets():
		to.Values = NoOffsets[:s.Width:s.Width]
	}
	for k := range s.Children {
		g.publishArray(t, s.FirstChild+k)
	}
}

// stage appends more to the one column of t, and leaves t as it is until a commit and a publish.
// The first call after a free takes in t's own rows. After an error g needs a rollback or a free.
func (g *concatenation) stage(t *Table, more Column) *Error {
	if g.plan == nil {
		g.use(t.Plan)
		if err := g.appendColumn(0, t.Values()); err != nil {
			g.free()
			return err
		}
		g.commit()
	}
	return g.appendColumn(0, more)
}

// appendColumn is append for all rows of c.
func (g *concatenation) appendColumn(i int, c Column) *Error {
	return g.append(i, c, g.arrays[i].picked.only(0, c.n))
}

// append adds some rows of c to array i and its children. An error leaves a part of
// them there, until a rollback.
func (g *concatenation) append(i int, c Column, rows rowSet) *Error {
	to, s := &g.arrays[i], &g.plan.Steps[i]
	if uint64(to.length)+uint64(rows.rows) > s.MaxRows {
		return errOverflow(s)
	}
	if err := g.appendValues(to, s, c, rows); err != nil {
		return err
	}
	if err := g.appendValidity(to, s, c, rows); err != nil {
		return err
	}
	to.length += rows.rows
	return nil
}

func errOverflow(s *Step) *Error {
	return full("the joined rows overflow what %v can address", s.Kind).in(s)
}

// appendValues adds all but the validity of some rows of c to the array of step s.
func (g *concatenation) appendValues(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	switch s.Layout {
	case LayoutNull:
		return nil
	case LayoutBool:
		_, err := g.appendBits(&to.values, to.length, c.a.Values, c.offset, rows)
		return err
	case LayoutFixed, LayoutDictionary:
		return g.appendEntries(&to.values, c.Slots(), s.Width, rows)
	case LayoutBinary:
		return g.appendBinary(to, s, c, rows)
	case LayoutList:
		return g.appendLists(to, s, c, rows)
	case LayoutView:
		return g.appendViews(to, s, c, rows)
	case LayoutListView:
		return g.appendListViews(to, s, c, rows)
	case LayoutFixedList:
		return g.appendFixedLists(s, c, rows)
	case LayoutStruct, LayoutSparseUnion:
		return g.appendMembers(to, s, c, rows)
	case LayoutDenseUnion:
		return g.appendDenseMembers(to, s, c, rows)
	case LayoutRunEnd:
		return g.appendRuns(to, s, c, rows)
	}
	panic(missingCase)
}

// pick returns the empty set of rows of child k of step s, for the caller to fill.
func (g *concatenation) pick(s *Step, k int) *rowSet {
	picked := &g.arrays[s.FirstChild+k].picked
	picked.clear()
	return picked
}

// appendPicked adds what was picked of child k.
func (g *concatenation) appendPicked(s *Step, k int, c Column) *Error {
	return g.append(s.FirstChild+k, c.a.Children[k].Column(), g.arrays[s.FirstChild+k].picked)
}

// joinedTable is a concatenation with a table of its own to show the rows.
type joinedTable struct {
	concatenation
	table Table
}

func (j *joinedTable) use(p *Plan) {
	j.concatenation.use(p)
	j.table.Use(p)
	j.publish(&j.table)
}

func (j *joinedTable) rollback() {
	j.concatenation.rollback()
	j.publish(&j.table)
}

func (j *joinedTable) free() {
	j.table.Clear()
	for i := range j.table.Arrays {
		j.table.Arrays[i].Dictionary = nil
	}
	j.concatenation.free()
}

// gatherer makes short-lived copies of columns that hold nothing but their rows.
type gatherer struct{ joinedTable }

// gatherers hold no bytes: those go back to the pools of mem.
var gatherers = sync.Pool{New: func() any { return new(gatherer) }}

func newGatherer(p *Plan) *gatherer {
	g := gatherers.Get().(*gatherer)
	g.use(p)
	return g
}

// gather returns a copy of c, which is valid until free. i is the place of c's array in
// the plan; each is gathered once at most. The copy has no dictionaries.
func (g *gatherer) gather(i int, c Column) (Column, *Error) {
	if err := g.appendColumn(i, c); err != nil {
		return Column{}, err
	}
	g.publishArray(&g.table, i)
	return g.table.Arrays[i].Column(), nil
}

// gatherValues returns a copy of some values of a dictionary, on the same terms.
func (g *gatherer) gatherValues(source *Table, rows rowSet) (*Table, *Error) {
	err := g.append(0, source.Values(), rows)
	g.publish(&g.table)
	return &g.table, err
}

func (g *gatherer) free() {
	g.joinedTable.free()
	gatherers.Put(g)
}
