// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package flightio

import "github.com/arrowwire/arrowwire/wire"

// sendBatch sends b after any dictionaries that it needs, in parts if it passes
// the size limit. app goes with the last part. As it may speak of all the rows, only a
// limit that must be kept splits a batch that has any.
func (s *sender) sendBatch(encoder *wire.Encoder, b *wire.Batch, app []byte) error {
	defer encoder.Release()
	staysWithApp := len(app) > 0 && !s.limit.strict
	if s.limit.size <= 0 || b.Len() <= 1 || staysWithApp {
		payloads, err := encoder.Encode(b)
		if err != nil {
			return err
		}
		return s.sendPayloads(payloads, app)
	}

	cuts := splitter{
		encoder: encoder, batch: b, limit: s.limit,
		firstExtra: sizeOfDescriptor(s.descriptor), lastExtra: sizeOfField(appField, int64(len(app))),
	}
	if err := cuts.start(); err != nil {
		return err
	}
	for from := 0; from < b.Len(); {
		to, err := cuts.endOfPart(from)
		if err != nil {
			return err
		}
		payloads, err := encoder.EncodePart(b, from, to)
		if err != nil {
			return err
		}
		var partApp []byte
		if to == b.Len() {
			partApp = app
		}
		if err := s.sendPayloads(payloads, partApp); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// splitter says where to cut one batch. It aims at even parts, and shortens those
// that turn out too large. It must measure them, since rows differ in size, and
// views and list views may share their values.
type splitter struct {
	encoder *wire.Encoder
	batch   *wire.Batch
	limit   sizeLimit
	// What else the first and the last message carry.
	firstExtra, lastExtra int64

	wholeSize int64
	evenRows  int   // in each part, were all rows alike
	lastRows  int   // in the last part, which the next likely resembles
	overSize  int64 // of the rows so far that pass the limit on their own
}

func (s *splitter) start() error {
	rows := int64(s.batch.Len())
	size, err := s.measure(0, s.batch.Len())
	if err != nil {
		return err
	}
	parts := int64(1)
	if size > s.limit.size {
		// The margin is for each part's header, and for rows that differ a little.
		parts = min(rows, (size+size/32)/s.limit.size+1)
	}
	s.wholeSize = size
	s.evenRows = int((rows-1)/parts + 1)
	s.lastRows = s.evenRows
	return nil
}

// endOfPart returns the row after the part that starts at from.
func (s *splitter) endOfPart(from int) (int, error) {
	if s.wholeSize <= s.limit.size {
		return s.batch.Len(), nil
	}
	rows, err := s.rowsThatFit(from)
	if err != nil {
		return 0, err
	}
	s.lastRows = max(rows, 1)
	if rows > 0 || s.limit.strict {
		return from + s.lastRows, nil // one row may yet fit, once compressed
	}

	// Rows that outweigh their whole batch share their values. Each would send those
	// again and still pass the limit, so the rest stay together.
	size, err := s.measure(from, from+1)
	s.overSize += size
	if s.overSize > 2*s.wholeSize {
		return s.batch.Len(), err
	}
	return from + 1, err
}

// rowsThatFit finds, to within an eighth, the most rows from from on that fit, up to
// those of an even part. It doubles or halves the length of the last part, and then
// bisects. So the rows that it measures are a small multiple of those in the two
// parts, and splitting is linear however the sizes are skewed.
func (s *splitter) rowsThatFit(from int) (int, error) {
	most := min(s.evenRows, s.batch.Len()-from)
	enough := 0
	tooMany := most + 1
	rows := min(s.lastRows, most)
	for tooMany-enough > enough/8+1 {
		size, err := s.measure(from, from+rows)
		if err != nil {
			return 0, err
		}
		if size <= s.limit.size {
			enough = rows
		} else {
			tooMany = rows
		}
		if tooMany > most { // nothing has failed yet
			rows += min(rows, most-rows)
		} else {
			rows = enough + (tooMany-enough)/2
		}
	}
	return enough, nil
}

// measure bounds the size of the message for the rows from from up to to.
func (s *splitter) measure(from, to int) (int64, error) {
	size, err := s.encoder.MaxSize(s.batch.Slice(from, to))
	// The header's and the body's tags and lengths take up to 13 bytes, in place of the
	// 8 of a stream's prefix.
	size += 13 - 8
	if from == 0 {
		size += s.firstExtra
	}
	if to == s.batch.Len() {
		size += s.lastExtra
	}
	return size, err
}
