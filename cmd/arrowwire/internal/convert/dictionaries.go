// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"fmt"
	"slices"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// A file cannot replace a dictionary, and polars cannot read a delta. So where the
// input's dictionaries change, a first pass merges them, and the second maps each
// batch to the result.

// mergeDictionaries returns an empty accumulator that has the value of every
// dictionary in the input, or nil if the batches can be written as they come.
func (j *Job) mergeDictionaries(in *input.Input) (*wire.Accumulator, error) {
	if !j.Write.File || in.IsFile && !j.Salvage {
		return nil, nil // a footer leads to all of a file's dictionaries before any batch
	}
	if !in.IsFile {
		schema := in.StreamSchema(j.Read)
		if schema == nil || !hasDictionary(schema.Fields()) {
			return nil, nil
		}
	}
	if err := in.Spool(); err != nil {
		return nil, err
	}
	src := &source{job: j, in: in, onDamage: func(error) {}} // the second pass reports it
	if !src.dictionariesChange() {
		return nil, nil
	}

	var merged *wire.Accumulator
	err := src.read(func(b *wire.Batch) error {
		if merged == nil {
			merged = wire.NewAccumulator(src.first.Schema)
		}
		if err := merged.Add(b.Slice(0, 0)); err != nil {
			return fmt.Errorf("%w; a file has one dictionary for each column, so write a stream (--format stream)", input.Wrap(in.Name, err))
		}
		return nil
	})
	return merged, err
}

func hasDictionary(fields []wire.Field) bool {
	return slices.ContainsFunc(fields, func(f wire.Field) bool {
		return f.Dictionary != wire.Dictionary{} || hasDictionary(f.Children)
	})
}

// dictionariesChange reports whether a dictionary follows a batch. It leaves any
// error for the next pass to meet.
func (s *source) dictionariesChange() bool {
	sawBatch := false
	for part, err := range s.in.Parts(s.options()) {
		if err != nil || !hasDictionary(part.Schema.Fields()) {
			return false
		}
		for m, err := range part.Messages(false) {
			if err != nil {
				return false
			}
			if sawBatch && m.Kind == wire.DictionaryMessage {
				return true
			}
			sawBatch = sawBatch || m.Kind == wire.BatchMessage
		}
	}
	return false
}
