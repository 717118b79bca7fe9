// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// Views are compacted in one of two ways. Text that lies in order stays where it is, and each
// data buffer is trimmed to it. Any other is packed into a copy. Both empty the views of nulls,
// which may hold text of their own.

func (f *Flattener) views(c Column) *Error {
	if f.goesWhole(c, c.a.Values, ViewSize) {
		f.wholeViews(c)
		return nil
	}
	start := f.mark()
	views := f.rewrite(c.n*ViewSize, c.a.Step.Hint)
	if f.trimmer.rewrite(views, c) {
		if !f.rewindToWhole(start, c, f.trimmer.size()) {
			f.addTrimmedText(c)
		}
		return nil
	}

	mem.Copy(views, c.Slots())
	p := newPacker()
	defer p.free()
	if err := p.addViews(views, c, []Extent{{To: c.n}}); err != nil {
		return err
	}
	size := p.pack()
	if size > MaxSize {
		return unsupported("the text is too large for this host's address space").in(c.a.Step)
	}
	if !f.rewindToWhole(start, c, size) {
		f.addPackedText(c, p, views, f.Arena.Take(int(size)))
	}
	return nil
}

// rewindToWhole adds c's own buffers in place of what was added since start, if its rows use all
// of their text and there is nothing else to drop. That spares a copy, and gives arrow-go's bytes.
func (f *Flattener) rewindToWhole(start mark, c Column, used int64) bool {
	var held int64
	for _, b := range c.a.Variadic {
		held += int64(len(b))
	}
	if used < held || f.Compact && c.a.Nulls > 0 {
		return false
	}
	f.rewind(start)
	f.wholeViews(c)
	return true
}

func (f *Flattener) wholeViews(c Column) {
	f.addSlots(c, c.a.Values, ViewSize, mem.Pad8)
	f.variadic = append(f.variadic, int64(len(c.a.Variadic)))
	for _, b := range c.a.Variadic {
		f.segments = append(f.segments, textSegment(b))
	}
}

func textSegment(text []byte) Segment {
	return Segment{Bytes: text, Size: len(text), Hint: textHint, Framed: true}
}

func (f *Flattener) addTrimmedText(c Column) {
	f.variadic = append(f.variadic, int64(len(f.trimmer.order)))
	for _, buffer := range f.trimmer.order {
		used := f.trimmer.used[buffer]
		f.segments = append(f.segments, textSegment(c.a.Variadic[buffer][used.from:used.to]))
	}
}

// addPackedText copies what p has packed to text, and points the views there. It adds text as
// one data buffer, or as several if a view could not reach all of it.
func (f *Flattener) addPackedText(c Column, p *packer, views, text []byte) {
	uses := p.uses
	buffers, start, end := 0, 0, 0
	endBuffer := func() {
		s := textSegment(text[start:end])
		s.Own = true
		f.segments = append(f.segments, s)
		buffers++
		start = end
	}
	for _, used := range p.used {
		source, part := used.split()
		if part.Len() > math.MaxInt32-(end-start) {
			endBuffer()
		}
		mem.Copy(text[end:], c.a.Variadic[source][part.From:part.To])
		end += part.Len()
		for ; len(uses) > 0 && uses[0].from < int64(end); uses = uses[1:] {
			ViewAt(views, uses[0].row).setPlace(buffers, int(uses[0].from)-start)
		}
	}
	endBuffer()
	f.variadic = append(f.variadic, int64(buffers))
}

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
	t.used = slices.Grow(t.used[:0], len(c.a.Variadic))[:len(c.a.Variadic)]
	clear(t.used)
	src := c.Slots()
	var validity []byte
	if c.a.Nulls != 0 {
		validity = c.a.Validity
	}
	run := scan.TextRun{Buffer: noBuffer}
	row := run.Follow(dst, src, validity, c.offset)
	if run.End != 0 {
		return false // a view does point there
	}
	for row < c.n {
		buffer, start := c.a.viewAt(c.offset + row).place()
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
		row += run.Follow(dst[row*ViewSize:], src[row*ViewSize:], validity, c.offset+row)
		if run.End > uint64(min(len(c.a.Variadic[buffer]), math.MaxInt32)) {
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
