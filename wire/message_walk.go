// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/arrowwire/arrowwire/internal/eof"
)

// suspectZeros is how many zeros at the very end of an input are taken for a
// crash's, where nothing else tells. Sound values often end in a few.
const suspectZeros = 64

// messageWalk follows the framing of input that may be damaged. A crash leaves
// zeros where data never reached the disk, so unlike a [MessageReader] it looks at
// the bytes after each message, and does not take zeros for an end marker.
type messageWalk struct {
	src    *bufio.Reader
	reader MessageReader
	start  int64 // of src in the whole input, from which all offsets count

	zeroed    int   // bytes at the end of the last message that a crash may have cleared
	failure   error // that looking ahead has found
	endMarker int64 // where it lies, once it is read, or zero
}

func newMessageWalk(src *bufio.Reader, start int64, limits Limits) *messageWalk {
	w := &messageWalk{src: src, start: start}
	w.reader.Configure(ReadConfig{Limits: limits})
	w.reader.Reset(src)
	return w
}

func (w *messageWalk) offset() int64 { return w.start + w.reader.Offset() }

// Next makes the walk a [MessageSource].
func (w *messageWalk) Next() (*Message, error) {
	if w.failure != nil {
		return nil, w.failure
	}
	offset := w.offset()
	m, err := w.reader.Next()
	if located, ok := errors.AsType[*Error](err); ok {
		return nil, located.at(offset, -1)
	}
	if err != nil {
		if w.offset() > offset {
			w.endMarker = offset
		}
		return nil, io.EOF
	}
	m.Offset = offset
	w.lookAhead(m)
	return m, nil
}

// nextData is Next for the messages after the schema. Any but a dictionary or a
// batch shows that the framing is lost, or that another stream has begun.
func (w *messageWalk) nextData() (*Message, error) {
	m, err := w.Next()
	if err == nil && m.Kind != BatchMessage && m.Kind != DictionaryMessage {
		return nil, invalid("unexpected %v message", m.Kind).at(m.Offset, -1)
	}
	return m, err
}

func (w *messageWalk) lookAhead(m *Message) {
	w.zeroed = 0
	next, err := w.src.Peek(prefixSize)
	switch {
	case err != nil && !eof.IsBare(err):
		w.failure = failure("reading message prefix", err).at(w.offset(), -1)
	case trailingZeros(next) < len(next):
	case len(next) > oldPrefixSize: // more than the old end marker
		w.zeroed = trailingZeros(m.unpaddedBody())
		w.failure = errZeros().at(w.offset(), -1)
	default:
		if n := trailingZeros(m.unpaddedBody()); n >= suspectZeros {
			w.zeroed = n
		}
	}
}

func trailingZeros(data []byte) int { return len(data) - len(bytes.TrimRight(data, "\x00")) }

// unpaddedBody returns the body up to the end of its last buffer.
func (m *Message) unpaddedBody() []byte {
	var end int64
	for k := range m.buffers.Len() {
		if b := m.buffers.At(k); b.Length > 0 {
			end = max(end, b.Offset+b.Length)
		}
	}
	return m.Body[:min(end, int64(len(m.Body)))]
}
