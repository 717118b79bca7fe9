// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package source

import (
	"io"

	"github.com/arrowwire/arrowwire/wire"
)

// Reader reads the batches of a stream or a file, whichever it is given. Once it is warm,
// a stream costs no allocation. It awaits a Configure and a Reset, and must not be copied.
type Reader struct {
	cfg    wire.ReadConfig
	stream *wire.Reader

	src    io.Reader // until it is opened
	source Source
	file   *wire.File // if the input is one
	next   int        // batch of the file
	err    error
}

// Configure sets the configuration, and then needs a Reset.
func (r *Reader) Configure(cfg wire.ReadConfig) {
	r.cfg = cfg
	r.stream = wire.NewReader(nil, cfg)
}

// Reset starts on src, of which it reads nothing yet. Reset(nil) lets go of the last input.
func (r *Reader) Reset(src io.Reader) {
	if r.file != nil {
		r.file.Close()
	}
	if src == nil {
		r.stream.Reset(nil) // which also frees its large buffers
	} else {
		r.stream.ResetBytes(nil)
	}
	_ = r.source.Reset(nil)
	r.src = src
	r.file = nil
	r.next = 0
	r.err = nil
}

func (r *Reader) open() error {
	src := r.src
	if src == nil {
		return r.err
	}
	r.src = nil
	if r.err = r.source.Reset(src); r.err != nil {
		return r.err
	}
	if !r.source.IsFile() {
		r.stream.Reset(r.source.Reader())
	} else if whole := r.source.Section(); whole != nil {
		r.file, r.err = wire.OpenFile(whole, whole.Size(), r.cfg)
	} else {
		r.file, r.err = wire.ReadFile(r.source.Reader(), r.cfg)
	}
	return r.err
}

// Schema returns the schema of the batches, and reads it first if need be.
func (r *Reader) Schema() (*wire.Schema, error) {
	if err := r.open(); err != nil {
		return nil, err
	}
	if r.file != nil {
		return r.file.Schema(), nil
	}
	return r.stream.Schema()
}

// All yields the remaining batches. If reading fails, the last pair is a nil batch and the
// error. A batch is valid until the next is asked for, even if the loop has ended meanwhile.
func (r *Reader) All(yield func(*wire.Batch, error) bool) {
	if err := r.open(); err != nil {
		yield(nil, err)
		return
	}
	if r.file == nil {
		r.stream.All()(yield)
		return
	}
	for b, err := range r.file.Range(r.next, r.file.NumBatches()) {
		r.next++
		r.err = err
		if !yield(b, err) {
			return
		}
	}
}
