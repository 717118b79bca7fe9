// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A batch's bytes lie in a reader's scratch, which the next batch reuses, or come from the caller's
// allocator, and then live until their owner's last reference is released.

// Allocator provides the memory that decoded batches point into.
type Allocator interface {
	// Allocate returns size bytes that are aligned to 8, and their owner with
	// one reference. The owner is nil if the garbage collector frees them.
	Allocate(size int) ([]byte, Owner, error)
}

// HeapAllocator is the [Allocator] whose memory the garbage collector frees. With
// it, slices and strings from a batch last for as long as they are held.
type HeapAllocator struct{}

// Allocate returns new bytes, which have no owner.
func (HeapAllocator) Allocate(size int) ([]byte, Owner, error) {
	if size == 0 {
		return nil, nil, nil
	}
	return mem.Aligned(size), nil, nil
}

// Owner is for adapters and allocators. It counts the references to some memory, from any goroutine.
type Owner interface {
	Retain()
	Release()
}

// configAllocator is a configuration's allocator as package columnar knows it, whose Owner is
// another type. Converting a pointer to it allocates nothing.
type configAllocator ReadConfig

func (c *configAllocator) Allocate(size int) ([]byte, columnar.Owner, error) {
	return c.Allocator.Allocate(size)
}

// release drops the reference in *owner, if there is one.
func release(owner *Owner) {
	if *owner != nil {
		(*owner).Release()
		*owner = nil
	}
}

// allocate returns n bytes from the allocator and sets their owner, or takes
// them from scratch if there is no allocator.
func allocate(allocator Allocator, scratch *mem.Scratch, n int, owner *Owner) ([]byte, *Error) {
	if allocator == nil {
		return scratch.Take(n), nil
	}
	data, o, err := allocator.Allocate(n)
	if err != nil {
		return nil, failure("allocating", err)
	}
	*owner = o
	return slices.Clip(data), nil
}

// A declared size is believed up to trustedSize, or up to trustRatio times what
// the input has proved to hold.
const (
	trustedSize = 1 << 20
	trustRatio  = 4
)

// resize returns n aligned bytes of any content, and reuses b unless it is too
// small or far too large.
func resize(b []byte, n int) []byte {
	const keptAlways, oversized = 1 << 20, 16
	if n > cap(b) || (cap(b)-keptAlways)/oversized > n {
		b = mem.Aligned(n + n/4) // batches of like size then fit
	}
	return b[:n]
}
