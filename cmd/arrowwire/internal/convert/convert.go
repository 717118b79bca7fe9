// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package convert writes the batches of some inputs again, as one stream or file.
//
//	inputs ─► source ─► rebatcher ─► sink ─► OUT
//
// The source joins the inputs and meets their damage. The rebatcher sets the length of
// batches, and merges dictionaries. The sink writes, and sums up what it has written.
package convert

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// Job says how to convert. It runs once.
type Job struct {
	Read  wire.ReadConfig
	Write wire.WriteConfig
	// KeepCodec uses the codec of the first batch, and not Write's.
	KeepCodec bool
	// Window selects the rows, counted across all inputs.
	Window input.Window
	// BatchRows, unless zero, is the length of every batch but the last.
	BatchRows int
	// Salvage goes on past damage, and tells OnDamage of each piece.
	Salvage  bool
	OnDamage func(error)
	// Replaces is the path of the existing file that the output is to replace, if any.
	// The job then refuses other inputs that may be cut, and prepares for [Job.Verify].
	Replaces string
	// ToPipe says that another program reads the output as it comes. A stream then gets
	// no end marker that an input lacked, so that the reader too can tell.
	ToPipe bool

	sink sink
}

// Result is what a job did.
type Result struct {
	// Batches and Rows count what was taken from the inputs.
	Batches, Rows int64
	// Skipped counts the batches that a salvage left out, and Doubted the messages
	// that it kept although they may be wrong.
	Skipped, Doubted int64
	// CutShort says that a salvage could not go on to an input's end, and Resumed that
	// it went on after a break, as where a writer was restarted.
	CutShort, Resumed bool
	// InPlace says that the file to be replaced was an input, and WasStream that it
	// held a stream.
	InPlace, WasStream bool
	// Notes tell the user of anything else that OUT does not have.
	Notes []string

	lostDictionaries int64
	lacksEndMarker   bool
}

// Damaged reports whether the inputs held more than, or other than, what was saved.
func (r *Result) Damaged() bool {
	return r.CutShort || r.Resumed || r.Skipped+r.Doubted+r.lostDictionaries > 0
}

func (r *Result) note(text string) {
	if !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// Run converts the inputs, of which there is at least one. After an error, every reader
// fails on whatever out has got.
func (j *Job) Run(inputs iter.Seq2[*input.Input, error], out io.Writer) (Result, error) {
	src := &source{job: j, window: j.Window}
	j.sink.start(j, src, out)
	if err := j.copy(inputs, src); err != nil {
		j.Abort()
		return Result{}, err
	}
	return src.result, nil
}

func (j *Job) copy(inputs iter.Seq2[*input.Input, error], src *source) error {
	batches := &rebatcher{job: j, src: src, emit: j.sink.write}
	if err := src.read(inputs, batches.add); err != nil {
		return err
	}
	isEmptyByRequest := !j.Window.TakesAll() && !src.result.Damaged()
	if j.Salvage && src.result.Batches == 0 && !isEmptyByRequest {
		return fmt.Errorf("%s: there is no whole batch to save", src.in.Name)
	}
	if err := batches.flush(); err != nil {
		return err
	}
	return j.sink.close()
}

// Abort ends the output so that every reader fails on it, unless it is complete. Another
// goroutine may call it during Run, and then waits for the batch that is being written.
func (j *Job) Abort() { j.sink.abort() }
