// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package escape makes text from the data safe to print.
package escape

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// disruptive reports whether r can move the cursor, start a terminal command or
// reorder the text around it. Every such rune fits in four hexadecimal digits.
func disruptive(r rune) bool {
	if r < 0xA0 {
		return r < ' ' || r >= 0x7F
	}
	return r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// Terminal returns s on one line, with disruptive characters as \n or \u001b, and
// bytes that are not UTF-8 as \xff. Applying it twice changes nothing more.
func Terminal(s string) string { return string(AppendTerminal(nil, s)) }

// AppendTerminal appends what [Terminal] returns.
func AppendTerminal(dst []byte, s string) []byte { return appendEscaped(dst, s, false) }

// AppendJSON appends s as a JSON string that is also safe on a terminal. JSON has
// no bytes that are not UTF-8, so each becomes four characters, such as \xff.
func AppendJSON(dst []byte, s string) []byte {
	return append(appendEscaped(append(dst, '"'), s, true), '"')
}

// JSON is a string that marshals as [AppendJSON] spells it.
type JSON string

// MarshalJSON never fails.
func (s JSON) MarshalJSON() ([]byte, error) { return AppendJSON(nil, string(s)), nil }

func appendEscaped(dst []byte, s string, json bool) []byte {
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			if json {
				dst = append(dst, '\\')
			}
			dst = fmt.Appendf(dst, `\x%02x`, s[0])
		case json && (r == '"' || r == '\\'):
			dst = append(dst, '\\', s[0])
		case !disruptive(r):
			dst = append(dst, s[:size]...)
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\r':
			dst = append(dst, `\r`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		default:
			dst = fmt.Appendf(dst, `\u%04x`, r)
		}
		s = s[size:]
	}
	return dst
}
