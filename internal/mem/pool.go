// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

const (
	smallestBlock = 256
	largestPooled = 1 << 30
)

// pools has four size classes to each doubling. A class that the traffic stops
// using is emptied by the garbage collector.
var pools [4*31 + 1]sync.Pool

// Block is pooled, aligned memory with a reference count. It arrives holding
// whatever its last user left in it.
type Block struct {
	// Bytes is the whole block, and at least as long as was asked for.
	Bytes []byte
	refs  atomic.Int32
}

// classOf returns the pool for n bytes, and the size of its blocks.
func classOf(n int) (class, size int) {
	n = max(n, smallestBlock) - 1
	shift := bits.Len(uint(n)) - 3
	steps := n>>shift + 1
	return 4*shift + steps, steps << shift
}

// Get returns a block of at least n bytes, with one reference.
func Get(n int) *Block {
	var b *Block
	if n <= largestPooled {
		var class int
		class, n = classOf(n)
		b, _ = pools[class].Get().(*Block)
	}
	if b == nil {
		b = &Block{Bytes: Aligned(n)}
	}
	b.refs.Store(1)
	return b
}

// Retain adds a reference.
func (b *Block) Retain() { b.refs.Add(1) }

// Release drops a reference. The last one hands the block to its pool.
func (b *Block) Release() {
	if b.refs.Add(-1) == 0 && len(b.Bytes) <= largestPooled {
		Scramble(b.Bytes)
		class, _ := classOf(len(b.Bytes))
		pools[class].Put(b)
	}
}

// Scratch is a buffer that one owner fills again and again. The zero value is
// empty and ready.
type Scratch struct{ block *Block }

const (
	// keptAlways is the size up to which a Scratch is never worth shrinking.
	keptAlways = 256 << 10
	// keptIdle is the most that is kept for an owner that may not come back for long.
	keptIdle = 32 << 10
)

// Cap returns how much the Scratch holds.
func (s *Scratch) Cap() int {
	if s.block == nil {
		return 0
	}
	return len(s.block.Bytes)
}

// Take returns n aligned bytes of any content, and ends the life of those that
// it returned before. A block far larger than n goes back to its pool.
func (s *Scratch) Take(n int) []byte {
	if have := s.Cap(); s.block == nil || have < n || have > keptAlways && have/16 > n {
		s.Free()
		s.block = Get(n)
	}
	Scramble(s.block.Bytes[:n])
	return s.block.Bytes[:n:n]
}

// Grow returns n aligned bytes that begin with the first keep of those held.
func (s *Scratch) Grow(keep, n int) []byte {
	if s.block == nil || s.Cap() < n {
		larger := Get(n)
		if keep > 0 {
			copy(larger.Bytes, s.block.Bytes[:keep])
		}
		s.Free()
		s.block = larger
	}
	return s.block.Bytes[:n:n]
}

// Free gives the memory back to its pool.
func (s *Scratch) Free() {
	if s.block != nil {
		s.block.Release()
		s.block = nil
	}
}

// Trim frees the memory unless it is small.
func (s *Scratch) Trim() {
	if s.Cap() > keptAlways {
		s.Free()
	}
}

// Idle frees the memory unless it is so small that thousands of idle owners can keep it.
func (s *Scratch) Idle() {
	if s.Cap() > keptIdle {
		s.Free()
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
