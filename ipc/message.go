// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/wire"
)

// MetadataVersion is the version of a message's or a footer's metadata.
type MetadataVersion int16

// The versions. Only V4, from Arrow 0.8, and V5, from 1.0, can be read.
const (
	MetadataV1 MetadataVersion = iota
	MetadataV2
	MetadataV3
	MetadataV4
	MetadataV5
)

// String returns a name such as "V5".
func (m MetadataVersion) String() string {
	if m < MetadataV1 || m > MetadataV5 {
		return fmt.Sprintf("MetadataVersion(%d)", int16(m))
	}
	return fmt.Sprintf("V%d", int16(m)+1)
}

// MessageType is what a message carries.
type MessageType byte

// The types of message. Tensors are recognised, but cannot be read.
const (
	MessageNone MessageType = iota
	MessageSchema
	MessageDictionaryBatch
	MessageRecordBatch
	MessageTensor
	MessageSparseTensor
)

// String returns the type's name in the Arrow specification.
func (m MessageType) String() string {
	if m > MessageSparseTensor {
		return fmt.Sprintf("MessageType(%d)", byte(m))
	}
	return [...]string{"NONE", "Schema", "DictionaryBatch", "RecordBatch", "Tensor", "SparseTensor"}[m]
}

// Message is one message's metadata and body, with a reference count.
type Message struct {
	refs atomic.Int64
	wire wire.Message
	meta *memory.Buffer // nil if the body's owner holds the metadata too
	err  error          // from parsing, for the reader that is given the message
}

// NewMessage retains meta and body as a message with one reference. It panics if
// either is nil.
func NewMessage(meta, body *memory.Buffer) *Message {
	if meta == nil || body == nil {
		panic("ipc: NewMessage needs both buffers")
	}
	meta.Retain()
	body.Retain()
	m := &Message{meta: meta}
	m.err = m.wire.Parse(meta.Bytes())
	m.wire.Body = body.Bytes()
	m.wire.Owner = body
	m.wire.Stable = true
	m.refs.Store(1)
	return m
}

// Retain adds a reference. It is safe for concurrent use.
func (m *Message) Retain() { m.refs.Add(1) }

// Release drops a reference, and the last frees the buffers. It is safe for
// concurrent use.
func (m *Message) Release() {
	if m.refs.Add(-1) != 0 {
		return
	}
	if m.meta != nil {
		m.meta.Release()
	}
	if m.wire.Owner != nil {
		m.wire.Owner.Release()
	}
	m.meta = nil
	m.wire = wire.Message{}
}

// Version returns the version of the metadata.
func (m *Message) Version() MetadataVersion { return MetadataVersion(m.wire.Version - 1) }

// Type returns what the message carries.
func (m *Message) Type() MessageType { return MessageType(m.wire.Kind) }

// BodyLen returns the size of the body, as the metadata states it.
func (m *Message) BodyLen() int64 { return m.wire.BodySize }

// MessageReader yields the messages of a stream, and then [io.EOF]. Each is valid
// until the next call to Message, unless it is retained.
type MessageReader interface {
	Message() (*Message, error)
	Release()
	Retain()
}

// NewMessageReader returns a reader of the messages in r, with one reference.
func NewMessageReader(r io.Reader, opts ...Option) MessageReader {
	return configOf(opts).NewMessageReader(r)
}

// NewMessageReader is the function of that name, with c for its options.
func (c Config) NewMessageReader(r io.Reader) MessageReader {
	m := new(messageReader)
	m.wire.Detach = true
	m.wire.Configure(c.readConfig(new(allocator)))
	m.wire.Reset(r)
	m.refs.Store(1)
	return m
}

type messageReader struct {
	refs atomic.Int64
	wire wire.MessageReader
	last *Message
}

func (r *messageReader) Message() (*Message, error) {
	held := hold(&r.refs)
	if !held {
		return nil, io.EOF
	}
	defer r.Release()
	next, err := r.wire.Next()
	if err != nil {
		return nil, err
	}
	r.dropLast()
	r.last = keepMessage(next)
	return r.last, nil
}

// keepMessage returns a copy of a detached message, with a reference of its own to
// the bytes.
func keepMessage(detached *wire.Message) *Message {
	m := &Message{wire: *detached}
	m.refs.Store(1)
	if m.wire.Owner != nil {
		m.wire.Owner.Retain()
	}
	return m
}

func (r *messageReader) dropLast() {
	if r.last != nil {
		r.last.Release()
		r.last = nil
	}
}

func (r *messageReader) Retain() { r.refs.Add(1) }

func (r *messageReader) Release() {
	if r.refs.Add(-1) == 0 {
		r.dropLast()
		r.wire.Reset(nil)
	}
}
