// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/arrowwire/arrowwire/internal/flatbuf"
	"github.com/arrowwire/arrowwire/internal/mem"
)

const (
	// gatherSize is the most that is gathered for one Write of the destination.
	gatherSize = 256 << 10
	// directSize is the size from which a buffer is worth a Write of its own.
	directSize = 32 << 10
)

// Writer writes batches as a stream, or as a file. End the output with Close, or after a
// failure with Abort. A writer holds nothing back: when Write returns, the destination has
// every byte, and the writer keeps nothing of the batch but the values of its dictionaries.
// It is not safe for concurrent use.
type Writer struct {
	dst     io.Writer
	encoder Encoder
	scratch mem.Scratch

	progress
	footerMetadata []KeyValue
	batches        []flatbuf.Block
	// dictionaries places each one of a file, in the order of the schema's. A block is
	// zero while no single message holds all of the values.
	dictionaries []flatbuf.Block
}

// progress is how far a writer has come with its output.
type progress struct {
	err             error // of the destination, or of Abort
	started, closed bool
	torn            bool // the output may end inside a message
	offset          int64
	written         int // batches
}

// NewWriter returns a writer of batches that match s. It writes nothing yet.
func NewWriter(dst io.Writer, s *Schema, cfg WriteConfig) *Writer {
	w := &Writer{dst: dst}
	w.encoder.Reset(s, cfg)
	return w
}

// Configure changes the configuration, and then needs a Reset.
func (w *Writer) Configure(cfg WriteConfig) { w.encoder.Reset(nil, cfg) }

// Reset starts a new stream or file, even after an error, and keeps the writer's
// memory. It does not close the last one.
func (w *Writer) Reset(dst io.Writer, s *Schema) {
	w.encoder.restart(s)
	w.dst = dst
	w.progress = progress{}
	w.dictionaries = w.dictionaries[:0]
	w.batches = w.batches[:0]
	w.footerMetadata = nil
}

// SetFooterMetadata sets what Close puts in a file's footer. It is not copied.
func (w *Writer) SetFooterMetadata(metadata []KeyValue) { w.footerMetadata = metadata }

// SetDictionaryDeltas changes [WriteConfig.DictionaryDeltas] from the next batch on,
// for a relay that should send deltas only once it has received one.
func (w *Writer) SetDictionaryDeltas(v bool) { w.encoder.cfg.DictionaryDeltas = v }

// Write writes b, after the schema and any dictionaries that it needs. A batch
// that is refused writes nothing, and the writer goes on. If the destination
// fails, this and every later call returns that error.
func (w *Writer) Write(b *Batch) error {
	if w.err != nil {
		return w.err
	}
	if w.closed {
		return invalid("the writer is already closed")
	}
	defer w.trim()
	if err := w.encoder.encode(b); err != nil {
		return err.at(-1, w.written)
	}
	w.send(w.encoder.commit())
	w.written++
	return w.err
}

// trim lets go of the batch and of large scratch, as no other may come for long.
func (w *Writer) trim() {
	w.encoder.Release()
	w.scratch.Idle()
}

// Close ends the stream, or writes the file's footer. It does not close the
// destination. Calling it again repeats its result.
func (w *Writer) Close() error {
	if w.err != nil || w.closed {
		return w.err
	}
	if w.encoder.schema == nil {
		return errNoSchema()
	}
	defer w.trim()
	if err := w.encodeGrownDictionaries(); err != nil {
		return err
	}
	w.closed = true
	w.send(w.encoder.payloads)
	return w.err
}

// Abort ends the output so that every reader fails on it, where a stream that merely stops
// would pass for a whole one. Later calls to Write and Close fail. After Close it does
// nothing, so defer it as soon as the writer is made. It does not close the destination.
func (w *Writer) Abort() {
	if w.closed && w.err == nil {
		return
	}
	cause := cmp.Or(w.err, invalid("the writer was aborted").orNil())
	// Readers fail on a torn message as it is, and more bytes could complete it.
	if !w.torn {
		out := w.scratch.Take(len(fileHead) + len(abortMarker))[:0]
		if w.encoder.cfg.File && w.offset == 0 {
			out = append(out, fileHead...)
		}
		w.err = nil
		w.torn = true
		w.flush(append(out, abortMarker...))
	}
	w.err = cause
}

// encodeGrownDictionaries encodes, whole, each dictionary that a file has had deltas of.
// Deltas let the rows of a killed writer be salvaged, but polars refuses a footer that
// lists one, and opening the file would take a read for each. So a file has both:
//
//	ARROW1  schema  dictionary  batch  delta  batch  end marker  whole dictionary  footer
//	        '--------------- a valid stream ------------------'  '- the footer lists only this
func (w *Writer) encodeGrownDictionaries() *Error {
	e := &w.encoder
	e.clearPayloads()
	for i, block := range w.dictionaries {
		if d := e.sent[i]; isUnplaced(block) && d.Kept != nil {
			if err := e.dictionaryMessage(d, e.schema.dictionaries[i], d.Kept, 0, false); err != nil {
				return err
			}
		}
	}
	return nil
}

