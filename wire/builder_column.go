// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A setter points an array at the caller's slice wherever Go's layout is Arrow's, and converts the rest.
// It returns no error: a mistake waits in the column's slot, for Builder.Batch to report.

// ColumnBuilder sets the rows of one field. A setter that does not suit the
// field makes [Builder.Batch] fail, until another replaces what it set.
type ColumnBuilder struct {
	b    *Builder
	t    *builderTable
	a    *columnar.Array
	slot *builderSlot
}

// Child returns the setters of child i.
func (c ColumnBuilder) Child(i int) ColumnBuilder {
	return ColumnBuilder{b: c.b, t: c.t, a: &c.a.Children[i], slot: &c.t.slots[c.a.Step.FirstChild+i]}
}

// Dictionary returns the setters of a dictionary-encoded column's values. It
// panics on any other column.
func (c ColumnBuilder) Dictionary() ColumnBuilder {
	if c.a.Dictionary == nil {
		panic(c.a.Column().Misuse("Dictionary"))
	}
	t := c.b.tables[c.a.Step.Dictionary]
	return ColumnBuilder{b: c.b, t: t, a: &t.Arrays[0], slot: &t.slots[0]}
}

// begin starts a setter of n rows.
func (c ColumnBuilder) begin(n int) {
	a := c.a
	a.Length, a.Offset = n, 0
	a.Values, a.Data, a.Variadic = nil, nil, nil
	c.slot.err = nil
	c.slot.countsNulls = false
	c.slot.setSource(converted)
	c.t.touched = true
	if c.slot.validRows == 0 {
		a.Validity, a.Nulls = nil, 0
	}
}

// refuse makes the batch fail, as a setter does not suit the field.
func (c ColumnBuilder) refuse(given string) {
	c.slot.err = invalid("%v column was given %s", c.a.Step.Kind, given).in(c.a.Step)
}

// SetValues sets the rows to values, without a copy. T is as for [Values], so
// this also sets dictionary indexes and the tags of a sparse union.
func SetValues[T Number](c ColumnBuilder, values []T) {
	c.begin(len(values))
	if !holds[T](c.a.Step) {
		c.refuse("numbers of another type")
		return
	}
	c.a.Values = mem.Bytes(values)
	c.slot.source = borrowed
}

// SetOffsets sets the rows of a list or map to the n+1 offsets into its child,
// without a copy. T is int64 for a large list.
func SetOffsets[T int32 | int64](c ColumnBuilder, offsets []T) {
	c.begin(max(len(offsets)-1, 0))
	if c.a.Step.Layout != columnar.LayoutList || c.a.Step.Width != mem.SizeOf[T]() {
		c.refuse("list offsets of another type")
		return
	}
	c.a.Values = mem.Bytes(offsets)
	c.slot.source = borrowed
}

// SetLen sets the number of rows of a null, struct, fixed-size list or run-end
// encoded column, whose values are all in its children.
func (c ColumnBuilder) SetLen(n int) {
	c.begin(n)
	if c.a.Step.Buffers != 0 {
		c.refuse("only a length")
	}
}

// SetBools sets the rows of a Bool column to a copy of values.
func (c ColumnBuilder) SetBools(values []bool) {
	c.begin(len(values))
	if c.a.Step.Layout != columnar.LayoutBool {
		c.refuse("booleans")
		return
	}
	c.slot.own.values = packBits(c.slot.own.values, values)
	c.a.Values = c.slot.own.values
}

// SetValid marks as null the rows for which valid is false, in this batch and
// later ones. After SetValid(nil), none is null. A batch holds nothing of what
// SetStrings or SetBytes gave for those rows, before or after this call, in this
// column or in the fields and items under it. Slices that are not copied, such as
// those of [SetValues], are written as they are.
func (c ColumnBuilder) SetValid(valid []bool) {
	c.slot.validRows = len(valid)
	c.slot.validity = packBits(c.slot.validity, valid)
	c.slot.countsNulls = false
	c.t.touched = true
	c.t.masks = true
	c.a.Validity = c.slot.validity
	c.a.Nulls = len(valid) - bitmap.Count(c.slot.validity, 0, len(valid))
}

func packBits(dst []byte, values []bool) []byte {
	dst = resize(dst, bitmap.Size(len(values)))
	mem.Clear(dst)
	for i, v := range values {
		if v {
			dst[i>>3] |= 1 << (i & 7)
		}
	}
	return dst
}

// SetBuffers sets n rows of any kind from buffers in Arrow's own layout, without
// a copy. They are as [Column.Buffer] numbers them, with any that are left out
// empty, and hold offset rows before the first. nulls may be -1 to have them
// counted for each batch. A buffer that is not aligned for its values is copied for
// each batch.
func (c ColumnBuilder) SetBuffers(n, offset, nulls int, buffers ...[]byte) {
	a, s := c.a, c.a.Step
	c.slot.validRows = 0
	c.begin(n)
	c.slot.countsNulls = nulls < 0
	c.slot.source = borrowed
	a.Offset, a.Nulls = offset, nulls
	if s.HasValidity && len(buffers) > 0 {
		a.Validity = buffers[0]
	}
	if s.Buffers > 0 && len(buffers) > 1 {
		a.Values = buffers[1]
	}
	if s.Buffers > 1 && len(buffers) > 2 {
		a.Data = buffers[2]
	} else if s.Layout == columnar.LayoutView && len(buffers) > 2 {
		clear(c.slot.variadic)
		c.slot.variadic = append(c.slot.variadic[:0], buffers[2:]...)
		a.Variadic = c.slot.variadic
	}
	if !a.Aligned() {
		if c.slot.given == nil {
			c.slot.given = new([2][]byte)
		}
		*c.slot.given = [2][]byte{a.Values, a.Data}
		c.slot.source = misaligned
	}
}
