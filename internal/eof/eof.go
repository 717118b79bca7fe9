// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package eof keeps a failure from passing for the end of the input.
//
// Only [io.EOF] itself ends a source. An error that wraps it, as that of a dropped
// HTTP connection does, is a failure, and callers who test with [errors.Is] must
// not take it for an end either.
package eof

import (
	"errors"
	"io"
)

// IsBare reports whether err is [io.EOF] itself.
func IsBare(err error) bool { return err == io.EOF } //nolint:errorlint // io.Reader's own rule

// Hide returns an error with the text of err, which [errors.Is] and [errors.As]
// treat as err, except that it does not match [io.EOF]. An error that never did is
// returned as it is.
func Hide(err error) error {
	if !errors.Is(err, io.EOF) {
		return err
	}
	return &hidden{err: err}
}

// hidden has no Unwrap, which would lead errors.Is to io.EOF after all.
type hidden struct{ err error }

func (h *hidden) Error() string        { return h.err.Error() }
func (h *hidden) Is(target error) bool { return !IsBare(target) && errors.Is(h.err, target) }
func (h *hidden) As(target any) bool   { return errors.As(h.err, target) }
