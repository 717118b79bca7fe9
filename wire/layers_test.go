// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire_test

import (
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/layers"
)

func TestNoFileUsesANameFromALaterLayer(t *testing.T) {
	layers.Order{
		{"doc", "errors", "config", "kind", "field", "format", "memory"},
		{"schema"},
		{"column", "batch", "builder", "accumulator"},
		{"message"},
		{"decoder"},
		{"encoder"},
		{"reader", "writer", "file"},
	}.Check(t)
}
