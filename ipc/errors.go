// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// invalidError matches what both our callers and arrow-go's test for.
type invalidError struct{ error }

func (e invalidError) Unwrap() []error { return []error{e.error, wire.ErrInvalid, arrow.ErrInvalid} }

func invalid(column string, cause error) *wire.Error {
	return &wire.Error{Offset: -1, Batch: -1, Column: column, Err: invalidError{cause}}
}

func invalidf(format string, args ...any) *wire.Error {
	return invalid("", fmt.Errorf(format, args...))
}

// inBatch returns a copy of err that says which batch it is about.
func inBatch(batch int, err *wire.Error) error {
	located := *err
	located.Batch = batch
	return &located
}

func errNoBatch() *wire.Error { return invalidf("there is no batch") }

func errClosed(what string) *wire.Error { return invalidf("the %s is already closed", what) }

// errOtherSchema keeps arrow-go's text, which callers can match in no other way.
var errOtherSchema error = invalidError{errors.New("arrow/ipc: tried to write record batch with different schema")}

// adapt makes a refusal to write match arrow.ErrInvalid too.
func adapt(err error) error {
	if e, ok := errors.AsType[*wire.Error](err); ok && errors.Is(err, wire.ErrInvalid) {
		return &wire.Error{Offset: e.Offset, Batch: e.Batch, Column: e.Column, Err: invalidError{e.Err}}
	}
	return err
}
