// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/ipc"
)

// SerializeSchema returns a schema as FlightInfo and SchemaResult hold it, or nil
// if it cannot be encoded. The allocator is not needed.
func SerializeSchema(schema *arrow.Schema, _ memory.Allocator) []byte {
	var out bytes.Buffer
	if err := (ipc.Config{Schema: schema}).NewWriter(&out).Close(); err != nil {
		return nil
	}
	return out.Bytes()
}

// DeserializeSchema is the reverse of [SerializeSchema].
func DeserializeSchema(info []byte, mem memory.Allocator) (*arrow.Schema, error) {
	return ipc.DecodeSchema(info, ipc.WithAllocator(mem))
}
