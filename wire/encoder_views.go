// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"slices"
)

// viewTrimmer points a slice's views into just the text that they use, without copying
// that. The text must lie in order and with no gap within each buffer, but the views may
// go back and forth between buffers, as arrow-go's builder fills the ends of earlier ones.
type viewTrimmer struct {
	used  []usedText // of each buffer
	order []int      // the buffers that have text, as the rewritten views number them
}

// usedText is a part of a buffer. Nothing has checked that the buffer is that long.
type usedText struct {
	from, to uint64 // to is zero until a view has text here
	shift    uint64 // turns a view's place into the new one
}

// A view's place is its second word: a buffer, and above that an offset.
const nowhere = math.MaxUint64

// rewrite fills dst with c's views, and empties those of nulls. It reports whether the
// text is in order.
func (t *viewTrimmer) rewrite(dst []byte, c Column) bool {
	t.order = t.order[:0]
	t.used = slices.Grow(t.used[:0], len(c.a.variadic))[:len(c.a.variadic)]
	clear(t.used)
	var beforeAny usedText
	row := continueViews(dst, c, 0, nowhere, &beforeAny)
	if beforeAny.to != nowhere>>32 {
		return false // a view does point there
	}
	for row < c.n {
		v := c.a.viewAt(c.offset + row)
		buffer, start := viewedPlace(v)
		if uint(buffer) >= uint(len(t.used)) || viewedSize(v) > math.MaxInt32 || uint(start) > math.MaxInt32 {
			return false
		}
		place, text := le.Uint64(v[8:]), &t.used[buffer]
		switch {
		case text.to == 0:
			*text = usedText{from: uint64(start), shift: uint64(len(t.order)) - place}
			t.order = append(t.order, buffer)
		case uint64(start) < text.from || uint64(start) > text.to:
			return false
		}
		row = continueViews(dst, c, row, place, text)
	}
	return true
}

// continueViews rewrites views from the given row on, for as long as each one's text starts
// where the last one's ended, and the first at next. It returns the row where that stops.
// Nulls and inline values fall at random, so it masks where it would otherwise branch.
func continueViews(dst []byte, c Column, row int, next uint64, text *usedText) int {
	src, validity, hasNulls := c.slots(), c.a.validity, c.a.nulls != 0
	to, shift := next>>32, text.shift
	for ; row < c.n; row++ {
		v := (*viewEntry)(src[row*viewSize:])
		head, place := le.Uint64(v[:]), le.Uint64(v[8:])
		if hasNulls {
			bit := c.offset + row
			valid := -uint64(validity[bit>>3] >> (bit & 7) & 1)
			head &= valid
			place &= valid
		}
		size := uint64(uint32(head))
		hasText := uint64(int64(inlineSize-size) >> 63)
		if (place^next)&hasText != 0 {
			break
		}
		size &= hasText
		to += size
		next += size << 32
		out := (*viewEntry)(dst[row*viewSize:])
		le.PutUint64(out[:], head)
		le.PutUint64(out[8:], place+shift&hasText)
	}
	text.to = max(text.to, to)
	return row
}
