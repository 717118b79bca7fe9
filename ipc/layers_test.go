// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc_test

import (
	"testing"

	"github.com/arrowwire/arrowwire/internal/testkit/layers"
)

func TestNoFileUsesANameFromALaterLayer(t *testing.T) {
	layers.Order{
		{"doc", "errors", "config", "types", "memory", "arrowgo"},
		{"export"},
		{"import"},
		{"message"},
		{"reader", "writer", "bridge"},
	}.Check(t)
}
