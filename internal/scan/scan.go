// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package scan holds the loops that go over every value of a buffer. On amd64 they run as AVX2
// kernels where the processor has them. Each kernel has a twin in Go, with bounds checks, which
// takes short input, other hosts, and builds with the purego or arrowwire_checked tag.
//
// A kernel checks no bounds. It needs some least length, as its last vector overlaps the one
// before it, and the runtime cannot interrupt it. So each function here first cuts long input
// into pieces of at most [mem.Piece] bytes, and calls itself on each. It then asks suitsKernel.
package scan

import (
	"encoding/binary"

	"github.com/arrowwire/arrowwire/internal/mem"
)

//go:generate go run -C ../kernels/scan . -out ../../scan/kernels_amd64.s -stubs ../../scan/kernels_amd64.go -pkg scan

var le = binary.LittleEndian

// vector is the bytes that an AVX2 register holds.
const vector = 32

// suitsKernel reports whether to give size bytes to a kernel that needs at least so many.
func suitsKernel(size, least int) bool {
	if meter != nil {
		meter.note(size)
	}
	return useAVX2 && size >= least
}

// meter is nil, but in the test that counts what kernels are offered.
var meter *kernelMeter

type kernelMeter struct{ largest, total int }

func (m *kernelMeter) note(size int) {
	m.largest = max(m.largest, size)
	m.total += size
}

// inOverlappingPieces is [mem.EachPiece] for a check of neighbours among values of the given width.
// Each piece starts with the last value of the one before it.
func inOverlappingPieces(b []byte, width int, check func([]byte, int) bool) bool {
	return mem.EachPiece(len(b)-width, mem.Piece-width, func(from, to int) bool { return check(b[from:to+width], width) })
}

// PrefetchReach is the most bytes that one Prefetch asks for.
const PrefetchReach = 1024

// Prefetch asks for the start of s to be cached. The processor's own prefetcher
// takes over in a longer slice, but is too late for many short ones.
func Prefetch(s []byte) { prefetchSSE(s[:min(len(s), PrefetchReach)]) }
