// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"encoding/binary"
	"math"
)

// Offsets, sizes, run ends and dictionary indexes are integers whose width the type chooses.
// These functions serve the code that is not worth a generic copy for each width.

// le is the byte order of every value that a table holds.
var le = binary.LittleEndian

// Integer returns entry i of a buffer of signed integers that are 2, 4 or 8 bytes wide.
func Integer(b []byte, width, i int) int64 {
	switch width {
	case 4:
		return int64(int32(le.Uint32(b[4*i:])))
	case 8:
		return int64(le.Uint64(b[8*i:]))
	}
	return int64(int16(le.Uint16(b[2*i:])))
}

// PutInteger sets entry i of a buffer of integers that are 1, 2, 4 or 8 bytes wide.
func PutInteger(b []byte, width, i int, v int64) {
	switch width {
	case 1:
		b[i] = byte(v)
	case 2:
		le.PutUint16(b[2*i:], uint16(v))
	case 4:
		le.PutUint32(b[4*i:], uint32(v))
	default:
		le.PutUint64(b[8*i:], uint64(v))
	}
}

// largest returns the most that a signed integer of this width holds.
func largest(width int) int64 { return math.MaxInt64 >> (64 - 8*width) }

// LargestIndex returns the most that both an int and an integer of this width hold.
func LargestIndex(width int, unsigned bool) int {
	most := uint64(largest(width))
	if unsigned {
		most = 2*most + 1
	}
	return int(min(most, math.MaxInt))
}
