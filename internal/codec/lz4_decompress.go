// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package codec

import (
	"errors"
	"fmt"

	"github.com/arrowwire/arrowwire/internal/codec/lz4"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A buffer may hold several LZ4 frames, and a message holds many buffers. This file joins
// the frames of each, and feeds two buffers at a time to [lz4.DecodeBoth].

func decompressLZ4(dst, src []byte) error {
	var stream lz4Stream
	stream.start(dst, src)
	return stream.finish()
}

// lz4Stream decodes the frames of one buffer, of which there is nearly always one.
type lz4Stream struct {
	decoder  lz4.Decoder
	dst      []byte
	written  int
	hasFrame bool // the decoder is started on one
}

func (s *lz4Stream) start(dst, src []byte) {
	s.dst = dst
	s.written = 0
	s.startFrame(src)
}

func (s *lz4Stream) startFrame(src []byte) {
	src = skipSkippable(src)
	s.hasFrame = moreFrames(src)
	if s.hasFrame {
		s.decoder.Start(s.dst[s.written:], src)
	}
}

// canPair reports whether the stream has blocks left for [lz4.DecodeBoth].
func (s *lz4Stream) canPair() bool { return s.hasFrame && !s.decoder.Done() }

func (s *lz4Stream) finish() error {
	for s.hasFrame {
		size, rest, err := s.decoder.Finish()
		if err != nil {
			return lz4Error(err)
		}
		s.written += size
		s.startFrame(rest)
	}
	return checkLength(len(s.dst), int64(s.written))
}

func lz4Error(err error) error {
	if errors.Is(err, lz4.ErrTooLong) {
		return errTooLong
	}
	return err
}

// lz4Lane is one of the two jobs that a goroutine decompresses at a time.
type lz4Lane struct {
	job    *Job // nil while it has none
	stream lz4Stream
}

// refill completes the lane's job and takes new ones, until it has one that can
// be paired. It reports false once the queue is empty.
func (l *lz4Lane) refill(q *Queue) bool {
	for l.job == nil || !l.stream.canPair() {
		l.finish()
		job := q.take()
		switch {
		case job == nil:
			return false
		case job.Stored:
			mem.Copy(job.Dst, job.Src)
		default:
			l.job = job
			l.stream.start(job.Dst, job.Src)
		}
	}
	return true
}

func (l *lz4Lane) finish() {
	if l.job != nil {
		l.job.Err = l.stream.finish()
		l.job = nil
	}
}

// decompressLZ4Jobs takes jobs until there are none, and decodes them in pairs.
func decompressLZ4Jobs(q *Queue) {
	var a, b lz4Lane
	for a.refill(q) && b.refill(q) {
		lz4.DecodeBoth(&a.stream.decoder, &b.stream.decoder)
	}
	a.finish()
	b.finish()
}

// verifySizeLZ4 adds up the exact size, which takes no memory at all.
func verifySizeLZ4(src []byte, declared int) error {
	var total int64
	for src = skipSkippable(src); moreFrames(src); {
		shape, rest, err := lz4.Measure(src)
		if err != nil {
			return err
		}
		total += shape.Size
		src = skipSkippable(rest)
	}
	return checkLength(declared, total)
}

// LZ4Irregularity says how src departs from exactly one ordinary frame, which is
// all that some other readers take. The text completes "the LZ4 buffer ...", and
// is empty for an ordinary frame.
func LZ4Irregularity(src []byte) string {
	if len(skipSkippable(src)) < len(src) {
		return "starts with a skippable frame"
	}
	if !moreFrames(src) {
		return "holds no frame"
	}
	shape, rest, err := lz4.Measure(src)
	switch {
	case err != nil:
		return "is damaged: " + err.Error()
	case moreFrames(rest):
		return "holds more than one frame"
	case len(rest) > 0:
		return "has padding after its frame"
	case shape.LargestBlock > shape.BlockMax:
		return fmt.Sprintf("has a block of %d bytes, over its frame's maximum of %d", shape.LargestBlock, shape.BlockMax)
	case shape.LateMatch:
		return "has a block that ends in a match, or too soon after one"
	case shape.NamesDictionary:
		return "names an outside dictionary"
	}
	return ""
}
