// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/scan"
)

// checkFull verifies the rules that no accessor depends on. The bounds are
// verified already.
func (t *table) checkFull() *Error {
	for i := range t.arrays {
		a := &t.arrays[i]
		if a.length == 0 {
			continue
		}
		var err *Error
		if len(a.validity) >= bitmap.Size(a.offset+a.length) {
			if nulls := a.length - bitmap.Count(a.validity, a.offset, a.length); nulls != a.nulls {
				return invalid("null count disagrees with the bitmap: %d declared, %d found", a.nulls, nulls).in(a.step)
			}
		}
		switch s := a.step; {
		case s.layout == layoutView:
			err = a.checkViewContents()
		case s.layout == layoutDenseUnion:
			err = a.checkUnionOrder()
		case s.kind.isText():
			err = a.checkText()
		}
		if err != nil {
			return err.in(a.step)
		}
	}
	return nil
}

func errUTF8(row int) *Error { return invalid("invalid UTF-8 in row %d", row) }

func (a *array) checkText() *Error {
	if a.textIsValid() {
		return nil
	}
	// The fault may lie under a null, where anything is allowed.
	c := a.column()
	for i := range a.length {
		if !c.IsNull(i) && !utf8.Valid(c.Bytes(i)) {
			return errUTF8(i)
		}
	}
	return nil
}

// textIsValid reports whether every row is UTF-8, null or not.
func (a *array) textIsValid() bool {
	width := a.step.width
	data := a.data[:integer(a.values, width, a.offset+a.length)]
	valid, ascii := scan.UTF8(data[integer(a.values, width, a.offset):])
	switch {
	case ascii || !valid:
		return valid
	case width == 4:
		return scan.WholeRunes(data, mem.Cast[int32](a.column().slots()))
	}
	return scan.WholeRunes(data, mem.Cast[int64](a.column().slots()))
}

// checkViewContents reads each data buffer once, not once for each of the views
// that may share it, unless the buffer holds bytes that are not text.
func (a *array) checkViewContents() *Error {
	views := a.column().slots()
	if !a.step.kind.isText() {
		if scan.InlineViewsPadded(views) && scan.ViewsPrefixed(views, a.variadic) {
			return nil
		}
		return a.checkEachView(false)
	}
	longViewsAreSound := scan.ViewsPrefixed
	for _, buffer := range a.variadic {
		valid, ascii := scan.UTF8(buffer)
		if !valid {
			return a.checkEachView(false)
		}
		if !ascii {
			longViewsAreSound = scan.ViewsOfWholeRunes
		}
	}
	if scan.InlineViewsUTF8(views) && longViewsAreSound(views, a.variadic) {
		return nil
	}
	return a.checkEachView(true)
}

// checkEachView checks the rows that are not null, one by one.
func (a *array) checkEachView(buffersAreText bool) *Error {
	budget := int64(1 << 20) // for reading long values, of which many may share their bytes
	for _, buffer := range a.variadic {
		budget += 64 * int64(len(buffer))
	}
	c := a.column()
	for i := range a.length {
		if c.IsNull(i) {
			continue
		}
		v := a.viewAt(a.offset + i)
		value, _ := a.viewed(v)
		inline := len(value) <= inlineSize
		switch {
		case inline && !bytes.Equal(v[4+len(value):], zeros[len(value):inlineSize]):
			return invalid("view %d is not padded with zeros", i)
		case !inline && le.Uint32(v[4:]) != le.Uint32(value):
			return invalid("view %d has a prefix that differs from its value", i)
		case !a.step.kind.isText():
		case !inline && buffersAreText:
			if !scan.ViewsOfWholeRunes(v[:], a.variadic) {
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

func (a *array) checkUnionOrder() *Error {
	var lastOfTag [256]int32
	tags, rows := a.denseMembers()
	for i, tag := range tags {
		if rows[i] < lastOfTag[tag] {
			return invalid("union offset of row %d decreases (%d after %d)", i, rows[i], lastOfTag[tag])
		}
		lastOfTag[tag] = rows[i]
	}
	return nil
}
