// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"sort"

	"github.com/arrowwire/arrowwire/internal/scan"
)

// Run-end encoding has no buffers, and no nulls but its values'. Its children say where each
// run of equal rows ends, counted from the start of the array, and what its value is.
//
//	rows       a a a b c c
//	child 0    3 4 6                     run ends, which strictly ascend
//	child 1    a b c

// runEnd returns where run i of a run-end encoded array ends.
func (a *Array) runEnd(i int) int64 {
	ends := &a.Children[0]
	return Integer(ends.Values, ends.Step.Width, ends.Offset+i)
}

// runOf returns the run that holds a slot, or the number of runs if none does.
func (a *Array) runOf(slot int) int {
	return sort.Search(a.Children[0].Length, func(run int) bool { return a.runEnd(run) > int64(slot) })
}

// followRuns sets out[i] to the run that holds rows[i]. The slices may be the same.
func (c Column) followRuns(rows, out []int) *Error {
	run, runs := 0, c.a.Children[0].Length
	for i, row := range rows {
		if row == Absent {
			out[i] = Absent
			continue
		}
		// Rows mostly come in order, so the last run and the next are tried before a search.
		slot := int64(c.offset + row)
		if run+1 < runs && c.a.runEnd(run) <= slot {
			run++
		}
		if c.a.runEnd(run) <= slot || run > 0 && c.a.runEnd(run-1) > slot {
			run = c.a.runOf(int(slot))
		}
		if run == runs {
			return invalid("the runs end before this row").at(i)
		}
		out[i] = run
	}
	return nil
}

func (c Column) runExtent() (Extent, *Error) {
	if c.n == 0 {
		return Extent{}, nil
	}
	first, last := c.a.runOf(c.offset), c.a.runOf(c.offset+c.n-1)
	if runs := c.a.Children[0].Length; last >= runs || first > last {
		return Extent{}, errShortRuns(c.a.runEnd(runs-1), c.offset+c.n).in(c.a.Step)
	}
	return Extent{From: first, To: last + 1}, nil
}

func (a *Array) checkRunCounts() *Error {
	switch ends, values := &a.Children[0], &a.Children[1]; {
	case ends.Nulls > 0:
		return invalid("run ends hold nulls").in(a.Step)
	case values.Length < ends.Length, ends.Length == 0 && a.Length > 0:
		return invalid("%d rows have %d run ends and %d values", a.Length, ends.Length, values.Length).in(a.Step)
	}
	return nil
}

func (a *Array) checkRunEnds() *Error {
	var last int64
	ends := a.Children[0].Column()
	if ends.n > 0 && a.runEnd(0) > 0 && scan.StrictlyAscending(ends.Slots(), ends.a.Step.Width) {
		last = a.runEnd(ends.n - 1)
	} else {
		for i := range ends.n {
			end := a.runEnd(i)
			if end <= last {
				return invalid("run end %d does not ascend (%d after %d)", i, end, last)
			}
			last = end
		}
	}
	if a.Length > 0 && last < int64(a.Offset+a.Length) {
		return errShortRuns(last, a.Offset+a.Length)
	}
	return nil
}

func errShortRuns(last int64, rows int) *Error {
	return invalid("run ends stop at %d, before the length (%d)", last, rows)
}

func (g *concatenation) appendRuns(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	ends, endStep := &g.arrays[s.FirstChild], &g.plan.Steps[s.FirstChild]
	if int64(to.length+rows.rows) > largest(endStep.Width) {
		return errOverflow(endStep)
	}
	values, base, lastRun := g.pick(s, 1), to.length, -1
	for _, e := range rows.extents {
		part := c.Slice(e.From, e.To)
		runs, err := part.runExtent()
		if err != nil {
			return err
		}
		first := runs.From
		if first == lastRun { // which goes on, and needs no other value
			first++
		}
		if _, err := g.reserve(&ends.values, runs.To-first, endStep.Width); err != nil {
			return err
		}
		ends.length += runs.To - first
		part.shiftRuns(ends.values.bytes[(ends.length-runs.Len())*endStep.Width:], runs, base)
		values.add(first, runs.To)
		base += e.Len()
		lastRun = runs.To - 1
	}
	return g.appendPicked(s, 1, c)
}

// shiftRuns fills dst with the ends of the used runs, for rows that start at base.
func (c Column) shiftRuns(dst []byte, used Extent, base int) {
	if used.Len() == 0 {
		return
	}
	width := c.a.Children[0].Step.Width
	shiftOffsets(dst[:used.Len()*width], used.of(&c.a.Children[0]).Slots(), width, base-c.offset)
	PutInteger(dst, width, used.Len()-1, int64(base+c.n)) // the last run may go on past the rows
}

// sameRuns compares once wherever either column starts a run.
func (c *comparison) sameRuns(a, b Column) bool {
	endOf := func(x Column, i int) int64 { return x.a.runEnd(x.a.runOf(x.offset+i)) - int64(x.offset) }
	for i := 0; i < a.n; i = int(min(endOf(a, i), endOf(b, i), int64(a.n))) {
		if !c.sameTarget(a, b, i) {
			return false
		}
	}
	return true
}

func (f *Flattener) runs(c Column) *Error {
	used, err := c.runExtent()
	if err != nil {
		return err
	}
	if err := f.column(used.of(&c.a.Children[0])); err != nil {
		return err
	}
	if c.n > 0 && (c.offset != 0 || c.a.runEnd(used.To-1) != int64(c.n)) {
		f.segments = f.segments[:len(f.segments)-1]
		c.shiftRuns(f.rewrite(used.Len()*c.a.Children[0].Step.Width, c.a.Children[0].Step.Hint), used, 0)
	}
	return f.column(used.of(&c.a.Children[1]))
}
