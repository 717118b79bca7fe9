// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"fmt"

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

On damaged input it shows everything up to the damage, and exits with 1.`,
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
		var damage error // the first that the reading of a file without a footer went past
		options := input.Options{
			Salvage:  input.SalvageUnopenedFile,
			OnDamage: func(_ *input.Part, m wire.Salvaged) { damage = cmp.Or(damage, m.Lost) },
		}
		err := a.read(args[0], barBesideOutput(), options, func(part *input.Part) error {
			return explainUnopened(part, inspect(part, r, *summaryOnly), damage)
		})
		return cmp.Or(err, r.close(err))
	}
	return cmd
}

// explainUnopened adds to the error of a file that needed a salvage to be read.
func explainUnopened(part *input.Part, err, damage error) error {
	if !part.IsFile || part.Footer != nil || !input.IsDamage(err) {
		return cmp.Or(err, damage)
	}
	if damage != nil {
		err = fmt.Errorf("%w; also %s", err, explain(damage))
	}
	return fmt.Errorf("%w (convert --salvage keeps any whole batches)", err)
}

func inspect(part *input.Part, r report, withNulls bool) error {
	if err := r.begin(part); err != nil {
		return err
	}
	sum := newTally(part.Schema)
	failure := listMessages(part, r, sum)
	if part.EndMarker > 0 {
		failure = cmp.Or(failure, r.message(messageLine{Offset: part.EndMarker, Kind: "end"}))
	}
	if f := part.Footer; f != nil {
		failure = cmp.Or(failure, r.message(messageLine{Offset: f.Offset, Kind: "footer", MetadataBytes: f.Size}))
	}
	return cmp.Or(failure, r.end(sum.totals(withNulls)))
}

func listMessages(part *input.Part, r report, sum *tally) error {
	for m, err := range part.Messages(true) {
		if err != nil {
			return err
		}
		if err := cmp.Or(r.message(describe(m.Message)), sum.add(m)); err != nil {
			return err
		}
	}
	return nil
}

// tally adds up the messages of one stream or file.
type tally struct {
	schema        *wire.Schema
	batches, rows int64
	sizes         []wire.ColumnSize
	nulls         []int64
}

func newTally(schema *wire.Schema) *tally {
	columns := len(schema.Fields())
	return &tally{schema: schema, sizes: make([]wire.ColumnSize, columns), nulls: make([]int64, columns)}
}

func (t *tally) add(m input.Message) error {
	if err := t.schema.AddSizes(t.sizes, m.Message); err != nil {
		return err
	}
	if m.Kind == wire.BatchMessage {
		t.batches++
		t.rows += m.Rows
	}
	if m.Batch != nil {
		for i := range t.nulls {
			t.nulls[i] += int64(m.Batch.Column(i).NullCount())
		}
	}
	return nil
}

func (t *tally) totals(withNulls bool) totals {
	fields := t.schema.Fields()
	columns := make([]columnLine, len(fields))
	for i, size := range t.sizes {
		columns[i] = columnLine{
			Name:              escape.JSON(fields[i].Name),
			Type:              escape.JSON(render.Type(&fields[i])),
			StoredBytes:       size.Stored,
			UncompressedBytes: size.Uncompressed,
		}
		if withNulls {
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
		line.DictionaryID, line.Delta = new(m.DictionaryID), m.Delta
	}
	if m.Kind == wire.DictionaryMessage || m.Kind == wire.BatchMessage {
		line.Rows, line.Codec = new(m.Rows), m.Codec.String()
	}
	return line
}
