// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"errors"
	"io"

	"github.com/arrowwire/arrowwire/wire"
)

const (
	// A batch of Write ends with the step of rows that brings it to either of these.
	batchRows = 64 << 10
	batchSize = 8 << 20
	// A batch that a step takes beyond this is made again, a row at a time.
	oversize = 8 * batchSize
)

// Write writes rows as a whole stream, or with [wire.WriteConfig.File] as a file,
// in batches of at most 65,536 rows and about 8 MiB. Each dictionary is written
// once, complete, before the first batch. It does not close dst.
//
// After an error, dst may hold some batches, but has no end marker or footer.
func Write[T any](dst io.Writer, rows []T, cfg wire.WriteConfig) error {
	e, err := NewEncoder[T](EncodeConfig{})
	if err != nil {
		return err
	}
	p, src := &e.plan, stridedOf(rows)
	if err := p.completeDictionaries(src, len(rows)); err != nil {
		return err
	}
	w := wire.NewWriter(dst, e.Schema(), cfg)
	for done := 0; done < len(rows); done += p.top.rows {
		if err := p.fill(src.from(done), len(rows)-done); err != nil {
			return err.after(done)
		}
		b, err := p.batch()
		if err != nil {
			return err
		}
		if err := w.Write(b); err != nil {
			return err
		}
	}
	return w.Close()
}

// completeDictionaries adds the values of n rows. polars cannot read a delta.
func (p *encodePlan) completeDictionaries(src strided, n int) *Error {
	if len(p.dictionaries) == 0 {
		return nil
	}
	p.dictionariesOnly = true
	for done := 0; done < n; done += p.top.rows {
		if err := p.fill(src.from(done), n-done); err != nil {
			return err.after(done)
		}
	}
	p.dictionariesOnly = false
	return nil
}

// fill starts a batch, and writes as many of n rows as suit one.
func (p *encodePlan) fill(src strided, n int) *Error {
	err := p.fillInSteps(src, n, blockRows)
	if err == nil && p.top.size() > oversize || err != nil && errors.Is(err, wire.ErrLimit) {
		return p.fillInSteps(src, n, 1)
	}
	return err
}

// fillInSteps starts with one row, and takes no more at a time than the rows so
// far suggest that there is room for.
func (p *encodePlan) fillInSteps(src strided, n, maxStep int) *Error {
	p.begin()
	n = min(n, batchRows)
	for step := 1; p.top.rows < n; {
		done := p.top.rows
		if err := p.write(src.from(done), min(step, n-done)); err != nil {
			return err.after(done)
		}
		size := p.top.size()
		if size >= batchSize {
			break
		}
		room := (batchSize - size) * int64(p.top.rows) / max(size, 1)
		step = int(min(room+1, int64(maxStep)))
	}
	return nil
}
