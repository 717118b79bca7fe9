// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
	"github.com/arrowwire/arrowwire/wire"
)

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate INPUT...",
		Short: "Check every batch in full",
		Long: `Check every batch in full: framing, buffers, offsets, dictionary indexes, null
counts, UTF-8 and checksums.

A good input gets a line on standard output. A bad one gets a line on standard
error that names the batch, the column and the cause, and the exit status is 1.`,
		Example: `  arrowwire validate trips.arrow
  arrowwire validate exports/*.arrows`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) (verdict error) {
			for _, path := range paths {
				summary, err := a.validate(path)
				if err != nil {
					say(explain(err))
					verdict = errReported
					continue
				}
				// The verdict covers every input, even if nobody reads these lines.
				_ = a.print(fmt.Sprintf("%s: ok (%s)\n", escape.Terminal(input.Name(path)), summary))
			}
			return verdict
		},
	}
}

func (a *app) validate(path string) (summary string, err error) {
	var batches, rows int64
	options := input.Options{Read: wire.ReadConfig{Check: wire.CheckFull}, Bar: progress.New("validating", true)}
	err = a.read(path, options, func(part *input.Part) error {
		if summary = formatOf(part); part.Number > 1 {
			summary = fmt.Sprintf("%d streams", part.Number)
		}
		for b, err := range part.Batches {
			if err != nil {
				return err
			}
			batches, rows = batches+1, rows+int64(b.Len())
		}
		return nil
	})
	return summary + ", " + countRows(batches, rows), err
}

func countRows(batches, rows int64) string {
	return render.Count(batches, "batch", "batches") + ", " + render.Count(rows, "row", "rows")
}
