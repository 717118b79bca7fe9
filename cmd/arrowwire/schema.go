// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/render"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema INPUT",
		Short: "Show the fields, their types and the metadata",
		Long: `Show the fields, their types and the metadata. Children are indented under their
parent, and a line of metadata starts with "@".

A stream is followed to its end, so that any stream joined to it is shown too. Of
a file that has no footer yet it shows the schema at the start, and exits with 1.`,
		Example: `  arrowwire schema trips.arrow
  arrowwire schema - < trips.arrows`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.read(args[0], barBesideOutput(), input.Options{Salvage: input.SalvageUnopenedFile}, a.showSchema)
		},
	}
}

func (a *app) showSchema(_ *input.Input, part *input.Part) error {
	var text []byte
	if part.Number > 1 {
		text = fmt.Appendf(text, "\nstream %d, at byte %d:\n", part.Number, part.Offset)
	}
	text = render.AppendFields(text, part.Schema.Fields(), "")
	if metadata := part.Schema.Metadata(); len(metadata) > 0 {
		text = render.AppendMetadata(append(text, "\nschema metadata:\n"...), metadata, "  ")
	}
	if len(part.FooterMetadata) > 0 {
		text = render.AppendMetadata(append(text, "\nfooter metadata:\n"...), part.FooterMetadata, "  ")
	}
	if err := a.print(string(text)); err != nil {
		return err
	}
	if part.IsFile {
		return part.Unopened
	}
	for _, err := range part.Headers { // to reach any stream that follows
		if err != nil {
			return err
		}
	}
	return nil
}
