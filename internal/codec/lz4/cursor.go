// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

// The runtime cannot interrupt assembly, so one long call would hold up every goroutine at
// the next collection. A block may give a gigabyte. So a kernel decodes the sequences that
// fit in a stride, and stops before the first that does not, or that it finds fault with.
// Go decodes that one with every check, and calls the kernel again.
//
// internal/kernels reads this file alone, so it imports nothing and uses no name from another.

const (
	// stride is the most output that one call into assembly makes of a block. Two strides,
	// or the input that gives them, are under 256 KiB. The usual block takes one call.
	stride = 127 << 10

	// shortestKernelBlock is one vector, which the kernels load from a block's end.
	shortestKernelBlock = 16
)

// cursor is a place between two sequences of a compressed block. internal/kernels/lz4 argues why
// a kernel stays in bounds, given that:
//
//   - src has shortestKernelBlock bytes or more, and read <= len(src);
//   - dst has Slack bytes of spare capacity, and written <= len(dst).
type cursor struct {
	src     []byte // the block
	dst     []byte // from the first byte that a match may copy
	read    int
	written int
}

func (c *cursor) atEnd() bool { return c.read == len(c.src) }
