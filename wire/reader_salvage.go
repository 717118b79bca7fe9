// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bufio"
	"errors"
	"iter"

	"github.com/arrowwire/arrowwire/internal/eof"
)

// Salvager reads what can be saved of a damaged stream or file. It goes on past a
// bad message for as long as it knows where the next one is, and leaves out any
// batch whose values a lost dictionary makes unsure.
//
// Each message gets a full check. One that fails it, but is safe to use, is kept
// with a doubt, unless the zeros that a crash leaves run into it. Of the
// [ReadConfig], Check and Allocator are not used.
type Salvager struct {
	decoder        *salvageDecoder
	schemaMessage  *Message // nil if only a footer has the schema
	footerMetadata []KeyValue
	endMarker      int64
	// salvageData yields the messages after the schema, and returns why the input
	// did not end as it should, if it did not.
	salvageData func(yield func(Salvaged) bool) error
}

// SalvageStream reads the schema of a stream, which starts at the given offset of
// a whole input. The salvager leaves in src whatever follows the end marker.
func SalvageStream(src *bufio.Reader, offset int64, cfg ReadConfig) (*Salvager, error) {
	cfg.Allocator = nil
	d := new(Decoder)
	d.Configure(cfg)
	walk := newMessageWalk(src, offset, cfg.Limits)
	first, err := walk.Next()
	if eof.IsBare(err) {
		return nil, errEmpty()
	}
	if err != nil {
		return nil, err
	}
	if _, err := d.Decode(first); err != nil {
		return nil, err
	}
	s := &Salvager{decoder: newSalvageDecoder(d), schemaMessage: first}
	s.salvageData = func(yield func(Salvaged) bool) error { return s.salvageStream(walk, yield) }
	return s, nil
}

func (s *Salvager) salvageStream(walk *messageWalk, yield func(Salvaged) bool) error {
	batches := 0
	for {
		m, err := walk.nextData()
		if located, ok := errors.AsType[*Error](err); ok {
			return located.at(located.Offset, batches)
		}
		if err != nil {
			s.endMarker = walk.endMarker
			return nil
		}
		result, err := s.decoder.salvage(m, batches, walk.zeroed)
		if err != nil || !yield(result) {
			return err
		}
		if m.Kind == BatchMessage {
			batches++
		}
	}
}

// Schema returns the input's schema.
func (s *Salvager) Schema() *Schema { return s.decoder.schema }

// FooterMetadata returns that of a file's footer, if one could be used.
func (s *Salvager) FooterMetadata() []KeyValue { return s.footerMetadata }

// EndMarker returns the offset of the end marker that All has reached, or zero.
func (s *Salvager) EndMarker() int64 { return s.endMarker }

// All yields what became of each message, the schema's included, and may be used
// once. If the input does not end as it should, the last pair has the error. One
// that matches [ErrInvalid], [ErrTruncated] or [ErrUnsupported] is damage, before
// which all that can be saved has been yielded.
func (s *Salvager) All() iter.Seq2[Salvaged, error] {
	return func(yield func(Salvaged, error) bool) {
		if s.schemaMessage != nil && !yield(Salvaged{Message: s.schemaMessage}, nil) {
			return
		}
		err := s.salvageData(func(result Salvaged) bool { return yield(result, nil) })
		if err != nil {
			yield(Salvaged{}, err)
		}
	}
}
