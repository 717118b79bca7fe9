// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// Error says what could not be converted, and why.
type Error struct {
	// Row counts from the start of the batch or slice, or of all that a [Reader] has
	// read or a [Writer] has taken. It is -1 if no single row is at fault.
	Row int
	// Column is the dotted path of the column, or empty.
	Column string
	// Field is the dotted path of the Go field, from the name of the row's type.
	Field string
	// Err is the cause. It matches [wire.ErrUnsupported] for a type or tag that does
	// not map, [wire.ErrInvalid] for a missing column or a value that does not
	// convert, or [wire.ErrLimit]. It also wraps any error of a type's own method.
	Err error
}

// Error returns the place and the cause. Names and values from the data are quoted.
func (e *Error) Error() string {
	var place []string
	if e.Row != noRow {
		place = append(place, "row "+strconv.Itoa(e.Row))
	}
	if e.Column != "" {
		place = append(place, "column "+strconv.Quote(e.Column))
	}
	if e.Field != "" {
		place = append(place, "field "+e.Field)
	}
	if len(place) == 0 {
		return "arrowwire: " + e.Err.Error()
	}
	return "arrowwire: " + strings.Join(place, ", ") + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

const noRow = -1

// cause is a message that matches other errors without repeating their text.
type cause struct {
	text    string
	matches []error
}

func (c *cause) Error() string   { return c.text }
func (c *cause) Unwrap() []error { return c.matches }

func newError(row int, text string, matches ...error) *Error {
	return &Error{Row: row, Err: &cause{text: text, matches: matches}}
}

// invalid blames one of the rows that a reader or writer was given. As the error
// rises, each caller replaces that with the row of its own that led there.
func invalid(row int, format string, args ...any) *Error {
	return newError(row, fmt.Sprintf(format, args...), wire.ErrInvalid)
}

func unsupported(format string, args ...any) *Error {
	return newError(noRow, fmt.Sprintf(format, args...), wire.ErrUnsupported)
}

// failed wraps the error of a type's own method, whose text may hold the data's.
func failed(method string, err error) *Error {
	return newError(noRow, method+" failed: "+quote(err.Error()), wire.ErrInvalid, err)
}

// clone returns an error that its caller may change.
func (e *Error) clone() *Error { return new(*e) }

// under puts a parent's names before those that the error has.
func (e *Error) under(column, field string) *Error {
	e.Column = joinPath(column, e.Column)
	e.Field = joinPath(field, e.Field)
	return e
}

func joinPath(parent, child string) string {
	if parent == "" || child == "" {
		return parent + child
	}
	return parent + "." + child
}

// at blames another row.
func (e *Error) at(row int) *Error {
	e.Row = row
	return e
}

// after accounts for rows that came before those which the error counts from.
func (e *Error) after(rows int) *Error {
	if e.Row != noRow {
		e.Row += rows
	}
	return e
}

// quote returns the start of a value from the data, fit to print.
func quote(value string) string {
	const most = 200
	if len(value) > most {
		return strconv.Quote(value[:most]) + "..."
	}
	return strconv.Quote(value)
}

// fromWire restates wire's refusal of a schema.
func fromWire(err error) *Error {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return &Error{Row: noRow, Column: refusal.Column, Err: refusal.Err}
	}
	return &Error{Row: noRow, Err: err}
}

// fromColumnar restates a fault in a batch's offsets or indexes, which may be nil.
func fromColumnar(err *columnar.Error) *Error {
	if err == nil {
		return nil
	}
	return newError(err.Row, err.Text, wire.ErrInvalid)
}
