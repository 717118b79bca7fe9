// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import "fmt"

// Error is a cause, and the step that has it. The caller adds names and places.
type Error struct {
	Step *Step // or nil
	Text string
	Row  int // which of the listed rows is at fault, for the operations of locate.go

	Unsupported bool  // the data may be valid
	Full        bool  // the rows may be sound, but cannot join those that are there
	Allocating  error // of an [Allocator]; the data is then not at fault
}

func invalid(format string, args ...any) *Error { return &Error{Text: fmt.Sprintf(format, args...)} }

func unsupported(format string, args ...any) *Error {
	return &Error{Text: fmt.Sprintf(format, args...), Unsupported: true}
}

func full(format string, args ...any) *Error {
	return &Error{Text: fmt.Sprintf(format, args...), Full: true}
}

func (e *Error) in(s *Step) *Error {
	e.Step = s
	return e
}

func (e *Error) at(row int) *Error {
	e.Row = row
	return e
}
