// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"weak"
)

// Memory that waits in a [sync.Pool] outlasts a collection. That keeps traffic free of
// allocations, but a buffer that grows leaves a block behind in each size class, and those add
// up to several times its size. So memory that counts against a limit is lean once it is large:
// it is rounded up less, and its pool holds it only weakly, so that the next collection takes it.

// Pool is a [sync.Pool] of *T that can also hold them weakly. The zero value is ready.
type Pool[T any] struct{ idle sync.Pool }

// Get takes a value out of the pool, or returns nil.
func (p *Pool[T]) Get() *T {
	for {
		switch idle := p.idle.Get().(type) {
		case *T:
			return idle
		case weak.Pointer[T]:
			if v := idle.Value(); v != nil {
				return v
			}
		default:
			return nil
		}
	}
}

// Put adds v to the pool. If it is lean, it stays only until the next collection.
func (p *Pool[T]) Put(v *T, lean bool) {
	if lean {
		p.idle.Put(weak.Make(v)) //nolint:staticcheck // a test shows that this does not allocate
	} else {
		p.idle.Put(v)
	}
}

// LeanAbove returns the size above which memory must be lean, for an owner that holds so much of
// its limit already. It is at least 1. Blocks of every class up to it add up to a tenth of the limit.
func LeanAbove(limit, held int64) int { return int(max(1, limit/64-held)) }

const (
	smallestBlock = 256
	largestPooled = 1 << 30

	// A lean block has one of 8 sizes in each doubling, and so is at most an eighth too large.
	// Other blocks use every second size, so that more requests find one waiting.
	leanSizeBits  = 4
	usualSizeBits = 3
	sizeClasses   = 8 * 31
)

var pools [sizeClasses]Pool[Block]

// Block is pooled, aligned memory with a reference count. It arrives holding
// whatever its last user left in it.
type Block struct {
	// Bytes is the whole block, and at least as long as was asked for.
	Bytes []byte
	refs  atomic.Int32
	lean  bool
}

// blockSize rounds n up to a size that has only so many significant bits.
func blockSize(n, significant int) int {
	n = max(n, smallestBlock) - 1
	shift := bits.Len(uint(n)) - significant
	return (n>>shift + 1) << shift
}

// poolOf returns the pool of the blocks that have a size from blockSize.
func poolOf(size int) *Pool[Block] {
	shift := bits.Len(uint(size)) - leanSizeBits
	return &pools[8*shift+size>>shift]
}

// Get returns a block of at least n bytes, with one reference.
func Get(n int) *Block { return GetWithin(n, 0) }

// GetWithin is [Get] for memory that counts against a limit. leanAbove is from [LeanAbove], or
// zero for no limit.
func GetWithin(n, leanAbove int) *Block {
	lean := leanAbove != 0 && n > leanAbove
	var b *Block
	if n <= largestPooled {
		significant := usualSizeBits
		if lean {
			significant = leanSizeBits
		}
		n = blockSize(n, significant)
		b = poolOf(n).Get()
	}
	if b == nil {
		b = &Block{Bytes: Aligned(n)}
	}
	b.lean = lean
	b.refs.Store(1)
	return b
}

// Retain adds a reference.
func (b *Block) Retain() { b.refs.Add(1) }

// Release drops a reference. The last one hands the block to its pool.
func (b *Block) Release() {
	if b.refs.Add(-1) == 0 && len(b.Bytes) <= largestPooled {
		Scramble(b.Bytes)
		poolOf(len(b.Bytes)).Put(b, b.lean)
	}
}

// Scramble overwrites memory that is about to be reused, in builds with the
// arrowwire_scramble tag, so that a test that still reads it fails.
func Scramble(b []byte) {
	if Scrambling && len(b) > 0 {
		b[0] = 0xA5
		for done := 1; done < len(b); done *= 2 {
			copy(b[done:], b[:done])
		}
	}
}
