// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Views are compacted in one of two ways. Text that lies in order stays where it is, and each
// data buffer is trimmed to it. Any other is packed into a copy. Both empty the views of nulls,
// which may hold text of their own.

func (f *flattener) views(c Column) *Error {
	if f.goesWhole(c, c.a.values, viewSize) {
		f.wholeViews(c)
		return nil
	}
	start := f.mark()
	views := f.rewrite(c.n*viewSize, c.a.step.hint)
	if f.trimmer.rewrite(views, c) {
		if !f.rewindToWhole(start, c, f.trimmer.size()) {
			f.addTrimmedText(c)
		}
		return nil
	}

	mem.Copy(views, c.slots())
	p := newPacker()
	defer p.free()
	if err := p.addViews(views, c, []extent{{to: c.n}}); err != nil {
		return err
	}
	size := p.pack()
	if size > maxSize {
		return unsupported("the text is too large for this host's address space").in(c.a.step)
	}
	if !f.rewindToWhole(start, c, size) {
		f.addPackedText(c, p, views, f.arena.Take(int(size)))
	}
	return nil
}

// rewindToWhole adds c's own buffers in place of what was added since start, if its rows use all
// of their text and there is nothing else to drop. That spares a copy, and gives arrow-go's bytes.
func (f *flattener) rewindToWhole(start mark, c Column, used int64) bool {
	var held int64
	for _, b := range c.a.variadic {
		held += int64(len(b))
	}
	if used < held || f.compact && c.a.nulls > 0 {
		return false
	}
	f.rewind(start)
	f.wholeViews(c)
	return true
}

func (f *flattener) wholeViews(c Column) {
	f.addSlots(c, c.a.values, viewSize, mem.Pad8)
	f.variadic = append(f.variadic, int64(len(c.a.variadic)))
	for _, b := range c.a.variadic {
		f.segments = append(f.segments, textSegment(b))
	}
}

func textSegment(text []byte) segment {
	return segment{bytes: text, size: len(text), hint: textHint, framed: true}
}

func (f *flattener) addTrimmedText(c Column) {
	f.variadic = append(f.variadic, int64(len(f.trimmer.order)))
	for _, buffer := range f.trimmer.order {
		used := f.trimmer.used[buffer]
		f.segments = append(f.segments, textSegment(c.a.variadic[buffer][used.from:used.to]))
	}
}

// addPackedText copies what p has packed to text, and points the views there. It adds text as
// one data buffer, or as several if a view could not reach all of it.
func (f *flattener) addPackedText(c Column, p *packer, views, text []byte) {
	uses := p.uses
	buffers, start, end := 0, 0, 0
	endBuffer := func() {
		s := textSegment(text[start:end])
		s.own = true
		f.segments = append(f.segments, s)
		buffers++
		start = end
	}
	for _, used := range p.used {
		source, part := used.split()
		if part.len() > math.MaxInt32-(end-start) {
			endBuffer()
		}
		mem.Copy(text[end:], c.a.variadic[source][part.from:part.to])
		end += part.len()
		for ; len(uses) > 0 && uses[0].from < int64(end); uses = uses[1:] {
			placeView((*viewEntry)(views[uses[0].row*viewSize:]), buffers, int(uses[0].from)-start)
		}
	}
	endBuffer()
	f.variadic = append(f.variadic, int64(buffers))
}
