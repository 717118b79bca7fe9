// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bufio"
	"cmp"
	"fmt"
	"iter"
	"strings"
)

// Salvager reads what can be saved of a damaged stream or file. It goes on past a
// bad message for as long as it knows where the next one is, and leaves out any
// batch whose values a lost dictionary makes unsure. Where the framing is lost or ends, it
// goes on into any following stream or file of the same schema, such as a writer appends
// when it is restarted.
//
// Each message gets a full check. One that fails it, but is safe to use, is kept
// with a doubt, unless the zeros that a crash leaves run into it. Of the
// [ReadConfig], Check and Allocator are not used.
type Salvager struct {
	schema         *Schema
	schemaMessage  *Message // nil if only a footer has the schema
	footerMetadata []KeyValue

	decoder *salvageDecoder
	walk    *messageWalk // nil if a file's footer accounts for all of it
	file    *File        // nil for a stream
	first   *fileIndex   // of a file's first part

	yield   func(Salvaged, error) bool
	stopped bool // by yield
	batches int
}

// SalvageStream reads the schema of a stream, which starts at the given offset of a whole
// input. If the stream is sound up to its end marker, and neither a file nor its own schema
// follows that, the salvager leaves the rest in src.
func SalvageStream(src *bufio.Reader, offset int64, cfg ReadConfig) (*Salvager, error) {
	cfg.Allocator = nil
	d := new(Decoder)
	d.Configure(cfg)
	walk := newMessageWalk(src, offset, cfg.Limits)
	first, size, err := walk.load()
	if first == nil {
		return nil, cmp.Or(err, errEmpty())
	}
	if _, err := d.Decode(first); err != nil {
		return nil, err
	}
	walk.firstSchema = first.Metadata
	walk.pass(size)
	return &Salvager{schema: d.schema, schemaMessage: new(*first), decoder: newSalvageDecoder(d), walk: walk}, nil
}

// Schema returns the input's schema.
func (s *Salvager) Schema() *Schema { return s.schema }

// FooterMetadata returns that of a file's footer, if one could be used.
func (s *Salvager) FooterMetadata() []KeyValue { return s.footerMetadata }

// EndMarker returns the offset of the end marker of the last stream that All has read, or
// zero if that had none.
func (s *Salvager) EndMarker() int64 {
	if s.walk == nil {
		return s.first.endMarker
	}
	return s.walk.endMarker
}

// All yields what became of each message, the schemas' included, and may be used
// once. If the input does not end as it should, or broke off and started again, the last
// pair has the error. One that matches [ErrInvalid], [ErrTruncated] or [ErrUnsupported] is
// damage, before which all that can be saved has been yielded.
func (s *Salvager) All() iter.Seq2[Salvaged, error] {
	return func(yield func(Salvaged, error) bool) {
		s.yield = yield
		if s.schemaMessage != nil {
			s.report(Salvaged{Message: s.schemaMessage})
		}
		if err := s.salvageParts(); err != nil && !s.stopped {
			yield(Salvaged{}, err)
		}
	}
}

func (s *Salvager) report(result Salvaged) {
	s.stopped = !s.yield(result, nil)
	if result.Message.Kind == BatchMessage {
		s.batches++
	}
}

// salvageParts goes through each stream or file of the input.
func (s *Salvager) salvageParts() *Error {
	var log breakLog
	index := s.first
	for {
		var ending *Error
		if index != nil {
			ending = s.salvageIndexed(index)
		} else {
			ending = s.salvageStream()
		}
		if s.stopped || s.walk == nil || ending != nil && !isDamage(ending) {
			return ending
		}
		isSound := ending == nil && log.first == nil
		if isSound && len(s.walk.held) == 0 && !s.walk.restarts() {
			return s.walk.sourceError()
		}
		log.add(ending)

		found, isFile := s.restart(&log)
		if err := s.walk.sourceError(); !found && err != nil && !isDamage(err) {
			return err
		}
		if !found {
			return log.first
		}
		index = nil
		if isFile && s.file != nil {
			index = s.file.indexByFraming(s.walk)
		}
	}
}

func (s *Salvager) salvageStream() *Error {
	for !s.stopped {
		m, err := s.walk.next()
		if err != nil {
			return err.at(err.Offset, s.batches)
		}
		if m == nil {
			break
		}
		result, err := s.decoder.salvage(m, s.batches, s.walk.zeroed)
		if err != nil {
			return err
		}
		s.report(result)
	}
	return nil
}

// restart moves to the next stream or file that has our schema, if there is one.
func (s *Salvager) restart(log *breakLog) (found, isFile bool) {
	end, endMarker := s.walk.offset, s.walk.endMarker
	for {
		m, offset, isFile := s.walk.restart()
		switch {
		case log.first != nil:
		case m == nil || offset > end:
			log.add(invalid("trailing bytes after the end marker are not a stream").at(end, -1))
		case isFile:
			log.add(errJoinedFile().at(offset, -1))
		}
		if m == nil {
			s.walk.endMarker = endMarker
			return false, false
		}
		if !s.decoder.restart(m) {
			log.add(invalid("what starts here has another schema, and is left out").at(offset, -1))
			continue
		}
		if log.first != nil {
			log.add(invalid("the salvage goes on with the same schema").at(offset, -1))
		}
		s.report(Salvaged{Message: m})
		return true, isFile
	}
}

// breakLog tells in one error where an input broke off and started again.
type breakLog struct {
	first *Error // whose text the others are added to
	count int
}

func (l *breakLog) add(err *Error) {
	const mostTold = 10
	if err == nil {
		return
	}
	l.count++
	switch {
	case l.first == nil:
		l.first = err
	case l.count <= mostTold:
		l.first.Err = fmt.Errorf("%w; %s", l.first.Err, unprefixed(err))
	case l.count == mostTold+1:
		l.first.Err = fmt.Errorf("%w; and so on", l.first.Err)
	}
}

// unprefixed returns an error's text for use inside another's.
func unprefixed(err error) string { return strings.TrimPrefix(err.Error(), "arrowwire: ") }
