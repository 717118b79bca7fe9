// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

// Scratch is a buffer that one owner fills again and again. The zero value is
// empty and ready.
type Scratch struct {
	// LeanAbove is from the function of that name, or zero if no limit bounds the owner.
	LeanAbove int
	block     *Block
}

const (
	// keptAlways is the size up to which a Scratch is never worth shrinking.
	keptAlways = 256 << 10
	// keptIdle is the most that is kept for an owner that may not come back for long.
	keptIdle = 32 << 10
	// oversized is how many times larger than a request a block must be to be given up for it.
	oversized = 16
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
	have := s.Cap()
	wasteful := have > keptAlways && have/oversized > n
	if s.block == nil || have < n || wasteful {
		s.Free()
		s.block = GetWithin(n, s.LeanAbove)
	}
	Scramble(s.block.Bytes[:n])
	return s.block.Bytes[:n:n]
}

// Grow returns n aligned bytes that begin with the first keep of those held.
func (s *Scratch) Grow(keep, n int) []byte {
	if s.block == nil || s.Cap() < n {
		larger := GetWithin(n, s.LeanAbove)
		if keep > 0 {
			Copy(larger.Bytes, s.block.Bytes[:keep])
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
