// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"iter"
	"slices"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Payload is one encoded message, whose body still lies in pieces. It is valid
// until its [Encoder]'s next call, and for as long as its batch is.
type Payload struct {
	Kind MessageKind
	// Metadata is the FlatBuffer, without a length prefix or padding.
	Metadata []byte
	BodySize int64

	segments []segment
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
	padded := mem.Pad8(len(p.Metadata))
	dst = le.AppendUint64(dst, continuation|uint64(padded)<<32)
	return append(append(dst, p.Metadata...), zeros[:padded-len(p.Metadata)]...)
}

// AppendBody appends the BodySize bytes of the body.
func (p *Payload) AppendBody(dst []byte) []byte {
	at := len(dst)
	dst = slices.Grow(dst, int(p.BodySize))[:at+int(p.BodySize)]
	for i := range p.segments {
		s := &p.segments[i]
		if s.size == 0 {
			continue
		}
		// One store clears the usual padding, and the bytes then overwrite part of it.
		piece := dst[at : at+mem.Pad8(s.size)]
		if len(piece)-len(s.bytes) <= 8 {
			le.PutUint64(piece[len(piece)-8:], 0)
		} else {
			clear(piece[len(s.bytes):])
		}
		mem.Copy(piece, s.bytes)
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
			if len(s.bytes) > 0 && !yield(s.bytes, !s.own) {
				return
			}
			if n := mem.Pad8(s.size) - len(s.bytes); n > 0 && !yield(zeros[:n:n], false) {
				return
			}
		}
	}
}

// segment is one buffer of a body: its bytes, and then zeros up to its size.
type segment struct {
	bytes []byte
	size  int
	hint  content.Hint
	own   bool // the bytes are the encoder's, not the batch's
	// framed is set on the data buffers of views. polars fails on a compressed one
	// that has no length prefix, even if it is empty.
	framed bool
}

// Payload returns the schema's message, which a stream starts with. It is valid
// for as long as the schema is.
func (s *Schema) Payload() Payload { return Payload{Kind: SchemaMessage, Metadata: s.encoded()} }

// AbortPayload is for adapters. It returns a message on which every reader fails, for a
// transport of messages to send where a [Writer] would be aborted.
func AbortPayload() Payload { return Payload{Metadata: []byte(abortMetadata)} }
