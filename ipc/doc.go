// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package ipc stands in for arrow-go's arrow/ipc: it has every exported name of
// that package, gives and takes arrow-go's record batches, and allocates far
// less. Adopt it by changing the import.
//
// Batches are counted and kept as arrow-go's are, and their bytes are never
// recycled unless [WithReuse] asks for it.
//
// Errors about the data are of type *[wire.Error].
package ipc
