// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/codec"
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Encoder turns the batches of one stream into messages. It does no I/O, and
// every writer is built on it. The zero value needs Reset, and must not be copied.
type Encoder struct {
	cfg    WriteConfig
	schema *Schema
	gate   schemaGate

	sent    []*sentDictionary // in the order of the schema's
	changed []*sentDictionary // for the batch being encoded
	round   uint64            // counts the batches whose dictionaries were looked at
	rest    batchRest         // of a batch that is being encoded in parts

	flat     columnar.Flattener
	queue    codec.Queue
	builder  metadataBuilder
	header   header
	payloads []Payload
}

// flatMessage is a batch or a dictionary that is ready for its header.
type flatMessage struct {
	columnar.Flat
	shape  headerShape
	rows   int
	custom []KeyValue
}

// batchRest identifies the rows that follow a part.
type batchRest struct {
	table    *columnar.Table
	from, to int
}

// Reset starts a new stream, and keeps the encoder's memory. With a nil schema it
// lets go of large buffers.
func (e *Encoder) Reset(s *Schema, cfg WriteConfig) {
	e.cfg = cfg
	e.flat.Compact = cfg.Compact
	e.restart(s)
}

// restart is Reset with the same configuration.
func (e *Encoder) restart(s *Schema) {
	e.Release()
	for _, d := range e.sent {
		d.Trim()
	}
	e.gate.reset(s)
	e.schema = s
	e.sent = e.sent[:0]
	if s == nil {
		return
	}
	s.needPlan()
	e.sent = slices.Grow(e.sent, len(s.dictionaries))[:len(s.dictionaries)]
	for i, d := range e.sent {
		if d == nil {
			e.sent[i] = new(sentDictionary)
		}
	}
}

// Release ends the life of the last payloads, and lets go of their batch and of large
// scratch. The stream goes on. Call it before the encoder may sit idle.
func (e *Encoder) Release() {
	e.clearPayloads()
	e.rest = batchRest{}
	for _, d := range e.sent {
		d.source = nil
	}
}

func (e *Encoder) clearPayloads() {
	e.flat.Clear()
	clear(e.payloads)
	e.payloads = e.payloads[:0]
	e.changed = e.changed[:0]
}

// Encode returns the messages that carry b: one for each dictionary that is new
// or has changed, and last the batch. They are valid until the next call, and
// all must be sent. An error leaves the stream as it was.
func (e *Encoder) Encode(b *Batch) ([]Payload, error) {
	if err := e.encode(b); err != nil {
		return nil, err
	}
	return e.commit(), nil
}

// EncodePart is Encode for the rows of b from from up to to, for a transport that splits
// batches. The first part brings the dictionaries for all of b. One that starts where the
// last ended, with no Release between, does not look at them again, so b must not change.
func (e *Encoder) EncodePart(b *Batch, from, to int) ([]Payload, error) {
	if err := e.admit(b); err != nil {
		return nil, err
	}
	part := b.Slice(from, to)
	if part.rows == b.rows {
		return e.Encode(b)
	}
	e.clearPayloads()
	if from == 0 || e.rest != (batchRest{table: b.table, from: part.start, to: b.start + b.rows}) {
		e.round++
		if _, err := e.dictionaries(&e.schema.plan, b.table, e.flat.AllIndexes(b.table)); err != nil {
			return nil, err
		}
	}
	var message flatMessage
	if err := e.flatten(&message, part); err != nil {
		return nil, err
	}
	e.finish(&e.header, &message)
	e.rest = batchRest{table: b.table, from: part.start + part.rows, to: b.start + b.rows}
	return e.commit(), nil
}

// MaxSize returns the most bytes that b's own message can take in a stream, which is
// exact without compression. It does not look at dictionaries, and ends the life of the
// last payloads.
func (e *Encoder) MaxSize(b *Batch) (int64, error) {
	if err := e.admit(b); err != nil {
		return 0, err
	}
	e.clearPayloads()
	var message flatMessage
	if err := e.flatten(&message, b); err != nil {
		return 0, err
	}
	if e.cfg.Codec != Uncompressed {
		for i := range message.Segments {
			message.Segments[i].Size = compressedBound(&message.Segments[i])
		}
	}
	size := e.describe(&e.header, &message)
	return size + int64(prefixSize+mem.Pad8(len(e.header.metadata))), nil
}

// commit returns what encode made, and counts it as sent.
func (e *Encoder) commit() []Payload {
	for _, d := range e.changed {
		d.Keep(d.source)
	}
	return e.payloads
}

// encode fills e.payloads.
func (e *Encoder) encode(b *Batch) *Error {
	if err := e.admit(b); err != nil {
		return err
	}
	e.clearPayloads()
	e.rest = batchRest{}
	e.round++
	// Flattening comes first, as it finds the indexes that the rows have.
	var message flatMessage
	if err := e.flatten(&message, b); err != nil {
		return err
	}
	if _, err := e.dictionaries(&e.schema.plan, b.table, e.flat.Indexes); err != nil {
		return err
	}
	e.finish(&e.header, &message)
	return nil
}

// flatten makes m the message of b.
func (e *Encoder) flatten(m *flatMessage, b *Batch) *Error {
	m.shape.kind = BatchMessage
	m.rows = b.rows
	m.custom = b.metadata
	return inColumn(e.flat.Flatten(&m.Flat, b.tableRows()))
}

func (e *Encoder) admit(b *Batch) *Error {
	if e.schema == nil {
		return errNoSchema()
	}
	if err := e.gate.admit(b, "write"); err != nil {
		return err
	}
	return e.cfg.validate()
}

func errNoSchema() *Error { return invalid("cannot write without a schema") }

// finish adds the payload of a message.
func (e *Encoder) finish(h *header, m *flatMessage) {
	if e.cfg.Codec != Uncompressed {
		e.compress(m.Segments)
	}
	n := len(e.payloads)
	e.payloads = slices.Grow(e.payloads, 1)[:n+1]
	p := &e.payloads[n]
	p.Kind = m.shape.kind
	p.BodySize = e.describe(h, m)
	p.Metadata = h.metadata
	p.segments = m.Segments
}

// describe makes h the header of a message, and returns the size of its body.
func (e *Encoder) describe(h *header, m *flatMessage) int64 {
	shape := &m.shape
	shape.nodes = len(m.Nodes)
	shape.buffers = len(m.Segments)
	shape.variadic = len(m.Variadic)
	shape.codec = e.cfg.Codec
	shape.hasRows = m.rows > 0
	shape.custom = len(m.custom) > 0
	for i := 0; i < len(m.Segments) && !shape.hasBody; i++ {
		shape.hasBody = m.Segments[i].Size > 0
	}
	if shape.custom || !shape.equals(&h.shape) {
		h.build(&e.builder, *shape, m.custom)
	}
	return h.fill(m)
}
