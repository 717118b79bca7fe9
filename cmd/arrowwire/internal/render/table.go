// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package render

import (
	"fmt"
	"io"
	"slices"

	"github.com/rivo/uniseg"

	"github.com/arrowwire/arrowwire/wire"
)

// bytesPerColumn is more than any but a contrived character takes for each column
// of the terminal that it fills.
const bytesPerColumn = 16

type table struct {
	*Grid
	cell     speller
	maxWidth int
}

// NewTable returns a printer of aligned rows under the columns' names. It cuts
// each cell to maxWidth columns of the terminal.
func NewTable(out io.Writer, schema *wire.Schema, maxWidth int) Printer {
	fields := schema.Fields()
	if len(fields) == 0 {
		return &rowCounter{out: out}
	}
	sides := make([]Side, len(fields))
	for i := range fields {
		if isNumber := wire.Int8 <= fields[i].Kind && fields[i].Kind <= wire.Decimal256; isNumber {
			sides[i] = Right
		}
	}
	t := &table{
		Grid:     NewGrid(out, sides...),
		cell:     speller{limit: bytesPerColumn * maxWidth, keys: map[*wire.Field][]string{}},
		maxWidth: maxWidth,
	}
	for i := range fields {
		t.cell.string(fields[i].Name, "")
		t.endCell()
	}
	return t
}

func (t *table) Print(b *wire.Batch) error {
	for i := range b.Len() {
		for k := range b.NumColumns() {
			c := b.Column(k)
			// A value of a simple column needs no quotes. The rest is spelled as JSON.
			if leaf, row := c.Resolve(i); isScalar(c.Field()) && !leaf.IsNull(row) {
				t.cell.scalar(leaf, row, "")
			} else {
				t.cell.value(c, i)
			}
			t.endCell()
		}
		if err := t.endRow(); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) Pause() error { return t.Flush() }

func isScalar(f *wire.Field) bool {
	if f.Kind == wire.RunEndEncoded {
		return isScalar(&f.Children[1])
	}
	return f.Kind <= wire.FixedSizeBinary
}

// endCell moves the spelled text into the grid, cut between characters if need be.
func (t *table) endCell() {
	text, cut := t.cell.text, t.cell.stopped
	width := len(text)
	if cut || width > t.maxWidth || slices.ContainsFunc(text, func(b byte) bool { return b >= 0x80 }) {
		text, width = fit(text, t.maxWidth, cut)
	}
	t.add(text, width)
	t.cell.text, t.cell.stopped = text[:0], false
}

// fit ends text with an ellipsis if it is wider than maxWidth, or is cut already.
func fit(text []byte, maxWidth int, cut bool) ([]byte, int) {
	width, kept, keptWidth := 0, 0, 0
	for rest, state := text, -1; len(rest) > 0 && width <= maxWidth; {
		var w int
		_, rest, w, state = uniseg.FirstGraphemeCluster(rest, state)
		if width += w; width < maxWidth {
			kept, keptWidth = len(text)-len(rest), width
		}
	}
	if width <= maxWidth && !cut {
		return text, width
	}
	return append(text[:kept], "…"...), keptWidth + 1
}

// rowCounter stands in for a table without columns.
type rowCounter struct {
	out  io.Writer
	rows int64
}

func (r *rowCounter) Print(b *wire.Batch) error {
	r.rows += int64(b.Len())
	return nil
}

func (r *rowCounter) Pause() error { return nil }

func (r *rowCounter) Flush() error {
	_, err := fmt.Fprintf(r.out, "(%s, no columns)\n", Count(r.rows, "row", "rows"))
	return err
}
