// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// ColumnBuilder sets the rows of one field. A setter that does not suit the
// field makes [Builder.Batch] fail, until another replaces what it set.
type ColumnBuilder struct {
	b    *Builder
	t    *builderTable
	a    *array
	slot *builderSlot
}

// Child returns the setters of child i.
func (c ColumnBuilder) Child(i int) ColumnBuilder {
	return ColumnBuilder{b: c.b, t: c.t, a: &c.a.children[i], slot: &c.t.slots[c.a.step.firstChild+i]}
}

// Dictionary returns the setters of a dictionary-encoded column's values. It
// panics on any other column.
func (c ColumnBuilder) Dictionary() ColumnBuilder {
	if c.a.dictionary == nil {
		panic(c.a.column().misuse("Dictionary"))
	}
	t := c.b.tables[c.a.step.dictionary]
	return ColumnBuilder{b: c.b, t: t, a: &t.arrays[0], slot: &t.slots[0]}
}

// begin starts a setter of n rows.
func (c ColumnBuilder) begin(n int) {
	a := c.a
	a.length, a.offset = n, 0
	a.values, a.data, a.variadic = nil, nil, nil
	c.slot.err = nil
	c.slot.countsNulls = false
	c.slot.borrowed = false
	c.t.touched = true
	if c.slot.validRows == 0 {
		a.validity, a.nulls = nil, 0
	}
}

// refuse makes the batch fail, as a setter does not suit the field.
func (c ColumnBuilder) refuse(given string) {
	c.slot.err = invalid("%v column was given %s", c.a.step.kind, given).in(c.a.step)
}

// SetValues sets the rows to values, without a copy. T is as for [Values], so
// this also sets dictionary indexes and the tags of a sparse union.
func SetValues[T Number](c ColumnBuilder, values []T) {
	c.begin(len(values))
	if !holds[T](c.a.step) {
		c.refuse("numbers of another type")
		return
	}
	c.a.values = mem.Bytes(values)
	c.slot.borrowed = true
}

// SetOffsets sets the rows of a list or map to the n+1 offsets into its child,
// without a copy. T is int64 for a large list.
func SetOffsets[T int32 | int64](c ColumnBuilder, offsets []T) {
	c.begin(max(len(offsets)-1, 0))
	if c.a.step.layout != layoutList || c.a.step.width != mem.SizeOf[T]() {
		c.refuse("list offsets of another type")
		return
	}
	c.a.values = mem.Bytes(offsets)
	c.slot.borrowed = true
}

// SetLen sets the number of rows of a null, struct, fixed-size list or run-end
// encoded column, whose values are all in its children.
func (c ColumnBuilder) SetLen(n int) {
	c.begin(n)
	if c.a.step.buffers != 0 {
		c.refuse("only a length")
	}
}

// SetBools sets the rows of a Bool column to a copy of values.
func (c ColumnBuilder) SetBools(values []bool) {
	c.begin(len(values))
	if c.a.step.layout != layoutBool {
		c.refuse("booleans")
		return
	}
	c.slot.values = packBits(c.slot.values, values)
	c.a.values = c.slot.values
}

// SetValid marks as null the rows for which valid is false, in this batch and
// later ones. After SetValid(nil), none is null.
func (c ColumnBuilder) SetValid(valid []bool) {
	c.slot.validRows = len(valid)
	c.slot.validity = packBits(c.slot.validity, valid)
	c.slot.countsNulls = false
	c.t.touched = true
	c.a.validity = c.slot.validity
	c.a.nulls = len(valid) - bitmap.Count(c.slot.validity, 0, len(valid))
}

func packBits(dst []byte, values []bool) []byte {
	dst = resize(dst, bitmap.Size(len(values)))
	clear(dst)
	for i, v := range values {
		if v {
			dst[i>>3] |= 1 << (i & 7)
		}
	}
	return dst
}

// SetStrings sets the rows to a copy of values. The column is a binary or string
// one of any layout, or holds fixed-width values of just their size.
func (c ColumnBuilder) SetStrings(values []string) { setText(c, values) }

// SetBytes is [ColumnBuilder.SetStrings] for byte slices.
func (c ColumnBuilder) SetBytes(values [][]byte) { setText(c, values) }

func setText[T string | []byte](c ColumnBuilder, values []T) {
	s, slot := c.a.step, c.slot
	var total int64
	suits := s.layout == layoutBinary || s.layout == layoutView || s.layout == layoutFixed
	for _, v := range values {
		total += int64(len(v))
		suits = suits && (s.layout != layoutFixed || len(v) == s.width)
	}
	c.begin(len(values))
	if !suits {
		c.refuse("strings or bytes that do not fit it")
		return
	}
	if total > maxSize || total > math.MaxInt32 && s.width != 8 && s.layout != layoutFixed {
		slot.err = invalid("%v column cannot address %d bytes", s.kind, total).in(s)
		return
	}
	data := resize(slot.data, int(total))[:0]
	switch s.layout {
	case layoutBinary:
		slot.values = resize(slot.values, (len(values)+1)*s.width)
		putInteger(slot.values, s.width, 0, 0)
		for i, v := range values {
			data = append(data, v...)
			putInteger(slot.values, s.width, i+1, int64(len(data)))
		}
		c.a.values, c.a.data = slot.values, data
	case layoutView:
		slot.values = resize(slot.values, len(values)*viewSize)
		for i, v := range values {
			putView((*viewEntry)(slot.values[i*viewSize:]), v, len(data))
			if len(v) > inlineSize {
				data = append(data, v...)
			}
		}
		slot.variadic = append(slot.variadic[:0], data)
		c.a.values, c.a.variadic = slot.values, slot.variadic
	default:
		for _, v := range values {
			data = append(data, v...)
		}
		c.a.values = data
	}
	slot.data = data
}

// SetBuffers sets n rows of any kind from buffers in Arrow's own layout, without
// a copy. They are as [Column.Buffer] numbers them, with any that are left out
// empty, and hold offset rows before the first. nulls may be -1 to have them
// counted for each batch.
func (c ColumnBuilder) SetBuffers(n, offset, nulls int, buffers ...[]byte) {
	a, s := c.a, c.a.step
	c.slot.validRows = 0
	c.begin(n)
	c.slot.countsNulls = nulls < 0
	c.slot.borrowed = true
	a.offset, a.nulls = offset, nulls
	if s.hasValidity && len(buffers) > 0 {
		a.validity = buffers[0]
	}
	if s.buffers > 0 && len(buffers) > 1 {
		a.values = buffers[1]
	}
	if s.buffers > 1 && len(buffers) > 2 {
		a.data = buffers[2]
	} else if s.layout == layoutView && len(buffers) > 2 {
		clear(c.slot.variadic)
		c.slot.variadic = append(c.slot.variadic[:0], buffers[2:]...)
		a.variadic = c.slot.variadic
	}
}
