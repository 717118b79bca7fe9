// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"
	"testing"

	grpcmem "google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/internal/mem"
	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

func fragment(data []byte, size int) grpcmem.BufferSlice {
	fragments := grpcmem.BufferSlice{grpcmem.SliceBuffer(nil)}
	for len(data) > 0 {
		n := min(len(data), size)
		fragments = append(fragments, grpcmem.SliceBuffer(bytes.Clone(data[:n])))
		data = data[n:]
	}
	return fragments
}

// destinations returns a message as each of the two readers receives one.
func destinations(t *testing.T) []*flight.FlightData {
	in := new(inbox)
	receiving.add(&in.data, in)
	t.Cleanup(func() { receiving.remove(&in.data) })
	return []*flight.FlightData{new(flight.FlightData), &in.data}
}

// FuzzFlightData holds the codec to protobuf's verdict and values, however the
// message is cut up.
func FuzzFlightData(f *testing.F) {
	for _, data := range []*flight.FlightData{
		{},
		{AppMetadata: []byte("app")},
		{DataHeader: []byte("header"), AppMetadata: []byte("app"), DataBody: bytes.Repeat([]byte("body"), 50)},
		{DataHeader: []byte("header"), DataBody: bytes.Repeat([]byte("large"), 8000)},
		{DataHeader: []byte("header"), FlightDescriptor: &flight.FlightDescriptor{Path: []string{"a", "b"}}},
	} {
		encoded, err := proto.Marshal(data)
		fixture.Must(f, err)
		f.Add(encoded, uint16(2))
		f.Add(encoded[:len(encoded)/2], uint16(0))
		f.Add(append(encoded, "\x1a\x00\x92\x80\x00\x01x"...), uint16(999)) // fields again, and a long tag
	}
	f.Fuzz(func(t *testing.T, encoded []byte, size uint16) {
		want := new(flight.FlightData)
		wantErr := proto.Unmarshal(encoded, want)
		for _, got := range destinations(t) {
			got.AppMetadata = []byte("stale")
			fragments := fragment(encoded, int(size)+1)
			if err := newCodec().Unmarshal(fragments, got); (err == nil) != (wantErr == nil) {
				t.Fatalf("got %v, and protobuf %v", err, wantErr)
			}
			for _, piece := range fragments {
				clear(piece.ReadOnlyData()) // gRPC recycles them
			}
			if wantErr == nil && !proto.Equal(got, want) {
				t.Fatalf("got %v, and protobuf %v", got, want)
			}
		}
	})
}

func TestABodyIsAlignedWhereverItArrived(t *testing.T) {
	for _, size := range []int{8, 1000, 40_000, 3 << 20} {
		encoded, err := proto.Marshal(&flight.FlightData{DataHeader: []byte("odd"), DataBody: make([]byte, size)})
		fixture.Must(t, err)
		for _, data := range destinations(t) {
			parsed := parse(fragment(encoded, 16<<10), data)
			if !parsed || len(data.DataBody) != size || mem.Address(data.DataBody)%mem.Alignment != 0 {
				t.Errorf("a body of %d bytes has %d, at %#x", size, len(data.DataBody), mem.Address(data.DataBody))
			}
		}
	}
}
