// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// stream is the working state of a Reader or a Decoder. It is pooled, so a new
// reader for each request starts warm. No batch points into it.
type stream struct {
	allocator allocator
	messages  wire.MessageReader
	decoder   wire.Decoder
	assembler assembler
	batches   int

	// At most one of these is set, and then stands in for messages.
	reader MessageReader
	source wire.MessageSource
}

var streams = sync.Pool{New: func() any { return new(stream) }}

func newStream(cfg *Config) *stream {
	s := streams.Get().(*stream)
	reading := cfg.readConfig(&s.allocator)
	s.messages.Configure(reading)
	s.decoder.Configure(reading)
	return s
}

// detach lets go of the input, and keeps the schema and the dictionaries.
func (s *stream) detach() {
	if s.reader != nil {
		s.reader.Release()
	}
	s.reader, s.source = nil, nil
	s.messages.Reset(nil)
}

func (s *stream) free() {
	s.detach()
	s.assembler.close()
	s.decoder.Configure(wire.ReadConfig{})
	s.allocator, s.batches = allocator{}, 0
	streams.Put(s)
}

// Next makes the stream the decoder's source of messages.
func (s *stream) Next() (*wire.Message, error) {
	switch {
	case s.reader != nil:
		m, err := s.reader.Message()
		if err != nil {
			return nil, err
		}
		if m == nil {
			return nil, io.EOF
		}
		return &m.wire, m.err
	case s.source != nil:
		m, err := s.source.Next()
		if err == nil && m.Owner == nil && s.allocator.custom != nil {
			m.Stable = false // so that the body is copied to the caller's allocator
		}
		return m, err
	}
	return s.messages.Next()
}

func (s *stream) readSchema(cfg *Config) (*arrow.Schema, error) {
	schema, err := s.decoder.ReadSchema(s)
	if err != nil {
		return nil, err
	}
	return s.assembler.open(schema, cfg)
}

// readBatch returns the next batch, with one reference, or io.EOF.
func (s *stream) readBatch() (arrow.RecordBatch, error) {
	b, err := s.decoder.Next(s)
	if err != nil {
		return nil, err
	}
	if s.batches == 0 {
		s.assembler.begin()
	}
	r, refused := s.assembler.record(b)
	if refused != nil {
		refused.Batch = s.batches
		return nil, refused
	}
	s.batches++
	return r, nil
}
