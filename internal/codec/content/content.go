// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package content tells a compressor what a buffer holds, which a general one
// would have to discover.
package content

// Hint describes the elements of one buffer. It only guides the search for
// matches: any bytes of any length come back whole under any hint.
type Hint struct {
	Kind Kind
	// Width is the size of one element in bytes, or zero if there is no fixed one.
	Width uint8
}

// Kind is what the elements mean.
type Kind uint8

// The kinds of content.
const (
	Bytes    Kind = iota // text or binary values, which have a width if their size is fixed
	Bits                 // a validity bitmap, or booleans
	Integers             // also decimals, times, dictionary indexes, list sizes and union tags
	Floats               // of 2, 4 or 8 bytes
	Offsets              // integers that never decrease, run ends included
	Views                // 16 bytes each: a size, and then the text or its place
)
