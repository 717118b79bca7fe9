// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"errors"
	"io"

	"github.com/arrowwire/arrowwire/wire"
)

// This file decides where a Writer's batches end. Rows are added in steps, each as large as
// the rows so far suggest that there is room for. A step that proves far too large is taken
// back, and its rows are added one by one.

const (
	// A batch ends with the step that brings it to either of these.
	maxBatchRows = 64 << 10
	batchSize    = 8 << 20
	// oversize is the size beyond which a step is taken back.
	oversize = batchSize + batchSize/4

	// decodedShare is how many bytes of Go values count as one of a batch. A batch thus
	// stays well within the default DecodeConfig.MemoryLimit, whatever its rows share.
	decodedShare = defaultMemoryLimit / 4 / batchSize

	// maxGrownDictionaries is where a stream of deltas starts its dictionaries afresh.
	maxGrownDictionaries = 32 << 20

	// maxIdleSize is the most that a writer without a destination keeps its buffers after.
	// Ordinary batches stay below it.
	maxIdleSize = 2 * oversize
)

// dictionaryLife is how long a batcher keeps the values of its dictionaries.
type dictionaryLife uint8

const (
	dictionariesPerBatch dictionaryLife = iota
	dictionariesToLimit                 // until they reach maxGrownDictionaries
	dictionariesToEnd
	// dictionariesComplete is for rows that all come in one call. The first batch brings
	// every value, so that none is sent twice or as a delta.
	dictionariesComplete
)

func dictionaryLifeIn(cfg wire.WriteConfig) dictionaryLife {
	switch {
	case cfg.File:
		return dictionariesToEnd
	case cfg.DictionaryDeltas:
		return dictionariesToLimit
	}
	return dictionariesPerBatch
}

// batcher is all of a Writer that does not depend on the type parameter.
type batcher struct {
	plan  *encodePlan
	out   *wire.Writer
	life  dictionaryLife
	marks []mark
	peak  int64 // the most that a batch and the dictionaries have taken
	progress
}

// progress is how far a batcher has come with one output.
type progress struct {
	err    error
	closed bool

	sentRows         int
	sentDictionaries int64 // their size when the batch began
	size             int64 // of the batch
	rowSize          int64 // on average, in the batch of the last step
}

func (b *batcher) configure(cfg wire.WriteConfig, life dictionaryLife) {
	b.out.Configure(cfg)
	b.life = life
}

func (b *batcher) reset(dst io.Writer) {
	if dst == nil && b.peak > maxIdleSize {
		b.plan.top.free()
		b.plan.freeDictionaries()
		b.peak = 0
	}
	b.plan.top.clear()
	b.plan.clearDictionaries()
	b.out.Reset(dst, b.plan.builder.Schema())
	// Rows count as huge until the first has been seen.
	b.progress = progress{rowSize: oversize}
}

// fail aborts the output, and keeps the first error.
func (b *batcher) fail(err error) error {
	if b.err == nil {
		b.err = err
		b.out.Abort()
	}
	return b.err
}

func (b *batcher) abort() {
	if !b.closed {
		_ = b.fail(invalid(noRow, "the writer was aborted"))
	}
}

func (b *batcher) close() error {
	if b.closed {
		return b.err
	}
	if err := b.flush(); err != nil {
		return err
	}
	b.closed = true
	b.err = b.out.Close()
	return b.err
}

func (b *batcher) flush() error {
	if b.err != nil {
		return b.err
	}
	if err := b.send(); err != nil {
		return b.fail(err)
	}
	return nil
}

func (b *batcher) write(src strided) error {
	if b.err != nil {
		return b.err
	}
	if b.closed {
		return invalid(noRow, "the writer is already closed")
	}
	// A method of the caller's may panic, and leave a row half written.
	returned := false
	defer func() {
		if !returned {
			b.abort()
		}
	}()
	err := b.add(src)
	returned = true
	if err != nil {
		return b.fail(err)
	}
	return nil
}

