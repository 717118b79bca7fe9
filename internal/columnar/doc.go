// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package columnar knows how Arrow's columns lie in memory, and nothing of schemas, messages or I/O.
//
// A [Plan] has a [Step] for each field, and a [Table] has an [Array] of buffers for each step.
// Its user points those at bytes, and then asks for whole operations:
//
//	check.go         [Table.CheckShape], [Table.CheckBounds] and [Table.CheckFull]
//	column.go        [Column], to read values
//	locate.go        [Column.Locate] and [Column.Items], to find many rows' values with checks
//	hidden.go        [Table.EachHidden], to find the rows that are part of no value
//	flatten.go       [Flattener], to list the buffers that some rows need
//	snapshot.go      [Snapshot], to tell how a dictionary has changed
//	accumulator*.go  [Accumulator], to join rows and merge their dictionaries
//	table_*.go       [Rows.Clone], and [Growing] for a dictionary that takes deltas
//
// Those rest on append.go and compare*.go. Each operation has a switch that picks among the
// layouts. What it then does is in the layout_*.go of that family, under a diagram of its buffers.
// The other files work for any layout.
package columnar
