// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// framer splits one stream into messages, whose offsets count from the start of
// the whole input.
type framer struct {
	reader    wire.MessageReader
	start     int64
	endMarker int64
}

func (f *framer) reset(src io.Reader, start int64, cfg wire.ReadConfig) {
	f.reader.Configure(cfg)
	f.reader.Reset(src)
	f.start, f.endMarker = start, 0
}

func (f *framer) offset() int64 { return f.start + f.reader.Offset() }

func (f *framer) Next() (*wire.Message, error) {
	offset := f.offset()
	m, err := f.reader.Next()
	if located, ok := errors.AsType[*wire.Error](err); ok {
		located.Offset = offset
	} else if err == nil {
		m.Offset = offset
	} else if f.offset() > offset {
		f.endMarker = offset
	}
	return m, err
}

// stream reads one stream after another with the same memory.
type stream struct {
	framer
	decoder wire.Decoder
	first   *wire.Message // the schema's, valid until the framer moves on
	part    *Part
}

func (in *Input) streamParts(yield func(*Part, error) bool) {
	var s stream
	for number := 1; ; number++ {
		s.reset(in.stream, s.offset(), in.Read)
		s.decoder.Configure(in.Read)
		schema, err := s.decoder.ReadSchema(&s)
		if err != nil {
			yield(nil, s.explain(number, err))
			return
		}
		s.part = &Part{Number: number, Offset: s.start, Schema: schema, Batches: s.batches, Messages: s.messages}
		if !yield(s.part, nil) {
			return
		}
		switch next, err := in.stream.Peek(len(fileMagic)); {
		case string(next) == fileMagic:
			yield(nil, joinedFile(s.offset()))
			return
		case err != nil && !errors.Is(err, io.EOF):
			yield(nil, err)
			return
		case len(next) == 0:
			return
		}
		s.first = nil
	}
}

// Next is the framer's, and notes the schema's message as the decoder takes it.
func (s *stream) Next() (*wire.Message, error) {
	m, err := s.framer.Next()
	if s.first == nil {
		s.first = m
	}
	return m, err
}

// explain says why a stream has no schema.
func (s *stream) explain(number int, err error) error {
	switch {
	case number == 1:
		return err
	case errors.Is(err, io.EOF):
		return invalid(s.start, "trailing bytes after the end marker are not a stream")
	case s.first != nil && s.first.Kind == wire.SchemaMessage:
		return Wrap(fmt.Sprintf("stream %d", number), err)
	}
	return Wrap("trailing bytes after the end marker", err)
}

// end returns what to report of the error that ended a stream.
func (s *stream) end(err error) error {
	if errors.Is(err, io.EOF) {
		s.part.EndMarker = s.endMarker
		return nil
	}
	if s.part.Number > 1 {
		return Wrap(fmt.Sprintf("stream %d", s.part.Number), err)
	}
	return err
}

func (s *stream) batches(yield func(*wire.Batch, error) bool) {
	if err := s.end(decodeAll(s.part, &s.decoder, &s.framer, yield)); err != nil {
		yield(nil, err)
	}
}

// decodeAll yields the batches of src, and returns the error that ended them. It
// returns nil if the consumer stopped.
func decodeAll(p *Part, d *wire.Decoder, src wire.MessageSource, yield func(*wire.Batch, error) bool) error {
	noted := &noter{src: src}
	for first := true; ; first = false {
		b, err := d.Next(noted)
		if err != nil {
			return err
		}
		if first {
			p.Codec = noted.codec
		}
		p.Deltas = noted.deltas
		if !yield(b, nil) {
			return nil
		}
	}
}

// noter remembers what a batch does not tell of the messages.
type noter struct {
	src    wire.MessageSource
	codec  wire.Codec // of the last
	deltas bool
}

func (n *noter) Next() (*wire.Message, error) {
	m, err := n.src.Next()
	if err == nil {
		n.codec, n.deltas = m.Codec, n.deltas || m.Delta
	}
	return m, err
}

func (s *stream) messages(decode bool) iter.Seq2[*wire.Message, error] {
	return func(yield func(*wire.Message, error) bool) {
		if !yield(s.first, nil) {
			return
		}
		var err error
		for batches := 0; err == nil; {
			var m *wire.Message
			if m, err = s.framer.Next(); err == nil {
				if !yield(m, nil) {
					return
				}
				// The decoder refuses any other kind, such as a second schema.
				if decode || m.Kind != wire.BatchMessage && m.Kind != wire.DictionaryMessage {
					_, err = s.decoder.Decode(m)
				}
			}
			if located, ok := errors.AsType[*wire.Error](err); ok {
				located.Batch = batches
			} else if err == nil && m.Kind == wire.BatchMessage {
				batches++
			}
		}
		if err = s.end(err); err != nil {
			yield(nil, err)
		}
	}
}
