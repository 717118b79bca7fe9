// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"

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
	Ratio             *float64    `json:"ratio"` // nil for a column without bytes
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
  arrowwire inspect --format json trips.arrows | jq '.parts[0].columns'`,
		Args: cobra.ExactArgs(1),
	}
	format := addChoice(cmd, "format", "table", "how to print the report", "table", "json")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var r report = &tableReport{app: a}
		if format.value == "json" {
			r = &jsonReport{out: a.out}
		}
		options := input.Options{Salvage: true, Bar: barBesideOutput()}
		err := a.read(args[0], options, func(part *input.Part) error { return inspect(part, r) })
		return cmp.Or(err, r.close(err))
	}
	return cmd
}

func inspect(part *input.Part, r report) error {
	if err := r.begin(part); err != nil {
		return err
	}
	var sum totals
	var failure error
	fields := part.Schema.Fields()
	sizes := make([]wire.ColumnSize, len(fields))
	for m, err := range part.Messages(true) {
		if err == nil {
			err = cmp.Or(r.message(describe(m)), part.Schema.AddSizes(sizes, m))
		}
		if failure = err; err != nil {
			break
		}
		if m.Kind == wire.BatchMessage {
			sum.Batches, sum.Rows = sum.Batches+1, sum.Rows+m.Rows
		}
	}
	if part.EndMarker > 0 {
		failure = cmp.Or(failure, r.message(messageLine{Offset: part.EndMarker, Kind: "end"}))
	}
	if f := part.Footer; f != nil {
		failure = cmp.Or(failure, r.message(messageLine{Offset: f.Offset, Kind: "footer", MetadataBytes: f.Size}))
	}

	sum.Columns = make([]columnLine, len(fields))
	for i, size := range sizes {
		sum.Columns[i] = columnLine{escape.JSON(fields[i].Name), escape.JSON(render.Type(&fields[i])), size.Stored, size.Uncompressed, nil}
		if size.Stored > 0 {
			sum.Columns[i].Ratio = new(float64(size.Uncompressed) / float64(size.Stored))
		}
	}
	return cmp.Or(failure, r.end(sum))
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
