// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build arrowwire_scramble

package mem

// Scrambling reports whether [Scramble] does anything.
const Scrambling = true
