// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"errors"
	"io"
	"sync"

	"github.com/arrowwire/arrowwire/wire"
)

var errAborted = errors.New("the conversion was stopped")

// sink writes the batches of a source.
type sink struct {
	job *Job
	src *source
	out io.Writer

	// written sums up the batches, if the job is to be verified.
	written        *digest
	footerMetadata []wire.KeyValue

	mu      sync.Mutex   // lets a signal abort between two batches
	writer  *wire.Writer // nil until the first batch has shown its codec
	aborted bool
}

func (s *sink) start(job *Job, src *source, out io.Writer) {
	s.job = job
	s.src = src
	s.out = out
	if job.Replaces != "" {
		s.written = newDigest()
	}
}

// open makes the writer, if there is none yet. The caller holds the lock.
func (s *sink) open() error {
	if s.aborted {
		return errAborted
	}
	if s.writer != nil {
		return nil
	}
	first, config := s.src.first, s.job.Write
	if s.job.KeepCodec {
		config.Codec = s.src.codec()
	}
	s.writer = wire.NewWriter(s.out, first.Schema, config)
	switch {
	case len(first.FooterMetadata) == 0:
	case config.File:
		s.footerMetadata = first.FooterMetadata
		s.writer.SetFooterMetadata(s.footerMetadata)
	default:
		s.src.result.note("the footer's metadata is left out, as a stream has no footer")
	}
	return nil
}

func (s *sink) write(b *wire.Batch) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.open(); err != nil {
		return err
	}
	s.writer.SetDictionaryDeltas(s.src.current.Deltas) // not otherwise, as polars cannot read them
	if err := s.writer.Write(b); err != nil {
		return err
	}
	if s.written != nil {
		s.written.batch(b)
	}
	return nil
}

func (s *sink) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	hasBatches := s.writer != nil
	if err := s.open(); err != nil {
		return err
	}
	staysOpen := s.job.ToPipe && s.src.result.lacksEndMarker && !s.job.Write.File && !s.job.Salvage
	switch {
	case !staysOpen:
		return s.writer.Close()
	case !hasBatches:
		_, err := s.out.Write(wire.AppendSchema(nil, s.src.first.Schema))
		return err
	}
	return nil
}

// abort has nothing to write before the first batch, as no reader takes an empty input.
func (s *sink) abort() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.aborted = true
	if s.writer != nil {
		s.writer.Abort()
	}
}
