// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/wire"
)

// This file is the memory that a column grows in.

// smallestBuffer spares a new column its first few doublings.
const smallestBuffer = 64

// buffer is bytes that grow, and are aligned for any number. Unlike those of wire, it has
// no limit and no pool, so growing cannot fail.
type buffer []byte

// extend adds n bytes, which hold whatever they last held, and returns them.
func (b *buffer) extend(n int) []byte {
	size := len(*b)
	if n > cap(*b)-size {
		b.grow(n)
	}
	*b = (*b)[:size+n]
	return (*b)[size:]
}

func (b *buffer) grow(n int) {
	grown := alignedBytes(max(len(*b)+n, min(2*cap(*b), math.MaxInt/2), smallestBuffer))
	*b = grown[:copy(grown, *b)]
}

func (b *buffer) extendZero(n int) []byte {
	added := b.extend(n)
	clear(added)
	return added
}

// extendBits adds zeros until there are n bits, and returns all of them.
func (b *buffer) extendBits(n int) []byte {
	b.extendZero(bitmap.Size(n) - len(*b))
	return *b
}

// extend is [buffer.extend] for numbers.
func extend[T wire.Number](b *buffer, n int) []T { return mem.Cast[T](b.extend(n * int(sizeOf[T]()))) }

// truncateBits keeps the first n bits, if there are any, and clears those after them.
func (b *buffer) truncateBits(n int) {
	*b = (*b)[:min(len(*b), bitmap.Size(n))]
	if n%8 != 0 && len(*b) > 0 {
		(*b)[len(*b)-1] &= 1<<(n%8) - 1
	}
}
