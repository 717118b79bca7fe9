// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build !purego && !arrowwire_checked

package scan

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2
