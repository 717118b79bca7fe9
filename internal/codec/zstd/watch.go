// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// watcher lets tests see what a frame does not show. Nothing else sets its fields.
type watcher struct {
	onAttempt  func(block span, s strategy)
	onAssembly func(bytes int)
}

var watch watcher

// attempt notes that a block is about to be compressed, perhaps not for the first time.
func (w *watcher) attempt(block span, s *strategy) {
	if w.onAttempt != nil {
		w.onAttempt(block, *s)
	}
}

// assembly notes a call that covers so many bytes, and that the runtime cannot interrupt.
func (w *watcher) assembly(bytes int) {
	if w.onAssembly != nil {
		w.onAssembly(bytes)
	}
}

// canary follows each array that is written without a bounds check. A guard page cannot
// see a store that stays within the Encoder, so tests fill these and look at them.
type canary [32]byte
