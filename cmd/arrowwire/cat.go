// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
)

const widestCell = 1_000_000

type catter struct {
	*app
	format   *choice
	maxWidth int
	left     uint64 // rows until the limit
}

func (a *app) catCommand() *cobra.Command {
	c := &catter{app: a}
	var options input.Options
	cmd := &cobra.Command{
		Use:   "cat INPUT",
		Short: "Print the rows as a table or as JSON Lines",
		Long: `Print the rows as an aligned table, or as one JSON object on each line.

The table is for people, and cuts long cells. JSON Lines loses nothing: NaN,
infinities, decimals and integers beyond 2^53 are strings, and binary is base64.`,
		Example: `  arrowwire cat --limit 20 trips.arrow
  arrowwire cat --columns fare,vendor trips.arrows
  arrowwire cat --format jsonl trips.arrow | jq .fare`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if c.maxWidth < 1 || c.maxWidth > widestCell {
				return usageError(fmt.Sprintf("--max-width must be from 1 to %d", widestCell))
			}
			if !cmd.Flags().Changed("limit") {
				c.left = math.MaxUint64
			}
			return c.run(args[0], options)
		},
	}
	c.format = addChoice(cmd, "format", "table", "how to print the rows", "table", "jsonl")
	addColumnsFlag(cmd, &options.Read.Columns)
	cmd.Flags().Uint64VarP(&c.left, "limit", "n", 0, "stop after this many `rows` (default all)")
	cmd.Flags().IntVar(&c.maxWidth, "max-width", 80, "cut a table's cells to this `width`")
	return cmd
}

func (c *catter) run(path string, options input.Options) error {
	in, err := input.Open(path, barBesideOutput())
	if err != nil {
		return err
	}
	defer in.Close()
	err = c.readParts(in, options, func(part *input.Part) error { return c.show(in, part) })
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (c *catter) show(in *input.Input, part *input.Part) error {
	printer := render.NewJSONLines(c.out, part.Schema)
	if c.format.value == "table" {
		printer = render.NewTable(c.out, part.Schema, c.maxWidth)
		if part.Number > 1 {
			if err := c.print("\n"); err != nil {
				return err
			}
		}
	}
	in.OnPause = func() {
		_ = cmp.Or(printer.Pause(), c.out.Flush()) // both keep an error for their next call
	}
	defer func() { in.OnPause = nil }()
	// The rows before any damage are printed too.
	err := c.printRows(part, printer)
	return cmp.Or(printer.Flush(), err)
}

func (c *catter) printRows(part *input.Part, printer render.Printer) error {
	if c.left == 0 {
		return errEnough
	}
	for b, err := range part.Batches {
		if err != nil {
			return err
		}
		rows := min(c.left, uint64(b.Len()))
		if err := cmp.Or(printer.Print(b.Slice(0, int(rows))), c.out.Flush()); err != nil {
			return err
		}
		if c.left -= rows; c.left == 0 {
			return errEnough
		}
	}
	return nil
}
