// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
)

// A messageWalk follows the framing of input that may be damaged. Unlike a
// [MessageReader], it looks at what follows a message before it believes it, as a crash
// leaves two things that pass for the rest of a message. One is zeros, where data never
// reached the disk. The other is the output of the writer's next run:
//
//	schema  batch  bat|schema  batch  batch ...
//	               '---------'
//	               as long as the cut batch says that it is
type messageWalk struct {
	src    *bufio.Reader
	srcErr error
	held   []byte // taken from src and not yet passed; no byte of it is ever overwritten
	offset int64  // of held, in the whole input
	reader MessageReader

	firstSchema []byte // the metadata, which a restarted writer most likely repeats
	zeroed      int    // bytes at the end of the last message that a crash may have cleared
	endMarker   int64  // where the last stream's lay, or zero
}

const (
	// suspectZeros is how many zeros at the very end of an input are taken for a
	// crash's, where nothing else tells. Sound values often end in a few.
	suspectZeros = 64
	// maxHeadSize is what arrow-rs pads a file's opening magic to.
	maxHeadSize = 64
	// firstRead is as much of a declared size as is believed before any of it has come.
	firstRead = 4 << 10
	// searchChunk is how much is read at a time of bytes that no message accounts for.
	searchChunk = 64 << 10
)

func newMessageWalk(src *bufio.Reader, offset int64, limits Limits) *messageWalk {
	w := &messageWalk{src: src, offset: offset}
	w.reader.Configure(ReadConfig{Limits: limits})
	w.reader.start = offset
	return w
}

// hold returns the next n bytes, or all that are left. Its memory follows what arrives.
func (w *messageWalk) hold(n int) []byte {
	for len(w.held) < n && w.srcErr == nil {
		have := len(w.held)
		more := min(n-have, max(firstRead, have))
		w.held = slices.Grow(w.held, more)
		got, err := io.ReadFull(w.src, w.held[have:have+more])
		w.held = w.held[:have+got]
		if got == 0 || !errors.Is(err, io.ErrUnexpectedEOF) { // or the next read tells why it ended
			w.srcErr = err
		}
	}
	return w.held[:min(n, len(w.held))]
}

// look returns a copy of up to n bytes that start within or just after those held. It
// takes none from src, and so sees no further than its buffer does.
func (w *messageWalk) look(at, n int) []byte {
	have := w.held[at:min(len(w.held), at+n)]
	if w.srcErr != nil {
		return slices.Clone(have)
	}
	more, err := w.src.Peek(min(n-len(have), w.src.Size()))
	if !eof.IsBare(err) {
		w.srcErr = err
	}
	return slices.Concat(have, more)
}

func (w *messageWalk) pass(n int) {
	n = len(w.hold(n))
	w.held = w.held[n:]
	w.offset += int64(n)
}

// sourceError returns why src failed, unless it has not, or has merely ended.
func (w *messageWalk) sourceError() *Error {
	switch {
	case w.srcErr == nil || eof.IsBare(w.srcErr):
		return nil
	case ranOut(w.srcErr):
		return cutShort("truncated input", w.srcErr).at(w.offset, -1)
	}
	return failure("reading", w.srcErr).at(w.offset, -1)
}

// load returns the message at hand and its size, and does not pass it. At the end of a
// stream the message is nil, and the size is that of any end marker.
func (w *messageWalk) load() (m *Message, size int, err *Error) {
	r := &w.reader
	r.data = w.look(0, prefixSize)
	if isZeroFill(r.data) {
		return nil, 0, errZeros().at(w.offset, -1)
	}
	if length, metadataSize := parsePrefix(r.data); metadataSize != 0 {
		r.data = w.hold(w.declaredSize(length, metadataSize))
	}
	r.offset = w.offset
	m, failed := r.Next()
	if m == nil && r.endMarker == 0 && w.sourceError() != nil {
		return nil, 0, w.sourceError()
	}
	err, _ = errors.AsType[*Error](failed)
	return m, int(r.offset - w.offset), err
}

// declaredSize returns how many bytes it takes to read the message at hand, or to explain
// what is wrong with it.
func (w *messageWalk) declaredSize(prefix, metadata int) int {
	limits := &w.reader.limits
	if metadata < 0 || int64(metadata) > limits.MetadataSize || prefix == oldPrefixSize && isText(w.hold(prefix)) {
		return quotedSize
	}
	var m Message
	head := w.hold(prefix + metadata)
	if m.parse(head[prefix:]) != nil || m.BodySize > min(limits.BodySize, int64(maxSize-len(head))) {
		return len(head)
	}
	return len(head) + int(m.BodySize)
}

// next passes a dictionary or a batch. At the end of the stream it passes any end marker,
// and returns nil. After an error it stays where the framing is lost.
func (w *messageWalk) next() (*Message, *Error) {
	m, size, err := w.load()
	switch {
	case errors.Is(err.orNil(), errAbsurd):
		return nil, newError(err.Err.Error(), ErrInvalid, ErrLimit).at(w.offset, -1)
	case err != nil:
		return nil, err
	case m == nil:
		w.endMarker = w.reader.endMarker
	case m.Kind != BatchMessage && m.Kind != DictionaryMessage:
		return nil, invalid("unexpected %v message", m.Kind).at(w.offset, -1)
	case w.hidesRestart(size):
		return nil, truncated("truncated %v message: another stream starts inside it", m.Kind).at(w.offset, -1)
	default:
		w.zeroed = m.zeroedEnd(w.look(size, prefixSize))
	}
	w.pass(size)
	return m, nil
}

