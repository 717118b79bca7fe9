// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	"bytes"

	grpcmem "google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// The fields of FlightData that hold bytes. Field 1 is the descriptor.
const (
	headerField protowire.Number = 2
	appField    protowire.Number = 3
	bodyField   protowire.Number = 1000
)

// cursor reads a message that arrived in fragments.
type cursor struct {
	current []byte
	rest    grpcmem.BufferSlice
	left    int
}

// take returns up to n bytes, and at least one. n must be from 1 to c.left.
func (c *cursor) take(n int) []byte {
	for len(c.current) == 0 {
		c.current, c.rest = c.rest[0].ReadOnlyData(), c.rest[1:]
	}
	piece := c.current[:min(n, len(c.current))]
	c.current, c.left = c.current[len(piece):], c.left-len(piece)
	return piece
}

// varint reads one of up to five bytes, which is all that a message can need.
func (c *cursor) varint() (value uint64, ok bool) {
	for shift := 0; shift < 35 && c.left > 0; shift += 7 {
		b := c.take(1)[0]
		if value |= uint64(b&0x7F) << shift; b < 0x80 {
			return value, true
		}
	}
	return 0, false
}

// field is where the bytes of one field start, and how many they are.
type field struct {
	cursor
	size int
}

func (f field) appendPieces(pieces [][]byte) [][]byte {
	for n := f.size; n > 0; n -= len(pieces[len(pieces)-1]) {
		pieces = append(pieces, f.take(n))
	}
	return pieces
}

// parse fills data with one copy of each field, and aligns the body. It declines
// any message with a descriptor, an unknown field or a fault, which are all rare
// and protobuf's to handle.
func parse(fragments grpcmem.BufferSlice, data *flight.FlightData) bool {
	var header, app, body field
	for c := (cursor{rest: fragments, left: fragments.Len()}); c.left > 0; {
		tag, _ := c.varint()
		size, ok := c.varint()
		if !ok || size > uint64(c.left) {
			return false
		}
		switch found := (field{c, int(size)}); tag {
		case protowire.EncodeTag(headerField, protowire.BytesType):
			header = found
		case protowire.EncodeTag(appField, protowire.BytesType):
			app = found
		case protowire.EncodeTag(bodyField, protowire.BytesType):
			body = found
		default:
			return false
		}
		for n := int(size); n > 0; {
			n -= len(c.take(n))
		}
	}

	pieces := make([][]byte, 0, 16)
	if len(fragments) >= cap(pieces) {
		pieces = make([][]byte, 0, len(fragments)+1)
	}
	data.Reset()
	if app.size > 0 { // apart, so that keeping it does not keep the body
		data.AppMetadata = bytes.Join(app.appendPieces(pieces), nil)
	}
	if header.size+body.size > 0 {
		block := mem.Join(header.appendPieces(body.appendPieces(pieces))...)
		data.DataBody, data.DataHeader = block[:body.size:body.size], block[body.size:]
	}
	return true
}
