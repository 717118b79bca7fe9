// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"encoding/binary"
	"fmt"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// These are the facts of the format that every layer needs: its byte order, kinds of message and versions.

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
