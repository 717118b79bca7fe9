// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package render

import (
	"bytes"
	"fmt"
	"io"

	"github.com/rivo/uniseg"
)

// A page of a grid ends at whichever of these comes first.
const (
	pageRows  = 1000
	pageBytes = 4 << 20
)

const columnGap = 2

// Grid aligns cells by their width on a terminal. It holds back only one page of
// rows, so a column widens when a later page needs more room.
type Grid struct {
	out    io.Writer
	sides  []Side
	widths []int
	text   []byte
	cells  []cell
	line   []byte
	err    error
}

type cell struct{ end, width int }

// Side is where a column's cells are aligned.
type Side uint8

// The sides.
const (
	Left Side = iota
	Right
)

// NewGrid returns a grid with a column for each of sides. There must be at least one.
func NewGrid(out io.Writer, sides ...Side) *Grid {
	return &Grid{out: out, sides: sides, widths: make([]int, len(sides))}
}

// Row adds a cell for each column. They must be safe to print.
func (g *Grid) Row(cells ...string) error {
	for _, text := range cells {
		g.add([]byte(text), uniseg.StringWidth(text))
	}
	return g.endRow()
}

func (g *Grid) add(text []byte, width int) {
	column := len(g.cells) % len(g.widths)
	g.widths[column] = max(g.widths[column], width)
	g.text = append(g.text, text...)
	g.cells = append(g.cells, cell{end: len(g.text), width: width})
}

func (g *Grid) endRow() error {
	if len(g.cells) >= pageRows*len(g.widths) || len(g.text)+len(g.cells) >= pageBytes {
		return g.Flush()
	}
	return g.err
}

// Flush writes the rows held back, and returns the first error of any write.
func (g *Grid) Flush() error {
	start := 0
	for i, c := range g.cells {
		column := i % len(g.widths)
		before, after := 0, g.widths[column]-c.width
		if g.sides[column] == Right {
			before, after = after, before
		}
		g.pad(before)
		g.line = append(g.line, g.text[start:c.end]...)
		start = c.end
		g.pad(after + columnGap)
		if column == len(g.widths)-1 {
			if g.err == nil {
				_, g.err = g.out.Write(append(bytes.TrimRight(g.line, " "), '\n'))
			}
			g.line = g.line[:0]
		}
	}
	g.text = g.text[:0]
	g.cells = g.cells[:0]
	return g.err
}

func (g *Grid) pad(n int) {
	for range n {
		g.line = append(g.line, ' ')
	}
}

// Count returns n with the form of a noun that suits it.
func Count[T int | int64](n T, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
