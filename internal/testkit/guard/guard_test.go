// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package guard

import (
	"runtime/debug"
	"testing"
	"unsafe"
)

var sink byte

// faults reports whether reading the byte at index i of b, in bounds or not, faults.
func faults(b []byte, i int) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	sink = *(*byte)(unsafe.Add(unsafe.Pointer(&b[0]), i))
	return false
}

func TestOneByteTooFarFaults(t *testing.T) {
	const n = 100
	region := New(t, n)
	if b := region.Slice(Before, n); !faults(b, -1) || faults(b, 0) {
		t.Error("no guard page directly before the slice")
	}
	if b := region.Slice(After, n); !faults(b, n) || faults(b, n-1) {
		t.Error("no guard page directly after the slice")
	}
}
