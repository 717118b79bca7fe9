// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"errors"
	"fmt"
	"slices"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// rebatcher passes batches on, with the job's length and with dictionaries that the
// output can hold. Both are the work of an accumulator, whose dictionaries only grow.
//
// A file needs that, as it cannot replace a dictionary. A stream can, so there each
// dictionary starts afresh once the input has replaced it, and the values do not pile up.
//
// If the job leaves rows out, their values must not go along in a dictionary. The
// accumulator then takes only those in use, and in a stream each batch gets its own.
type rebatcher struct {
	job  *Job
	src  *source
	emit func(*wire.Batch) error
	// rows are those not yet written. It is nil until the first batch.
	rows *wire.Accumulator
	// usedOnly says that dictionaries are to hold only the values of the rows taken.
	usedOnly bool
	// mustMerge says that a file has refused a batch with the dictionaries that it had.
	mustMerge bool
}

func (r *rebatcher) add(b *wire.Batch) error {
	if r.rows == nil {
		r.rows = wire.NewAccumulator(r.src.first.Schema)
		r.usedOnly = !r.job.Window.TakesAll() && hasDictionary(b.Schema().Fields())
	}
	length := r.job.BatchRows
	switch {
	case length == 0 && r.usedOnly:
		return r.passWhole(b)
	case length == 0 && !r.job.Write.File:
		return r.emit(b)
	case length == 0:
		return r.passToFile(b)
	case r.rows.Len() == 0 && b.Len() == length:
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

// passToFile copies no rows for as long as the input's dictionaries only grow. The
// accumulator follows them meanwhile, so that it can take over with the same values.
func (r *rebatcher) passToFile(b *wire.Batch) error {
	if !r.mustMerge {
		if err := r.take(b.Slice(0, 0)); err != nil {
			return err
		}
		// A batch that is refused has written nothing.
		if err := r.emit(b); !errors.Is(err, wire.ErrInvalid) {
			return err
		}
		r.mustMerge = true
	}
	return r.passWhole(b)
}

func (r *rebatcher) take(b *wire.Batch) error {
	err := input.Wrap(r.src.in.Name, r.accumulate(b))
	switch {
	case err == nil:
		return nil
	case r.job.Write.File && hasDictionary(b.Schema().Fields()):
		return fmt.Errorf("%w; a file has one dictionary for each column, so write a stream (--format stream)", err)
	}
	return fmt.Errorf("%w, so the batches cannot be joined", err)
}

func (r *rebatcher) accumulate(b *wire.Batch) error {
	mayReplace := !r.job.Write.File && r.rows.Len() == 0
	if !r.usedOnly {
		if mayReplace {
			r.rows.ClearReplaced(b)
		}
		return r.rows.Add(b)
	}

	if mayReplace {
		r.rows.Reset(r.src.first.Schema)
	}
	for from := 0; from < b.Len(); from += len(leadingRows) {
		n := min(b.Len()-from, len(leadingRows))
		if err := r.rows.AddRows(b.Slice(from, from+n), leadingRows[:n]); err != nil {
			return err
		}
	}
	return nil
}

// leadingRows lists the rows of a piece of a batch. A list for all of it could be huge.
var leadingRows = func() (rows [4096]int) {
	for i := range rows {
		rows[i] = i
	}
	return rows
}()

func hasDictionary(fields []wire.Field) bool {
	return slices.ContainsFunc(fields, func(f wire.Field) bool {
		return f.Dictionary != wire.Dictionary{} || hasDictionary(f.Children)
	})
}

func (r *rebatcher) write() error {
	defer r.rows.Clear()
	return r.emit(r.rows.Batch())
}

// flush writes the last, shorter batch.
func (r *rebatcher) flush() error {
	if r.rows == nil || r.rows.Len() == 0 {
		return nil
	}
	return r.write()
}
