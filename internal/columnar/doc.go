// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package columnar knows how Arrow's columns lie in memory.
package columnar
