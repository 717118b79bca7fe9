// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/arrowwire/arrowwire/wire"
)

// Wrap puts context before err, in place of the library's own name.
func Wrap(context string, err error) error {
	if err == nil {
		return nil
	}
	return &wrapped{context: context, err: err}
}

type wrapped struct {
	context string
	err     error
}

func (w *wrapped) Unwrap() error { return w.err }
func (w *wrapped) Error() string {
	return w.context + ": " + strings.TrimPrefix(w.err.Error(), "arrowwire: ")
}

// IsDamage reports whether err blames the data, as a [wire.Salvager] defines that.
func IsDamage(err error) bool {
	return errors.Is(err, wire.ErrInvalid) || errors.Is(err, wire.ErrTruncated) || errors.Is(err, wire.ErrUnsupported)
}

// salvageMayHelp reports whether err says that a file is cut or corrupt.
func salvageMayHelp(err error) bool {
	located, ok := errors.AsType[*wire.Error](err)
	isCorrupt := ok && located.Offset >= 0 && errors.Is(err, wire.ErrInvalid) // a wrong request has no offset
	return isCorrupt || errors.Is(err, wire.ErrTruncated)
}

// suggestSalvage adds advice to an error of a file, if the advice may help.
func suggestSalvage(err error) error {
	if !salvageMayHelp(err) {
		return err
	}
	return fmt.Errorf("%w (convert --salvage keeps any whole batches)", err)
}
