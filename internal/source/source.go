// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package source tells an Arrow file from a stream, and reads the batches of either.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/wire"
)

const fileMagic = "ARROW1"

// Source is an input whose format is known from its first bytes. The zero value awaits a
// Reset, and must not be copied after it.
type Source struct {
	head    [len(fileMagic)]byte
	isFile  bool
	replay  replay
	section io.SectionReader
}

// replay is a reader with the bytes that were taken from it put back.
type replay struct {
	taken []byte
	err   error // that cut them short
	rest  io.Reader
}

func (r *replay) Read(p []byte) (int, error) {
	switch {
	case len(r.taken) > 0:
		n := copy(p, r.taken)
		r.taken = r.taken[n:]
		return n, nil
	case r.err != nil:
		return 0, r.err
	}
	return r.rest.Read(p)
}

// Reset looks at the first bytes of src, and allocates nothing. An input that is too short
// to tell counts as a stream, whose reader explains it. Reset(nil) lets go of the input.
func (s *Source) Reset(src io.Reader) error {
	s.replay = replay{rest: src}
	s.section = io.SectionReader{}
	var head []byte
	// Memory is looked at in place, as package wire reads those two types faster.
	switch src := src.(type) {
	case nil:
	case *bytes.Reader:
		n, _ := src.ReadAt(s.head[:], src.Size()-int64(src.Len()))
		head = s.head[:n]
	case *bytes.Buffer:
		head = src.Bytes()
	default:
		n := 0
		for n < len(s.head) && s.replay.err == nil {
			var more int
			more, s.replay.err = src.Read(s.head[n:])
			n += more
		}
		head = s.head[:n]
		if n == len(s.head) || eof.IsBare(s.replay.err) { // or the failure is all that there is to say
			s.replay.taken = head
		}
	}
	s.isFile = bytes.HasPrefix(head, []byte(fileMagic))
	if err := s.replay.err; err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return &wire.Error{Offset: -1, Batch: -1, Err: fmt.Errorf("reading: %w", eof.Hide(err))}
	}
	return nil
}

// IsFile reports whether the input is in the file format.
func (s *Source) IsFile() bool { return s.isFile }

// Reader returns the input from its first byte.
func (s *Source) Reader() io.Reader {
	if len(s.replay.taken) == 0 && s.replay.err == nil {
		return s.replay.rest
	}
	return &s.replay
}

// Section returns all of the input with random access, or nil if it has none, as a pipe.
// It takes the place of Reader, moves a source that can seek to its end, and is valid
// until a Reset.
func (s *Source) Section() *io.SectionReader {
	file, ok := s.replay.rest.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	here, err := file.Seek(0, io.SeekCurrent)
	if err != nil { // a pipe has the methods too
		return nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	if end < here { // a device, or a file that states no size
		_, _ = file.Seek(here, io.SeekStart)
		return nil
	}
	start := here - int64(len(s.replay.taken))
	if start < 0 {
		return nil
	}
	s.section = *io.NewSectionReader(file, start, end-start)
	return &s.section
}
