// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "slices"

// swap converts every array from big-endian in place. The table must own its
// bytes, with no two buffers overlapping.
func (t *table) swap() {
	for i := range t.arrays {
		a := &t.arrays[i]
		if a.length == 0 {
			continue
		}
		switch s := a.step; {
		case s.kind == FixedSizeBinary || s.buffers == 0 || s.layout == layoutBool:
		case s.kind == IntervalDayTime:
			reverseEach(a.values, 4)
		case s.kind == IntervalMonthDayNano:
			for v := range slices.Chunk(a.values[:a.length*s.width], s.width) {
				reverseEach(v[:8], 4)
				slices.Reverse(v[8:])
			}
		case s.layout == layoutView:
			for v := range slices.Chunk(a.values[:a.length*viewSize], viewSize) {
				slices.Reverse(v[:4])
				if le.Uint32(v) > inlineSize {
					reverseEach(v[8:], 4)
				}
			}
		default:
			reverseEach(a.values, s.width)
			reverseEach(a.data, int(s.dataWidth))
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
	for i := range p.steps {
		switch s := &p.steps[i]; s.layout {
		case layoutNull, layoutBool, layoutFixed, layoutFixedList, layoutStruct, layoutSparseUnion:
		default:
			return unsupported("offsets and indexes cannot be left big-endian; let the reader convert them").in(s)
		}
	}
	return nil
}
