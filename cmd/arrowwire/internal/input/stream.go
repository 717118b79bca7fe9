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

// streams reads one stream after another with the same memory.
type streams struct {
	src     *streamReader
	whole   *io.SectionReader // or nil
	bodies  wire.BodyLoader
	options Options
	reader  wire.MessageReader
	decoder wire.Decoder
}

func (in *Input) streamParts(options Options, yield func(*Part, error) bool) {
	s := &streams{src: newStreamReader(in), whole: in.whole, options: options}
	s.reader.Configure(options.Read)
	s.reader.Reset(s.src)
	for number := 1; ; number++ {
		start := s.src.offset()
		part, err := s.open(Part{Number: number, Offset: start})
		if err != nil {
			yield(nil, explainNoSchema(number, start, err))
			return
		}
		if !yield(part, nil) {
			return
		}
		if _, err := s.src.Peek(1); err != nil {
			if !errors.Is(err, io.EOF) {
				yield(nil, err)
			}
			return
		}
	}
}

// explainNoSchema says why a stream could not be opened.
func explainNoSchema(number int, start int64, err error) error {
	switch {
	case number == 1:
		return err
	case errors.Is(err, io.EOF):
		return Wrap(fmt.Sprintf("at byte %d: trailing bytes after the end marker are not a stream", start), wire.ErrInvalid)
	}
	return Wrap("trailing bytes after the end marker", err)
}

// open completes a part that has only its number and offset.
func (s *streams) open(part Part) (*Part, error) {
	if s.options.Salvage == SalvageEverything {
		salvager, err := wire.SalvageStream(s.src.Reader, part.Offset, s.options.Read)
		if err != nil {
			return nil, err
		}
		return newSalvagedPart(part, salvager, s.options), nil
	}

	s.reader.SkipBody = nil
	s.decoder.Configure(s.options.Read)
	p := &streamPart{Part: part, streams: s}
	schema, err := s.decoder.ReadSchema(p)
	if err != nil {
		return nil, err
	}
	p.Schema = schema
	p.Batches = batchesOf(p.decodeUnless(p.liesBeforeWindow))
	p.Headers = messagesOf(p.decodeUnless(hasBody))
	p.Check = messagesOf(p.decodeUnless(func(*wire.Message) bool { return false }))
	return &p.Part, nil
}

// streamPart reads one stream.
type streamPart struct {
	Part
	*streams
	last    *wire.Message // valid until the next
	batches int           // so far, skipped ones included
}

// Next makes the part a [wire.MessageSource].
func (p *streamPart) Next() (m *wire.Message, err error) {
	p.last, err = p.reader.Next()
	return p.last, err
}

func (p *streamPart) liesBeforeWindow(m *wire.Message) bool {
	return m.Kind == wire.BatchMessage && p.window.liesBefore(m.Rows)
}

// hasBody leaves any other kind, such as a second schema, for the decoder to refuse.
func hasBody(m *wire.Message) bool {
	return m.Kind == wire.BatchMessage || m.Kind == wire.DictionaryMessage
}

// decodeUnless yields every message. Those that skip selects are neither decoded nor, if
// that can be avoided, read. One that fails to decode comes before its error.
func (p *streamPart) decodeUnless(skip func(*wire.Message) bool) iter.Seq2[decoded, error] {
	return func(yield func(decoded, error) bool) {
		p.reader.SkipBody = func(m *wire.Message) bool { return skip(m) || p.loadsInPart(m) }
		if !yield(decoded{message: p.last}, nil) { // the schema
			return
		}
		for {
			m, err := p.Next()
			if err == io.EOF { //nolint:errorlint // one that wraps it is a failure
				p.EndMarker = p.reader.EndMarker()
				return
			}
			if err != nil {
				yield(decoded{}, p.locate(err))
				return
			}
			p.observe(m)
			next := decoded{message: m}
			switch {
			case !skip(m):
				next.batch, err = p.decode(m)
			case m.Kind == wire.BatchMessage:
				p.window.passOver(m.Rows)
			}
			if !yield(next, nil) {
				return
			}
			if err != nil {
				yield(decoded{}, p.locate(err))
				return
			}
			if m.Kind == wire.BatchMessage {
				p.batches++
			}
		}
	}
}

// loadsInPart reports whether it pays to read only the selected columns of a body.
func (p *streamPart) loadsInPart(m *wire.Message) bool {
	return p.options.Read.Columns != nil && p.whole != nil && hasBody(m) && m.BodySize > bufferSize
}

func (p *streamPart) decode(m *wire.Message) (_ *wire.Batch, err error) {
	if p.loadsInPart(m) {
		m, err = p.bodies.Load(p.Schema, m, p.whole, p.src.offset()-m.BodySize)
		if err != nil {
			return nil, err
		}
	}
	return p.decoder.Decode(m)
}

// locate adds to err the stream, and the batches before it.
func (p *streamPart) locate(err error) error {
	if located, ok := errors.AsType[*wire.Error](err); ok {
		located.Batch = p.batches
	}
	return p.Wrap(err)
}
