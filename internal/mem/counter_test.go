// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import (
	"sync/atomic"
	"testing"
)

func TestCounterFindsOnlyAnAtomicWithinTheStruct(t *testing.T) {
	type inner struct {
		plain int64
		count atomic.Int64
	}
	type byValue struct {
		_ [3]byte
		inner
	}
	type byPointer struct{ *inner }

	var v byValue
	v.plain = 3
	v.count.Store(7)
	for name, want := range map[string]int64{"count": 7, "plain": -1, "absent": -1} {
		if got := FindCounter[byValue](name).Load(&v); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
	if got := FindCounter[byPointer]("count").Load(&byPointer{inner: &v.inner}); got != -1 {
		t.Errorf("behind a pointer: got %d", got)
	}
}
