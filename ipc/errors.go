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

// errOtherSchema says how the schema of a batch differs from the writer's. It starts with
// arrow-go's text, which callers can match in no other way.
func errOtherSchema(want, got *arrow.Schema) error {
	return invalidError{errors.New("arrow/ipc: tried to write record batch with different schema: " + schemaDifference(want, got))}
}

func schemaDifference(want, got *arrow.Schema) string {
	if got == nil {
		return "the batch has none"
	}
	for i := range min(want.NumFields(), got.NumFields()) {
		if w, g := want.Field(i), got.Field(i); !w.Equal(g) {
			return fmt.Sprintf("column %q %s", w.Name, fieldDifference(w, g))
		}
	}
	switch {
	case got.NumFields() < want.NumFields():
		return fmt.Sprintf("column %q is missing", want.Field(got.NumFields()).Name)
	case got.NumFields() > want.NumFields():
		return fmt.Sprintf("column %q is not expected", got.Field(want.NumFields()).Name)
	}
	return "the byte order differs"
}

// fieldDifference goes on from the name of a field that is not as it should be.
func fieldDifference(want, got arrow.Field) string {
	switch {
	case got.Name != want.Name:
		return fmt.Sprintf("is named %q in the batch", got.Name)
	case got.Nullable && !want.Nullable:
		return "is nullable in the batch, and not in the writer's schema"
	case want.Nullable && !got.Nullable:
		return "is nullable in the writer's schema, and not in the batch"
	case !got.Metadata.Equal(want.Metadata):
		return fmt.Sprintf("has the metadata %v in the batch, not %v", got.Metadata, want.Metadata)
	}
	wantNested, _ := want.Type.(arrow.NestedType)
	gotNested, _ := got.Type.(arrow.NestedType)
	if wantNested != nil && gotNested != nil && want.Type.ID() == got.Type.ID() && wantNested.NumFields() == gotNested.NumFields() {
		children := gotNested.Fields()
		for i, child := range wantNested.Fields() {
			if !child.Equal(children[i]) {
				return fmt.Sprintf("has a field %q that %s", child.Name, fieldDifference(child, children[i]))
			}
		}
	}
	return fmt.Sprintf("has the type %q in the batch, not %q", got.Type, want.Type)
}

// adapt makes a refusal to write match arrow.ErrInvalid too.
func adapt(err error) error {
	if e, ok := errors.AsType[*wire.Error](err); ok && errors.Is(err, wire.ErrInvalid) {
		return &wire.Error{Offset: e.Offset, Batch: e.Batch, Column: e.Column, Err: invalidError{e.Err}}
	}
	return err
}
