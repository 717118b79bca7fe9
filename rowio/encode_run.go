// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"bytes"

	"github.com/arrowwire/arrowwire/internal/columnar"
)

// This file writes run-end encoded columns, which only a given schema has.

// runWriter starts a run with each row that is stored unlike the one before it.
type runWriter struct {
	stage  stage
	values writer
}

func (p *encodePlan) runWriter(s *shape, c *column) (writer, *Error) {
	staged, err := p.newStage(s, p.newColumn(c.children[1].field))
	if err != nil {
		return nil, err
	}
	values, err := p.wrappedWriter(s, c.children[1])
	return &runWriter{stage: staged, values: values}, err
}

func (w *runWriter) write(c *column, rows []address, offset uintptr) *Error {
	ends, values := c.children[0], c.children[1]
	limit := columnar.LargestIndex(ends.width, false)
	for i := range rows {
		if c.rows+i >= limit {
			return errTooLarge(i, c.field, limit, "rows")
		}
		row := rows[i : i+1]
		key, err := w.stage.keyOf(c, row, offset)
		if err != nil {
			return err.at(i)
		}
		if !bytes.Equal(key, c.lastRun) {
			if err := w.values.write(values, row, offset); err != nil {
				return err.at(i)
			}
			ends.values.extend(ends.width)
			ends.addValid(1)
			c.lastRun = append(c.lastRun[:0], key...)
		}
		columnar.PutInteger(ends.values, ends.width, ends.rows-1, int64(c.rows+i+1))
	}
	return nil
}
