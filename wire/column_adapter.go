// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// Whole is for adapters, such as package ipc. It returns every row of the array that c
// is a part of.
func (c Column) Whole() Column { return c.a.column() }

// Owner is for adapters. It returns what keeps the buffers of the column and its children
// alive; a dictionary has its own. With a [ReadConfig.Allocator] the buffers never change
// while it is retained, and need no retaining if it is nil.
func (c Column) Owner() Owner { return c.a.table.owner }

// Lasting is for adapters. It reports whether the buffers of the column and its children
// are known to outlive the batch: they never change, and live for as long as they are
// held and any Owner is retained. A dictionary has its own answer.
func (c Column) Lasting() bool { return c.a.table.lasting }

// Generation is for adapters. For a dictionary it returns a number that changes whenever
// the values may have. No dictionary in the process has the same number and other values.
func (c Column) Generation() uint64 { return c.a.table.generation }
