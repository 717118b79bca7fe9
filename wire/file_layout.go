// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

const (
	// maxHeadSize is what arrow-rs pads the opening magic to.
	maxHeadSize = 64
	// searchChunk is how much is read at a time of bytes that no block describes.
	searchChunk = 64 << 10
)

// FileLayout describes the parts of a file that reading its batches passes over.
type FileLayout struct {
	// Schema is the message that repeats the footer's schema at the start of the
	// file. It is nil if none can be read, as readers do not need it.
	Schema *Message
	// FooterOffset and FooterSize place the footer, without its length and magic.
	FooterOffset, FooterSize int64
}

// Layout reads what lies before and after the file's blocks.
func (f *File) Layout() (FileLayout, error) {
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
	if at < 0 || from+int64(at) == 0 {
		return nil
	}
	// A name in a schema can look like the head of a file, but not like what is around it.
	inSchema := listed == 0 && !bytes.HasSuffix(near[:at], []byte(fileMagic)) && !bytes.HasPrefix(near[at+len(fileHead):], []byte(continuationWord))
	if inSchema {
		return nil
	}
	return errJoinedFile().at(from+int64(at), -1)
}

// search returns the offset of the first match between from and to, or -1.
func (f *File) search(pattern string, from, to int64) (int64, *Error) {
	for ; from < to; from += searchChunk {
		chunk, err := f.bytesAt(from, min(searchChunk+int64(len(pattern)), to-from))
		if err != nil {
			return -1, err
		}
		if at := bytes.Index(chunk, []byte(pattern)); at >= 0 {
			return from + int64(at), nil
		}
	}
	return -1, nil
}

// bytesAt returns a copy of n bytes, or of as many as the file has from offset on.
func (f *File) bytesAt(offset, n int64) ([]byte, *Error) {
	data := make([]byte, max(0, min(n, f.size-offset)))
	if got, err := io.ReadFull(f.from(offset), data); err != nil {
		return nil, readError("file", got, len(data), err).at(offset, -1)
	}
	return data, nil
}

// from returns a reader of the rest of the file.
func (f *File) from(offset int64) io.Reader {
	src := f.src
	if src == nil {
		src = bytes.NewReader(f.data)
	}
	return io.NewSectionReader(src, offset, f.size-offset)
}

func (f *File) walkFrom(offset int64) *messageWalk {
	return newMessageWalk(bufio.NewReader(f.from(offset)), offset, f.decoder.cfg.Limits)
}

// leadingSchema returns the schema message at the start of the file, and where the
// next message starts. The message is nil if the file starts with another kind.
func (f *File) leadingSchema() (m *Message, next int64, err error) {
	head, failed := f.bytesAt(0, maxHeadSize+prefixSize)
	if failed != nil {
		return nil, 0, failed
	}
	start := min(len(fileHead), len(head))
	for bytes.HasPrefix(head[start:], zeros[:prefixSize]) {
		start += prefixSize
	}
	walk := f.walkFrom(int64(start))
	m, err = walk.Next()
	prefix, _ := parsePrefix(head[start:])
	switch {
	case err == nil && m.Kind == SchemaMessage:
		return m, walk.offset(), nil
	case prefix == oldPrefixSize:
		return f.bareSchema(int64(start))
	case err == nil || walk.endMarker > 0:
		return nil, int64(start), nil
	}
	return nil, 0, err
}

// bareSchema reads a schema message without a length prefix, as polars writes it.
func (f *File) bareSchema(start int64) (m *Message, next int64, err error) {
	limits := &f.decoder.cfg.Limits
	for size := int64(4 << 10); ; size *= 4 {
		data, err := f.bytesAt(start, min(size, limits.MetadataSize))
		if err != nil {
			return nil, 0, err
		}
		if m := parseBareSchema(data, limits.Depth); m != nil {
			m.Offset = start
			return m, start + int64(len(m.Metadata)), nil
		}
		if int64(len(data)) < size {
			return nil, 0, invalid("it does not start with a whole schema either")
		}
	}
}

// parseBareSchema returns the schema message that data starts with, or nil. It ends
// at the first continuation word after all that its offsets lead to.
func parseBareSchema(data []byte, maxDepth int) *Message {
	m := new(Message)
	if m.parse(data) != nil || m.Kind != SchemaMessage {
		return nil
	}
	src := flatbuf.NewSource(data)
	_, end := flatbuf.Schema(src.TableAt(m.header)).Extent(maxDepth)
	padding := bytes.Index(data[end:], le.AppendUint32(nil, continuation))
	if padding < 0 {
		return nil
	}
	m.Metadata = data[:end+padding]
	return m
}
