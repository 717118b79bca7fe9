// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// This file reads the parts of a file that its footer does not list.

// FileLayout describes the parts of a file that reading its batches passes over.
type FileLayout struct {
	// Schema is the message that repeats the footer's schema at the start of the
	// file. It is nil if none can be read, as readers do not need it.
	Schema *Message
	// FooterOffset and FooterSize place the footer, without its length and magic.
	FooterOffset, FooterSize int64
}

// Layout reads what lies before and after the file's blocks.
func (s *Survey) Layout() (FileLayout, error) {
	f := s.file
	schema, _, err := f.leadingSchema()
	if err != nil && !isDamage(err) && !errors.Is(err, ErrLimit) {
		return FileLayout{}, err
	}
	return FileLayout{Schema: schema, FooterOffset: f.footer.start, FooterSize: f.size - int64(trailerSize) - f.footer.start}, nil
}

// refuseJoined refuses a file that was appended to something else. Its footer counts from
// its own start, so it points into what came before, and may well fit that.
//
// The blocks then seem to end long before the footer, by just the offset of the file's own
// start. One small read there finds it, and a sound file needs none.
func (f *File) refuseJoined() *Error {
	var listed int64
	for _, blocks := range [...]flatbuf.BlockVector{f.footer.dictionaries, f.footer.batches} {
		for i := range blocks.Len() {
			if b := blocks.At(i); f.footer.holds(b) {
				listed = max(listed, bodyStart(b)+b.BodyLength)
			}
		}
	}
	gap, ownPart := f.footer.start-listed, int64(maxHeadSize+prefixSize) // padding, and the end marker
	if gap <= prefixSize {
		return nil
	}
	if listed == 0 { // so the schema message is in the gap too, and is about as long as the footer
		ownPart += 2 * (f.size - f.footer.start)
	}
	from := max(0, gap-ownPart)
	var scratch mem.Scratch
	defer scratch.Free()
	near, err := f.read("file", from, int(min(gap+prefixSize, f.footer.start)-from), &scratch)
	if err != nil {
		return err
	}
	at := bytes.LastIndex(near, []byte(fileHead))
	for listed == 0 && at >= 0 && !isSeam(near, at) { // but a name in the schema
		at = bytes.LastIndex(near[:at], []byte(fileHead))
	}
	if at < 0 || from+int64(at) == 0 {
		return nil
	}
	return errJoinedFile().at(from+int64(at), -1)
}

// isSeam reports whether a file ends before the magic at data[at], or a message follows it.
func isSeam(data []byte, at int) bool {
	return bytes.HasSuffix(data[:at], []byte(fileMagic)) || bytes.HasPrefix(data[at:], []byte(fileHead+continuationWord))
}

// from returns a reader of the rest of the file.
func (f *File) from(offset int64) io.Reader {
	src := f.src
	if src == nil {
		src = bytes.NewReader(f.data)
	}
	return io.NewSectionReader(src, offset, f.size-offset)
}

// walkFrom returns a walk that reads hardly more than it passes.
func (f *File) walkFrom(offset int64) *messageWalk {
	return newMessageWalk(bufio.NewReaderSize(f.from(offset), prefixSize), offset, f.decoder.cfg.Limits)
}

// leadingSchema returns the schema message at the start of the file, and a walk of what
// follows it. The message is nil if the file starts with another kind.
func (f *File) leadingSchema() (*Message, *messageWalk, error) {
	walk := f.walkFrom(0)
	walk.pass(headSize(walk.hold(maxHeadSize + prefixSize)))
	walk.reader.start = walk.offset
	prefix, _ := parsePrefix(walk.look(0, prefixSize))
	m, size, err := walk.load()
	switch {
	case m != nil && m.Kind == SchemaMessage:
		m = new(*m) // as the walk reuses its own
	case prefix == oldPrefixSize:
		if m, err = walk.loadBareSchema(); err != nil {
			return nil, nil, err
		}
		size = len(m.Metadata)
	case err != nil:
		return nil, nil, err
	default:
		return nil, walk, nil
	}
	walk.firstSchema = m.Metadata
	walk.pass(size)
	return m, walk, nil
}

func (w *messageWalk) loadBareSchema() (*Message, *Error) {
	w.reader.oldFraming = false
	limits := &w.reader.limits
	for size := int64(1 << 10); ; size *= 2 {
		data := w.hold(int(min(size, limits.MetadataSize)))
		if m := parseBareSchema(data, limits.Depth); m != nil {
			m.Offset = w.offset
			return m, nil
		}
		if int64(len(data)) < size {
			return nil, cmp.Or(w.sourceError(), invalid("it does not start with a whole schema either"))
		}
	}
}
