// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/bitmap"

// fits reports whether the buffers hold n rows, for n up to maxRows. An array
// without rows needs no offsets.
func (a *array) fits(s *step, n uint64) bool {
	return n == 0 || (n*s.valueBits+s.extraBits)/8 <= uint64(len(a.values)) &&
		n*s.dataWidth <= uint64(len(a.data)) &&
		(a.nulls == 0 || (n+7)/8 <= uint64(len(a.validity)))
}

// isBoolOfOnlyNulls reports whether the array is an all-null Bool that has its bitmap,
// but no values buffer. arrow-js writes it so, and arrow-go reads it.
func (a *array) isBoolOfOnlyNulls() bool {
	return a.step.layout == layoutBool && a.nulls == a.length && len(a.values) == 0 &&
		len(a.validity) >= bitmap.Size(a.offset+a.length)
}

// explainShort says which buffer made fits fail.
func (a *array) explainShort() *Error {
	s := a.step
	rows := uint64(a.offset + a.length)
	tooSmall := func(name string, buffer []byte, need uint64) *Error {
		return invalid("%s buffer is too small for the length: %d rows need %d bytes, and it has %d", name, rows, need, len(buffer)).in(s)
	}
	values := (rows*s.valueBits + s.extraBits) / 8
	switch {
	case values > uint64(len(a.values)) && (s.layout.hasOffsets() || s.layout == layoutListView):
		return tooSmall("offsets", a.values, values)
	case values > uint64(len(a.values)):
		return tooSmall("values", a.values, values)
	case rows*s.dataWidth > uint64(len(a.data)):
		return tooSmall("sizes or offsets", a.data, rows*s.dataWidth)
	case !s.hasValidity:
		return unsupported("%v has nulls of its own, which the format dropped in 1.0", s.kind).in(s)
	}
	return tooSmall("validity", a.validity, (rows+7)/8)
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
	s := a.step
	rows := a.offset + a.length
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