// add takes rows in steps, and sends each batch that they fill.
func (b *batcher) add(src strided) error {
	singly := 0 // how many more rows are to be steps of their own
	for src.length > 0 {
		n := 1
		if singly == 0 {
			n = min(src.length, b.room())
		}
		fits, err := b.step(src.part(0, n))
		switch {
		case err != nil:
			return err
		case !fits && n > 1:
			singly = n
		case !fits:
			if err := b.startAfresh(src); err != nil {
				return err
			}
		default:
			src = src.from(n)
			singly = max(0, singly-1)
		}
		if b.size >= batchSize || b.plan.top.rows == maxBatchRows {
			if err := b.sendBefore(src); err != nil {
				return err
			}
		}
	}
	return nil
}

// room returns how many rows the next step may have.
func (b *batcher) room() int {
	bySize := 1 + (batchSize-b.size)/max(1, b.rowSize)
	return min(int(bySize), maxBatchRows-b.plan.top.rows, blockRows)
}

// step adds rows to the batch. If they do not fit, and fewer rows or a fresh batch might,
// it leaves the batch as it was.
func (b *batcher) step(src strided) (fits bool, _ *Error) {
	p := b.plan
	before := p.top.rows
	b.marks = p.top.appendMarks(b.marks[:0])
	p.markDictionaries()
	err := p.write(src)
	size := b.measure()
	b.peak = max(b.peak, size+p.dictionarySize())

	isOverLimit := err != nil && errors.Is(err, wire.ErrLimit)
	mayFitAfresh := before > 0 || b.life == dictionariesToLimit && b.sentDictionaries > 0
	fewerMayFit := src.length > 1 && (isOverLimit || err == nil && size > oversize)
	switch {
	case fewerMayFit, isOverLimit && mayFitAfresh:
		p.top.rewind(b.marks)
		p.rewindDictionaries()
		return false, nil
	case err != nil:
		return false, err.after(b.sentRows + before)
	}
	b.size = size
	b.rowSize = size / int64(p.top.rows)
	return true, nil
}

// measure returns the size of the batch. Its new dictionary values count too where ending
// the batch can drop them.
func (b *batcher) measure() int64 {
	stored, decoded := b.plan.top.size()
	if b.replacesDictionaries() {
		stored += b.plan.dictionarySize() - b.sentDictionaries
	}
	return max(stored, decoded/decodedShare)
}

func (b *batcher) replacesDictionaries() bool {
	return b.life == dictionariesPerBatch || b.life == dictionariesToLimit
}

// startAfresh makes all the room that it can for rest, whose first row has met a limit.
func (b *batcher) startAfresh(rest strided) error {
	err := b.sendBefore(rest)
	if b.replacesDictionaries() {
		b.clearDictionaries()
	}
	return err
}

func (b *batcher) clearDictionaries() {
	b.plan.clearDictionaries()
	b.sentDictionaries = 0
}

// sendBefore sends the batch. rest are the rows of this call that are still to come.
func (b *batcher) sendBefore(rest strided) error {
	if b.life == dictionariesComplete && b.sentRows == 0 && len(b.plan.dictionaries) > 0 {
		if err := b.completeDictionaries(rest); err != nil {
			return err
		}
	}
	return b.send()
}

// completeDictionaries adds the values of rows that are to follow the batch.
func (b *batcher) completeDictionaries(rest strided) *Error {
	p := b.plan
	p.dictionariesOnly = true
	defer func() { p.dictionariesOnly = false }()
	b.marks = p.top.appendMarks(b.marks[:0])
	perStep := min(blockRows, p.top.rows)
	for done := 0; done < rest.length; done += perStep {
		err := p.write(rest.part(done, min(perStep, rest.length-done)))
		p.top.rewind(b.marks)
		if err != nil {
			return err.after(p.top.rows + done)
		}
	}
	b.peak = max(b.peak, p.dictionarySize())
	return nil
}

// send writes the batch, unless it is empty, and begins the next.
func (b *batcher) send() error {
	p := b.plan
	if p.top.rows == 0 {
		return nil
	}
	batch, err := p.batch()
	if err != nil {
		return err
	}
	if err := b.out.Write(batch); err != nil {
		return err
	}
	b.sentRows += p.top.rows
	b.sentDictionaries = p.dictionarySize()
	b.size = 0
	p.top.clear()
	areOutgrown := b.life == dictionariesToLimit && b.sentDictionaries > maxGrownDictionaries
	if b.life == dictionariesPerBatch || areOutgrown {
		b.clearDictionaries()
	}
	return nil
}
