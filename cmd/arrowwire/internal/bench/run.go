// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

const (
	// Steps is how many results a workload has: reading and writing, by three libraries.
	Steps = 6
	// maxHeld bounds the decoded batches that are held for writing.
	maxHeld = 256 << 20
)

// Result is how one library did at one job.
type Result struct {
	Job, Library string
	// Cost is nil if arrow-go failed or disagreed, and a note then says how.
	Cost *Cost
}

// Outcome is all that was learned from a workload.
type Outcome struct {
	Results []Result
	Notes   []string
}

type runner struct {
	Outcome
	w     *Workload
	ref   *reference
	least time.Duration
	step  func()
}

// Run spends at least the given time on each result, and calls step after it. It
// fails if ipc or wire does, or if they disagree.
func (w *Workload) Run(least time.Duration, step func()) (*Outcome, error) {
	ref, err := newReference(w)
	if err != nil {
		return nil, err
	}
	r := &runner{w: w, ref: ref, least: least, step: step}
	if err := r.reading(); err != nil {
		return nil, err
	}
	if err := r.writing(); err != nil {
		return nil, err
	}
	who, what := "all three agree", "every value"
	if r.Results[0].Cost == nil || r.Results[Steps/2].Cost == nil {
		who = "ipc and wire agree"
	}
	if ref.compared < w.Rows {
		what = fmt.Sprintf("the first %d rows; the rest expands to too much to compare", ref.compared)
	}
	r.Notes = append(r.Notes, who+" on "+what)
	return &r.Outcome, nil
}

// try measures pass, if check first finds that it gives the right values.
func (r *runner) try(job, name string, check, pass func() error) error {
	defer r.step()
	result := Result{Job: job, Library: name}
	if name == Baseline {
		check = surviving(check)
	}
	err := check()
	if err == nil {
		result.Cost, err = measure(pass, r.least)
	}
	r.Results = append(r.Results, result)
	if err = input.Wrap(name+" cannot "+job+" this", err); err != nil && name == Baseline {
		r.Notes = append(r.Notes, err.Error())
		return nil
	}
	return err
}

// surviving turns a panic of f into an error. arrow-go panics on some valid data.
func surviving(f func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("it panicked: %v", cause)
			}
		}()
		return f()
	}
}

func (r *runner) reading() error {
	w := r.w
	for _, l := range libraries {
		var src bytes.Reader
		read := func(visit func(arrow.RecordBatch)) error {
			src.Reset(w.Data)
			return l.read(w, &src, visit)
		}
		check := func() error {
			if l.name == Baseline && hasUnionInDictionary(w.schema.Fields(), false) {
				return errUnionInDictionary
			}
			c := comparison{reference: r.ref, want: w.Batches}
			return cmp.Or(read(c.visitArrow), c.verdict())
		}
		if err := r.try("read", l.name, check, func() error { return read(func(arrow.RecordBatch) {}) }); err != nil {
			return err
		}
	}
	var reader wireReader
	pass := func() error { return reader.read(w, w.Data, func(*wire.Batch) {}) }
	return r.try("read", "wire", pass, pass)
}

func (r *runner) writing() error {
	w := r.w
	ours, theirs, err := w.hold()
	if err != nil {
		return err
	}
	if len(ours) < w.Batches {
		r.Notes = append(r.Notes, fmt.Sprintf("writing covers the first %d batches, to bound memory", len(ours)))
	}
	schema, err := w.arrowSchema()
	if err != nil {
		return err
	}
	var dst bytes.Buffer
	check := func(pass func() error) error {
		if err := pass(); err != nil {
			return err
		}
		c := comparison{reference: r.ref, want: len(ours)}
		return input.Wrap("in its output", cmp.Or(new(wireReader).read(w, dst.Bytes(), c.visitWire), c.verdict()))
	}
	for _, l := range libraries {
		pass := func() error {
			dst.Reset()
			return l.write(w, &dst, schema, theirs)
		}
		if err := r.try("write", l.name, func() error { return check(pass) }, pass); err != nil {
			return err
		}
	}
	writer := wire.NewWriter(nil, nil, wire.WriteConfig{Codec: w.Codec, File: w.isFile})
	pass := func() error {
		dst.Reset()
		writer.Reset(&dst, w.schema)
		for _, b := range ours {
			if err := writer.Write(b); err != nil {
				return err
			}
		}
		return writer.Close()
	}
	return r.try("write", "wire", func() error { return check(pass) }, pass)
}

// hold returns the batches to write, as wire's and as arrow-go's.
func (w *Workload) hold() (ours []*wire.Batch, theirs []arrow.RecordBatch, err error) {
	var held int64
	var sizeErr error
	err = new(wireReader).read(w, w.Data, func(b *wire.Batch) {
		if held < maxHeld {
			size, dictionaries, err := wire.EncodedSize(b)
			ours, held, sizeErr = append(ours, b.Clone()), held+size+dictionaries, cmp.Or(sizeErr, err)
		}
	})
	err = cmp.Or(err, sizeErr, readIPC(w, bytes.NewReader(w.Data), func(b arrow.RecordBatch) {
		if len(theirs) < len(ours) {
			b.Retain()
			theirs = append(theirs, b)
		}
	}))
	return ours, theirs, err
}
