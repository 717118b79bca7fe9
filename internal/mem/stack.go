// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package mem

import "sync/atomic"

// stackReach is how far below Enter a call can be and still be recognised.
const stackReach = 1536

// Stack tells a callback whether it runs on the goroutine that called Enter, by
// where its frame lies. It may answer no wrongly, for a very deep call. A wrong
// yes needs the stack to have moved meanwhile, which Leave reports.
type Stack struct{ top atomic.Uintptr }

// Enter marks the calling goroutine.
func (s *Stack) Enter() { s.top.Store(claim()) }

// Leave removes the mark, and reports whether Inside's answers held. Call it
// from the function that called Enter.
func (s *Stack) Leave() bool { return s.top.Swap(0) == claim() }

// Inside reports whether the caller is beneath the function that called Enter.
func (s *Stack) Inside() bool {
	var here [1]byte
	top := s.top.Load()
	return top != 0 && top-Address(here[:]) < stackReach
}

// claim returns the top of a frame of stackReach bytes. Having had that frame
// proves that no other goroutine's stack lies there.
//
//go:noinline
func claim() uintptr {
	var frame [stackReach]byte
	return Address(frame[:]) + stackReach
}
