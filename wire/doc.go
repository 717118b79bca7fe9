// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package wire reads and writes Apache Arrow IPC streams and files without
// allocating, and without arrow-go.
//
// A [Reader] or a [File] yields each [Batch] as a borrowed view: its columns,
// and every slice and string taken from them, are valid until the reader's next
// call. [Batch.Clone] keeps one for longer. A [Writer] takes batches that were
// read, or that a [Builder] made from Go slices. Keep readers, builders and
// writers and Reset them, and nothing is allocated once they are warm.
//
// No input makes this package panic at the default [Check] level. Like package
// reflect, a [Column] accessor does panic when it is called on the wrong kind
// of column, so compare a stranger's [Schema] with what you expect first.
//
// [Message], [Decoder] and [Encoder] are the layer beneath, which does no I/O,
// for carrying Arrow over other transports or into other memory.
package wire
