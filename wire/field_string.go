// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Fields and schemas are printed in one notation, which errors also use for a type.

// String returns the field on one line and without metadata, such as
//
//	stops: list<item: timestamp(ms, "UTC")> not null
//
// A name that is more than a plain word is quoted, so the text is safe to print.
func (f Field) String() string { return string(f.appendText(nil)) }

func (f *Field) appendText(dst []byte) []byte {
	if isPlainWord(f.Name) {
		dst = append(dst, f.Name...)
	} else {
		dst = strconv.AppendQuote(dst, f.Name)
	}
	dst = f.appendType(append(dst, ": "...))
	if !f.Nullable {
		dst = append(dst, " not null"...)
	}
	return dst
}

func isPlainWord(name string) bool {
	needsQuotes := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return name != "" && !strings.ContainsFunc(name, needsQuotes)
}

func (f *Field) appendType(dst []byte) []byte {
	if !f.encoded() {
		return f.appendValueType(dst)
	}
	dst = f.appendValueType(append(dst, "dictionary("...))
	dst = fmt.Appendf(dst, ", %v indexes", f.Dictionary.Index)
	if f.Dictionary.Ordered {
		dst = append(dst, ", ordered"...)
	}
	return append(dst, ')')
}

func (f *Field) appendValueType(dst []byte) []byte {
	dst = append(dst, f.Kind.String()...)
	switch {
	case f.Kind.isDecimal():
		dst = fmt.Appendf(dst, "(%d, %d)", f.Precision, f.Scale)
	case f.Kind == Timestamp && f.TimeZone != "":
		dst = fmt.Appendf(dst, "(%v, %q)", f.Unit, f.TimeZone)
	case f.Kind.hasUnit():
		dst = fmt.Appendf(dst, "(%v)", f.Unit)
	case f.Kind.hasSize():
		dst = fmt.Appendf(dst, "(%d)", f.Size)
	case f.Kind == Map && f.KeysSorted:
		dst = append(dst, "(sorted)"...)
	case f.Kind.isUnion() && len(f.TypeIDs) > 0:
		dst = fmt.Appendf(dst, "(tags %v)", f.TypeIDs)
	}
	if len(f.Children) > 0 {
		dst = appendFields(dst, f.Children)
	}
	return dst
}

func appendFields(dst []byte, fields []Field) []byte {
	dst = append(dst, '<')
	for i := range fields {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = fields[i].appendText(dst)
	}
	return append(dst, '>')
}
