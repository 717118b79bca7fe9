// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/convert"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/progress"
	"github.com/arrowwire/arrowwire/wire"
)

var (
	codecs     = map[string]wire.Codec{"none": wire.Uncompressed, "lz4": wire.LZ4, "zstd": wire.Zstd}
	maxLevels  = map[string]int{"lz4": 12, "zstd": 22}
	extensions = map[string]string{".arrows": "stream", ".arrow": "file", ".feather": "file"}
)

type converter struct {
	*app
	inputs        []string
	output        string
	job           convert.Job
	format, codec *choice

	result convert.Result
	notes  []string // to print once OUT is in place
}

func (a *app) convertCommand() *cobra.Command {
	c := &converter{app: a}
	cmd := &cobra.Command{
		Use:   "convert {IN OUT | IN... -o OUT}",
		Short: "Change the format, codec, columns or batches, join inputs, or salvage damaged data",
		Long: `Write IN again as OUT, with all of its metadata. OUT is a stream if it ends in
.arrows or is "-", which is standard output, and a file if it ends in .arrow or
.feather.

Several inputs become one, as do streams that are joined end to end. Their fields
must agree, in their metadata too.

An existing OUT is replaced only once the new one is written and has been read
back, so it may be an input, and a failure or an interrupt harms nothing. A salvage
in place keeps the damaged original beside the result.`,
		Example: `  arrowwire convert trips.arrows trips.arrow
  arrowwire convert --codec zstd --level 9 trips.arrow trips.arrow
  arrowwire convert monday.arrow tuesday.arrow -o week.arrow
  arrowwire convert --skip 1000 --limit 100 trips.arrow sample.arrow
  arrowwire convert --batch-rows 65536 events.arrows events.arrow
  arrowwire convert --columns fare,vendor trips.arrow - | arrowwire cat -
  arrowwire convert --salvage crashed.arrow saved.arrow`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("batch-rows") && c.job.BatchRows < 1 {
				return usageError("--batch-rows must be at least 1")
			}
			c.job.Window.HasLimit = cmd.Flags().Changed("limit")
			if err := c.takePaths(args, cmd.Flags().Changed("output")); err != nil {
				return err
			}
			return c.run()
		},
	}
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "write to `OUT`, and take every argument for an input")
	c.format = addChoice(cmd, "format", "", "the format of OUT (default by its extension)", "stream", "file")
	c.codec = addChoice(cmd, "codec", "", "the compression of OUT (default that of the first batch)", "none", "lz4", "zstd")
	cmd.Flags().IntVar(&c.job.Write.Level, "level", 0, "the compression level: 1 to 22 for zstd, 1 to 12 for lz4 (default 3 and 1)")
	cmd.Flags().IntVar(&c.job.BatchRows, "batch-rows", 0, "join and split batches to this many `rows`, but for the last (default as in IN)")
	cmd.Flags().BoolVar(&c.job.Salvage, "salvage", false, "keep the whole batches of cut or damaged input")
	addColumnsFlag(cmd, &c.job.Read.Columns)
	addWindowFlags(cmd, &c.job.Window)
	return cmd
}

// takePaths never guesses that the last of many paths is OUT, as after "convert *.arrow"
// it is an input.
func (c *converter) takePaths(args []string, hasOutputFlag bool) error {
	switch {
	case hasOutputFlag && len(args) > 0 && c.output != "":
		c.inputs = args
	case !hasOutputFlag && len(args) == 2:
		c.inputs = args[:1]
		c.output = args[1]
	default:
		return usageError("give IN and OUT, or any number of inputs and -o OUT")
	}
	return checkStandardInputOnce(c.inputs)
}

func (c *converter) configure() error {
	format := cmp.Or(c.format.value, extensions[strings.ToLower(filepath.Ext(c.output))])
	if format == "" && c.output != "-" {
		return usageError(fmt.Sprintf("cannot tell the format of %s: end it in .arrows, .arrow or .feather, or give --format", c.output))
	}
	if level := c.job.Write.Level; level < 0 || level > maxLevels[c.codec.value] {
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

func (c *converter) run() error {
	if err := c.configure(); err != nil {
		return err
	}
	if err := c.deliver(); err != nil {
		return err
	}
	for _, note := range c.notes {
		say(note)
	}
	return nil
}

// convert writes all of the output to out, which is of the given type.
func (c *converter) convert(out io.Writer, mode fs.FileMode) (err error) {
	if mode.IsRegular() {
		c.job.Write.Checksums = wire.ChecksumAll // as it may lie there for years
	}
	c.job.ToPipe = mode&(fs.ModeNamedPipe|fs.ModeSocket) != 0
	bar := progress.New("converting", true)
	c.job.OnDamage = func(damage error) {
		bar.Clear()
		say(explain(damage))
	}
	c.result, err = c.job.Run(input.OpenEach(c.inputs, bar), out)
	if err != nil {
		return err
	}

	c.notes = append(c.notes, c.result.Notes...)
	if c.job.Salvage {
		c.notes = append(c.notes, describeSalvage(c.result))
	}
	if c.result.WasStream && c.job.Write.File && c.format.value == "" {
		c.notes = append(c.notes, c.output+" was a stream and is now a file, as its extension asks; --format stream keeps it a stream, or turns it back")
	}
	return nil
}

func describeSalvage(result convert.Result) string {
	text := "saved " + countRows(result.Batches, result.Rows)
	if result.Skipped > 0 {
		text += fmt.Sprintf("; skipped %d as damaged", result.Skipped)
	}
	if result.Doubted > 0 {
		text += fmt.Sprintf("; kept %d in doubt", result.Doubted)
	}
	if result.Resumed {
		text += "; went on past a break"
	}
	if result.CutShort {
		text += "; whatever follows them is left out"
	}
	return text
}
