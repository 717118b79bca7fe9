// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"io"

	"github.com/arrowwire/arrowwire/wire"
)

// cutMessage declares 256 bytes of metadata, and has fewer. A stream may end between
// any two messages, so only this makes its reader fail. It has some, as arrow-go
// takes a message with none for the end.
const cutMessage = "\xff\xff\xff\xff\x00\x01\x00\x00" + "arrowwire convert failed here"

// sink writes the batches of a source.
type sink struct {
	job    *Job
	src    *source
	out    io.Writer
	writer *wire.Writer // nil until the first batch has shown its codec
}

func (s *sink) open() {
	if s.writer != nil {
		return
	}
	first, config := s.src.first, s.job.Write
	if s.job.KeepCodec {
		config.Codec = first.Codec
	}
	s.writer = wire.NewWriter(s.out, first.Schema, config)
	switch {
	case len(first.FooterMetadata) == 0:
	case config.File:
		s.writer.SetFooterMetadata(first.FooterMetadata)
	default:
		s.src.result.note("the footer's metadata is left out, as a stream has no footer")
	}
}

func (s *sink) write(b *wire.Batch) error {
	s.open()
	s.writer.SetDictionaryDeltas(s.src.current.Deltas) // not otherwise, as polars cannot read them
	return s.writer.Write(b)
}

func (s *sink) close() error {
	s.open()
	return s.writer.Close()
}

// abandon keeps what was written from passing for all of the data.
func (s *sink) abandon() {
	if s.writer != nil {
		_, _ = io.WriteString(s.out, cutMessage) // the failure that led here is the one to report
	}
}