func isUnplaced(block flatbuf.Block) bool { return block == flatbuf.Block{} }

// send writes the start of the output if that is due, and then the payloads. Once the
// writer is closed, they stand between the end marker and a file's footer.
func (w *Writer) send(payloads []Payload) {
	isFile := w.encoder.cfg.File
	var head, end string
	var schema Payload
	var opening, bodies int64
	if !w.started {
		schema = w.encoder.schema.Payload()
		if isFile {
			head = fileHead
		}
		opening = int64(len(head)) + schema.Size()
	}
	size := opening
	if w.closed {
		end = endMarker
		size += int64(len(end))
	}
	for i := range payloads {
		if isFile {
			w.addBlock(&payloads[i], w.offset+size)
		}
		size += payloads[i].Size()
		bodies += payloads[i].BodySize
	}
	var footer []byte
	if isFile && w.closed {
		w.dictionaries = slices.DeleteFunc(w.dictionaries, isUnplaced)
		footer = w.encoder.builder.footer(w.encoder.schema, w.dictionaries, w.batches, w.footerMetadata)
		size += int64(len(footer) + trailerSize)
	}

	start := w.offset
	w.torn = true // in case the destination panics
	out, whole := w.room(size, bodies)
	if !w.started {
		w.started = true
		out = schema.AppendHead(append(out, head...))
	}
	out = append(out, end...)
	for i := range payloads {
		out = payloads[i].AppendHead(out)
		if whole {
			out = payloads[i].AppendBody(out)
		} else {
			out = w.sendBody(out, &payloads[i])
		}
	}
	if footer != nil {
		out = append(out, footer...)
		out = le.AppendUint32(out, uint32(len(footer)))
		out = append(out, fileMagic...)
	}
	w.flush(out)
	w.torn = w.err != nil && endsInsideMessage(w.offset-start, opening, payloads)
}

// endsInsideMessage reports whether the first n bytes of an opening and some payloads do.
func endsInsideMessage(n, opening int64, payloads []Payload) bool {
	if n > 0 {
		n -= opening
	}
	for i := 0; n > 0 && i < len(payloads); i++ {
		n -= payloads[i].Size()
	}
	return n != 0
}

// addBlock notes for a file's footer where a payload will lie.
func (w *Writer) addBlock(p *Payload, offset int64) {
	block := flatbuf.Block{Offset: offset, MetadataLength: int32(p.headSize()), BodyLength: p.BodySize}
	if p.Kind == BatchMessage {
		w.batches = append(w.batches, block)
		return
	}
	var m Message
	_ = m.parse(p.Metadata) // which is our own
	if m.Delta {
		block = flatbuf.Block{}
	}
	i, _ := w.encoder.schema.dictionaryIndex(m.DictionaryID)
	for len(w.dictionaries) <= i {
		w.dictionaries = append(w.dictionaries, flatbuf.Block{})
	}
	w.dictionaries[i] = block
}

// room returns where to gather size bytes, and whether the bodies among them fit.
func (w *Writer) room(size, bodies int64) (out []byte, whole bool) {
	if buffer, ok := w.dst.(*bytes.Buffer); ok && size < maxSize {
		// Gathering in the buffer's own free space makes its Write copy nothing.
		buffer.Grow(int(size))
		return buffer.AvailableBuffer(), true
	}
	return w.scratch.Take(int(size - bodies + min(bodies, gatherSize)))[:0], bodies <= gatherSize
}

// sendBody gathers the small pieces of a body, and passes the large ones on.
func (w *Writer) sendBody(out []byte, p *Payload) []byte {
	for piece := range p.Body() {
		if len(piece) >= directSize || len(out)+len(piece) > gatherSize {
			w.flush(out)
			out = out[:0]
		}
		if len(piece) >= directSize {
			w.flush(piece)
		} else {
			out = append(out, piece...)
		}
	}
	return out
}

func (w *Writer) flush(b []byte) {
	if w.err != nil || len(b) == 0 {
		return
	}
	if w.dst == nil {
		w.err = invalid("the writer has no destination")
		return
	}
	n, err := w.dst.Write(b)
	w.offset += int64(n)
	if err == nil && n < len(b) {
		err = io.ErrShortWrite
	}
	if err != nil {
		w.err = failure("writing", err).at(w.offset, w.written)
	}
}
