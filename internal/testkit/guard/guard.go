// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package guard places byte slices against pages that cannot be read or written,
// so that a test crashes when unchecked code goes one byte too far.
package guard

import "testing"

// Region is memory with a guard page at each end. The slices that it returns
// overlap each other, have no spare capacity, and are valid until the test ends.
type Region struct {
	bytes []byte
}

// New maps a region of at least size bytes. It skips the test on a host that
// cannot protect pages.
func New(t testing.TB, size int) Region {
	t.Helper()
	return Region{bytes: mapGuarded(t, size)}
}

// Side says where a slice meets a guard page.
type Side int

// The sides.
const (
	Before Side = iota // the page ends where the slice starts
	After              // the page starts where the slice ends
)

// Sides lists both, for a test to range over.
var Sides = [...]Side{Before, After}

// Slice returns n bytes with a guard page directly on the given side.
func (r Region) Slice(side Side, n int) []byte {
	if side == Before {
		return r.bytes[:n:n]
	}
	return r.bytes[len(r.bytes)-n:]
}

// Copy returns a copy of b with a guard page directly on the given side.
func (r Region) Copy(side Side, b []byte) []byte {
	placed := r.Slice(side, len(b))
	copy(placed, b)
	return placed
}
