// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !purego

package zstd

import "golang.org/x/sys/cpu"

// useKernels selects the assembly, which gives the same bytes as its twins in Go.
var useKernels = cpu.X86.HasBMI2

// collectBMI2 is addMatches and addLiteralsAround, up to the last of one or more matches.
// first is the byte at s.anchor, and 16 bytes can be read at the start of each match.
//
//go:noescape
func collectBMI2(s *sequenceSection, first *byte, matches []match)

// encodeBMI2 is encode for one or more sequences.
//
//go:noescape
func encodeBMI2(s *sequenceSection, out *byte, sequences []sequence, stream *sequenceStream)

// putGroupsBMI2 is putGroups for one or more groups.
//
//go:noescape
func putGroupsBMI2(c *huffmanCode, out *byte, literals []byte, stream *bitWriter) (ok bool)
