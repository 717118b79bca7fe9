// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// checkValues verifies, at the given level, all that the table's own bytes can
// tell. clean is false if the only fault is a wild view under a null.
//
// Most checks have two parts: a fast test of a whole buffer, and only if that fails,
// a loop over the rows that finds the fault, or finds it to lie under a null.
func (t *table) checkValues(level Check) (clean bool, err *Error) {
	if level == CheckStructure {
		return true, nil
	}
	// Asking for all of these first makes their cache misses overlap.
	for _, i := range t.plan.bounded {
		scan.Prefetch(t.arrays[i].values)
	}
	for _, i := range t.plan.encoded {
		scan.Prefetch(t.arrays[i].values)
	}
	clean = true
	for _, i := range t.plan.bounded {
		switch a := &t.arrays[i]; a.step.layout {
		case layoutBinary:
			err = a.checkOffsets(len(a.data), "the data's length")
		case layoutList:
			err = a.checkOffsets(a.children[0].length, "the child's length")
		case layoutListView:
			err = a.checkListViews()
		case layoutView:
			var allInRange bool
			allInRange, err = a.checkViews()
			clean = clean && allInRange
		case layoutRunEnd:
			err = a.checkRunEnds()
		default:
			err = a.checkUnion()
		}
		if err != nil {
			return false, err.in(&t.plan.steps[i])
		}
	}
	if level == CheckFull {
		return clean, t.checkFull()
	}
	return clean, nil
}

func (a *array) checkOffsets(limit int, what string) *Error {
	if a.length == 0 {
		return nil
	}
	offsets := a.values[a.offset*a.step.width : (a.offset+a.length+1)*a.step.width]
	var ascending bool
	var first, last int64
	if a.step.width == 4 {
		s := mem.Cast[int32](offsets)
		ascending = scan.Ascending32(s)
		first, last = int64(s[0]), int64(s[len(s)-1])
	} else {
		s := mem.Cast[int64](offsets)
		ascending = scan.Ascending64(s)
		first, last = s[0], s[len(s)-1]
	}
	for i := 1; !ascending && i <= a.length; i++ {
		if this, before := integer(offsets, a.step.width, i), integer(offsets, a.step.width, i-1); this < before {
			return invalid("offset %d decreases (%d after %d)", i, this, before)
		}
	}
	if first < 0 {
		return invalid("offset 0 is negative (%d)", first)
	}
	if last > int64(limit) {
		return invalid("offset %d is beyond %s (%d, of %d)", a.length, what, last, limit)
	}
	return nil
}

// listView returns slot i of a list view, if it lies in the child.
func (a *array) listView(i int) (start, size int64, ok bool) {
	start, size = integer(a.values, a.step.width, i), integer(a.data, a.step.width, i)
	return start, size, start >= 0 && size >= 0 && size <= int64(a.children[0].length)-start
}

func (a *array) errListView(i int) *Error {
	start, size, _ := a.listView(i)
	return invalid("list view %d is beyond the child's length (%d items at %d, of %d)", i-a.offset, size, start, a.children[0].length)
}

func (a *array) checkListViews() *Error {
	c := a.column()
	starts, sizes := c.slots(), c.entries(a.data, a.step.width)
	limit := int64(a.children[0].length)
	var within bool
	if a.step.width == 4 {
		within = scan.RangesWithin32(mem.Cast[int32](starts), mem.Cast[int32](sizes), limit)
	} else {
		within = scan.RangesWithin64(mem.Cast[int64](starts), mem.Cast[int64](sizes), limit)
	}
	for i := a.offset; !within && i < a.offset+a.length; i++ {
		if _, _, ok := a.listView(i); !ok {
			return a.errListView(i)
		}
	}
	return nil
}

// checkViews lets the view of a null row be out of range, and reports whether none is.
func (a *array) checkViews() (allInRange bool, err *Error) {
	c := a.column()
	if scan.ViewsInRange(c.slots(), a.variadic) {
		return true, nil
	}
	allInRange = true
	for i := range a.length {
		_, inRange := a.viewed(a.viewAt(a.offset + i))
		if !inRange && !c.IsNull(i) {
			return false, errView(i)
		}
		allInRange = allInRange && inRange
	}
	return allInRange, nil
}

func errView(row int) *Error { return invalid("view %d points outside its data buffers", row) }

// member returns the child that slot i of a union picks, and for a dense union
// its row there, if both exist.
func (a *array) member(i int) (child, row int, ok bool) {
	child = int(a.step.childOfTag[a.values[i]])
	if child < 0 || a.step.layout == layoutSparseUnion {
		return child, i, child >= 0
	}
	row = int(integer(a.data, 4, i))
	return child, row, row >= 0 && row < a.children[child].length
}

func (a *array) errMember(i int) *Error {
	child, row, _ := a.member(i)
	if child < 0 {
		return invalid("union tag %d of row %d names no child", int8(a.values[i]), i-a.offset)
	}
	return invalid("union offset %d of row %d is beyond its child's length (%d)", row, i-a.offset, a.children[child].length)
}

