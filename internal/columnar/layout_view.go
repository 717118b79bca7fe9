// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// Views hold short values themselves, and point to longer ones in any number of data buffers.
// They may share text, and lie in any order. The view of a null may be anything.
//
//	rows         "short"     "a longer value"
//	values       [5 short]   [14 "a lo" 0 3]        16 bytes each
//	variadic 0   . . . a longer value . .
//
// layout_view_flatten.go finds the text that a slice uses.

// The sizes of a [View], and of the longest value that lies within one.
const (
	ViewSize   = 16
	InlineSize = 12
)

// View stands for one string or binary value:
//
//	size ≤ 12:  size (int32)   the bytes, padded with zeros
//	size > 12:  size (int32)   first 4 bytes   buffer (int32)   offset (int32)
type View [ViewSize]byte

// ViewAt returns view i of a buffer of views.
func ViewAt(views []byte, i int) *View { return (*View)(views[i*ViewSize:]) }

// size returns the length of the value.
func (v *View) size() uint32 { return le.Uint32(v[:]) }

// place returns where the value lies, if it is longer than [InlineSize].
func (v *View) place() (buffer, start int) {
	return int(le.Uint32(v[8:])), int(le.Uint32(v[12:]))
}

func (v *View) setPlace(buffer, start int) {
	le.PutUint64(v[8:], uint64(buffer)|uint64(start)<<32)
}

// PutView makes v the view of a value. If that is longer than [InlineSize], the caller
// puts it at start in the first data buffer.
func PutView[T string | []byte](v *View, value T, start int) {
	*v = View{}
	le.PutUint32(v[:], uint32(len(value)))
	copy(v[4:], value)
	if len(value) > InlineSize {
		v.setPlace(0, start)
	}
}

// In returns the value of a view that [PutView] made, given the first data buffer.
func (v *View) In(data []byte) []byte {
	size := v.size()
	if size <= InlineSize {
		return v[4 : 4+size]
	}
	_, start := v.place()
	return data[start:][:size]
}

// viewAt returns the view in slot i of the values buffer.
func (a *Array) viewAt(i int) *View { return ViewAt(a.Values, i) }

// viewed returns the bytes that a view stands for, if it is in range.
func (a *Array) viewed(v *View) ([]byte, bool) {
	size := v.size()
	if size <= InlineSize {
		return v[4 : 4+size : 4+size], true
	}
	buffer, start := le.Uint32(v[8:]), uint64(le.Uint32(v[12:]))
	end := start + uint64(size)
	if uint(buffer) >= uint(len(a.Variadic)) || end > uint64(len(a.Variadic[buffer])) || end >= 1<<31 {
		return nil, false
	}
	return a.Variadic[buffer][start:end:end], true
}

// checkViews lets the view of a null row be out of range, and reports whether none is.
func (a *Array) checkViews() (allInRange bool, err *Error) {
	c := a.Column()
	if scan.LongViews(c.Slots(), a.Variadic, scan.ToRange) {
		return true, nil
	}
	allInRange = true
	for i := range a.Length {
		_, inRange := a.viewed(a.viewAt(a.Offset + i))
		if !inRange && !c.IsNull(i) {
			return false, errView(i)
		}
		allInRange = allInRange && inRange
	}
	return allInRange, nil
}

func errView(row int) *Error { return invalid("view %d points outside its data buffers", row) }

// ClearNullViews empties the views under nulls, which may hold anything, so
// that following one is safe. The table must own its bytes.
func (t *Table) ClearNullViews() {
	for _, i := range t.Plan.bounded {
		if a := &t.Arrays[i]; a.Step.Layout == LayoutView {
			for row := range a.Length {
				if a.Column().IsNull(row) {
					*a.viewAt(row) = View{}
				}
			}
		}
	}
}

// checkViewContents reads each data buffer once, not once for each of the views
// that may share it, unless the buffer holds bytes that are not text.
func (a *Array) checkViewContents() *Error {
	views, text, depth := a.Column().Slots(), a.Step.Text, scan.ToPrefix
	for i := 0; text && i < len(a.Variadic); i++ {
		valid, ascii := scan.UTF8(a.Variadic[i])
		if !valid {
			return a.checkEachView(false)
		}
		if !ascii {
			depth = scan.ToRunes
		}
	}
	if scan.InlineViews(views, text) && scan.LongViews(views, a.Variadic, depth) {
		return nil
	}
	return a.checkEachView(text)
}

// checkEachView checks the rows that are not null, one by one.
func (a *Array) checkEachView(buffersAreText bool) *Error {
	budget := int64(trustedSize) // for reading long values, of which many may share their bytes
	for _, buffer := range a.Variadic {
		budget += workForEachByte * int64(len(buffer))
	}
	var padding [InlineSize]byte
	c := a.Column()
	for i := range a.Length {
		if c.IsNull(i) {
			continue
		}
		v := a.viewAt(a.Offset + i)
		value, _ := a.viewed(v)
		inline := len(value) <= InlineSize
		switch {
		case inline && !bytes.Equal(v[4+len(value):], padding[len(value):]):
			return invalid("view %d is not padded with zeros", i)
		case !inline && le.Uint32(v[4:]) != le.Uint32(value):
			return invalid("view %d has a prefix that differs from its value", i)
		case !a.Step.Text:
		case !inline && buffersAreText:
			if !scan.LongViews(v[:], a.Variadic, scan.ToRunes) {
				return errUTF8(i)
			}
		case !utf8.Valid(value):
			return errUTF8(i)
		case !inline:
			budget -= int64(len(value))
		}
		if budget < 0 {
			return unsupported("views overlap too much to check, in data buffers that are not all UTF-8")
		}
	}
	return nil
}

// appendViews joins all data buffers into one, so that their number stays fixed.
func (g *concatenation) appendViews(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	views, err := g.reserve(&to.values, rows.rows, ViewSize)
	if err != nil {
		return err
	}
	gather(views, c.Slots(), ViewSize, rows)

	p := newPacker()
	defer p.free()
	if err := p.addViews(views, c, rows.extents); err != nil {
		return err
	}

	base, size := len(to.data.bytes), p.pack()
	if size > int64(math.MaxInt32-base) {
		return errOverflow(s)
	}
	data, err := g.reserve(&to.data, int(size), 1)
	if err != nil {
		return err
	}
	for _, used := range p.used {
		buffer, text := used.split()
		mem.Copy(data, c.a.Variadic[buffer][text.From:text.To])
		data = data[text.Len():]
	}
	for _, use := range p.uses {
		ViewAt(views, use.row).setPlace(0, base+int(use.from))
	}
	return nil
}

// addViews notes the text of some rows of c, whose views have been copied to views. It empties
// the copies of those that are null.
func (p *packer) addViews(views []byte, c Column, rows []Extent) *Error {
	at := 0
	for _, e := range rows {
		for row := e.From; row < e.To; row++ {
			v := ViewAt(views, at)
			if c.IsNull(row) {
				*v = View{}
			} else if v.size() > InlineSize {
				value, ok := c.a.viewed(v)
				if !ok {
					return errView(row).in(c.a.Step)
				}
				buffer, start := v.place()
				p.add(at, itemsIn(buffer, start, len(value)))
			}
			at++
		}
	}
	return nil
}

func (c *comparison) sameViews(a, b Column) bool {
	return every(a.n, func(i int) bool { return c.sameBytes(a.Bytes(i), b.Bytes(i)) })
}
