// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"
	"strings"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Decoder turns the messages of one stream into batches. It does no I/O of its
// own, and every reader is built on it. After an error it stays failed until
// Reset. The zero value is ready, with the default configuration. It must not be
// copied.
type Decoder struct {
	cfg       ReadConfig // with resolved limits, and without Columns
	selection selection  // whose names alias the next
	names     []byte
	err       error

	schema  *Schema
	begun   bool // the dictionaries are those of schema
	batches int

	// The last schema as parsed and as presented, which the next stream likely repeats.
	last, lastProjection *Schema

	dictionaries dictionarySet
	loader       loader
	table        columnar.Table
	batch        Batch
	lender       lender
}

// Configure sets the configuration, and resets the decoder. It also lets go of
// all that the last stream pointed into, and of large buffers. It copies the names
// in cfg.Columns.
func (d *Decoder) Configure(cfg ReadConfig) {
	d.Reset()
	cfg.Limits = cfg.Limits.resolved()
	d.names = packNames(d.names[:0], cfg.Columns)
	d.selection = selection{byName: cfg.Columns != nil, names: mem.String(d.names), keepByteOrder: cfg.KeepByteOrder}
	cfg.Columns = nil
	d.cfg = cfg
	d.trim()
}

// Reset readies the decoder for another stream, and keeps its memory.
func (d *Decoder) Reset() {
	d.needLimits()
	if d.schema != nil { // or no dictionary has been loaded
		d.dictionaries.reset()
	}
	d.err = nil
	d.schema = nil
	d.batches = 0
	d.loader.proved = 0
	d.lender.endLoans()
	d.loader.lent.free()
	d.table.Release()
}

// needLimits gives a decoder that was never configured the default limits.
func (d *Decoder) needLimits() {
	if d.cfg.Limits.Depth == 0 {
		d.cfg.Limits = Limits{}.resolved()
	}
}

// trim lets go of all that the last batch pointed into, and of large buffers.
func (d *Decoder) trim() {
	d.table.Clear()
	d.table.Scratch.Trim()
	d.loader.trim()
	d.batch.metadata = nil
}

// ReadSchema returns the schema, and first takes it from src if need be.
func (d *Decoder) ReadSchema(src MessageSource) (*Schema, error) {
	if d.schema != nil {
		return d.schema, nil
	}
	m, err := d.pull(src)
	if err == nil {
		_, err = d.Decode(m)
	}
	return d.schema, err
}

// Next decodes messages from src up to the next batch, which is valid until the
// next call on d or on src. It returns [io.EOF] itself when src ends, after which
// another source may continue the stream.
func (d *Decoder) Next(src MessageSource) (*Batch, error) {
	d.loader.lent.end()
	d.table.Release()
	for {
		m, err := d.pull(src)
		if err != nil {
			return nil, err
		}
		b, err := d.Decode(m)
		if b != nil || err != nil {
			return b, err
		}
	}
}

// pull returns the next message, or io.EOF at a clean end. Any other error fails d.
func (d *Decoder) pull(src MessageSource) (*Message, error) {
	if d.err != nil {
		return nil, d.err
	}
	m, err := src.Next()
	switch {
	case err == nil:
		return m, nil
	case !eof.IsBare(err):
		d.err = sourceFailure(err, d.nextBatch())
	case d.schema == nil:
		d.err = errEmpty()
	default:
		return nil, io.EOF
	}
	return nil, d.err
}

// nextBatch returns the number of the batch to come, or -1 before the schema.
func (d *Decoder) nextBatch() int {
	if d.schema == nil {
		return -1
	}
	return d.batches
}

// Decode takes in one message. For a record batch it returns the batch, which is
// valid until the next call and while m's bytes last. Otherwise it returns nil.
func (d *Decoder) Decode(m *Message) (*Batch, error) {
	d.loader.lent.end()
	if d.err != nil {
		return nil, d.err
	}
	if err := d.decode(m); err != nil {
		d.err = err.at(m.Offset, d.nextBatch())
		return nil, d.err
	}
	if m.Kind != BatchMessage {
		return nil, nil
	}
	d.batches++
	return &d.batch, nil
}

