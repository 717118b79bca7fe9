// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	grpcmem "google.golang.org/grpc/mem"

	"github.com/apache/arrow-go/v18/arrow/flight"
)

// ServerOption makes a server frame FlightData itself, and leave every other
// message to protobuf. Like any forced codec, it applies whatever content
// subtype a client asks for.
func ServerOption() grpc.ServerOption { return grpc.ForceServerCodecV2(newCodec()) }

// DialOption is [ServerOption] for a client's connection.
func DialOption() grpc.DialOption { return grpc.WithDefaultCallOptions(grpc.ForceCodecV2(newCodec())) }

type codec struct{ protobuf encoding.CodecV2 }

func newCodec() codec {
	if registered := encoding.GetCodecV2(proto.Name); registered != nil {
		return codec{protobuf: registered}
	}
	return codec{protobuf: olderCodec{Codec: encoding.GetCodec(proto.Name)}}
}

// Name is empty so that the content type stays the plain "application/grpc".
func (codec) Name() string { return "" }

func (c codec) Marshal(v any) (grpcmem.BufferSlice, error) {
	if data, ok := v.(*flight.FlightData); ok {
		if f := sending.find(data); f != nil && f.intact() {
			return f.handOver(), nil
		}
	}
	return c.protobuf.Marshal(v)
}

func (c codec) Unmarshal(fragments grpcmem.BufferSlice, v any) error {
	if data, ok := v.(*flight.FlightData); ok {
		parsed := parse(fragments, data)
		if parsed {
			return nil
		}
	}
	return c.protobuf.Unmarshal(fragments, v)
}

// olderCodec adapts a replacement for protobuf that was registered with gRPC's
// first codec interface.
type olderCodec struct{ encoding.Codec }

func (c olderCodec) Marshal(v any) (grpcmem.BufferSlice, error) {
	data, err := c.Codec.Marshal(v)
	return grpcmem.BufferSlice{grpcmem.SliceBuffer(data)}, err
}

func (c olderCodec) Unmarshal(fragments grpcmem.BufferSlice, v any) error {
	return c.Codec.Unmarshal(fragments.Materialize(), v)
}
