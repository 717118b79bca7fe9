// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/endian"

	"github.com/arrowwire/arrowwire/wire"
)

// readerState is all that reading a stream needs. It is pooled, so a new reader for
// each request starts warm. No batch points into it.
type readerState struct {
	allocator allocator
	messages  wire.MessageReader
	decoder   wire.Decoder
	importer  importer
	batches   int

	// At most one of these is set, and then stands in for messages.
	reader MessageReader
	source wire.MessageSource
	// unstable is our copy of the source's message, for when its body must be copied.
	unstable wire.Message
}

var readerStates = sync.Pool{New: func() any { return new(readerState) }}

func newReaderState(cfg *Config) *readerState {
	s := readerStates.Get().(*readerState)
	reading := cfg.readConfig(&s.allocator)
	s.messages.Configure(reading)
	s.decoder.Configure(reading)
	return s
}

// dropInput lets go of the input, and keeps the schema and the dictionaries.
func (s *readerState) dropInput() {
	if s.reader != nil {
		s.reader.Release()
		s.reader = nil
	}
	if s.source != nil {
		s.source = nil
		s.unstable = wire.Message{}
	}
	s.messages.Reset(nil)
}

// free lets go of all that the caller gave, and pools the state.
func (s *readerState) free() {
	s.dropInput()
	s.importer.close()
	s.decoder.Configure(wire.ReadConfig{})
	s.allocator = allocator{}
	s.batches = 0
	readerStates.Put(s)
}

// Next makes the state the decoder's source of messages.
func (s *readerState) Next() (*wire.Message, error) {
	switch {
	case s.reader != nil:
		return s.nextFromReader()
	case s.source != nil:
		return s.nextFromSource()
	}
	return s.messages.Next()
}

func (s *readerState) nextFromReader() (*wire.Message, error) {
	m, err := s.reader.Message()
	if err != nil {
		return nil, err
	}
	if m == nil {
		return nil, invalidf("the MessageReader returned neither a message nor an error")
	}
	return &m.wire, m.err
}

// nextFromSource has the decoder copy a body that nobody counts to the caller's
// allocator, if there is one. The source's own message stays as it is.
func (s *readerState) nextFromSource() (*wire.Message, error) {
	m, err := s.source.Next()
	if err != nil || m.Owner != nil || s.allocator.custom == nil {
		return m, err
	}
	s.unstable = *m
	s.unstable.Stable = false
	return &s.unstable, nil
}

func (s *readerState) readSchema(cfg *Config) (*arrow.Schema, error) {
	schema, err := s.decoder.ReadSchema(s)
	if err != nil {
		return nil, err
	}
	return cfg.openImporter(&s.importer, schema)
}

// openImporter readies im for a reader of s, and returns the schema of its batches.
func (c *Config) openImporter(im *importer, s *wire.Schema) (*arrow.Schema, error) {
	if err := im.open(s, c.SharedSchema); err != nil {
		return nil, err
	}
	found := im.schema
	if c.Schema != nil && !isExpected(found, c.Schema) {
		return nil, invalidf("inconsistent schema: the input has a different schema from the one expected: %q, not %q", found, c.Schema)
	}
	im.recycle = c.Reuse && canRecycle()
	im.unchecked = c.Check == wire.CheckStructure
	return found, nil
}

// isExpected lets the expected schema state the input's byte order, or the converted one.
func isExpected(found, expected *arrow.Schema) bool {
	return expected.Equal(found) || !expected.IsNativeEndian() && expected.WithEndianness(endian.NativeEndian).Equal(found)
}

// readBatch returns the next batch, with one reference, or io.EOF.
func (s *readerState) readBatch() (arrow.RecordBatch, error) {
	b, err := s.decoder.Next(s)
	if err != nil {
		return nil, err
	}
	if err := s.importer.prepare(b); err != nil {
		return nil, inBatch(s.batches, err)
	}
	s.batches++
	return s.importer.record(b), nil
}
