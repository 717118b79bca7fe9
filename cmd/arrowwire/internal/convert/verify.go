// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"errors"
	"slices"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// Verify reads the output of a job that [Job.Replaces] a file, and fails unless that has
// the schema, the metadata and the values that Run wrote.
func (j *Job) Verify(output *input.Input) error {
	// Joined batches may be larger than any that the inputs were allowed.
	config := wire.ReadConfig{Limits: input.NoLimits, Concurrency: j.Read.Concurrency}
	found := newDigest()
	for part, err := range output.Parts(input.Options{Read: config}) {
		if err != nil {
			return err
		}
		if !j.sink.wroteSchemaOf(part) {
			return errors.New("its schema or its metadata is not what was written")
		}
		for b, err := range part.Batches {
			if err != nil {
				return err
			}
			found.batch(b)
		}
		if err := part.CheckEndMarker(); err != nil {
			return err
		}
	}
	if found.sum() != j.sink.written.sum() {
		return errors.New("its rows are not those that were written")
	}
	return nil
}

func (s *sink) wroteSchemaOf(part *input.Part) bool {
	want, got := s.src.first.Schema, part.Schema
	return slices.EqualFunc(want.Fields(), got.Fields(), func(f, g wire.Field) bool { return f.Equal(&g) }) &&
		slices.Equal(want.Metadata(), got.Metadata()) &&
		slices.Equal(s.footerMetadata, part.FooterMetadata)
}
