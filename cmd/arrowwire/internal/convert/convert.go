// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

// Package convert writes the batches of an input again, as one stream or file.
package convert

import (
	"fmt"
	"io"
	"slices"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// Job says how to convert.
type Job struct {
	Read  wire.ReadConfig
	Write wire.WriteConfig
	// KeepCodec uses the codec of the input's first batch, and not Write's.
	KeepCodec bool
	// BatchRows, unless zero, is the length of every batch but the last.
	BatchRows int
	// Salvage goes on past damage, and tells OnDamage of each piece.
	Salvage  bool
	OnDamage func(error)
}

// Result is what a job did.
type Result struct {
	// Batches and Rows count what was taken from the input.
	Batches, Rows int64
	// Skipped counts the batches that a salvage left out, and Doubted the messages
	// that it kept although they may be wrong.
	Skipped, Doubted int64
	// CutShort says that a salvage could not go on to the input's end.
	CutShort bool
	// Notes tell the user of anything else that OUT does not have.
	Notes []string

	lostDictionaries int64
}

// Damaged reports whether the input held more than, or other than, what was saved.
func (r *Result) Damaged() bool {
	return r.CutShort || r.Skipped+r.Doubted+r.lostDictionaries > 0
}

func (r *Result) note(text string) {
	if !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// Run converts in. After an error, whatever out has got ends in a cut message.
func (j *Job) Run(in *input.Input, out io.Writer) (Result, error) {
	merged, err := j.mergeDictionaries(in)
	if err != nil {
		return Result{}, err
	}
	src := &source{job: j, in: in, onDamage: j.OnDamage}
	dst := &sink{job: j, src: src, out: out}
	if err := j.copy(src, dst, merged); err != nil {
		dst.abandon()
		return Result{}, err
	}
	return src.result, nil
}

func (j *Job) copy(src *source, dst *sink, merged *wire.Accumulator) error {
	batches := &rebatcher{job: j, src: src, dst: dst, rows: merged}
	if err := src.read(batches.add); err != nil {
		return err
	}
	if j.Salvage && src.result.Batches == 0 {
		return fmt.Errorf("%s: there is no whole batch to save", src.in.Name)
	}
	if err := batches.flush(); err != nil {
		return err
	}
	return dst.close()
}
