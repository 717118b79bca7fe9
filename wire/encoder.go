// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/codec"
)

// Encoder turns the batches of one stream into messages. It does no I/O, and
// every writer is built on it. The zero value needs Reset, and must not be copied.
type Encoder struct {
	cfg      WriteConfig
	schema   *Schema
	accepted *Schema // the last other schema found to match

	sent     []*sentDictionary // in the order of the schema's
	changed  []*sentDictionary // for the batch being encoded
	round    uint64            // counts the calls to Encode
	flat     flattener
	queue    codec.Queue
	builder  metadataBuilder
	header   header
	payloads []Payload
}

// sentDictionary is what a reader of the stream holds under one ID.
type sentDictionary struct {
	// values is our own copy: callers put new values at the same address.
	values  table
	exists  bool
	checked bool // values has had its bounds checked
	header  header

	// These describe the batch being encoded, if round is the encoder's.
	round    uint64
	source   *table
	replaced bool
}

// Reset starts a new stream, and keeps the encoder's memory. With a nil schema it
// lets go of the last batch and of large buffers.
func (e *Encoder) Reset(s *Schema, cfg WriteConfig) {
	e.flat.reset()
	for _, d := range e.sent {
		d.exists, d.source = false, nil
		if s == nil {
			d.values.scratch.Trim()
		}
	}
	if s != e.schema {
		e.accepted = nil
	}
	e.schema, e.cfg = s, cfg
	if s == nil {
		return
	}
	s.needPlan()
	e.sent = slices.Grow(e.sent[:0], len(s.dictionaries))[:len(s.dictionaries)]
	for i, d := range e.sent {
		if d == nil {
			e.sent[i] = new(sentDictionary)
		}
	}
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

// commit returns what encode made, and counts it as sent.
func (e *Encoder) commit() []Payload {
	for _, d := range e.changed {
		d.values.copyFrom(d.source, d.values.scratch.Take)
		d.exists = true
	}
	return e.payloads
}

// encode fills e.payloads.
func (e *Encoder) encode(b *Batch) *Error {
	if err := e.admit(b); err != nil {
		return err
	}
	e.flat.reset()
	e.payloads, e.changed = e.payloads[:0], e.changed[:0]
	e.round++
	if _, err := e.dictionaries(&e.schema.plan, b.table); err != nil {
		return err
	}
	mark := e.mark()
	for i := range b.columns {
		if err := e.flat.column(b.Column(i)); err != nil {
			return err
		}
	}
	e.finish(&e.header, headerShape{kind: BatchMessage}, mark, b.rows, b.metadata)
	return nil
}

func (e *Encoder) admit(b *Batch) *Error {
	switch {
	case e.schema == nil:
		return errNoSchema()
	case b == nil || b.schema == nil:
		return invalid("there is no batch to write")
	case b.schema != e.schema && b.schema != e.accepted:
		if !e.schema.Matches(b.schema) {
			return errMismatch(e.schema.fields, b.schema.fields)
		}
		e.accepted = b.schema
	}
	return e.cfg.validate()
}

func errNoSchema() *Error { return invalid("cannot write without a schema") }

func errMismatch(want, got []Field) *Error {
	if len(want) != len(got) {
		return invalid("the batch has %d columns, and the writer's schema has %d", len(got), len(want))
	}
	for i := range want {
		if !want[i].matches(&got[i], sameTypes) {
			return invalid("the batch's column, %v %q, differs from the writer's schema", got[i].Kind, got[i].Name).under(want[i].Name)
		}
	}
	return invalid("the batch's byte order differs from the writer's schema")
}

// dictionaries encodes those that t uses, each after any that are nested in it,
// and reports whether one was replaced. p is our plan for t.
func (e *Encoder) dictionaries(p *plan, t *table) (replaced bool, err *Error) {
	for _, i := range p.encoded {
		s, source := &p.steps[i], t.arrays[i].dictionary
		d := e.sent[s.dictionary]
		if d.round != e.round {
			d.round, d.source = e.round, source
			if err := e.dictionary(d, s); err != nil {
				return false, err
			}
		} else if d.source != source && !identical(d.source, source) {
			return false, invalid("columns share dictionary id %d, and have different dictionaries", s.field.Dictionary.ID).in(s)
		}
		replaced = replaced || d.replaced
	}
	return replaced, nil
}

func (e *Encoder) dictionary(d *sentDictionary, s *step) *Error {
	p := e.schema.dictionaries[s.dictionary]
	// Some readers bind a nested dictionary at once, and need the outer again.
	stale, err := e.dictionaries(&p.plan, d.source)
	if err != nil {
		return err
	}
	values, kept := d.source.arrays[0].column(), -1
	if d.replaced = false; d.exists && !stale {
		if identical(&d.values, d.source) {
			return nil
		}
		if kept, err = d.sharedPrefix(); err != nil {
			return err
		}
	} else {
		d.checked = false
	}

	// Arrow C++ cannot read a delta that has a dictionary in it.
	delta := kept >= 0 && e.cfg.File || kept > 0 && e.cfg.DictionaryDeltas && len(p.encoded) == 0
	if d.exists && !delta && e.cfg.File {
		return invalid("a file cannot replace a dictionary: keep its old values first and add new ones after them, or write a stream").in(s)
	}
	e.changed = append(e.changed, d)
	if kept == values.n {
		return nil
	}
	if delta {
		values = values.Slice(kept, values.n)
	}
	d.replaced = d.exists && !delta
	mark := e.mark()
	if err := e.flat.column(values); err != nil {
		return err
	}
	e.finish(&d.header, headerShape{kind: DictionaryMessage, dictionaryID: p.id, delta: delta}, mark, values.n, nil)
	return nil
}

// sharedPrefix returns how many values were sent, if the source starts with them
// all, or else -1.
func (d *sentDictionary) sharedPrefix() (int, *Error) {
	sent, values := d.values.arrays[0].column(), d.source.arrays[0].column()
	if _, err := d.source.checkValues(CheckBounds); err != nil {
		return 0, err
	}
	if !d.checked {
		if _, err := d.values.checkValues(CheckBounds); err != nil {
			return 0, err
		}
		d.checked = true
	}
	if c := newComparison(&d.values); values.n < sent.n || !c.sameRows(sent, values.Slice(0, sent.n)) {
		return -1, nil
	}
	return sent.n, nil
}

// mark is where a message starts in the flattener's lists.
type mark struct{ nodes, segments, variadic int }

func (e *Encoder) mark() mark {
	return mark{len(e.flat.nodes), len(e.flat.segments), len(e.flat.variadic)}
}

// finish makes a payload of all that was flattened since the mark.
func (e *Encoder) finish(h *header, shape headerShape, from mark, rows int, custom []KeyValue) {
	nodes, segments, variadic := e.flat.nodes[from.nodes:], e.flat.segments[from.segments:], e.flat.variadic[from.variadic:]
	if e.cfg.Codec != Uncompressed {
		e.compress(segments)
	}
	shape.nodes, shape.buffers, shape.variadic = len(nodes), len(segments), len(variadic)
	shape.codec, shape.hasRows, shape.custom = e.cfg.Codec, rows > 0, len(custom) > 0
	for i := 0; i < len(segments) && !shape.hasBody; i++ {
		shape.hasBody = segments[i].size > 0
	}
	if shape != h.shape || shape.custom {
		h.build(&e.builder, shape, custom)
	}
	size := h.fill(rows, nodes, segments, variadic)
	e.payloads = append(e.payloads, Payload{shape.kind, h.metadata, size, segments})
}

// compress replaces each segment that has bytes with its compressed form.
func (e *Encoder) compress(segments []segment) {
	defer e.queue.Clear()
	total := 0
	for i := range segments {
		s := &segments[i]
		if s.size = 0; len(s.bytes) == 0 && !s.framed {
			continue
		}
		dst := e.flat.arena.Take(sizePrefix + codec.Bound(len(s.bytes)))
		e.queue.Jobs = append(e.queue.Jobs, codec.Job{Dst: le.AppendUint64(dst[:0], uint64(len(s.bytes))), Src: s.bytes, Hint: s.hint, Tag: i})
		total += len(s.bytes)
	}
	e.queue.Compress(e.cfg.Codec.format(), e.cfg.Level, total, e.cfg.Concurrency)
	for i := range e.queue.Jobs {
		job := &e.queue.Jobs[i]
		out := job.Dst
		if least := e.cfg.MinSpaceSavings; least > 0 && 1-float64(len(out)-sizePrefix)/float64(len(job.Src)) < least {
			stored := int64(storedSize)
			out = append(le.AppendUint64(out[:0], uint64(stored)), job.Src...)
		}
		segments[job.Tag] = segment{bytes: out, size: len(out), own: true}
	}
}
