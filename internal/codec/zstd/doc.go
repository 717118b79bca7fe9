// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package zstd writes standard Zstandard frames (RFC 8878), and uses what the
// caller knows of a buffer's elements to find their matches sooner.
//
// Each block of 128 KiB passes through four steps:
//
//  1. Long repeats of earlier bytes are found (match_repeats.go).
//  2. A trial on a sample picks a strategy for the gaps between them (strategy.go,
//     choose.go, contest.go, trial.go, cost.go).
//  3. The strategy lists its matches (match_stride.go, match_elements.go,
//     match_bytes.go).
//  4. The matches become literals and sequences (sequences.go), which get Huffman
//     and FSE codes (literals.go, histogram.go, huffman.go, fse.go).
//
// A frame depends on the bytes, the hint and the effort alone. No decision uses
// floating point or the size of an int, and each frame starts from empty tables.
//
// A constant that stands for a share is its divisor: a margin of 24 is one part in 24.
// Where a comment gives the effect of another value, that is on the benchmarks'
// workloads, with some columns of floats and of short text beside them.
package zstd
