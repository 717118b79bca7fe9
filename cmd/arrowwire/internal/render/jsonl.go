// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package render

import (
	"io"

	"github.com/arrowwire/arrowwire/wire"
)

// Printer writes the rows of batches that share a schema.
type Printer interface {
	// Print writes b's rows, or holds them back until Pause or Flush.
	Print(b *wire.Batch) error
	// Pause writes what is held back, although more rows may follow.
	Pause() error
	// Flush ends the output.
	Flush() error
}

type jsonLines struct {
	speller
	columns []string
}

// NewJSONLines returns a printer of one JSON object for each row.
func NewJSONLines(out io.Writer, schema *wire.Schema) Printer {
	return &jsonLines{speller{out: out, limit: 64 << 10, keys: map[*wire.Field][]string{}}, objectKeys(schema.Fields())}
}

func (j *jsonLines) Print(b *wire.Batch) error {
	for i := 0; i < b.Len() && j.more(); i++ {
		j.object(j.columns, b.Column, i)
		j.put("\n")
	}
	return j.Flush()
}

func (j *jsonLines) Pause() error { return j.Flush() }

func (j *jsonLines) Flush() error {
	j.flush()
	return j.err
}
