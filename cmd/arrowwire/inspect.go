// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/escape"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
	"github.com/arrowwire/arrowwire/wire"
)

// messageLine describes a message, an end marker or a footer.
type messageLine struct {
	Offset        int64  `json:"offset"`
	Kind          string `json:"kind"`
	Version       int    `json:"version,omitempty"`
	DictionaryID  *int64 `json:"dictionary_id,omitempty"`
	Delta         bool   `json:"delta,omitempty"`
	Rows          *int64 `json:"rows,omitempty"`
	Codec         string `json:"codec,omitempty"`
	MetadataBytes int64  `json:"metadata_bytes"`
	BodyBytes     int64  `json:"body_bytes"`
}

type columnLine struct {
	Name              escape.JSON `json:"name"`
	Type              escape.JSON `json:"type"`
	StoredBytes       int64       `json:"stored_bytes"`
	UncompressedBytes int64       `json:"uncompressed_bytes"`
	Ratio             *float64    `json:"ratio"`           // nil for a column without bytes
	Nulls             *int64      `json:"nulls,omitempty"` // only in a summary
}

// totals sums up one stream or file.
type totals struct {
	Batches int64        `json:"batches"`
	Rows    int64        `json:"rows"`
	Columns []columnLine `json:"columns"`
}

// report prints what inspect finds, as it finds it.
type report interface {
	begin(part *input.Part) error
	message(line messageLine) error
	end(sum totals) error
	// close takes the error that ended the reading, if any did.
	close(failure error) error
}

func (a *app) inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect INPUT",
		Short: "List the messages, and the size of each column",
		Long: `List each message with its offset, kind, rows, codec and sizes, and then the bytes
and compression ratio of each column.

It reads only the metadata of a large input on disk, so use validate to check the
values. On damaged input it shows everything up to the damage, and exits with 1.`,
		Example: `  arrowwire inspect trips.arrow
  arrowwire inspect --summary trips.arrow
  arrowwire inspect --format json trips.arrows | jq '.parts[0].columns'`,
		Args: cobra.ExactArgs(1),
	}
	format := addChoice(cmd, "format", "table", "how to print the report", "table", "json")
	summaryOnly := cmd.Flags().Bool("summary", false, "show only the columns and totals, with null counts")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var r report = &tableReport{app: a, summaryOnly: *summaryOnly}
		if format.value == "json" {
			r = &jsonReport{out: a.out, summaryOnly: *summaryOnly}
		}
		err := a.inspect(args[0], r, *summaryOnly)
		return cmp.Or(err, r.close(err))
	}
	return cmd
}

func (a *app) inspect(path string, r report, withNulls bool) error {
	var damage error // the first that the reading of a file without a footer went past
	options := input.Options{
		Salvage:  input.SalvageUnopenedFile,
		OnDamage: func(_ *input.Part, m wire.Salvaged) { damage = cmp.Or(damage, m.Lost) },
	}
	return a.read(path, barBesideOutput(), options, func(in *input.Input, part *input.Part) error {
		sum := newTally(part.Schema, in.Contents(), withNulls)
		err := cmp.Or(inspectPart(part, in.Messages(part), r, sum), part.Unopened)
		if damage != nil && input.IsDamage(err) {
			return fmt.Errorf("%w; also %s", err, explain(damage))
		}
		return err
	})
}

func inspectPart(part *input.Part, messages iter.Seq2[*wire.Message, error], r report, sum *tally) error {
	if err := r.begin(part); err != nil {
		return err
	}
	failure := listMessages(messages, r, sum)
	if part.EndMarker > 0 {
		failure = cmp.Or(failure, r.message(messageLine{Offset: part.EndMarker, Kind: "end"}))
	}
	if f := part.Footer; f != nil {
		failure = cmp.Or(failure, r.message(messageLine{Offset: f.Offset, Kind: "footer", MetadataBytes: f.Size}))
	}
	return cmp.Or(failure, r.end(sum.totals()))
}

func listMessages(messages iter.Seq2[*wire.Message, error], r report, sum *tally) error {
	for m, err := range messages {
		if err != nil {
			return err
		}
		if err := cmp.Or(r.message(describe(m)), sum.add(m)); err != nil {
			return err
		}
	}
	return nil
}

// tally adds up the messages of one stream or file.
type tally struct {
	schema        *wire.Schema
	unread        io.ReaderAt // holds the bodies that the messages lack
	batches, rows int64
	sizes         []wire.ColumnSize
	nulls         []int64 // or nil if they are not wanted
}

func newTally(schema *wire.Schema, unread io.ReaderAt, withNulls bool) *tally {
	columns := len(schema.Fields())
	t := &tally{schema: schema, unread: unread, sizes: make([]wire.ColumnSize, columns)}
	if withNulls {
		t.nulls = make([]int64, columns)
	}
	return t
}

func (t *tally) add(m *wire.Message) error {
	if err := cmp.Or(t.schema.AddSizes(t.sizes, m, t.unread), t.schema.AddNulls(t.nulls, m)); err != nil {
		return err
	}
	if m.Kind == wire.BatchMessage {
		t.batches++
		t.rows += m.Rows
	}
	return nil
}

func (t *tally) totals() totals {
	fields := t.schema.Fields()
	columns := make([]columnLine, len(fields))
	for i, size := range t.sizes {
		columns[i] = columnLine{
			Name:              escape.JSON(fields[i].Name),
			Type:              escape.JSON(render.Type(&fields[i])),
			StoredBytes:       size.Stored,
			UncompressedBytes: size.Uncompressed,
		}
		if t.nulls != nil {
			columns[i].Nulls = &t.nulls[i]
		}
		if size.Stored > 0 {
			columns[i].Ratio = new(float64(size.Uncompressed) / float64(size.Stored))
		}
	}
	return totals{Batches: t.batches, Rows: t.rows, Columns: columns}
}

func describe(m *wire.Message) messageLine {
	line := messageLine{Offset: m.Offset, Kind: m.Kind.String(), Version: m.Version, MetadataBytes: int64(len(m.Metadata)), BodyBytes: m.BodySize}
	if m.Kind == wire.DictionaryMessage {
		line.DictionaryID = new(m.DictionaryID)
		line.Delta = m.Delta
	}
	if m.Kind == wire.DictionaryMessage || m.Kind == wire.BatchMessage {
		line.Rows = new(m.Rows)
		line.Codec = m.Codec.String()
	}
	return line
}
