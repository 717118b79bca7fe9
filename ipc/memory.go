// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// allocator lends wire the memory of the caller's allocator.
type allocator struct {
	custom memory.Allocator
	pooled poolAllocator
}

// choose returns the source of memory that c asks for, which may be a itself.
func (a *allocator) choose(c *Config) wire.Allocator {
	if _, isGo := c.Allocator.(*memory.GoAllocator); !isGo && c.Allocator != nil {
		a.custom = c.Allocator
		return a
	}
	if c.Reuse {
		a.pooled.leanAbove = mem.LeanAbove(smallestLimit(c.Limits), 0)
		return &a.pooled
	}
	return wire.HeapAllocator{}
}

// smallestLimit returns the lower of the limits that an allocator's memory counts against. One
// that is lifted counts as the default.
func smallestLimit(l wire.Limits) int64 {
	smallest := int64(2 << 30)
	for _, limit := range [...]int64{l.BodySize, l.DictionarySize} {
		if limit > 0 {
			smallest = min(smallest, limit)
		}
	}
	return smallest
}

// poolAllocator recycles memory through the pools of mem.
type poolAllocator struct{ leanAbove int }

func (p *poolAllocator) Allocate(size int) ([]byte, wire.Owner, error) {
	if size == 0 {
		return nil, nil, nil
	}
	block := mem.GetWithin(size, p.leanAbove)
	return block.Bytes[:size:size], block, nil
}

// Allocate turns a panic into an error, as that is an allocator's only way to refuse.
func (a *allocator) Allocate(size int) (data []byte, owner wire.Owner, err error) {
	if size == 0 {
		return nil, nil, nil
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("the allocator panicked: %w", eof.Hide(cause))
		default:
			err = fmt.Errorf("the allocator panicked: %v", cause)
		}
	}()
	whole := a.custom.Allocate(mem.Pad64(size))
	return whole[:size:size], memory.NewBufferWithAllocator(whole, a.custom), nil
}

// hold keeps a reader's state through a call that may block, even if another
// goroutine makes the last Release meanwhile. It fails once that is past.
func hold(refs *atomic.Int64) bool {
	for n := refs.Load(); n > 0; n = refs.Load() {
		if refs.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}
