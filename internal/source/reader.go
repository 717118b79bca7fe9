// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package source

import (
	"io"
	"slices"
	"strings"

	"github.com/arrowwire/arrowwire/wire"
)

// Reader reads the batches of a stream or a file, whichever it is given. Once it is warm,
// only a file without random access allocates. It awaits a Configure and a Reset, and must not be copied.
type Reader struct {
	cfg    wire.ReadConfig
	stream *wire.Reader

	src    io.Reader // until it is opened
	source Source
	file   *wire.File // kept from one file to the next
	next   int        // batch of the file
	err    error
}

// Configure sets the configuration, and then needs a Reset.
func (r *Reader) Configure(cfg wire.ReadConfig) {
	cfg.Columns = slices.Clone(cfg.Columns)
	for i, name := range cfg.Columns {
		cfg.Columns[i] = strings.Clone(name)
	}
	r.cfg = cfg
	r.file = nil
	r.stream = wire.NewReader(nil, cfg)
}

// Reset starts on src, of which it reads nothing yet. Reset(nil) lets go of the last input.
func (r *Reader) Reset(src io.Reader) {
	if r.source.IsFile() && r.file != nil {
		r.file.Close()
	}
	if src == nil {
		r.stream.Reset(nil) // which also frees its large buffers
	} else {
		r.stream.ResetBytes(nil)
	}
	_ = r.source.Reset(nil)
	r.src = src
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
		return nil
	}
	switch whole := r.source.Section(); {
	case whole == nil:
		r.file, r.err = wire.ReadFile(r.source.Reader(), r.cfg)
	case r.file == nil:
		r.file, r.err = wire.OpenFile(whole, whole.Size(), r.cfg)
	default:
		r.err = r.file.Reset(whole, whole.Size())
	}
	return r.err
}

// Schema returns the schema of the batches, and reads it first if need be.
func (r *Reader) Schema() (*wire.Schema, error) {
	if err := r.open(); err != nil {
		return nil, err
	}
	if r.source.IsFile() {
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
	if !r.source.IsFile() {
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
