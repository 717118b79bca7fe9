// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/number"
	"github.com/arrowwire/arrowwire/wire"
)

// This file orders the keys of a map as they will be stored. Two that differ in Go, such as
// one instant in two zones, may be the same there.

// keySorter writes the keys of one map to a column of its own, and compares them there.
type keySorter struct {
	column *column
	writer writer
	order  []int
	items  []address
}

func (p *encodePlan) keySorter(key *shape, f *wire.Field) (keySorter, *Error) {
	c := p.newColumn(new(plainField(f)))
	w, err := p.writer(key, c)
	return keySorter{column: c, writer: w}, err
}

// plainField returns a field of the same values in the layouts that compareRows knows.
func plainField(f *wire.Field) wire.Field {
	plain := *valuesOf(f)
	plain.Dictionary = wire.Dictionary{}
	if familyOf(plain.Kind) == listFamily {
		plain.Kind = wire.LargeList
		plain.Size = 0
	}
	plain.Children = slices.Clone(plain.Children)
	for i := range plain.Children {
		plain.Children[i] = plainField(&plain.Children[i])
	}
	return plain
}

// sort returns the positions of the keys in order, until the next call.
func (s *keySorter) sort(keys strided) ([]int, *Error) {
	order := countFrom(&s.order, 0, keys.length)
	s.column.clear()
	for block := range slices.Chunk(order, blockRows) {
		items := pick(&s.items, keys, block)
		err := s.writer.write(s.column, items, 0)
		clear(items)
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(s.column.compareRows(a, b), a-b) })
	return order, nil
}

// findTwin returns a sorted key that equals the one before it. NaN equals nothing.
func (s *keySorter) findTwin(order []int) (position int, found bool) {
	for i := 1; i < len(order); i++ {
		if s.column.compareRows(order[i-1], order[i]) == 0 && !s.column.isNaN(order[i]) {
			return order[i], true
		}
	}
	return 0, false
}

// compareRows orders two rows of a column of a plainField. Nulls come first.
func (c *column) compareRows(a, b int) int {
	if c.nulls > 0 && bitmap.At(c.validity, a) != bitmap.At(c.validity, b) {
		return bitmap.At(c.validity, a) - bitmap.At(c.validity, b)
	}
	switch familyOf(c.field.Kind) {
	case nullFamily, unionFamily: // which only an any can fill
		return 0
	case boolFamily:
		return bitmap.At(c.values, a) - bitmap.At(c.values, b)
	case stringFamily:
		return strings.Compare(c.value(a), c.value(b))
	case floatFamily:
		return cmp.Compare(c.float(a), c.float(b))
	case listFamily:
		return c.compareLists(a, b)
	case structFamily:
		for _, child := range c.children {
			if order := child.compareRows(a, b); order != 0 {
				return order
			}
		}
		return 0
	}
	return compareIntegers(c.value(a), c.value(b), isUnsigned(c.field.Kind))
}

func (c *column) compareLists(a, b int) int {
	offsets := mem.Cast[int64](c.values)
	sizeA, sizeB := offsets[a+1]-offsets[a], offsets[b+1]-offsets[b]
	for i := range min(sizeA, sizeB) {
		if order := c.children[0].compareRows(int(offsets[a]+i), int(offsets[b]+i)); order != 0 {
			return order
		}
	}
	return cmp.Compare(sizeA, sizeB)
}

// compareIntegers takes two of the same width, little-endian.
func compareIntegers(a, b string, unsigned bool) int {
	last := len(a) - 1
	if !unsigned && a[last] != b[last] {
		return cmp.Compare(int8(a[last]), int8(b[last]))
	}
	for i := last; i >= 0; i-- {
		if a[i] != b[i] {
			return cmp.Compare(a[i], b[i])
		}
	}
	return 0
}

func (c *column) float(row int) float64 {
	switch c.field.Kind {
	case wire.Float16:
		return number.FromHalf(mem.Cast[uint16](c.values)[row])
	case wire.Float32:
		return float64(mem.Cast[float32](c.values)[row])
	}
	return mem.Cast[float64](c.values)[row]
}

func (c *column) isNaN(row int) bool {
	return familyOf(c.field.Kind) == floatFamily && math.IsNaN(c.float(row))
}
