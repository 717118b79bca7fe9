// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"errors"
	"io"
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// streams reads one stream after another with the same memory.
type streams struct {
	src     offsetReader
	options Options
	reader  wire.MessageReader
	decoder wire.Decoder
}

func (in *Input) streamParts(options Options, yield func(*Part, error) bool) {
	src := in.pipe
	if in.whole != nil {
		src = io.NewSectionReader(in.whole, 0, in.whole.Size())
	}
	s := &streams{src: newOffsetReader(countingReader{src: src, bar: in.bar}), options: options}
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
		next, err := s.src.Peek(len(fileMagic))
		switch {
		case string(next) == fileMagic:
			yield(nil, errStrayBytes(s.src.offset(), "a file starts here, and only streams can be joined end to end"))
			return
		case err != nil && !errors.Is(err, io.EOF):
			yield(nil, err)
			return
		case len(next) == 0:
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
		return errStrayBytes(start, "trailing bytes after the end marker are not a stream")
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

	s.reader.Configure(s.options.Read)
	s.reader.Reset(s.src)
	s.decoder.Configure(s.options.Read)
	p := &streamPart{Part: part, streams: s}
	schema, err := s.decoder.ReadSchema(p)
	if err != nil {
		return nil, err
	}
	p.Schema = schema
	p.Batches = p.batchesOfMessages
	p.Messages = p.messages
	return &p.Part, nil
}

// streamPart reads one stream.
type streamPart struct {
	Part
	*streams
	last *wire.Message // valid until the next
}

// Next returns the next message, whose offset counts from the start of the input.
func (p *streamPart) Next() (*wire.Message, error) {
	offset := p.src.offset()
	m, err := p.reader.Next()
	if located, ok := errors.AsType[*wire.Error](err); ok {
		located.Offset = offset
		return nil, err
	}
	if err != nil {
		if p.src.offset() > offset {
			p.EndMarker = offset
		}
		return nil, io.EOF
	}
	m.Offset = offset
	p.observe(m)
	p.last = m
	return m, nil
}

func (p *streamPart) messages(decode bool) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		if !yield(Message{Message: p.last}, nil) {
			return
		}
		batches := 0
		for {
			m, err := p.Next()
			if err != nil {
				if err != io.EOF { //nolint:errorlint // one that wraps it is a failure
					yield(Message{}, p.locate(err, batches))
				}
				return
			}
			decoded := Message{Message: m}
			// The decoder refuses any other kind, such as a second schema.
			if decode || m.Kind != wire.BatchMessage && m.Kind != wire.DictionaryMessage {
				decoded.Batch, err = p.decoder.Decode(m)
			}
			if !yieldDecoded(yield, decoded, p.locate(err, batches)) {
				return
			}
			if m.Kind == wire.BatchMessage {
				batches++
			}
		}
	}
}

// locate adds to err, if there is one, the stream and the batches before it.
func (p *streamPart) locate(err error, batches int) error {
	if located, ok := errors.AsType[*wire.Error](err); ok {
		located.Batch = batches
	}
	return p.Wrap(err)
}
