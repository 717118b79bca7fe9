// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import (
	grpcmem "google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/arrowwire/arrowwire/internal/mem"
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
		c.current = c.rest[0].ReadOnlyData()
		c.rest = c.rest[1:]
	}
	piece := c.current[:min(n, len(c.current))]
	c.current = c.current[len(piece):]
	c.left -= len(piece)
	return piece
}

func (c *cursor) skip(n int) {
	for n > 0 {
		n -= len(c.take(n))
	}
}

// varint reads one of up to five bytes, which is all that a message can need.
func (c *cursor) varint() (value uint64, ok bool) {
	for shift := 0; shift < 35 && c.left > 0; shift += 7 {
		b := c.take(1)[0]
		value |= uint64(b&0x7F) << shift
		if b < 0x80 {
			return value, true
		}
	}
	return 0, false
}

// field is where the bytes of one field start, and how many they are.
type field struct {
	start cursor
	size  int
}

// pieces yields the field's bytes where they lie.
func (f field) pieces(yield func([]byte) bool) {
	for left := f.size; left > 0; {
		piece := f.start.take(left)
		if !yield(piece) {
			return
		}
		left -= len(piece)
	}
}

func (f field) appendPieces(dst [][]byte) [][]byte {
	for piece := range f.pieces {
		dst = append(dst, piece)
	}
	return dst
}

func (f field) appendBytes(dst []byte) []byte {
	for piece := range f.pieces {
		dst = append(dst, piece...)
	}
	return dst
}

// fields are those of a FlightData that hold bytes.
type fields struct{ header, app, body field }

// locate finds the fields. It declines any message with a descriptor, an unknown
// field or a fault, which are all rare and protobuf's to handle.
func (f *fields) locate(fragments grpcmem.BufferSlice) bool {
	c := cursor{rest: fragments, left: fragments.Len()}
	for c.left > 0 {
		tag, _ := c.varint()
		size, ok := c.varint()
		if !ok || size > uint64(c.left) {
			return false
		}
		found := field{start: c, size: int(size)}
		switch tag {
		case protowire.EncodeTag(headerField, protowire.BytesType):
			f.header = found
		case protowire.EncodeTag(appField, protowire.BytesType):
			f.app = found
		case protowire.EncodeTag(bodyField, protowire.BytesType):
			f.body = found
		default:
			return false
		}
		c.skip(found.size)
	}
	return true
}

// join returns the body and then the header, in new memory that is aligned.
func (f *fields) join(fragments int) []byte {
	pieces := make([][]byte, 0, 16) // on the stack
	if fragments >= cap(pieces) {
		pieces = make([][]byte, 0, fragments+1)
	}
	pieces = f.body.appendPieces(pieces)
	pieces = f.header.appendPieces(pieces)
	return mem.Join(pieces...)
}

// parse fills data with one copy of each field, and aligns the body. It reports
// false if the message is for protobuf.
func parse(fragments grpcmem.BufferSlice, data *flight.FlightData) bool {
	var f fields
	if !f.locate(fragments) {
		return false
	}
	data.Reset()
	if f.app.size > 0 { // apart, so that keeping it does not keep the body
		data.AppMetadata = f.app.appendBytes(make([]byte, 0, f.app.size))
	}
	size := f.body.size + f.header.size
	if size == 0 {
		return true
	}
	var joined []byte
	if in := receiving.find(data); in != nil {
		joined = f.body.appendBytes(in.room(size))
		joined = f.header.appendBytes(joined)
	} else {
		joined = f.join(len(fragments))
	}
	data.DataBody = joined[:f.body.size:f.body.size]
	data.DataHeader = joined[f.body.size:]
	return true
}
