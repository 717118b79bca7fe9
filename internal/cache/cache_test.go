// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package cache

import "testing"

func TestFloodStaysWithinBounds(t *testing.T) {
	for _, size := range []int{10, 1 << 20} {
		var c Cache[int, int]
		for i := range 10 * MaxEntries {
			c.Put(i/2, i, size)
			if got, ok := c.Get(i / 2); i%2 == 1 && (!ok || got != i) {
				t.Fatalf("entry %d reads %d, %v", i, got, ok)
			}
		}
		if want := min(MaxEntries, MaxBytes/size); len(c.entries) != want || c.bytes != want*size {
			t.Errorf("%d entries of %d bytes in all, want %d", len(c.entries), c.bytes, want)
		}
		c.Put(-1, 0, MaxBytes)
		if _, ok := c.Get(-1); ok {
			t.Error("an entry as large as the cache was kept")
		}
	}
}

func TestKeysSeenOnceEvictNothing(t *testing.T) {
	var c Cache[int, int]
	for i := range 10 * MaxEntries {
		c.Put(i, i, 1)
	}
	for i := range MaxEntries {
		if got, ok := c.Get(i); !ok || got != i {
			t.Fatalf("entry %d reads %d, %v", i, got, ok)
		}
	}
}
