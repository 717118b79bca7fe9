// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import "google.golang.org/protobuf/encoding/protowire"

// The fields of FlightData, by their numbers in Flight.proto.
const (
	descriptorField protowire.Number = 1
	headerField     protowire.Number = 2
	appField        protowire.Number = 3
	bodyField       protowire.Number = 1000
)

// sizeOfField is the encoded size of a field of bytes. An empty one is left out.
func sizeOfField(number protowire.Number, size int64) int64 {
	if size == 0 {
		return 0
	}
	return int64(protowire.SizeTag(number)+protowire.SizeVarint(uint64(size))) + size
}

// sizeOfMessage is the encoded size of a FlightData without a descriptor.
func sizeOfMessage(header, app []byte, bodySize int64) int64 {
	return sizeOfField(headerField, int64(len(header))) + sizeOfField(appField, int64(len(app))) + sizeOfField(bodyField, bodySize)
}

// appendFieldStart appends what comes before a field's bytes.
func appendFieldStart(dst []byte, number protowire.Number, size int) []byte {
	if size == 0 {
		return dst
	}
	dst = protowire.AppendTag(dst, number, protowire.BytesType)
	return protowire.AppendVarint(dst, uint64(size))
}

func appendField(dst []byte, number protowire.Number, value []byte) []byte {
	return append(appendFieldStart(dst, number, len(value)), value...)
}
