// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// concatenation copies rows of any layout to the end of arrays of its own. It takes
// just the bytes that those rows use, and its buffers double, so its cost follows the
// rows. Appending checks every offset that it follows. The zero value needs use.
type concatenation struct {
	growingMemory
	plan   *plan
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
}

type counts struct {
	length, nulls int
	translated    int // the indexes that an accumulator has pointed into its own dictionary
}

func (a *growingArray) buffers() [3]*growingBuffer {
	return [...]*growingBuffer{&a.validity, &a.values, &a.data}
}

// use drops the rows, and shapes g for p. It keeps the memory that it can use again.
func (g *concatenation) use(p *plan) {
	n := len(p.steps)
	for i := n; i < len(g.arrays); i++ {
		g.arrays[i].free()
	}
	g.plan = p
	g.arrays = slices.Grow(g.arrays[:min(n, len(g.arrays))], max(0, n-len(g.arrays)))[:n]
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
	g.allocator = nil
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
		for _, b := range a.buffers() {
			b.bytes = b.bytes[:b.committed]
		}
		bitmap.SetSpare(a.validity.bytes, a.length)
		if g.plan.steps[i].layout == layoutBool {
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
func (g *concatenation) publish(t *table) {
	for i := range g.plan.columns {
		g.publishArray(t, i)
	}
}

// publishArray is publish for array i and its children.
func (g *concatenation) publishArray(t *table, i int) {
	from, to := &g.arrays[i], &t.arrays[i]
	s := to.step
	to.length = from.length
	to.nulls = from.nulls
	to.offset = 0
	to.validity = slices.Clip(from.validity.bytes)
	to.values = slices.Clip(from.values.bytes)
	to.data = slices.Clip(from.data.bytes)
	switch {
	case s.layout == layoutView:
		views := int(t.plan.total.views)
		t.variadic = slices.Grow(t.variadic[:0], views)[:views]
		t.variadic[s.views] = to.data
		to.variadic = t.variadic[s.views:][:min(len(to.data), 1)]
		to.data = nil
	case from.length == 0 && (s.layout == layoutBinary || s.layout == layoutList):
		to.values = noOffsets[:s.width:s.width]
	}
	for k := range s.children {
		g.publishArray(t, s.firstChild+k)
	}
}

// extend appends more to the one column of t, and points t at the result. After an error
// g needs a rollback or a free.
func (g *concatenation) extend(t *table, more Column) *Error {
	if err := g.stage(t, more); err != nil {
		return err
	}
	g.commit()
	g.publish(t)
	return nil
}

// stage is extend without the commit, and leaves t as it is. The first call after a free
// takes in t's own rows.
func (g *concatenation) stage(t *table, more Column) *Error {
	if g.plan == nil {
		g.use(t.plan)
		if err := g.appendColumn(0, t.arrays[0].column()); err != nil {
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
	to, s := &g.arrays[i], &g.plan.steps[i]
	if uint64(to.length)+uint64(rows.rows) > s.maxRows {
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

func errOverflow(s *step) *Error {
	return invalid("the joined rows overflow what %v can address", s.kind).in(s)
}

func (g *concatenation) appendValidity(to *growingArray, s *step, c Column, rows rowSet) *Error {
	var validity []byte
	switch {
	case s.layout == layoutNull:
		to.nulls += rows.rows
		return nil
	case !s.hasValidity:
		return nil
	case c.a.nulls > 0:
		validity = c.a.validity
		g.bitmapBytes += int64(bitmap.Size(rows.rows))
	case len(to.validity.bytes) == 0:
		return nil
	}
	if total := to.length + rows.rows; s.valueBits == 0 && !g.affordsBitmap(total) {
		return unsupported("joining adds nulls to %d rows that have no data", total).in(s)
	}
	nulls, err := g.appendBits(&to.validity, to.length, validity, c.offset, rows)
	to.nulls += nulls
	return err
}

// affordsBitmap reports whether the bytes that have come are enough to justify a bitmap
// of n bits. Rows without buffers cost nothing to declare.
func (g *concatenation) affordsBitmap(n int) bool {
	missing := int64(bitmap.Size(n)) - trustedSize - g.bitmapBytes
	for i := 0; missing > 0 && i < len(g.arrays); i++ {
		missing -= int64(len(g.arrays[i].values.bytes))
	}
	return missing <= 0
}