func (a *array) checkUnion() *Error {
	if a.step.layout == layoutDenseUnion && a.membersExist() || a.step.layout == layoutSparseUnion && a.tagsExist() {
		return nil
	}
	for i := a.offset; i < a.offset+a.length; i++ {
		if _, _, ok := a.member(i); !ok {
			return a.errMember(i)
		}
	}
	return nil
}

// tagsExist reports whether each tag of a union names a child.
func (a *array) tagsExist() bool {
	tags, childOfTag := a.column().slots(), a.step.childOfTag
	// Tags nearly always count up from zero, and then the largest tells.
	if !slices.Contains(childOfTag[:int(scan.Max8(tags))+1], noChild) {
		return true
	}
	return !slices.ContainsFunc(tags, func(tag byte) bool { return childOfTag[tag] == noChild })
}

// membersExist reports whether each tag and offset of a dense union name a child's row.
func (a *array) membersExist() bool {
	var rowsOfTag [256]int32
	for child, tag := range a.step.field.TypeIDs {
		rowsOfTag[tag] = int32(min(a.children[child].length, math.MaxInt32))
	}
	tags, rows := a.denseMembers()
	return scan.MembersWithin(rows, tags, &rowsOfTag)
}

// denseMembers returns the tag and the offset of each row of a dense union.
func (a *array) denseMembers() (tags []byte, rows []int32) {
	c := a.column()
	tags = c.slots()
	return tags, mem.Cast[int32](c.entries(a.data, 4))[:len(tags)]
}

// runEnd returns where run i of a run-end encoded array ends.
func (a *array) runEnd(i int) int64 {
	ends := &a.children[0]
	return integer(ends.values, ends.step.width, ends.offset+i)
}

func (a *array) checkRunEnds() *Error {
	var last int64
	runs := a.children[0].length
	if runs > 0 && a.runEnd(0) > 0 && a.children[0].strictlyAscends() {
		last = a.runEnd(runs - 1)
	} else {
		for i := range runs {
			end := a.runEnd(i)
			if end <= last {
				return invalid("run end %d does not ascend (%d after %d)", i, end, last)
			}
			last = end
		}
	}
	if a.length > 0 && last < int64(a.offset+a.length) {
		return errShortRuns(last, a.offset+a.length)
	}
	return nil
}

func (a *array) strictlyAscends() bool {
	switch values := a.column().slots(); a.step.kind {
	case Int16:
		return scan.StrictlyAscending16(mem.Cast[int16](values))
	case Int32:
		return scan.StrictlyAscending32(mem.Cast[int32](values))
	default:
		return scan.StrictlyAscending64(mem.Cast[int64](values))
	}
}

func errShortRuns(last int64, rows int) *Error {
	return invalid("run ends stop at %d, before the length (%d)", last, rows)
}

// index returns the dictionary index in slot i. A negative one comes out huge.
func (a *array) index(i int) uint64 {
	switch a.step.kind {
	case Int8:
		return uint64(int8(a.values[i]))
	case Uint8:
		return uint64(a.values[i])
	case Uint16:
		return uint64(le.Uint16(a.values[2*i:]))
	case Uint32:
		return uint64(le.Uint32(a.values[4*i:]))
	}
	return uint64(integer(a.values, a.step.width, i))
}

// valuesNeeded returns how many values the dictionary needs for the indexes that are
// not null. It may overstate that, but never to beyond enough.
func (a *array) valuesNeeded(enough uint64) uint64 {
	if a.length == 0 {
		return 0
	}
	width := a.step.width
	var most uint64
	switch indexes := a.values[a.offset*width : (a.offset+a.length)*width]; width {
	case 1:
		most = uint64(scan.Max8(indexes))
	case 2:
		most = uint64(scan.Max16(mem.Cast[uint16](indexes)))
	case 4:
		most = uint64(scan.Max32(mem.Cast[uint32](indexes)))
	default:
		most = scan.Max64(mem.Cast[uint64](indexes))
	}
	if negative := a.step.number == signedNumber && most>>(8*width-1) != 0; !negative && most < enough {
		return most + 1
	}
	var needed uint64
	c := a.column()
	for i := range a.length {
		if !c.IsNull(i) {
			needed = max(needed, min(a.index(a.offset+i), math.MaxInt64)+1)
		}
	}
	return needed
}

// checkIndexes verifies an array against its dictionary.
func (a *array) checkIndexes() *Error {
	size := uint64(a.dictionary.arrays[0].length)
	if a.valuesNeeded(size) <= size {
		return nil
	}
	c := a.column()
	for i := range a.length {
		if index := a.index(a.offset + i); index >= size && !c.IsNull(i) {
			return invalid("dictionary index out of range: row %d has %d, and the dictionary has %d values", i, int64(index), size).in(a.step)
		}
	}
	return nil
}
