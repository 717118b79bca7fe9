// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !amd64 || purego

package zstd

var useKernels = false

func collectBMI2(*sequenceSection, *byte, []match) { panic("unreachable") }

func encodeBMI2(*sequenceSection, *byte, []sequence, *sequenceStream) { panic("unreachable") }

func putGroupsBMI2(*huffmanCode, *byte, []byte, *bitWriter) bool { panic("unreachable") }
