// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// allocator lends wire the memory of the caller's allocator.
type allocator struct{ custom memory.Allocator }

// choose returns the source of memory that c asks for, which may be a itself.
func (a *allocator) choose(c *Config) wire.Allocator {
	if _, isGo := c.Allocator.(*memory.GoAllocator); !isGo && c.Allocator != nil {
		a.custom = c.Allocator
		return a
	}
	if c.Reuse {
		return poolAllocator{}
	}
	return wire.HeapAllocator{}
}

type poolAllocator struct{}

func (poolAllocator) Allocate(size int) ([]byte, wire.Owner, error) {
	if size == 0 {
		return nil, nil, nil
	}
	block := mem.Get(size)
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
			err = fmt.Errorf("the allocator panicked: %w", cause)
		default:
			err = fmt.Errorf("the allocator panicked: %v", cause)
		}
	}()
	whole := a.custom.Allocate(mem.Pad64(size))
	return whole[:size:size], memory.NewBufferWithAllocator(whole, a.custom), nil
}

// lease keeps an owner retained until every buffer cut from its bytes has been
// released. It poses as their allocator in order to be told.
type lease struct {
	owner wire.Owner // may be nil, when only the telling matters
	live  atomic.Int64

	// Buffers that a recycling batch releases itself are counted apart.
	releaser mem.Stack
	own      int64
}

func (l *lease) drop(n int64) {
	if l.live.Add(-n) == 0 && l.owner != nil {
		l.owner.Release()
	}
}

// Free hears of a buffer's last Release. b is nil if it was told already, by a
// Resize to zero.
func (l *lease) Free(b []byte) {
	switch {
	case b == nil:
	case l.releaser.Inside():
		l.own++
	default:
		l.drop(1)
	}
}

// Allocate serves a caller that enlarges an empty buffer.
func (l *lease) Allocate(size int) []byte {
	return mem.Aligned(size)
}

// Reallocate serves a caller that resizes one of the buffers.
func (l *lease) Reallocate(size int, b []byte) []byte {
	moved := mem.Aligned(size)
	copy(moved, b)
	return moved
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
