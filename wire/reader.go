// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"io"
	"iter"
)

// Reader reads the batches of a stream. It stops at the end marker, and never
// reads ahead. The zero value has the default configuration, and awaits a Reset. It
// is not safe for concurrent use.
type Reader struct {
	messages MessageReader
	decoder  Decoder
	batch    *Batch
	ended    bool
}

// NewReader returns a reader of src, which may be nil until a Reset. It reads
// nothing yet.
func NewReader(src io.Reader, cfg ReadConfig) *Reader {
	r := new(Reader)
	r.messages.Configure(cfg)
	r.decoder.Configure(cfg)
	r.Reset(src)
	return r
}

// Reset starts on a new stream, even after an error, and keeps the reader's
// memory. Reset(nil) lets go of the last input and of large buffers.
func (r *Reader) Reset(src io.Reader) {
	r.restart()
	r.messages.Reset(src)
	if src == nil {
		r.decoder.trim()
	}
}

// ResetBytes is Reset for a stream in memory. Batches alias data, which must not
// change meanwhile, unless it is compressed, big-endian or not aligned to 8.
func (r *Reader) ResetBytes(data []byte) {
	r.restart()
	r.messages.ResetBytes(data)
}

func (r *Reader) restart() {
	r.decoder.Reset()
	r.batch = nil
	r.ended = false
}

// Schema returns the stream's schema, and reads it first if need be.
func (r *Reader) Schema() (*Schema, error) { return r.decoder.ReadSchema(&r.messages) }

// Next moves to the next batch, and ends the life of the last. It returns false
// at the end of the stream, and on an error.
func (r *Reader) Next() bool {
	if r.ended {
		return false
	}
	var err error
	r.batch, err = r.decoder.Next(&r.messages)
	r.ended = err != nil
	return !r.ended
}

// Batch returns the batch that Next moved to, or nil. It is valid until the next
// call to Next or a Reset.
func (r *Reader) Batch() *Batch { return r.batch }

// Err returns the error that stopped the reader, or nil after a clean end.
func (r *Reader) Err() error { return r.decoder.err }

// Offset returns how many bytes of the input have been consumed. After a clean
// end, that is where any next stream starts.
func (r *Reader) Offset() int64 { return r.messages.offset }

// All yields the remaining batches, each valid for one turn of the loop. If
// reading fails, the last pair is a nil batch and the error.
func (r *Reader) All() iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		for r.Next() {
			if !yield(r.batch, nil) {
				return
			}
		}
		if err := r.Err(); err != nil {
			yield(nil, err)
		}
	}
}
