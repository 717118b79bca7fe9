// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// Window selects consecutive rows of the parts that it is shown in turn, and counts down
// as they pass. The zero value selects all.
type Window struct {
	// Skip is how many rows to leave out first.
	Skip uint64
	// Limit is how many to take after those, if HasLimit.
	Limit    uint64
	HasLimit bool
}

// TakesAll reports whether w is set to leave out no row.
func (w *Window) TakesAll() bool { return w.Skip == 0 && !w.HasLimit }

// IsFull reports whether no more rows are wanted.
func (w *Window) IsFull() bool { return w.HasLimit && w.Limit == 0 }

// Batches yields the selected rows of a part. It decodes no batch that lies before them,
// and reads nothing after them.
func (w *Window) Batches(part *Part) iter.Seq2[*wire.Batch, error] {
	part.window = w
	return w.Select(part.Batches)
}

// Select is Batches for rows from anywhere.
func (w *Window) Select(batches iter.Seq2[*wire.Batch, error]) iter.Seq2[*wire.Batch, error] {
	return func(yield func(*wire.Batch, error) bool) {
		if w.IsFull() {
			return
		}
		for b, err := range batches {
			if err != nil {
				yield(nil, err)
				return
			}
			if w.passOver(int64(b.Len())) {
				continue
			}
			if !yield(w.take(b), nil) || w.IsFull() {
				return
			}
		}
	}
}

// The next three are for parts, which may have no window.

func (w *Window) isSkipping() bool { return w != nil && w.Skip > 0 }

// liesBefore reports whether all rows of the next batch are to be skipped.
func (w *Window) liesBefore(rows int64) bool {
	return w.isSkipping() && rows >= 0 && uint64(rows) <= w.Skip
}

// passOver counts the next batch as skipped, if it lies before the window.
func (w *Window) passOver(rows int64) bool {
	if !w.liesBefore(rows) {
		return false
	}
	w.Skip -= uint64(rows)
	return true
}

// take returns what lies in the window of a batch that it cannot pass over.
func (w *Window) take(b *wire.Batch) *wire.Batch {
	from, to := int(w.Skip), b.Len()
	w.Skip = 0
	if w.HasLimit {
		to = from + int(min(w.Limit, uint64(to-from)))
		w.Limit -= uint64(to - from)
	}
	if to-from == b.Len() {
		return b
	}
	return b.Slice(from, to)
}
