// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !unix

package guard

import "testing"

func mapGuarded(t testing.TB, _ int) []byte {
	t.Skip("guard pages need mmap")
	return nil
}
