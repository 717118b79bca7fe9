// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package conformance holds the tests that put the same inputs through both wire
// and ipc, and compare them with other Arrow libraries.
package conformance
