// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

// shortestKernelBlock is one vector, which the kernels load from a block's end.
const shortestKernelBlock = 16

// cursor is a kernel's place in a compressed block. gen/main.go argues why a
// kernel stays in bounds, given that:
//
//   - src has shortestKernelBlock bytes or more, and read <= len(src);
//   - dst has Slack bytes of spare capacity, and written <= len(dst).
type cursor struct {
	src     []byte // the block
	dst     []byte // from the first byte that a match may copy
	read    int
	written int
}

// What a kernel returns: whose block it stopped at, and why.
const (
	stopSecond  = 1 << iota // the second cursor's, else the first's
	stopCorrupt             // else it is decoded to its end
)
