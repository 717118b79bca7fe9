// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/convert"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/wire"
)

var (
	codecs     = map[string]wire.Codec{"none": wire.Uncompressed, "lz4": wire.LZ4, "zstd": wire.Zstd}
	extensions = map[string]string{".arrows": "stream", ".arrow": "file", ".feather": "file"}
)

type converter struct {
	*app
	job           convert.Job
	format, codec *choice
	notes         []string // to print once OUT is in place
}

func (a *app) convertCommand() *cobra.Command {
	c := &converter{app: a}
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Change the format, the codec, the columns or the batches, or salvage damaged data",
		Long: `Write IN again as OUT, with all of its metadata. OUT is a stream if it ends in
.arrows or is "-", which is standard output, and a file if it ends in .arrow or
.feather.

OUT is replaced only once all of it is written, so it may be IN, and a failure or
an interrupt harms nothing. A salvage in place keeps the damaged original beside
the result. Streams joined end to end become one if their schemas match.

A file gets one dictionary for each column, which every reader takes.`,
		Example: `  arrowwire convert trips.arrows trips.arrow
  arrowwire convert --codec zstd --level 9 trips.arrow trips.arrow
  arrowwire convert --batch-rows 65536 events.arrows events.arrow
  arrowwire convert --columns fare,vendor trips.arrow - | arrowwire cat -
  arrowwire convert --salvage crashed.arrow saved.arrow`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("batch-rows") && c.job.BatchRows < 1 {
				return usageError("--batch-rows must be at least 1")
			}
			return c.run(args[0], args[1])
		},
	}
	c.format = addChoice(cmd, "format", "", "the format of OUT (default by its extension)", "stream", "file")
	c.codec = addChoice(cmd, "codec", "", "the compression of OUT (default that of IN's first batch)", "none", "lz4", "zstd")
	cmd.Flags().IntVar(&c.job.Write.Level, "level", 0, "the compression level: 1 to 22 for zstd, 1 to 12 for lz4 (default 3 and 1)")
	cmd.Flags().IntVar(&c.job.BatchRows, "batch-rows", 0, "join and split batches to this many `rows`, but for the last (default as in IN)")
	cmd.Flags().BoolVar(&c.job.Salvage, "salvage", false, "keep the whole batches of cut or damaged input")
	addColumnsFlag(cmd, &c.job.Read.Columns)
	return cmd
}

func (c *converter) configure(out string) error {
	format := cmp.Or(c.format.value, extensions[strings.ToLower(filepath.Ext(out))])
	if format == "" && out != "-" {
		return usageError(fmt.Sprintf("cannot tell the format of %s: end it in .arrows, .arrow or .feather, or give --format", out))
	}
	most := map[string]int{"lz4": 12, "zstd": 22}[c.codec.value]
	if level := c.job.Write.Level; level < 0 || level > most {
		return usageError("--level goes with --codec zstd, from 1 to 22, or with --codec lz4, from 1 to 12")
	}
	c.job.Read.Limits = c.limits()
	c.job.Read.Concurrency = runtime.GOMAXPROCS(0)
	c.job.Write.Concurrency = runtime.GOMAXPROCS(0)
	c.job.Write.File = format == "file"
	c.job.Write.Codec = codecs[c.codec.value]
	c.job.Write.Compact = true
	c.job.KeepCodec = c.codec.value == ""
	return nil
}

func (c *converter) run(inPath, outPath string) error {
	if err := c.configure(outPath); err != nil {
		return err
	}
	original, err := replace(outPath, func(out io.Writer) (bool, error) { return c.convert(inPath, outPath, out) })
	if err != nil {
		return err
	}
	if original != "" {
		c.notes = append(c.notes, "the damaged original is kept as "+original)
	}
	for _, note := range c.notes {
		say(note)
	}
	return nil
}

// convert writes to out what is to replace outPath.
func (c *converter) convert(inPath, outPath string, out io.Writer) (keepOriginal bool, err error) {
	bar := progress.New("converting", true)
	in, err := input.Open(inPath, bar)
	if err != nil {
		return false, err
	}
	defer in.Close()
	c.job.OnDamage = func(damage error) {
		bar.Clear()
		say(explain(damage))
	}
	result, err := c.job.Run(in, out)
	if err != nil {
		return false, err
	}

	c.notes = slices.Clone(result.Notes)
	if c.job.Salvage {
		c.notes = append(c.notes, describeSalvage(result))
	}
	inPlace := outPath != "-" && in.Is(outPath)
	if inPlace && !in.IsFile && c.job.Write.File && c.format.value == "" {
		c.notes = append(c.notes, outPath+" was a stream and is now a file, as its extension asks; --format stream keeps it a stream, or turns it back")
	}
	return inPlace && result.Damaged(), nil
}

func describeSalvage(result convert.Result) string {
	text := "saved " + countRows(result.Batches, result.Rows)
	if result.Skipped > 0 {
		text += fmt.Sprintf("; skipped %d as damaged", result.Skipped)
	}
	if result.Doubted > 0 {
		text += fmt.Sprintf("; kept %d in doubt", result.Doubted)
	}
	if result.CutShort {
		text += "; whatever follows them is left out"
	}
	return text
}
