// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package cache keeps what was compiled from a schema, within fixed bounds.
package cache

import (
	"hash/maphash"
	"sync"
)

// The bounds of each cache.
const (
	MaxEntries = 1024
	MaxBytes   = 16 << 20
)

// Cache is a map that forgets random entries to stay within its bounds. Once full,
// it takes a key only when that is offered again, so a flood of new keys leaves it
// as it was. It is safe for concurrent use, and the zero value is empty.
type Cache[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]entry[V]
	bytes   int
	refused [4 * MaxEntries]uint64 // hashes of keys that were offered once
}

var seed = maphash.MakeSeed()

type entry[V any] struct {
	value V
	bytes int
}

// Get returns the value stored under key.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mu.RLock()
	e, ok := c.entries[key]
	c.mu.RUnlock()
	return e.value, ok
}

// Put stores a value, unless it would take more than half of the cache. The key and
// the value must own all that they point to, and bytes must count the most that the
// two can come to keep alive.
func (c *Cache[K, V]) Put(key K, value V, bytes int) {
	if bytes > MaxBytes/2 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = make(map[K]entry[V])
	}
	c.remove(key)
	if !c.fits(bytes) && !c.offeredBefore(key) {
		return
	}
	// A map's iteration starts at a random place.
	for victim := range c.entries {
		if c.fits(bytes) {
			break
		}
		c.remove(victim)
	}
	c.entries[key] = entry[V]{value: value, bytes: bytes}
	c.bytes += bytes
}

// offeredBefore notes a key in two places, so that no other keeps displacing it.
func (c *Cache[K, V]) offeredBefore(key K) bool {
	hash := maphash.Comparable(seed, key)
	n := uint64(len(c.refused))
	a, b := &c.refused[hash%n], &c.refused[hash/n%n]
	seen := *a == hash || *b == hash
	*a, *b = hash, hash
	return seen
}

func (c *Cache[K, V]) fits(bytes int) bool {
	return len(c.entries) < MaxEntries && c.bytes+bytes <= MaxBytes
}

func (c *Cache[K, V]) remove(key K) {
	c.bytes -= c.entries[key].bytes
	delete(c.entries, key)
}
