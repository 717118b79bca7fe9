// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// Checks come in three levels, and each rests on the one before:
//
//	shape    buffers are long enough, and children too; this reads no value
//	bounds   whatever an accessor follows is in range
//	full     the rules that no accessor depends on
//
// Most have two parts: a fast test of a whole buffer, and only if that fails, a loop over the
// rows that finds the fault, or finds it to lie under a null.

// Fits reports whether the buffers hold n rows, for n up to MaxRows. An array
// without rows needs no offsets.
func (a *Array) Fits(s *Step, n uint64) bool {
	return n == 0 || (n*s.valueBits+s.extraBits)/8 <= uint64(len(a.Values)) &&
		n*s.DataWidth <= uint64(len(a.Data)) &&
		(a.Nulls == 0 || (n+7)/8 <= uint64(len(a.Validity)))
}

// ExplainShort says which buffer made Fits fail.
func (a *Array) ExplainShort() *Error {
	s := a.Step
	rows := uint64(a.Offset + a.Length)
	tooSmall := func(name string, buffer []byte, need uint64) *Error {
		return invalid("%s buffer is too small for the length: %d rows need %d bytes, and it has %d", name, rows, need, len(buffer)).in(s)
	}
	values := (rows*s.valueBits + s.extraBits) / 8
	switch {
	case values > uint64(len(a.Values)) && (s.Layout.HasOffsets() || s.Layout == LayoutListView):
		return tooSmall("offsets", a.Values, values)
	case values > uint64(len(a.Values)):
		return tooSmall("values", a.Values, values)
	case rows*s.DataWidth > uint64(len(a.Data)):
		return tooSmall("sizes or offsets", a.Data, rows*s.DataWidth)
	case !s.HasValidity:
		return unsupported("%v has nulls of its own, which the format dropped in 1.0", s.Kind).in(s)
	}
	return tooSmall("validity", a.Validity, (rows+7)/8)
}

// CheckShape verifies the lengths of columns against rows, and of children
// against their parents.
func (t *Table) CheckShape(rows int64) *Error {
	for i := range t.Plan.Columns {
		if a := &t.Arrays[i]; int64(a.Length) != rows {
			return invalid("column has %d rows, and the batch has %d", a.Length, rows).in(a.Step)
		}
	}
	for _, i := range t.Plan.parents {
		if err := t.Arrays[i].checkChildren(); err != nil {
			return err
		}
	}
	return nil
}

func (a *Array) checkChildren() *Error {
	switch a.Step.Layout {
	case LayoutList:
		return a.checkMapEntries()
	case LayoutFixedList:
		return a.checkFixedListItems()
	case LayoutRunEnd:
		return a.checkRunCounts()
	}
	return a.checkMemberLengths()
}

// CheckBounds verifies that offsets, views, tags and run ends are in range. clean is false
// if the only fault is a wild view under a null.
func (t *Table) CheckBounds() (clean bool, err *Error) {
	// Asking for all of these first makes their cache misses overlap.
	for _, i := range t.Plan.bounded {
		scan.Prefetch(t.Arrays[i].Values)
	}
	for _, i := range t.Plan.Encoded {
		scan.Prefetch(t.Arrays[i].Values)
	}
	clean = true
	for _, i := range t.Plan.bounded {
		switch a := &t.Arrays[i]; a.Step.Layout {
		case LayoutBinary:
			err = a.checkOffsets("the data's length")
		case LayoutList:
			err = a.checkOffsets("the child's length")
		case LayoutListView:
			err = a.checkListViews()
		case LayoutView:
			var allInRange bool
			allInRange, err = a.checkViews()
			clean = clean && allInRange
		case LayoutRunEnd:
			err = a.checkRunEnds()
		default:
			err = a.checkUnion()
		}
		if err != nil {
			return false, err.in(&t.Plan.Steps[i])
		}
	}
	return clean, nil
}

// CheckFull verifies the rules that no accessor depends on. The bounds are
// verified already.
func (t *Table) CheckFull() *Error {
	for i := range t.Arrays {
		a := &t.Arrays[i]
		if a.Length == 0 {
			continue
		}
		var err *Error
		if len(a.Validity) >= bitmap.Size(a.Offset+a.Length) {
			if nulls := a.Length - bitmap.Count(a.Validity, a.Offset, a.Length); nulls != a.Nulls {
				return invalid("null count disagrees with the bitmap: %d declared, %d found", a.Nulls, nulls).in(a.Step)
			}
		}
		switch s := a.Step; {
		case s.Layout == LayoutView:
			err = a.checkViewContents()
		case s.Layout == LayoutDenseUnion:
			err = a.checkUnionOrder()
		case s.Text:
			err = a.checkText()
		}
		if err != nil {
			return err.in(a.Step)
		}
	}
	return nil
}

func errUTF8(row int) *Error { return invalid("invalid UTF-8 in row %d", row) }
