// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
	"github.com/arrowwire/arrowwire/wire"
)

const widestCell = 1_000_000

type catter struct {
	*app
	paths    []string
	options  input.Options
	format   *choice
	maxWidth int
	window   input.Window
	tail     *tail // nil without --tail

	first   *wire.Schema // which all must have, if there are several inputs
	printer render.Printer
	shown   *input.Part // for which the printer was made
}

func (a *app) catCommand() *cobra.Command {
	c := &catter{app: a}
	c.options = input.Options{Salvage: input.SalvageUnopenedFile, OnPause: c.pause}
	var tailRows uint64
	cmd := &cobra.Command{
		Use:   "cat INPUT...",
		Short: "Print the rows as a table or as JSON Lines",
		Long: `Print the rows as an aligned table, or as one JSON object on each line. Several
inputs must have one schema, and their rows count as one sequence.

The table is for people, and cuts long cells. JSON Lines loses nothing: NaN,
infinities, decimals and integers beyond 2^53 are strings, and binary is base64.`,
		Example: `  arrowwire cat --limit 20 trips.arrow
  arrowwire cat --skip 1000 --limit 20 trips.arrow
  arrowwire cat --tail 5 monday.arrow tuesday.arrow
  arrowwire cat --columns fare,vendor trips.arrows
  arrowwire cat --format jsonl trips.arrow | jq .fare`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			given := cmd.Flags().Changed
			switch {
			case c.maxWidth < 1 || c.maxWidth > widestCell:
				return usageError(fmt.Sprintf("--max-width must be from 1 to %d", widestCell))
			case given("tail") && given("skip"):
				return usageError("--skip and --tail both say where to start: give one of them")
			case given("tail"):
				c.tail = &tail{wanted: tailRows}
			}
			if err := checkStandardInputOnce(args); err != nil {
				return err
			}
			c.paths = args
			c.window.HasLimit = given("limit")
			return c.run()
		},
	}
	c.format = addChoice(cmd, "format", "table", "how to print the rows", "table", "jsonl")
	addColumnsFlag(cmd, &c.options.Read.Columns)
	addWindowFlags(cmd, &c.window)
	cmd.Flags().Uint64Var(&tailRows, "tail", 0, "start this many `rows` before the end")
	cmd.Flags().IntVar(&c.maxWidth, "max-width", 80, "cut a table's cells to this `width`")
	return cmd
}

// run prints the rows that come before any failure too.
func (c *catter) run() error {
	var failure error
	for _, path := range c.paths {
		if failure = c.readInput(path); failure != nil {
			break
		}
	}
	if c.tail != nil {
		failure = cmp.Or(c.printTail(), failure)
	}
	if c.printer != nil {
		failure = cmp.Or(c.printer.Flush(), failure)
	}
	return failure
}

// readInput still checks the schema of an input whose rows are not wanted.
func (c *catter) readInput(path string) error {
	err := c.read(path, barBesideOutput(), c.options, func(in *input.Input, part *input.Part) error {
		if err := c.checkSchema(part); err != nil {
			return err
		}
		if c.tail != nil {
			return cmp.Or(c.tail.add(in, part), part.Unopened)
		}
		if err := cmp.Or(c.printRows(part, c.window.Batches(part)), part.Unopened); err != nil {
			return err
		}
		if c.window.IsFull() {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// checkSchema lets the streams of a single input differ, as each gets its own table.
func (c *catter) checkSchema(part *input.Part) error {
	c.first = cmp.Or(c.first, part.Schema)
	// Whether a column is nullable does not show, so either may be the one that is.
	if len(c.paths) == 1 || part.Schema.Check(c.first) == nil {
		return nil
	}
	difference := c.first.Check(part.Schema)
	return part.Wrap(input.Wrap("it has another schema than "+input.Name(c.paths[0]), difference))
}

// pause shows the rows that a table holds back, while a pipe keeps us waiting.
func (c *catter) pause() {
	if c.printer != nil {
		_ = cmp.Or(c.printer.Pause(), c.out.Flush()) // both keep an error for their next call
	}
}

func (c *catter) printRows(part *input.Part, batches iter.Seq2[*wire.Batch, error]) error {
	if err := c.usePrinterFor(part); err != nil {
		return err
	}
	for b, err := range batches {
		if err != nil {
			return err
		}
		if err := cmp.Or(c.printer.Print(b), c.out.Flush()); err != nil {
			return err
		}
	}
	return nil
}

func (c *catter) usePrinterFor(part *input.Part) error {
	isTable := c.format.value == "table"
	if c.printer != nil {
		if part == c.shown || len(c.paths) > 1 {
			return nil
		}
		if err := c.printer.Flush(); err != nil {
			return err
		}
		if isTable {
			_ = c.out.WriteByte('\n') // its error is kept for the next Flush
		}
	}
	c.shown = part
	if isTable {
		c.printer = render.NewTable(c.out, part.Schema, c.maxWidth)
	} else {
		c.printer = render.NewJSONLines(c.out, part.Schema)
	}
	return nil
}

func (c *catter) printTail() error {
	defer c.tail.close()
	c.window.Skip = c.tail.surplus()
	for _, p := range c.tail.pieces {
		if err := c.printRows(p.part, c.window.Select(p.batches)); err != nil {
			return input.Wrap(p.name, err)
		}
		if c.window.IsFull() {
			break
		}
	}
	return nil
}
