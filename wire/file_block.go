// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// readBlock reads all of the ith message of a kind. A block lies inside the file,
// so its size is no mere claim.
func (f *File) readBlock(s *batchStore, block flatbuf.Block, kind MessageKind, i int) (*Message, *Error) {
	if err := f.readMetadata(s, block, kind, i); err != nil {
		return nil, err
	}
	return &s.message, f.readBody(s, bodyStart(block))
}

func bodyStart(block flatbuf.Block) int64 { return block.Offset + int64(block.MetadataLength) }

// readMetadata makes s.message the ith of a kind, still without its body.
func (f *File) readMetadata(s *batchStore, block flatbuf.Block, kind MessageKind, i int) *Error {
	m := &s.message
	release(&m.Owner)
	if !f.footer.holds(block) {
		return invalid("corrupt %v block %d: it lies outside the file", kind, i)
	}
	limits := &f.decoder.cfg.Limits
	if err := limits.checkMetadata(int64(block.MetadataLength) - prefixSize); err != nil {
		return err
	}
	if err := limits.checkBody(block.BodyLength); err != nil {
		return err
	}
	s.metadata.LeanAbove = mem.LeanAbove(limits.MetadataSize, 0)
	s.body.LeanAbove = mem.LeanAbove(limits.BodySize, 0)
	framed, err := f.read("metadata", block.Offset, int(block.MetadataLength), &s.metadata)
	if err != nil {
		return err
	}
	if err := m.parseBlock(framed, block, kind); err != nil {
		return err.about("corrupt %v block %d", kind, i)
	}
	m.Offset = block.Offset
	return f.decoder.admit(m)
}

// readBody gives s.message all of its body.
func (f *File) readBody(s *batchStore, start int64) *Error {
	m := &s.message
	if f.src == nil {
		end := start + m.BodySize
		m.Body = f.data[start:end:end]
		m.Stable = true
		m.inInput = true
		return nil
	}
	if err := s.allocateBody(int(m.BodySize), f.decoder.cfg.Allocator); err != nil {
		return err
	}
	return f.readAt("body", m.Body, start)
}

// allocateBody gives s.message room for a body. That is scratch if there is no
// allocator, or if the body is compressed, as no batch will then point into it.
func (s *batchStore) allocateBody(size int, allocator Allocator) (err *Error) {
	m := &s.message
	if m.Codec != Uncompressed {
		allocator = nil
	}
	m.Stable = allocator != nil
	m.Body, err = allocate(allocator, &s.body, size, &m.Owner)
	return err
}

// parseBlock parses framed metadata, which must be what the footer says it is.
func (m *Message) parseBlock(framed []byte, block flatbuf.Block, kind MessageKind) *Error {
	length, size := parsePrefix(framed)
	metadata := framed[length:]
	if size <= 0 || size > len(metadata) {
		return invalid("its metadata declares %d bytes, where the footer has %d", size, len(metadata))
	}
	if err := m.parse(metadata[:size:size]); err != nil {
		return err
	}
	if m.Kind != kind {
		return invalid("it holds a %v message", m.Kind)
	}
	if size != len(metadata) || m.BodySize != block.BodyLength {
		return invalid("it declares %d and %d bytes of metadata and body, where the footer has %d and %d",
			size, m.BodySize, len(metadata), block.BodyLength)
	}
	return nil
}

// read returns n bytes that lie inside the file: in place, or in scratch.
func (f *File) read(part string, offset int64, n int, scratch *mem.Scratch) ([]byte, *Error) {
	if f.src == nil {
		return f.data[offset : offset+int64(n)], nil
	}
	data := scratch.Take(n)
	return data, f.readAt(part, data, offset)
}

func (f *File) readAt(part string, dst []byte, offset int64) *Error {
	n, err := f.src.ReadAt(dst, offset)
	if n == len(dst) {
		return nil
	}
	if err == nil {
		err = io.ErrUnexpectedEOF
	}
	return readError(part, n, len(dst), err)
}
