// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"reflect"
	"sync"
)

// pools has a *sync.Pool for each type of Reader and of Writer, so that [Read] and [Write]
// start warm. A program has only so many types, and the collector empties an unused pool.
//
// They serve every tenant. That is sound because an idle one holds no source, destination,
// row or dictionary. Decoded values own their memory. A writer's buffers keep old bytes, but
// only past their length, and each byte is written before it is sent. A reader keeps the
// last schema, which never changes, and is used again only for one that matches.
var pools sync.Map

func poolOf[V any]() *sync.Pool {
	key := reflect.TypeFor[V]()
	pool, ok := pools.Load(key)
	if !ok {
		pool, _ = pools.LoadOrStore(key, new(sync.Pool))
	}
	return pool.(*sync.Pool)
}
