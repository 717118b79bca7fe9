// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// A block is the footer's entry for one message: where it starts, and how long its
// metadata and its body are. It lies inside the file, so its size is no mere claim.

// readBlock reads all of the ith message of a kind, in one call.
func (f *File) readBlock(s *batchStore, block flatbuf.Block, kind MessageKind, i int) (*Message, *Error) {
	if err := f.admitBlock(s, block, kind, i); err != nil {
		return nil, err
	}
	m, head := &s.message, int(block.MetadataLength)
	if f.src == nil {
		start := bodyStart(block)
		err := f.parseBlock(m, f.data[block.Offset:start], block, kind, i)
		m.Body = f.data[start : start+block.BodyLength : start+block.BodyLength]
		m.Stable = true
		m.inInput = true
		return m, err
	}

	// No batch points into a compressed body. A wrong guess costs a copy, or an allocation.
	allocator := f.decoder.cfg.Allocator
	if f.compressed.Load() {
		allocator = nil
	}
	bodyAt := mem.Pad64(head)
	room, err := allocate(allocator, &s.body, bodyAt+int(block.BodyLength), &m.Owner)
	if err == nil {
		err = f.readInTurn(s, "block", room[bodyAt-head:], block.Offset)
	}
	if err != nil {
		return nil, err
	}
	owner := m.Owner // which parsing forgets
	err = f.parseBlock(m, room[bodyAt-head:bodyAt], block, kind, i)
	m.Body = room[bodyAt:]
	m.Stable = allocator != nil
	m.Owner = owner
	f.compressed.Store(m.Codec != Uncompressed)
	return m, err
}

func bodyStart(block flatbuf.Block) int64 { return block.Offset + int64(block.MetadataLength) }

// readMetadata makes s.message the ith of a kind, without its body.
func (f *File) readMetadata(s *batchStore, block flatbuf.Block, kind MessageKind, i int) *Error {
	if err := f.admitBlock(s, block, kind, i); err != nil {
		return err
	}
	if f.src == nil {
		return f.parseBlock(&s.message, f.data[block.Offset:bodyStart(block)], block, kind, i)
	}
	framed := s.metadata.Take(int(block.MetadataLength))
	if err := f.readInTurn(s, "metadata", framed, block.Offset); err != nil {
		return err
	}
	return f.parseBlock(&s.message, framed, block, kind, i)
}

// admitBlock holds a block against the file and the limits, and readies s for it.
func (f *File) admitBlock(s *batchStore, block flatbuf.Block, kind MessageKind, i int) *Error {
	release(&s.message.Owner)
	limits := &f.decoder.cfg.Limits
	s.metadata.LeanAbove = mem.LeanAbove(limits.MetadataSize, 0)
	s.body.LeanAbove = mem.LeanAbove(limits.BodySize, 0)
	if !f.footer.holds(block) {
		return invalid("corrupt %v block %d: it lies outside the file", kind, i)
	}
	if err := limits.checkMetadata(int64(block.MetadataLength) - prefixSize); err != nil {
		return err
	}
	if err := limits.checkBody(block.BodyLength); err != nil {
		return err
	}
	if int64(block.MetadataLength)+block.BodyLength > maxSize {
		return unsupported("the message is too large for this host's address space")
	}
	return nil
}

// parseBlock makes m the message of some framed metadata.
func (f *File) parseBlock(m *Message, framed []byte, block flatbuf.Block, kind MessageKind, i int) *Error {
	if err := m.parseFramed(framed, block, kind); err != nil {
		return err.about("corrupt %v block %d", kind, i)
	}
	m.Offset = block.Offset
	return f.decoder.admit(m)
}

// parseFramed parses framed metadata, which must be what the footer says it is.
func (m *Message) parseFramed(framed []byte, block flatbuf.Block, kind MessageKind) *Error {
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