// isZeroFill reports whether the bytes where a prefix belongs are more zeros than the old
// end marker has.
func isZeroFill(prefix []byte) bool {
	return len(prefix) > oldPrefixSize && trailingZeros(prefix) == len(prefix)
}

func trailingZeros(data []byte) int { return len(data) - len(bytes.TrimRight(data, "\x00")) }

// zeroedEnd returns how many bytes at the end of m's buffers a crash may have cleared, by
// the prefix that follows m.
func (m *Message) zeroedEnd(next []byte) int {
	if trailingZeros(next) < len(next) {
		return 0
	}
	n := trailingZeros(m.Body[:min(m.buffersEnd(), int64(len(m.Body)))])
	if isZeroFill(next) || n >= suspectZeros {
		return n
	}
	return 0
}

// hidesRestart reports whether the message at hand was cut, and its declared size is made
// up by the start of another stream.
func (w *messageWalk) hidesRestart(size int) bool {
	next := w.look(size, prefixSize)
	_, nextSize := parsePrefix(next)
	goesOn := bytes.HasPrefix(next, []byte(continuationWord)) && nextSize >= 0 && nextSize%4 == 0
	if (goesOn || len(next) == 0 || w.reader.oldFraming) && (w.firstSchema == nil || !bytes.Contains(w.held[:size], w.firstSchema)) {
		return false
	}
	m, _, end := w.findSchema(1, size)
	if m == nil || !goesOn || end > size {
		return m != nil
	}
	// A value may hold a stream too, but hardly one that runs on into the next message.
	var inner MessageReader
	inner.ResetBytes(w.held[end:size])
	for len(inner.data) > 0 {
		if _, err := inner.Next(); err != nil && !eof.IsBare(err) {
			return false
		}
	}
	return inner.endMarker == 0
}

// restarts reports whether a file, or a stream of the same schema, follows an end marker.
func (w *messageWalk) restarts() bool {
	next := w.look(0, prefixSize+len(w.firstSchema))
	sameSchema := len(next) > prefixSize && bytes.HasPrefix(w.firstSchema, next[prefixSize:])
	return sameSchema || bytes.HasPrefix(next, []byte(fileHead))
}

// restart passes all up to the end of the next schema message, and returns that with the
// offset of its stream or file. It returns nil at the end of the input.
func (w *messageWalk) restart() (m *Message, offset int64, isFile bool) {
	w.endMarker = 0
	for len(w.hold(1)) > 0 {
		m, start, end := w.findSchema(0, w.reach())
		if m == nil {
			w.pass(w.reach())
			continue
		}
		offset, isFile = w.offset+int64(start), w.held[start] == fileHead[0]
		m.Offset += offset
		w.pass(end)
		w.reader.oldFraming = false
		return m, offset, isFile
	}
	return nil, 0, false
}

// reach is the longest schema message that is searched for.
func (w *messageWalk) reach() int { return searchChunk + 2*len(w.firstSchema) }

// findSchema returns the first schema message whose stream or file starts between from
// and to, with that start and its own end.
func (w *messageWalk) findSchema(from, to int) (m *Message, start, end int) {
	data := w.hold(to + w.reach())
	for start = from; start < min(to, len(data)); start++ {
		if data[start] != continuationWord[0] && data[start] != fileHead[0] {
			continue
		}
		if m, size := parseStart(data[start:], w.reader.limits.Depth); m != nil {
			return m, start, start + size
		}
	}
	return nil, 0, 0
}

// parseStart returns the schema message that a stream or a file starts with, and its end.
// The message is nil if data starts with neither.
func parseStart(data []byte, maxDepth int) (m *Message, end int) {
	at := 0
	if bytes.HasPrefix(data, []byte(fileHead)) {
		at = headSize(data)
	}
	length, size := parsePrefix(data[at:])
	metadata := data[min(at+length, len(data)):]
	switch {
	case length == oldPrefixSize && at > 0:
		m, length = parseBareSchema(data[at:], maxDepth), 0
	case length == prefixSize && size >= 4 && size <= len(metadata) && size%4 == 0 && int64(le.Uint32(metadata)) < int64(size):
		m = parseSchemaMessage(metadata[:size:size])
	}
	if m == nil {
		return nil, 0
	}
	m.Offset = int64(at)
	return m, at + length + len(m.Metadata)
}

// headSize returns the length of a file's opening magic with its padding.
func headSize(head []byte) int {
	size := min(len(fileHead), len(head))
	for size < maxHeadSize && bytes.HasPrefix(head[size:], zeros[:prefixSize]) {
		size += prefixSize
	}
	return size
}

func parseSchemaMessage(metadata []byte) *Message {
	m := new(Message)
	if m.parse(metadata) != nil || m.Kind != SchemaMessage {
		return nil
	}
	return m
}

// parseBareSchema returns the schema message without a length prefix, as polars writes
// it, that data starts with, or nil. It ends at the first continuation word after all that
// its offsets lead to.
func parseBareSchema(data []byte, maxDepth int) *Message {
	m := parseSchemaMessage(data)
	if m == nil {
		return nil
	}
	src := flatbuf.NewSource(data)
	_, end := flatbuf.Schema(src.TableAt(m.header)).Extent(maxDepth)
	padding := bytes.Index(data[end:], []byte(continuationWord))
	if padding < 0 {
		return nil
	}
	m.Metadata = data[:end+padding]
	return m
}
