// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

// Arena hands out many pieces that all end their lives together. The zero value
// is empty and ready.
type Arena struct {
	blocks []*Block
	free   []byte // what is left of the last block
	used   int
}

// firstArenaBlock holds the pieces of a small batch. Later blocks double what has been used.
const firstArenaBlock = 4 << 10

// Take returns n bytes of any content, aligned to 8 and valid until Reset.
func (a *Arena) Take(n int) []byte {
	size := Pad8(n)
	if size > len(a.free) {
		b := Get(max(size, a.used, firstArenaBlock))
		a.blocks = append(a.blocks, b)
		a.free = b.Bytes
	}
	piece := a.free[:n:n]
	a.free = a.free[size:]
	a.used += size
	return piece
}

// Reset ends the life of every piece. It keeps a small first block, and leaves
// the others to their pools.
func (a *Arena) Reset() {
	if a.used == 0 {
		return
	}
	keep := 0
	if len(a.blocks[0].Bytes) <= keptIdle {
		keep = 1
	}
	for _, b := range a.blocks[keep:] {
		b.Release()
	}
	clear(a.blocks[keep:])
	a.blocks = a.blocks[:keep]
	a.free = nil
	a.used = 0
	if keep == 1 {
		a.free = a.blocks[0].Bytes
		Scramble(a.free)
	}
}
