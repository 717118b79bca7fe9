// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"fmt"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// rebatcher passes batches on, with the job's length and any merged dictionaries.
type rebatcher struct {
	job *Job
	src *source
	dst *sink
	// rows are those not yet written. It is nil for as long as none need copying.
	rows *wire.Accumulator
	// since is the generation of the oldest dictionaries in rows.
	since generation
}

func (r *rebatcher) add(b *wire.Batch) error {
	length := r.job.BatchRows
	if r.rows == nil && length == 0 {
		return r.dst.write(b)
	}
	if r.rows == nil {
		r.rows = wire.NewAccumulator(r.src.first.Schema)
		r.since = r.src.generation()
	}
	if length == 0 || r.rows.Len() == 0 && b.Len() == length {
		return r.passWhole(b)
	}

	if len(b.Metadata()) > 0 {
		r.src.result.note("--batch-rows drops the metadata of the batches that it joins or splits")
	}
	for from := 0; from < b.Len(); {
		to := from + min(b.Len()-from, length-r.rows.Len())
		if err := r.take(b.Slice(from, to)); err != nil {
			return err
		}
		from = to
		if r.rows.Len() == length {
			if err := r.write(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rebatcher) passWhole(b *wire.Batch) error {
	if err := r.take(b); err != nil {
		return err
	}
	r.rows.SetMetadata(b.Metadata())
	return r.write()
}

func (r *rebatcher) take(b *wire.Batch) error {
	// A stream can replace its dictionaries as the input did, so they need not pile up.
	if now := r.src.generation(); !r.job.Write.File && r.rows.Len() == 0 && now != r.since {
		r.rows.Reset(r.src.first.Schema)
		r.since = now
	}
	if err := r.rows.Add(b); err != nil {
		return fmt.Errorf("%w, so the batches cannot be joined", input.Wrap(r.src.in.Name, err))
	}
	return nil
}

func (r *rebatcher) write() error {
	defer r.rows.Clear()
	return r.dst.write(r.rows.Batch())
}

// flush writes the last, shorter batch.
func (r *rebatcher) flush() error {
	if r.rows == nil || r.rows.Len() == 0 {
		return nil
	}
	return r.write()
}
