// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import "testing"

// It sets how far beyond the default limit a large batch may expand.
func TestABatchsBytesAreThoseOfItsColumnsAndChildren(t *testing.T) {
	type row struct {
		Items []int64
		Word  string `arrow:",dict"`
	}
	e, err := NewEncoder[row](EncodeConfig{})
	if err != nil {
		t.Fatal(err)
	}
	b, err := e.Encode([]row{{Items: make([]int64, 1000), Word: string(make([]byte, 5000))}})
	if err != nil {
		t.Fatal(err)
	}
	const offsets, items, validity, indexes = 8, 8000, 128, 8
	if got := batchBytes(b); got != offsets+items+validity+indexes {
		t.Errorf("got %d bytes", got)
	}
}
