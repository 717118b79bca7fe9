// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package wire reads and writes Apache Arrow IPC streams and files without
// allocating, and without arrow-go.
//
// A [Reader] or a [File] lends each [Batch] that it yields: its columns,
// and every slice and string taken from them, are valid until the reader's next
// call. [Batch.Clone] keeps one for longer. A [Writer] takes batches that were
// read, that a [Builder] made from Go slices, or that an [Accumulator] joined. A
// [Projection] picks columns. Keep all of these and Reset them, and nothing is
// allocated once they are warm. Package rowio turns batches into Go structs and back.
//
// End a writer with [Writer.Close], and defer [Writer.Abort], so that output which
// a failure cut short cannot pass for whole. A [Salvager] reads what is left of damaged data.
//
// No input makes this package panic at the default [Check] level. Like package
// reflect, a [Column] accessor does panic when it is called on the wrong kind
// of column, so put a stranger's schema through [Schema.Check] first.
//
// [Message], [Decoder] and [Encoder] are the layer beneath, which does no I/O,
// for carrying Arrow over other transports or into other memory. Names whose
// comment says "for adapters" serve packages such as ipc, and others can pass over them.
package wire
