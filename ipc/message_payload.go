// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"bytes"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/arrowwire/arrowwire/wire"
)

// PayloadWriter takes a [Writer]'s messages to some transport, such as Flight.
type PayloadWriter interface {
	// Start is never called by a Writer, as in arrow-go.
	Start() error
	// WritePayload sends a message, which is valid only during the call.
	WritePayload(Payload) error
	// Close is called once, by the Writer's Close or Abort.
	Close() error
}

// Payload is one encoded message. Once released it is empty.
type Payload struct {
	lent *lentPayload
	turn uint64
}

// lentPayload stands between every copy of a Payload and the pooled memory behind
// it, so that none can reach that memory after its turn.
type lentPayload struct {
	payload wire.Payload
	err     error
	turn    uint64

	// A payload that belongs to the caller holds these until it is released.
	state *writerState
	batch arrow.RecordBatch
}

func (l *lentPayload) end() {
	if l.state != nil {
		l.state.free()
		l.batch.Release()
	}
	*l = lentPayload{turn: l.turn + 1}
}

// GetSchemaPayload returns the message of a schema. If it cannot be encoded,
// writing the payload returns why. The allocator is not needed.
func GetSchemaPayload(schema *arrow.Schema, _ memory.Allocator) Payload {
	state, err := newWriterState(schema)
	if err != nil {
		return Payload{lent: &lentPayload{err: err}}
	}
	defer state.free()
	return Payload{lent: &lentPayload{payload: state.schema.Payload()}}
}

// GetRecordBatchPayload returns the message of a batch, without its dictionaries.
// It retains the batch until the caller releases the payload.
func GetRecordBatchPayload(batch arrow.RecordBatch, opts ...Option) (Payload, error) {
	state, err := newWriterState(batch.Schema())
	if err != nil {
		return Payload{}, err
	}
	cfg := configOf(opts)
	state.skipDictionaries = true
	state.encoder.Reset(state.schema, cfg.writeConfig())
	payloads, err := state.encode(batch)
	if err != nil {
		state.free()
		return Payload{}, err
	}
	batch.Retain()
	return Payload{lent: &lentPayload{payload: payloads[len(payloads)-1], state: state, batch: batch}}, nil
}

// Wire returns the message in package wire's form, which a transport can send
// without allocating. It is valid for as long as p is.
func (p *Payload) Wire() (*wire.Payload, error) {
	if p.lent == nil || p.lent.turn != p.turn {
		return nil, invalidf("the payload is empty, or was released")
	}
	return &p.lent.payload, p.lent.err
}

// Meta returns a copy of the metadata, for the caller to release. It is nil if the
// payload is empty.
func (p *Payload) Meta() *memory.Buffer {
	payload, err := p.Wire()
	if err != nil {
		return nil
	}
	return memory.NewBufferBytes(bytes.Clone(payload.Metadata))
}

// SerializeBody writes the body, padding included.
func (p *Payload) SerializeBody(w io.Writer) error {
	payload, err := p.Wire()
	if err != nil {
		return err
	}
	for piece := range payload.Body() {
		if err := writeAll(w, piece); err != nil {
			return err
		}
	}
	return nil
}

// WritePayload writes the message as a stream holds it, and returns the size of
// what comes before the body.
func (p *Payload) WritePayload(w io.Writer) (int, error) {
	payload, err := p.Wire()
	if err != nil {
		return 0, err
	}
	head := payload.AppendHead(make([]byte, 0, payload.Size()-payload.BodySize))
	if err := writeAll(w, head); err != nil {
		return 0, err
	}
	return len(head), p.SerializeBody(w)
}

func writeAll(w io.Writer, b []byte) error {
	n, err := w.Write(b)
	if err == nil && n < len(b) {
		return io.ErrShortWrite
	}
	return err
}

// Release frees the payload, and every copy of it. Calling it again does nothing.
func (p *Payload) Release() {
	if p.lent != nil && p.lent.turn == p.turn {
		p.lent.end()
	}
}
