// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow/flight"
)

// sizeOfDescriptor is what a descriptor, which may be nil, adds to a message.
func sizeOfDescriptor(d *flight.FlightDescriptor) int64 {
	if d == nil {
		return 0
	}
	return int64(protowire.SizeTag(descriptorField) + protowire.SizeBytes(proto.Size(d)))
}

// cloneDescriptor also copies the bytes of the path, which may lie in a batch that
// is about to be recycled.
func cloneDescriptor(d *flight.FlightDescriptor) *flight.FlightDescriptor {
	clone := proto.CloneOf(d)
	for i, name := range clone.GetPath() {
		clone.Path[i] = strings.Clone(name)
	}
	return clone
}

// sameDescriptor is [proto.Equal] without its allocations.
func sameDescriptor(a, b *flight.FlightDescriptor) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Type == b.Type && bytes.Equal(a.Cmd, b.Cmd) && slices.Equal(a.Path, b.Path) &&
		bytes.Equal(a.ProtoReflect().GetUnknown(), b.ProtoReflect().GetUnknown())
}
