// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"iter"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// tail keeps the last rows of the parts that it is shown. It is a queue of pieces, from
// which the oldest goes as soon as the others hold enough.
type tail struct {
	wanted uint64
	pieces []piece
	rows   uint64 // of all pieces
}

// piece is a copy of rows from a stream, or the last batches of a file. Those are read
// only if they are printed, so their input stays open.
type piece struct {
	name    string
	part    *input.Part
	rows    uint64
	batches iter.Seq2[*wire.Batch, error]
	close   func() // or nil
}

func (t *tail) add(in *input.Input, part *input.Part) error {
	if part.LastBatches != nil {
		batches, rows, err := part.LastBatches(t.wanted)
		if err == nil {
			t.push(piece{name: in.Name, part: part, rows: rows, batches: batches, close: in.KeepOpen()})
		}
		return err
	}

	if len(t.pieces) == 0 { // so that there is a heading, even if no row comes
		t.push(piece{name: in.Name, part: part, batches: yieldEach()})
	}
	for b, err := range part.Batches {
		if err != nil {
			return err
		}
		rows := min(t.wanted, uint64(b.Len()))
		if rows == 0 {
			continue
		}
		kept := b.Slice(b.Len()-int(rows), b.Len()).Clone()
		t.push(piece{name: in.Name, part: part, rows: rows, batches: yieldEach(kept)})
	}
	return nil
}

func yieldEach(batches ...*wire.Batch) iter.Seq2[*wire.Batch, error] {
	return func(yield func(*wire.Batch, error) bool) {
		for _, b := range batches {
			if !yield(b, nil) {
				return
			}
		}
	}
}

func (t *tail) push(p piece) {
	t.pieces = append(t.pieces, p)
	t.rows += p.rows
	for len(t.pieces) > 1 && !t.needsOldest() {
		t.dropOldest()
	}
}

func (t *tail) needsOldest() bool {
	oldest := t.pieces[0].rows
	return oldest > 0 && t.rows-oldest < t.wanted
}

func (t *tail) dropOldest() {
	oldest := t.pieces[0]
	if oldest.close != nil {
		oldest.close()
	}
	t.rows -= oldest.rows
	t.pieces[0] = piece{} // so that its rows can be collected
	t.pieces = t.pieces[1:]
}

// surplus returns how many rows the pieces hold before the wanted ones.
func (t *tail) surplus() uint64 { return t.rows - min(t.rows, t.wanted) }

func (t *tail) close() {
	for len(t.pieces) > 0 {
		t.dropOldest()
	}
}
