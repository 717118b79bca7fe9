// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package unzstd decodes the usual zstd frames (RFC 8878) with AVX2 and BMI2,
// without allocating. It gives no reasons: a frame that is damaged or unusual is
// refused, and the caller hands it to a complete decoder.
//
//	frame             header  block...  [checksum]                  frame.go
//	compressed block  literals  sequences
//	literals          header  [Huffman code]  1 or 4 streams        literals.go, huffman.go
//	sequences         count  modes  [3 FSE tables]  stream          sequences.go, fse.go
//
// A sequence gives some literals, and then a match: a copy of the output that
// starts some offset back.
//
// The Go code reads the headers, with every index checked, and the kernels that
// internal/kernels/unzstd writes do the rest. They keep to these bounds:
//
//   - They load nothing outside the frame. They do load up to 11 bytes before a
//     stream or a table, but the frame's headers put at least 12 there.
//   - They touch nothing before the output, nor more than [Slack] bytes after it.
//     What they store there holds nothing of an earlier frame.
//   - A call covers one block at most, so 128 KiB of input and as much output. The
//     runtime cannot interrupt assembly, and longer calls would stall the collector.
package unzstd

//go:generate go run -C ../../kernels/unzstd . -out ../../codec/unzstd/kernels_amd64.s -stubs ../../codec/unzstd/kernels_amd64.go -pkg unzstd
