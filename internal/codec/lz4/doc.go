// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package lz4 writes and reads single LZ4 frames, without allocating once warm.
//
// A frame holds blocks, and a compressed block holds sequences:
//
//	frame     magic  flags  block maximum  [content size]  [dictionary id]  header sum
//	          block...  0000  [content sum]
//	block     size (top bit: stored)  bytes  [block sum]
//	sequence  token (literals:4 match:4)  [more literals]  literals  offset  [more match]
//
// A sequence gives its literals, and then its match: a copy of the output that
// starts offset bytes back. The last sequence of a block has only literals.
//
// The [Encoder] has its strategies in match_*.go, picks among them in choose.go, and
// reaches memory through unchecked.go. The [Decoder] hands blocks to the kernels that
// internal/kernels/lz4 writes, or on other hosts to pierrec/lz4, a stride at a time (cursor.go).
package lz4

//go:generate go run -C ../../kernels/lz4 . -out ../../codec/lz4/kernels_amd64.s -stubs ../../codec/lz4/kernels_amd64.go -pkg lz4
