// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package cache keeps what was compiled from a schema, within fixed bounds.
package cache

import "sync"

// The bounds of each cache.
const (
	MaxEntries = 256
	MaxBytes   = 16 << 20
)

// Cache is a map that forgets random entries to stay within its bounds, so a
// flood of new keys costs misses and nothing else. It is safe for concurrent
// use, and the zero value is empty.
type Cache[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]entry[V]
	bytes   int
}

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

// Put stores a value that holds on to about the given number of bytes, unless
// it would take more than half of the cache.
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
	// A map's iteration starts at a random place.
	for victim := range c.entries {
		if len(c.entries) < MaxEntries && c.bytes+bytes <= MaxBytes {
			break
		}
		c.remove(victim)
	}
	c.entries[key] = entry[V]{value, bytes}
	c.bytes += bytes
}

func (c *Cache[K, V]) remove(key K) {
	c.bytes -= c.entries[key].bytes
	delete(c.entries, key)
}
