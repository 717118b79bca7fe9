// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !purego

package unzstd

import "golang.org/x/sys/cpu"

// Supported reports whether this host can run a [Decoder]. The kernels also use
// LZCNT, which package cpu does not report, and every processor with BMI2 has.
var Supported = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
