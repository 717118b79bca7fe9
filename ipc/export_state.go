// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// writerState is all that writing needs. It is pooled, so a new writer starts warm.
type writerState struct {
	exporter
	writer  wire.Writer  // for an io.Writer
	encoder wire.Encoder // for payloads
}

var writerStates = sync.Pool{New: func() any { return new(writerState) }}

func newWriterState(s *arrow.Schema) (*writerState, error) {
	state := writerStates.Get().(*writerState)
	if err := state.open(s); err != nil {
		writerStates.Put(state)
		return nil, err
	}
	return state, nil
}

// free lets go of all that the caller gave, and pools the state.
func (s *writerState) free() {
	s.builder.Reset(s.schema)
	s.dropMetadata()
	s.skipDictionaries = false
	s.writer.Reset(nil, nil)
	s.encoder.Reset(nil, wire.WriteConfig{})
	writerStates.Put(s)
}

// encode returns the messages of rec, which are valid until the next call.
func (s *writerState) encode(rec arrow.RecordBatch) ([]wire.Payload, error) {
	b, err := s.batch(rec)
	if err != nil {
		return nil, err
	}
	payloads, err := s.encoder.Encode(b)
	if err != nil {
		return nil, adapt(err)
	}
	return payloads, nil
}
