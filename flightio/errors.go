// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"fmt"

	"github.com/arrowwire/arrowwire/wire"
)

// refusal is an error of our own, which matches kind.
func refusal(kind error, format string, args ...any) error {
	return &wire.Error{Offset: -1, Batch: -1, Err: fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))}
}
