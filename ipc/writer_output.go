// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// output is what Writer and FileWriter share.
type output struct {
	cfg     wire.WriteConfig
	growing bool // [Config.GrowingDictionaries]

	dst      io.Writer
	schema   *arrow.Schema
	accepted *arrow.Schema // the last other schema found equal
	state    *writerState  // from the first use until Close
	err      error
	closed   bool
	// busy is set while the caller's code runs within a Write. If that panics, or
	// another goroutine gives up on it and calls Close, the state must not pass to
	// another writer.
	busy bool
}

func (o *output) configure(c *Config, dst io.Writer) {
	o.cfg = c.writeConfig()
	o.growing = c.GrowingDictionaries
	o.schema = c.Schema
	o.dst = dst
}

// start readies the output, unless it has been already.
func (o *output) start() error {
	if o.state != nil {
		return nil
	}
	state, err := newWriterState(o.schema)
	if err != nil {
		return err
	}
	if o.growing {
		state.builder.PromiseGrowingDictionaries()
	}
	state.writer.Configure(o.cfg)
	state.writer.Reset(o.dst, state.schema)
	o.state = state
	return nil
}

func (o *output) accepts(s *arrow.Schema) bool {
	if s != nil && (s == o.schema || s == o.accepted || s.Equal(o.schema)) {
		o.accepted = s
		return true
	}
	return false
}

// write writes rec to dst, and keeps nothing of it.
func (o *output) write(rec arrow.RecordBatch) error {
	state := o.state
	defer state.dropBatch()
	b, err := state.batch(rec)
	if err != nil {
		return err
	}
	o.busy = true
	err = state.writer.Write(b)
	o.busy = false
	if err != nil {
		return adapt(err)
	}
	return nil
}

// abort ends the output to dst so that every reader fails on it, unless it has been closed.
func (o *output) abort() {
	if o.closed {
		return
	}
	o.markAborted()
	if o.state == nil {
		wire.NewWriter(o.dst, nil, o.cfg).Abort()
		return
	}
	o.state.writer.Abort()
	o.free()
}

func (o *output) markAborted() {
	o.closed = true
	if o.err == nil {
		o.err = invalidf("the writer was aborted")
	}
}

func (o *output) free() {
	if o.state != nil && !o.busy {
		o.state.free()
	}
	o.state = nil
	o.busy = false
}
