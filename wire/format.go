// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// le is the byte order of all metadata, and of every value that a batch holds.
var le = binary.LittleEndian

// MessageKind is what a message carries, numbered as in the format.
type MessageKind uint8

// The kinds of message that streams and files are made of.
const (
	SchemaMessage MessageKind = iota + 1
	DictionaryMessage
	BatchMessage
)

// String returns "schema", "dictionary", "batch" or what else the kind is.
func (k MessageKind) String() string {
	names := [...]string{"empty", "schema", "dictionary", "batch", "tensor", "sparse tensor"}
	if int(k) >= len(names) {
		return fmt.Sprintf("MessageKind(%d)", uint8(k))
	}
	return names[k]
}

func checkVersion(version int) *Error {
	if version != 4 && version != 5 {
		return unsupported("unsupported metadata version V%d; V4 and V5 can be read", version)
	}
	return nil
}

// zeros is the most padding that can follow a segment's bytes.
var zeros [64 + 8]byte

func checkHost() *Error {
	if !mem.LittleEndian {
		return unsupported("this host is big-endian; only little-endian hosts are supported")
	}
	return nil
}

// integer returns entry i of a buffer of signed integers.
func integer(b []byte, width, i int) int64 {
	switch width {
	case 4:
		return int64(int32(le.Uint32(b[4*i:])))
	case 8:
		return int64(le.Uint64(b[8*i:]))
	}
	return int64(int16(le.Uint16(b[2*i:])))
}

func putInteger(b []byte, width, i int, v int64) {
	switch width {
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