func (d *Decoder) decode(m *Message) *Error {
	d.needLimits()
	if err := d.admit(m); err != nil {
		return err
	}
	if d.schema != nil && !d.begun {
		d.begin()
	}
	switch {
	case d.schema == nil && m.Kind == SchemaMessage:
		return d.decodeSchema(m.Metadata, m.header)
	case d.schema == nil:
		return invalid("the first message is not a schema, but a %v message", m.Kind)
	case m.Kind == BatchMessage:
		if err := d.dictionaries.settle(d.schema); err != nil {
			return err
		}
		return d.decodeBatch(m, &d.loader, &d.table, &d.batch)
	case m.Kind == DictionaryMessage:
		return d.decodeDictionary(m, true)
	case m.Kind == SchemaMessage:
		return invalid("unexpected schema message: a second schema follows the first with no end marker between")
	}
	return unsupported("unsupported %v message", m.Kind)
}

// admit applies the version and the limits, whatever the message's source was.
func (d *Decoder) admit(m *Message) *Error {
	if err := checkVersion(m.Version); err != nil {
		return err
	}
	if err := d.cfg.Limits.checkMetadata(int64(len(m.Metadata))); err != nil {
		return err
	}
	return d.cfg.Limits.checkBody(int64(len(m.Body)))
}

// decodeSchema starts a stream with the schema whose table is at encoding[root].
func (d *Decoder) decodeSchema(encoding []byte, root int) *Error {
	s, err := loadSchema(encoding, root, d.last, &d.cfg.Limits)
	if err != nil {
		return err
	}
	hasMask := d.selection.byMask && s == d.last
	if d.cfg.Select != nil && !d.selection.byName && !hasMask {
		d.names = appendMask(d.names[:0], s.fields, d.cfg.Select)
		d.selection.names = mem.String(d.names)
		d.selection.byMask = true
	}
	d.last = s
	s, err = loadProjection(s, d.selection, d.lastProjection)
	if err != nil {
		return err
	}
	d.schema = s
	d.lastProjection = s
	d.begun = false
	return nil
}

// decodeSchemaWithin decodes a schema whose FlatBuffer holds more, as a footer
// does. Files of one schema differ in that rest, so the cache is shown only the
// schema's part.
func (d *Decoder) decodeSchemaWithin(data []byte, schema flatbuf.Schema) *Error {
	pos := flatbuf.Table(schema).Pos()
	if last := d.last; last != nil && last.root <= pos {
		rest := data[pos-last.root:]
		if strings.HasPrefix(mem.String(rest), last.encoding) {
			return d.decodeSchema(rest[:len(last.encoding)], last.root)
		}
	}
	from, to := schema.Extent(d.cfg.Limits.Depth)
	return d.decodeSchema(data[from:to], pos-from)
}

// begin readies d for the messages after the schema.
func (d *Decoder) begin() {
	d.schema.needPlan()
	d.dictionaries.use(d.schema)
	d.begun = true
}

// decodeBatch changes nothing in d but its lender, so a file's readers call it concurrently.
func (d *Decoder) decodeBatch(m *Message, l *loader, t *columnar.Table, b *Batch) *Error {
	s := d.schema
	if s.bigEndian {
		if err := s.plan.checkForeignOrder(); err != nil {
			return err
		}
	}
	t.Use(&s.plan.Plan)
	how := loadOptions{cfg: &d.cfg, swap: s.swap, outlivesMessage: d.cfg.Allocator != nil, otherDictionaries: notADictionary}
	if _, err := l.load(t, &s.plan, m, how); err != nil {
		return err
	}
	if err := d.dictionaries.link(t, d.cfg.Check); err != nil {
		return err
	}
	metadata, err := l.loadMetadata(m, how)
	if err != nil {
		return err
	}
	b.set(s, t, int(m.Rows))
	b.metadata = metadata
	if mem.Scrambling && !how.outlivesMessage {
		l.lent.lend(&d.lender, b)
	}
	return nil
}
