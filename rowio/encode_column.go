// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// buffer is bytes that grow, and are aligned for any number.
type buffer []byte

// extend adds n bytes, which hold whatever they last held, and returns them.
func (b *buffer) extend(n int) []byte {
	size := len(*b)
	if n > cap(*b)-size {
		b.grow(n)
	}
	*b = (*b)[:size+n]
	return (*b)[size:]
}

func (b *buffer) grow(n int) {
	grown := alignedBytes(max(len(*b)+n, min(2*cap(*b), math.MaxInt/2), 64))
	*b = grown[:copy(grown, *b)]
}

func (b *buffer) extendZero(n int) []byte {
	added := b.extend(n)
	clear(added)
	return added
}

// extendBits adds zeros until there are n bits, and returns all of them.
func (b *buffer) extendBits(n int) []byte {
	b.extendZero((n+7)/8 - len(*b))
	return *b
}

// extend is [buffer.extend] for numbers.
func extend[T wire.Number](b *buffer, n int) []T { return asNumbers[T](b.extend(n * int(sizeOf[T]()))) }

// putInteger sets integer i of some that are width bytes each, to a value that fits.
func putInteger(b []byte, width, i, value int) {
	switch width {
	case 1:
		b[i] = byte(value)
	case 2:
		binary.LittleEndian.PutUint16(b[2*i:], uint16(value))
	case 4:
		binary.LittleEndian.PutUint32(b[4*i:], uint32(value))
	default:
		binary.LittleEndian.PutUint64(b[8*i:], uint64(value))
	}
}

// maxInteger returns the largest value that both an int and an integer of a width hold.
func maxInteger(width int, unsigned bool) int {
	return int(min(uint64(math.MaxUint64)>>(64-8*width+oneIf(!unsigned)), math.MaxInt))
}

// column holds the rows of one field in Arrow's layout, and keeps its memory from
// one batch to the next.
type column struct {
	field *wire.Field
	width int // of a value, an offset, a view or an index

	rows, nulls            int
	validity, values, data buffer
	children               []*column
	dictionary             *dictionary
}

func (p *encodePlan) newColumn(f *wire.Field) *column {
	if hasDictionary(f) {
		return &column{field: f, width: kinds[f.Dictionary.Index].width, dictionary: p.dictionaryOf(f)}
	}
	c := &column{field: f, width: widthOf(f)}
	for i := range f.Children {
		c.children = append(c.children, p.newColumn(&f.Children[i]))
	}
	c.clear()
	return c
}

// newValues returns a column for the values that a field's dictionary would hold.
func (p *encodePlan) newValues(f *wire.Field) *column {
	plain := *f
	plain.Dictionary = wire.Dictionary{}
	plain.Nullable = false
	return p.newColumn(&plain)
}

func (c *column) isNullable() bool {
	if c.field.Kind == wire.RunEndEncoded && c.dictionary == nil {
		return c.field.Nullable && c.children[1].isNullable()
	}
	return c.field.Nullable || c.field.Kind == wire.Null
}

// hasOffsets reports whether the values are one more than the rows, and start at zero.
func (c *column) hasOffsets() bool {
	k := c.field.Kind
	return c.dictionary == nil && (hasStringOffsets(k) || k == wire.List || k == wire.LargeList || k == wire.Map)
}

// usesDictionary reports whether the column or one beneath it has a dictionary.
func (c *column) usesDictionary() bool {
	return c.dictionary != nil || slices.ContainsFunc(c.children, (*column).usesDictionary)
}

// clear drops the rows, and keeps any dictionary.
func (c *column) clear() {
	c.rows = 0
	c.nulls = 0
	c.validity = c.validity[:0]
	c.values = c.values[:0]
	c.data = c.data[:0]
	if c.hasOffsets() {
		c.values.extendZero(c.width)
	}
	for _, child := range c.children {
		child.clear()
	}
}

// addRows counts rows whose values have been written. The nil ones are null, if the
// column has nulls. If not, they lie under a null, and stay as the zeros they are.
func (c *column) addRows(rows []address) {
	if c.field.Nullable {
		validity := c.validity.extendBits(c.rows + len(rows))
		for done := 0; done < len(rows); done += bitsAtOnce {
			some := rows[done:min(done+bitsAtOnce, len(rows))]
			var valid uint64
			for i, row := range some {
				valid |= uint64(oneIf(row != nil)) << (i & 63)
			}
			orBits(validity, c.rows+done, valid)
			c.nulls += len(some) - bits.OnesCount64(valid)
		}
	}
	c.rows += len(rows)
}

// addValid counts n rows whose values have been written, and of which none is null.
func (c *column) addValid(n int) {
	if c.field.Nullable {
		validity, end := c.validity.extendBits(c.rows+n), c.rows+n
		for row := c.rows; row < end; {
			inByte := min(8-row&7, end-row)
			validity[row>>3] |= byte((1<<inByte - 1) << (row & 7))
			row += inByte
		}
	}
	c.rows += n
}

// size returns the bytes that the rows take, apart from dictionaries.
func (c *column) size() int64 {
	size := int64(len(c.validity)) + int64(len(c.values)) + int64(len(c.data))
	for _, child := range c.children {
		size += child.size()
	}
	return size
}

// present gives the builder the rows, without a copy.
func (c *column) present(b wire.ColumnBuilder) {
	if c.dictionary == nil && isView(c.field.Kind) && len(c.data) == 0 {
		b.SetBuffers(c.rows, 0, c.nulls, c.validity, c.values)
	} else {
		b.SetBuffers(c.rows, 0, c.nulls, c.validity, c.values, c.data)
	}
	if c.dictionary != nil {
		c.dictionary.values.present(b.Dictionary())
	}
	for i, child := range c.children {
		child.present(b.Child(i))
	}
}
