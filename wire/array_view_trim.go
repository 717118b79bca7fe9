// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/scan"
)

// viewTrimmer points a slice's views into just the text that they use, without copying
// that. The text must lie in order and with no gap within each buffer, but the views may
// go back and forth between buffers, as arrow-go's builder fills the ends of earlier ones.
//
//	buffer 0   . . . a a a c c .        rows a b c d
//	buffer 1   b b b b d d d . .        use 3 up to 8 of buffer 0, and 0 up to 7 of buffer 1
type viewTrimmer struct {
	used  []usedText // of each buffer
	order []int      // the buffers that have text, as the rewritten views number them
}

// usedText is a part of a buffer.
type usedText struct {
	from, to uint64 // to is zero until a view has text here
	shift    uint64 // as in scan.TextRun
}

// noBuffer makes a run stop at the first view that has text.
const noBuffer = math.MaxUint32

// rewrite fills dst with c's views, and empties those of nulls. It reports whether the
// text is in order, and in range.
func (t *viewTrimmer) rewrite(dst []byte, c Column) bool {
	t.order = t.order[:0]
	t.used = slices.Grow(t.used[:0], len(c.a.variadic))[:len(c.a.variadic)]
	clear(t.used)
	src := c.slots()
	var validity []byte
	if c.a.nulls != 0 {
		validity = c.a.validity
	}
	run := scan.TextRun{Buffer: noBuffer}
	row := run.Follow(dst, src, validity, c.offset)
	if run.End != 0 {
		return false // a view does point there
	}
	for row < c.n {
		buffer, start := viewedPlace(c.a.viewAt(c.offset + row))
		if uint(buffer) >= uint(len(t.used)) || uint(start) > math.MaxInt32 {
			return false
		}
		text, from := &t.used[buffer], uint64(start)
		switch {
		case text.to == 0:
			text.from = from
			text.shift = uint64(len(t.order)) - (uint64(buffer) | from<<32)
			t.order = append(t.order, buffer)
		case from < text.from || from > text.to:
			return false
		}
		run = scan.TextRun{Buffer: uint64(buffer), End: from, Shift: text.shift}
		row += run.Follow(dst[row*viewSize:], src[row*viewSize:], validity, c.offset+row)
		if run.End > uint64(min(len(c.a.variadic[buffer]), math.MaxInt32)) {
			return false
		}
		text.to = max(text.to, run.End)
	}
	return true
}

// size returns the bytes of text that the rewritten views use.
func (t *viewTrimmer) size() (size int64) {
	for _, buffer := range t.order {
		size += int64(t.used[buffer].to - t.used[buffer].from)
	}
	return size
}
