// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
	"github.com/arrowwire/arrowwire/wire"
)

type validator struct {
	*app
	strict bool
}

func (a *app) validateCommand() *cobra.Command {
	v := &validator{app: a}
	cmd := &cobra.Command{
		Use:   "validate INPUT...",
		Short: "Check every batch in full",
		Long: `Check every batch in full: framing, buffers, offsets, dictionary indexes, null
counts, UTF-8 and checksums.

A good input gets a line on standard output. A bad one gets a line on standard
error that names the batch, the column and the cause, and the exit status is 1.

Data that reads here, but breaks a rule that other readers enforce, gets a warning
on standard error. So does a stream without an end marker.`,
		Example: `  arrowwire validate trips.arrow
  arrowwire validate --strict exports/*.arrows`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error { return v.run(paths) },
	}
	cmd.Flags().BoolVar(&v.strict, "strict", false, "exit with 1 after a warning")
	return cmd
}

func (v *validator) run(paths []string) (verdict error) {
	if err := checkStandardInputOnce(paths); err != nil {
		return err
	}
	for _, path := range paths {
		if !v.passes(path) {
			verdict = errReported
		}
	}
	return verdict
}

// passes checks one input, and prints what it finds.
func (v *validator) passes(path string) bool {
	var found findings
	options := input.Options{Read: wire.ReadConfig{Check: wire.CheckFull}}
	err := v.read(path, progress.New("validating", true), options, found.checkPart)
	name := input.Name(path)
	for _, w := range found.warnings {
		say(name + ": warning: " + w.String())
	}
	if err != nil {
		say(explain(err))
		return false
	}
	warned := len(found.warnings) > 0
	if warned && v.strict {
		say(name + ": fails under --strict")
		return false
	}
	line := fmt.Sprintf("%s: ok (%s, %s)", escape.Terminal(name), found.format, countRows(found.batches, found.rows))
	if warned {
		line += ", with " + render.Count(len(found.warnings), "warning", "warnings")
	}
	_ = v.print(line + "\n") // the verdict covers every input, even if nobody reads these lines
	return true
}

// findings is what validate learns of one input.
type findings struct {
	format        string
	batches, rows int64
	warnings      []warning
}

// warning is one rule, and the first place that breaks it.
type warning struct {
	rule   string
	first  error
	others int
}

func (w warning) String() string {
	text := w.rule + ": " + explain(w.first)
	if w.others > 0 {
		text += fmt.Sprintf(" (and %d more)", w.others)
	}
	return text
}

func (f *findings) checkPart(_ *input.Input, part *input.Part) error {
	f.format = formatOf(part)
	if part.Number > 1 {
		f.format = fmt.Sprintf("%d streams", part.Number)
	}
	for _, broken := range part.Schema.Irregularities() {
		f.warn(broken.Rule, part.Wrap(broken.Err))
	}
	for m, err := range part.Check {
		if err != nil {
			return err
		}
		for _, broken := range part.Schema.IrregularitiesIn(m) {
			f.warn(broken.Rule, part.Wrap(broken.Err))
		}
		if m.Kind == wire.BatchMessage {
			f.batches++
			f.rows += m.Rows
		}
	}
	if err := part.CheckEndMarker(); err != nil {
		f.warn("a stream should be closed", err)
	}
	return nil
}

func (f *findings) warn(rule string, err error) {
	if i := slices.IndexFunc(f.warnings, func(w warning) bool { return w.rule == rule }); i >= 0 {
		f.warnings[i].others++
		return
	}
	f.warnings = append(f.warnings, warning{rule: rule, first: err})
}

func countRows(batches, rows int64) string {
	return render.Count(batches, "batch", "batches") + ", " + render.Count(rows, "row", "rows")
}
