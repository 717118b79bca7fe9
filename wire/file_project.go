// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"cmp"
	"slices"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A file that is read with some columns selected fetches a batch's metadata first. That says where
// their buffers lie, and only those are then read.

// nearGap is the most bytes that are read for nothing, to save a request. A local
// file reads about that much in the time of a system call, and an object store far more.
const nearGap = 16 << 10

// selectedBuffers is the scratch for reading some buffers of a body. Near ones are
// joined into ranges, which are read one after another into a shorter body:
//
//	in the file:  ....AAAA.BB..........CCC...
//	in memory:    AAAA.BB CCC
type selectedBuffers struct {
	indexes []int // of the selected buffers that are not empty, by their offsets
	ranges  []bodyRange
	moved   flatbuf.BufferVector // where each buffer lies in the shorter body
}

// bodyRange is the bytes from from up to to of the file's body, which lie at at in
// the shorter one.
type bodyRange struct{ from, to, at int64 }

func (r bodyRange) end() int64 { return r.at + r.to - r.from }

// readSelected makes s.message the ith of a kind, to be decoded. It leaves out of the body
// what a projection skips.
func (f *File) readSelected(s *batchStore, kind MessageKind, i int) *Error {
	blocks := f.footer.batches
	if kind == DictionaryMessage {
		blocks = f.footer.dictionaries
	}
	block, schema := blocks.At(i), f.decoder.schema
	if f.src == nil || !schema.plan.skipsColumns() {
		_, err := f.readBlock(s, block, kind, i)
		return err
	}
	if err := f.readMetadata(s, block, kind, i); err != nil {
		return err
	}
	if p := schema.planOf(&s.message); p != nil { // or the dictionary is skipped
		return f.readRanges(s, p, bodyStart(block))
	}
	return nil
}

// readRanges gives s.message a body of just the buffers that p needs.
func (f *File) readRanges(s *batchStore, p *plan, start int64) *Error {
	m := &s.message
	needed, err := s.selected.find(&s.loader, p, m)
	if err != nil {
		return err
	}
	size := s.selected.join(m.buffers)
	m.buffers = s.selected.moved

	// If the gaps hold more than padding, the decoder copies the buffers to the allocator.
	// So it does if they are compressed.
	m.onlySelected = size-needed <= mem.Alignment*int64(len(s.selected.indexes))
	var allocator Allocator
	if m.onlySelected && m.Codec == Uncompressed {
		allocator = f.decoder.cfg.Allocator
	}
	m.Stable = allocator != nil
	if m.Body, err = allocate(allocator, &s.body, int(size), &m.Owner); err != nil {
		return err
	}
	if f.calls != nil && len(s.selected.ranges) > 1 {
		return f.readRangesAtOnce(s, start)
	}
	for _, r := range s.selected.ranges {
		if err := f.readRange(s, r, start); err != nil {
			return err
		}
	}
	return nil
}

// readRange reads a part of the body that starts at start in the file.
func (f *File) readRange(s *batchStore, r bodyRange, start int64) *Error {
	return f.readInTurn(s, "body", s.message.Body[r.at:r.end()], start+r.from)
}

// find lists the buffers of m that p needs, and returns their total size.
func (s *selectedBuffers) find(l *loader, p *plan, m *Message) (total int64, err *Error) {
	if err := l.count(p, m); err != nil {
		return 0, err
	}
	s.indexes = s.indexes[:0]
	for i := range p.Steps {
		for k, end := l.span(&p.Steps[i]); k < end; k++ {
			b := m.buffers.At(k)
			if b.Length == 0 {
				continue
			}
			if b.Offset < 0 || b.Length < 0 || b.Length > m.BodySize-b.Offset {
				return 0, errOutside(b, int(m.BodySize), &p.Steps[i])
			}
			s.indexes = append(s.indexes, k)
			total += b.Length
		}
	}
	slices.SortFunc(s.indexes, func(a, b int) int { return cmp.Compare(m.buffers.At(a).Offset, m.buffers.At(b).Offset) })
	return total, nil
}

// join makes the ranges, and returns the size of the shorter body. The padding
// between two ranges is less than the gap that it replaces, so no body grows.
func (s *selectedBuffers) join(buffers flatbuf.BufferVector) (size int64) {
	s.ranges = s.ranges[:0]
	s.moved = slices.Grow(s.moved[:0], len(buffers))[:len(buffers)]
	clear(s.moved)
	for _, k := range s.indexes {
		b := buffers.At(k)
		if len(s.ranges) == 0 || b.Offset-s.ranges[len(s.ranges)-1].to > nearGap {
			s.ranges = append(s.ranges, bodyRange{from: b.Offset, to: b.Offset, at: mem.Pad64(size)})
		}
		r := &s.ranges[len(s.ranges)-1]
		r.to = max(r.to, b.Offset+b.Length)
		s.moved.Set(k, flatbuf.Buffer{Offset: r.at + b.Offset - r.from, Length: b.Length})
		size = r.end()
	}
	return size
}
