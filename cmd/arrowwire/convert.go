// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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
	options       input.Options
	format, codec *choice
	config        wire.WriteConfig

	out           io.Writer
	first         *input.Part
	writer        *wire.Writer // nil until the first batch shows its codec
	batches, rows int64
	damage        error // the first that was passed over
	skipped       int64
	notes         []string
}

func (a *app) convertCommand() *cobra.Command {
	c := &converter{app: a}
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Change the format, the codec or the columns, or salvage cut data",
		Long: `Write IN again as OUT, with all of its metadata. OUT is a stream if it ends in
.arrows or is "-", which is standard output, and a file if it ends in .arrow or
.feather.

OUT is replaced only once all of it is written, so it may be IN, and a failure or
an interrupt harms nothing. Streams joined end to end become one if their schemas
match.`,
		Example: `  arrowwire convert trips.arrows trips.arrow
  arrowwire convert --codec zstd --level 9 trips.arrow trips.arrow
  arrowwire convert --columns fare,vendor trips.arrow - | arrowwire cat -
  arrowwire convert --salvage crashed.arrow saved.arrow`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0], args[1]) },
	}
	c.format = addChoice(cmd, "format", "", "the format of OUT (default by its extension)", "stream", "file")
	c.codec = addChoice(cmd, "codec", "", "the compression of OUT (default that of IN's first batch)", "none", "lz4", "zstd")
	cmd.Flags().IntVar(&c.config.Level, "level", 0, "the compression level: 1 to 22 for zstd, 1 to 12 for lz4 (default 3 and 1)")
	cmd.Flags().BoolVar(&c.options.Salvage, "salvage", false, "keep the whole batches of cut or damaged input")
	addColumnsFlag(cmd, &c.options.Read.Columns)
	return cmd
}

func (c *converter) configure(out string) error {
	format := cmp.Or(c.format.value, extensions[strings.ToLower(filepath.Ext(out))])
	if format == "" && out != "-" {
		return usageError(fmt.Sprintf("cannot tell the format of %s: end it in .arrows, .arrow or .feather, or give --format", out))
	}
	most := map[string]int{"lz4": 12, "zstd": 22}[c.codec.value]
	if level := c.config.Level; level < 0 || level > most {
		return usageError("--level goes with --codec zstd, from 1 to 22, or with --codec lz4, from 1 to 12")
	}
	c.config.File = format == "file"
	c.config.Concurrency, c.options.Read.Concurrency = runtime.GOMAXPROCS(0), runtime.GOMAXPROCS(0)
	c.options.Bar = progress.New("converting", true)
	return nil
}

func (c *converter) run(in, out string) error {
	if err := c.configure(out); err != nil {
		return err
	}
	err := replace(out, func(w io.Writer) error {
		c.out = w
		return c.copyAll(in)
	})
	if err != nil {
		return err
	}
	for _, note := range c.notes {
		say(note)
	}
	return nil
}

func (c *converter) copyAll(path string) error {
	name := input.Name(path)
	err := c.read(path, c.options, c.copyPart)
	refused, isRefusal := errors.AsType[refusal](err)
	switch {
	case isRefusal:
		return refused.error
	case c.options.Salvage && input.IsDamage(err):
		c.damage = err // no part could be read here, as after trailing garbage
	case errors.Is(err, wire.ErrTruncated):
		return fmt.Errorf("%w (--salvage keeps any whole batches)", err)
	case err != nil && !errors.Is(err, errEnough):
		return err
	case c.damage != nil:
		c.damage = input.Wrap(name, c.damage)
	}

	if c.options.Salvage && c.batches == 0 {
		return fmt.Errorf("%w; there is no whole batch to save", cmp.Or(c.damage, fmt.Errorf("%s: no damage was found", name)))
	}
	if c.damage != nil {
		c.notes = append(c.notes, explain(c.damage))
	}
	if c.options.Salvage {
		note := "saved " + countRows(c.batches, c.rows)
		if c.skipped > 0 {
			note += fmt.Sprintf("; skipped %d as damaged", c.skipped)
		} else if c.damage != nil {
			note += "; whatever follows them is left out"
		}
		c.notes = append(c.notes, note)
	}
	return c.open().Close()
}

// refusal is an error of the writer, which no salvage may take for damage.
type refusal struct{ error }

// open returns the writer, and makes it if need be.
func (c *converter) open() *wire.Writer {
	if c.writer != nil {
		return c.writer
	}
	if c.config.Codec = c.first.Codec; c.codec.value != "" {
		c.config.Codec = codecs[c.codec.value]
	}
	c.writer = wire.NewWriter(c.out, c.first.Schema, c.config)
	if footer := c.first.Footer; footer != nil && len(footer.Metadata) > 0 {
		if c.config.File {
			c.writer.SetFooterMetadata(footer.Metadata)
		} else {
			c.notes = append(c.notes, "the footer's metadata is left out, as a stream has no footer")
		}
	}
	return c.writer
}

func (c *converter) copyPart(part *input.Part) error {
	if err := c.join(part); err != nil {
		return err
	}
	for b, err := range part.Batches {
		if err != nil {
			if !c.options.Salvage || !input.IsDamage(err) {
				return err
			}
			if c.damage = cmp.Or(c.damage, err); part.Footer == nil {
				return errEnough // without a footer, nothing says where the next batch is
			}
			c.skipped++
			continue
		}
		c.open().SetDictionaryDeltas(part.Deltas) // not otherwise, as polars cannot read them
		if err := c.writer.Write(b); err != nil {
			return refusal{err}
		}
		c.batches, c.rows = c.batches+1, c.rows+int64(b.Len())
	}
	return nil
}

// join checks that a part can go under the first one's schema.
func (c *converter) join(part *input.Part) error {
	if c.first == nil {
		c.first = part
		return nil
	}
	want, got := c.first.Schema, part.Schema
	if !want.Matches(got) {
		return fmt.Errorf("stream %d, at byte %d, has another schema than the first, so they cannot be joined", part.Number, part.Offset)
	}
	const note = "the schemas of the joined streams differ in their metadata, and the first one's is kept"
	same := slices.Equal(want.Metadata(), got.Metadata()) && sameFields(want, got)
	if !same && !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
	return nil
}

// sameFields compares the fields' metadata too.
func sameFields(a, b *wire.Schema) bool {
	return slices.EqualFunc(a.Fields(), b.Fields(), func(f, g wire.Field) bool { return f.Equal(&g) })
}
