// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"unicode/utf8"

	"github.com/arrowwire/arrowwire/internal/bitmap"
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

// splitsRune reports whether a cut before valid[i] falls inside a character.
func splitsRune(valid []byte, i int) bool { return i < len(valid) && !utf8.RuneStart(valid[i]) }

func (a *array) checkText() *Error {
	width := a.step.width
	first := integer(a.values, width, a.offset)
	text := a.data[first:integer(a.values, width, a.offset+a.length)]
	if scan.ASCII(text) {
		return nil
	}
	valid := utf8.Valid(text)
	for i := 1; valid && i < a.length; i++ {
		valid = !splitsRune(text, int(integer(a.values, width, a.offset+i)-first))
	}
	// The fault may lie under a null, where anything is allowed.
	for c, i := a.column(), 0; !valid && i < a.length; i++ {
		if !c.IsNull(i) && !utf8.Valid(c.Bytes(i)) {
			return errUTF8(i)
		}
	}
	return nil
}

// checkViewContents reads each data buffer once, not once for each of the views
// that may share it, unless the buffer holds bytes that are not text.
func (a *array) checkViewContents() *Error {
	isText, allValid, budget := a.step.kind.isText(), true, int64(1<<20)
	for _, b := range a.variadic {
		allValid = allValid && (!isText || scan.ASCII(b) || utf8.Valid(b))
		budget += 64 * int64(len(b))
	}
	for c, i := a.column(), 0; i < a.length; i++ {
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
		case !isText:
		case !inline && allValid:
			buffer, start := a.variadic[le.Uint32(v[8:])], int(le.Uint32(v[12:]))
			if splitsRune(buffer, start) || splitsRune(buffer, start+len(value)) {
				return errUTF8(i)
			}
		case !utf8.Valid(value):
			return errUTF8(i)
		case !inline:
			if budget -= int64(len(value)); budget < 0 {
				return unsupported("views overlap too much to check, in data buffers that are not all UTF-8")
			}
		}
	}
	return nil
}

func (a *array) checkUnionOrder() *Error {
	var last [128]int32
	for i := range a.length {
		child, row, _ := a.member(a.offset + i)
		if int32(row) < last[child] {
			return invalid("union offset of row %d decreases (%d after %d)", i, row, last[child])
		}
		last[child] = int32(row)
	}
	return nil
}
