// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/bench"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
)

func (a *app) benchCommand() *cobra.Command {
	var least time.Duration
	cmd := &cobra.Command{
		Use:   "bench [INPUT]",
		Short: "Compare arrow-go, ipc and wire at reading and writing",
		Long: `Read the data with arrow-go, with package ipc and with package wire, check that
they agree, and print the time, bytes and allocations that one pass takes. Then
do the same for writing it.

With no INPUT it uses small built-in workloads. An INPUT is held in memory, so
that no disk is measured.`,
		Example: `  arrowwire bench
  arrowwire bench --time 2s trips.arrow`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if least <= 0 {
				return usageError("--time must be above zero")
			}
			workloads, err := a.workloads(args)
			if err != nil {
				return err
			}
			bar := progress.New("measuring", false)
			defer bar.Clear()
			bar.Restart(int64(len(workloads) * bench.Steps))
			for i, w := range workloads {
				outcome, err := w.Run(least, func() { bar.Add(1) })
				if bar.Clear(); err != nil {
					return input.Wrap(w.Name, err)
				}
				if err := a.showOutcome(w, outcome, i == 0); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().DurationVar(&least, "time", 80*time.Millisecond, "the least time to spend on each measurement")
	return cmd
}

func (a *app) workloads(args []string) ([]*bench.Workload, error) {
	if len(args) == 0 {
		return bench.BuiltIn()
	}
	load := os.ReadFile
	if args[0] == "-" {
		load = func(string) ([]byte, error) { return io.ReadAll(os.Stdin) }
	}
	data, err := load(args[0])
	if err != nil {
		return nil, err
	}
	name := input.Name(args[0])
	workloads, err := bench.Split(name, data, a.limits())
	return workloads, input.Wrap(name, err)
}

func (a *app) showOutcome(w *bench.Workload, outcome *bench.Outcome, first bool) error {
	title := fmt.Sprintf("%s: %s, %d bytes, codec %v\n", escape.Terminal(w.Name), countRows(int64(w.Batches), w.Rows), len(w.Data), w.Codec)
	if !first {
		title = "\n" + title
	}
	grid := render.NewGrid(a.out, render.Left, render.Left, render.Right, render.Right, render.Right, render.Right)
	err := cmp.Or(a.print(title), grid.Row("", "", "time", "bytes", "allocations", "speed-up"))
	var baseline *bench.Cost
	for _, r := range outcome.Results {
		if r.Library == bench.Baseline {
			baseline = r.Cost
		}
		cells := []string{r.Job, r.Library, "-", "-", "-", "-"}
		if c := r.Cost; c != nil {
			cells[2], cells[3], cells[4] = formatSeconds(c.Seconds), strconv.FormatUint(c.Bytes, 10), strconv.FormatUint(c.Allocations, 10)
			if baseline != nil {
				cells[5] = fmt.Sprintf("%.1fx", baseline.Seconds/c.Seconds)
			}
		}
		err = cmp.Or(err, grid.Row(cells...))
	}
	err = cmp.Or(err, grid.Flush())
	for _, note := range outcome.Notes {
		err = cmp.Or(err, a.print(escape.Terminal(note)+"\n"))
	}
	return err
}

func formatSeconds(s float64) string {
	switch {
	case s < 1e-3:
		return fmt.Sprintf("%.2f µs", s*1e6)
	case s < 1:
		return fmt.Sprintf("%.2f ms", s*1e3)
	}
	return fmt.Sprintf("%.2f s", s)
}
