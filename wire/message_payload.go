// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"iter"
	"slices"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Payload is one encoded message, whose body still lies in pieces. It is valid
// until its [Encoder]'s next call, and for as long as its batch is.
type Payload struct {
	Kind MessageKind
	// Metadata is the FlatBuffer, without a length prefix or padding.
	Metadata []byte
	BodySize int64

	segments []columnar.Segment
}

// Size returns how many bytes the message takes in a stream.
func (p *Payload) Size() int64 { return int64(p.headSize()) + p.BodySize }

func (p *Payload) headSize() int { return prefixSize + mem.Pad8(len(p.Metadata)) }

// Append appends the message as a stream holds it.
func (p *Payload) Append(dst []byte) []byte {
	return p.AppendBody(p.AppendHead(slices.Grow(dst, int(p.Size()))))
}

// AppendHead appends what a stream holds before the body: a prefix, the metadata
// and padding.
func (p *Payload) AppendHead(dst []byte) []byte {
	at, size := len(dst), p.headSize()
	dst = slices.Grow(dst, size)[:at+size]
	le.PutUint64(dst[at+size-8:], 0) // for the padding
	le.PutUint64(dst[at:], continuation|uint64(size-prefixSize)<<32)
	copy(dst[at+prefixSize:], p.Metadata)
	return dst
}

// AppendBody appends the BodySize bytes of the body.
func (p *Payload) AppendBody(dst []byte) []byte {
	at := len(dst)
	dst = slices.Grow(dst, int(p.BodySize))[:at+int(p.BodySize)]
	for i := range p.segments {
		s := &p.segments[i]
		if s.Size == 0 {
			continue
		}
		// One store clears the usual padding, and the bytes then overwrite part of it.
		piece := dst[at : at+mem.Pad8(s.Size)]
		if len(piece)-len(s.Bytes) <= 8 {
			le.PutUint64(piece[len(piece)-8:], 0)
		} else {
			clear(piece[len(s.Bytes):])
		}
		mem.Copy(piece, s.Bytes)
		at += len(piece)
	}
	return dst
}

// Body yields the pieces of the body in order, padding included, to be sent
// without a copy. With each comes whether it is the batch's own memory, which
// outlives the payload.
func (p *Payload) Body() iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		for _, s := range p.segments {
			if len(s.Bytes) > 0 && !yield(s.Bytes, !s.Own) {
				return
			}
			if n := mem.Pad8(s.Size) - len(s.Bytes); n > 0 && !yield(zeros[:n:n], false) {
				return
			}
		}
	}
}

// Payload returns the schema's message, which a stream starts with. It is valid
// for as long as the schema is.
func (s *Schema) Payload() Payload { return Payload{Kind: SchemaMessage, Metadata: s.encoded()} }

// AbortPayload is for adapters. It returns a message on which every reader fails, for a
// transport of messages to send where a [Writer] would be aborted.
func AbortPayload() Payload { return Payload{Metadata: []byte(abortMetadata)} }
