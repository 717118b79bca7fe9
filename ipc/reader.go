// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"fmt"
	"io"
	"iter"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/internal/eof"
	"github.com/arrowwire/arrowwire/wire"
)

// Reader reads the record batches of a stream. It never reads ahead, and stops at
// the end marker. Only Retain and Release are safe for concurrent use.
type Reader struct {
	refs   atomic.Int64
	cfg    Config
	state  *readerState // nil once released
	schema *arrow.Schema
	batch  arrow.RecordBatch
	err    error
	ended  bool
}

var _ array.RecordReader = (*Reader)(nil)

// NewReader reads the schema from r, and returns a reader with one reference.
func NewReader(r io.Reader, opts ...Option) (*Reader, error) {
	return configOf(opts).NewReader(r)
}

// NewReaderFromMessageReader is [NewReader] for messages that come some other way.
// It takes over the caller's reference to r, even if it fails.
func NewReaderFromMessageReader(r MessageReader, opts ...Option) (*Reader, error) {
	return configOf(opts).NewReaderFromMessageReader(r)
}

// NewReader is the function of that name, with c for its options.
func (c Config) NewReader(r io.Reader) (*Reader, error) {
	reader := &Reader{cfg: c.owned()}
	reader.start().messages.Reset(r)
	return reader.opened()
}

// NewReaderFromMessageReader is the function of that name, with c for its options.
func (c Config) NewReaderFromMessageReader(r MessageReader) (*Reader, error) {
	reader := &Reader{cfg: c.owned()}
	reader.start().reader = r
	return reader.opened()
}

// NewReaderFromSource is [Config.NewReader] for package wire's messages, which
// cost no allocation. Batches point into stable bodies, unless c has an allocator
// of its own.
func (c Config) NewReaderFromSource(src wire.MessageSource) (*Reader, error) {
	reader := &Reader{cfg: c.owned()}
	reader.start().source = src
	return reader.opened()
}

func (r *Reader) start() *readerState {
	if r.state == nil {
		r.refs.Store(1)
	}
	r.free()
	r.state = newReaderState(&r.cfg)
	r.schema = nil
	r.err = nil
	r.ended = false
	return r.state
}

func (r *Reader) opened() (*Reader, error) {
	if !r.cfg.DelayReadSchema {
		r.readSchema()
	}
	if r.err != nil {
		r.Release()
		return nil, r.err
	}
	return r, nil
}

// Reset starts on a new stream with the same options, even after an error, and
// reads its schema. A reader that was released comes back with one reference.
func (r *Reader) Reset(src io.Reader) error {
	r.start().messages.Reset(src)
	if !r.cfg.DelayReadSchema {
		r.readSchema()
	}
	return r.err
}

// Retain adds a reference.
func (r *Reader) Retain() { r.refs.Add(1) }

// Release drops a reference. The last releases the current batch and the
// dictionaries, and hands the reader's state to the next one made.
func (r *Reader) Release() {
	if r.refs.Add(-1) == 0 {
		r.free()
	}
}

func (r *Reader) free() {
	r.dropBatch()
	if r.state != nil {
		r.state.free()
		r.state = nil
	}
}

// takeBatch hands the reader's reference to the current batch over to the caller.
func (r *Reader) takeBatch() arrow.RecordBatch {
	batch := r.batch
	r.batch = nil
	return batch
}

func (r *Reader) dropBatch() {
	if r.batch != nil {
		r.batch.Release()
		r.batch = nil
	}
}

// Schema returns the stream's schema, and reads it first if that was delayed. It
// is nil if that fails.
func (r *Reader) Schema() *arrow.Schema {
	if r.schema == nil && r.err == nil {
		r.readSchema()
	}
	return r.schema
}

func (r *Reader) readSchema() {
	held := hold(&r.refs)
	if !held {
		return
	}
	defer r.Release()
	if r.state != nil {
		r.schema, r.err = r.state.readSchema(&r.cfg)
	}
}

// Next releases the current batch and moves to the next. It returns false at the
// end of the stream, and on an error.
func (r *Reader) Next() bool {
	held := hold(&r.refs)
	if !held {
		return false
	}
	r.advance()
	return r.batch != nil
}

// advance ends by dropping the reference that Next holds.
func (r *Reader) advance() {
	defer r.Release()
	r.dropBatch()
	if r.Schema() == nil || r.err != nil || r.ended || r.state == nil {
		return
	}
	batch, err := r.state.readBatch()
	if eof.IsBare(err) {
		r.ended = true
		return
	}
	r.batch = batch
	r.err = err
}

// Err returns the error that stopped the reader, or nil after a clean end.
func (r *Reader) Err() error { return r.err }

// RecordBatch returns the batch that Next moved to. It is valid until the next
// call to Next, unless it is retained.
func (r *Reader) RecordBatch() arrow.RecordBatch { return r.batch }

// Record is an older name.
//
// Deprecated: Use [Reader.RecordBatch].
func (r *Reader) Record() arrow.RecordBatch { return r.batch }

// Read is Next and RecordBatch in one. It returns [io.EOF] at the end.
func (r *Reader) Read() (arrow.RecordBatch, error) {
	found := r.Next()
	if !found && r.err == nil {
		return nil, io.EOF
	}
	return r.batch, r.err
}

// All yields the remaining batches, each valid for one turn of the loop unless it
// is retained. If reading fails, the last pair is a nil batch and the error.
func (r *Reader) All() iter.Seq2[arrow.RecordBatch, error] {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for r.Next() {
			if !yield(r.batch, nil) {
				return
			}
		}
		if r.err != nil {
			yield(nil, r.err)
		}
	}
}

// ContinueFrom drops the current batch and what is left of the input, and goes on
// with the same stream in src, which holds batches and dictionaries but no schema.
// It refuses if the reader has failed, or has no schema yet.
func (r *Reader) ContinueFrom(src io.Reader) error {
	err := r.dropInput()
	if err == nil {
		r.state.messages.Reset(src)
	}
	return err
}

// ContinueFromMessageReader is [Reader.ContinueFrom] for messages. It takes over
// the caller's reference to mr, unless it refuses.
func (r *Reader) ContinueFromMessageReader(mr MessageReader) error {
	err := r.dropInput()
	if err == nil {
		r.state.reader = mr
	}
	return err
}

func (r *Reader) dropInput() error {
	switch {
	case r.err != nil:
		return fmt.Errorf("%w; a reader that failed cannot continue", r.err)
	case r.state == nil:
		return invalidf("a reader that was released cannot continue")
	case r.schema == nil:
		return invalidf("a reader that has not read its schema cannot continue")
	}
	r.dropBatch()
	r.state.dropInput()
	r.ended = false
	return nil
}
