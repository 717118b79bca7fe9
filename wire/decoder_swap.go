// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/columnar"
)

// Input from a big-endian host is converted once it has been unpacked, unless the caller keeps its order.

// swapBytes converts every array from big-endian in place. The table must own its
// bytes, with no two buffers overlapping.
func swapBytes(t *columnar.Table) {
	for i := range t.Arrays {
		a := &t.Arrays[i]
		if a.Length == 0 {
			continue
		}
		s, kind := a.Step, fieldOf(a.Step).Kind
		if s.Layout == columnar.LayoutDictionary {
			kind = fieldOf(s).Dictionary.Index
		}
		switch {
		case kind == FixedSizeBinary || s.Buffers == 0 || s.Layout == columnar.LayoutBool:
		case kind == IntervalDayTime:
			reverseEach(a.Values, 4)
		case kind == IntervalMonthDayNano:
			for v := range slices.Chunk(a.Values[:a.Length*s.Width], s.Width) {
				reverseEach(v[:8], 4)
				slices.Reverse(v[8:])
			}
		case s.Layout == columnar.LayoutView:
			for v := range slices.Chunk(a.Values[:a.Length*columnar.ViewSize], columnar.ViewSize) {
				slices.Reverse(v[:4])
				if le.Uint32(v) > columnar.InlineSize {
					reverseEach(v[8:], 4)
				}
			}
		default:
			reverseEach(a.Values, s.Width)
			reverseEach(a.Data, int(s.DataWidth))
		}
	}
}

func reverseEach(b []byte, width int) {
	for ; width > 1 && len(b) >= width; b = b[width:] {
		slices.Reverse(b[:width])
	}
}

// checkForeignOrder refuses the layouts that cannot be followed while their
// bytes are big-endian.
func (p *plan) checkForeignOrder() *Error {
	for i := range p.Steps {
		switch s := &p.Steps[i]; s.Layout {
		case columnar.LayoutNull, columnar.LayoutBool, columnar.LayoutFixed, columnar.LayoutFixedList, columnar.LayoutStruct, columnar.LayoutSparseUnion:
		default:
			return unsupported("offsets and indexes cannot be left big-endian; let the reader convert them").in(s)
		}
	}
	return nil
}
