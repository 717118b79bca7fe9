// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"fmt"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
)

// Message is one unit of a stream or file: its metadata, and a body of buffers.
type Message struct {
	// These come from [Message.Parse].
	Metadata     []byte
	Kind         MessageKind
	Version      int // of the metadata: 4 or 5, if it can be decoded
	BodySize     int64
	Rows         int64
	Codec        Codec
	DictionaryID int64
	Delta        bool

	// The rest is for the message's source to set.
	Body []byte
	// Offset is where the message starts in its input, or -1.
	Offset int64
	// Stable says that Body stays as it is, for as long as Owner is retained if
	// there is one. Otherwise a [Decoder] copies whatever must outlive the
	// source's next message.
	Stable bool
	Owner  Owner

	inInput      bool // the bytes are those of ResetBytes or OpenFileBytes, and so the caller's
	onlySelected bool // Body was read without the columns that a projection skips
	afterZeros   bool // a zstd match may reach before its buffer, as a salvage allows

	header      int // where a schema's table starts
	hasMetadata bool
	nodes       flatbuf.FieldNodeVector
	buffers     flatbuf.BufferVector
	variadic    flatbuf.Int64Vector
}

// MessageSource yields the messages of a stream, and then [io.EOF] itself: an
// error that wraps it is a failure. Each message is valid until the next call.
type MessageSource interface {
	Next() (*Message, error)
}

// Parse resets m to describe metadata, which is a FlatBuffer without a length
// prefix. m aliases it, and has no body yet.
func (m *Message) Parse(metadata []byte) error { return m.parse(metadata).orNil() }

func (m *Message) parse(metadata []byte) *Error {
	src := flatbuf.NewSource(metadata)
	root := flatbuf.Message(src.Root())
	*m = Message{}
	m.Metadata = metadata
	m.Offset = -1
	m.Kind = MessageKind(root.HeaderType())
	m.Version = int(root.Version()) + 1
	m.BodySize = root.BodyLength()
	m.hasMetadata = root.Metadata().Len() > 0

	var err *Error
	header, ok := root.Header()
	switch m.Kind {
	case SchemaMessage:
		m.header = header.Pos()
	case DictionaryMessage:
		dictionary := flatbuf.DictionaryBatch(header)
		m.DictionaryID = dictionary.ID()
		m.Delta = dictionary.Delta()
		var batch flatbuf.RecordBatch
		batch, ok = dictionary.Data()
		err = m.parseBatch(batch)
	case BatchMessage:
		err = m.parseBatch(flatbuf.RecordBatch(header))
	default:
		if string(metadata) == abortMetadata {
			return truncated("the output is incomplete: its writer failed, and aborted it")
		}
		ok = true
	}
	switch {
	case src.Damaged() || !ok:
		return invalid("corrupt message metadata: a table is missing, or an offset leads outside it")
	case m.BodySize < 0:
		return invalid("invalid message body length %d", m.BodySize)
	}
	return err
}

func (m *Message) parseBatch(batch flatbuf.RecordBatch) *Error {
	m.Rows = batch.Length()
	m.nodes = batch.Nodes()
	m.buffers = batch.Buffers()
	m.variadic = batch.VariadicCounts()
	compression, ok := batch.Compression()
	if !ok {
		return nil
	}
	switch format, method := compression.Codec(), compression.Method(); {
	case format == flatbuf.CodecLZ4Frame && method == 0:
		m.Codec = LZ4
	case format == flatbuf.CodecZstd && method == 0:
		m.Codec = Zstd
	default:
		return unsupported("unknown compression: codec %d, method %d", format, method)
	}
	return nil
}

// buffersEnd returns where the last buffer ends in the body, before any padding.
func (m *Message) buffersEnd() (end int64) {
	for k := range m.buffers.Len() {
		if b := m.buffers.At(k); b.Length > 0 {
			end = max(end, b.Offset+b.Length)
		}
	}
	return end
}

// maxPadding is more than any writer puts after a buffer.
const maxPadding = 64 << 10

// checkBodySize holds the declared size of the body against the limit.
func (m *Message) checkBodySize(limits *Limits) *Error {
	if m.BodySize > limits.BodySize && m.buffersEnd() < m.BodySize-maxPadding {
		return overLimitBecause("message body length", m.BodySize, limits.BodySize, "BodySize", fmt.Sprint("its buffers end at byte ", m.buffersEnd()))
	}
	return limits.checkBody(m.BodySize)
}

// appendCustomMetadata appends the custom metadata in a message's, which it aliases.
func appendCustomMetadata(dst []KeyValue, metadata []byte) ([]KeyValue, *Error) {
	src := flatbuf.NewSource(metadata)
	allowed := allowanceFor(len(metadata))
	dst = allowed.appendKeyValues(dst, flatbuf.Message(src.Root()).Metadata())
	return dst, allowed.check(&src, "batch metadata")
}
