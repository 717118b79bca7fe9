// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"sync/atomic"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// lease keeps an owner retained until every buffer cut from its bytes has been
// released. It poses as their allocator in order to be told.
type lease struct {
	owner wire.Owner // nil if the buffers are counted only so that they can be recycled
	// holders counts the buffers that have bytes, and one more for whoever made them.
	holders atomic.Int64
}

func (l *lease) begin(owner wire.Owner, buffers int) {
	l.owner = owner
	l.holders.Store(int64(buffers) + 1)
	if owner != nil {
		owner.Retain()
	}
}

// drop takes away one holder.
func (l *lease) drop() {
	if l.holders.Add(-1) == 0 {
		l.end()
	}
}

// end is for the last holder, or for one who speaks for all of them.
func (l *lease) end() {
	if l.owner != nil {
		l.owner.Release()
		l.owner = nil
	}
}

// Free hears of a buffer's last Release. b is nil if it was told already, by a
// Resize to zero.
func (l *lease) Free(b []byte) {
	if b != nil {
		l.drop()
	}
}

// Allocate serves a caller that refills a buffer after a Resize to zero. Free will hear
// of that buffer again, so it counts as a holder again. If the lease has ended, that
// takes the count below zero, where it has no effect.
func (l *lease) Allocate(size int) []byte {
	hold(&l.holders)
	return mem.Aligned(size)
}

// Reallocate serves a caller that resizes one of the buffers.
func (l *lease) Reallocate(size int, b []byte) []byte {
	moved := mem.Aligned(size)
	copy(moved, b)
	return moved
}
