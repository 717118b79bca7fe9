// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"reflect"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// An inbox shrinks once so many messages in a row have used under a sixteenth of it.
// A few prove nothing, since schemas and dictionaries come between large batches.
const shrinkAfter = 256

// inbox is the memory that one [WireReader] receives every message into.
// Interceptors and stats handlers are shown it and may keep it, so it never passes
// to another reader.
type inbox struct {
	data      flight.FlightData
	memory    []byte
	underused int // counts the messages towards shrinkAfter
}

// receive is stream.Recv, but the message is valid only until the next call. Its
// app metadata and descriptor last.
func (in *inbox) receive(stream flight.DataStreamReader) (*flight.FlightData, error) {
	switch stream := stream.(type) {
	case metadataStream:
		return stream.notify(in.receive(stream.source))
	case interface{ RecvMsg(any) error }:
		if isGenerated(stream) {
			receiving.add(&in.data, in)
			defer receiving.remove(&in.data)
			in.data.Reset()
			return &in.data, stream.RecvMsg(&in.data)
		}
	}
	return stream.Recv()
}

var generatedPackage = reflect.TypeFor[flight.FlightData]().PkgPath()

// isGenerated reports whether stream is one of arrow-go's gRPC stubs, whose Recv is
// just RecvMsg into a new message. A user's type that embeds a stub has RecvMsg
// too, but calling that would pass over the user's own Recv.
func isGenerated(stream any) bool {
	t := reflect.TypeOf(stream)
	return t.Kind() == reflect.Pointer && t.Elem().PkgPath() == generatedPackage
}

// room returns aligned memory to append size bytes to.
func (in *inbox) room(size int) []byte {
	if size < len(in.memory)/16 {
		in.underused++
	} else {
		in.underused = 0
	}
	if size > len(in.memory) || in.underused == shrinkAfter {
		in.memory = mem.Aligned(withSlack(size))
		in.underused = 0
	}
	return in.memory[:0:size]
}
