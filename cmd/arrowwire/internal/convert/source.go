// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"errors"
	"fmt"
	"slices"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// source is one pass over the batches of all of an input's parts.
type source struct {
	job      *Job
	in       *input.Input
	onDamage func(error)

	first, current *input.Part
	result         Result
}

func (s *source) options() input.Options {
	options := input.Options{Read: s.job.Read}
	if s.job.Salvage {
		options.Salvage = input.SalvageEverything
		options.OnDamage = s.noteDamage
	}
	return options
}

// read hands each batch to use. An error of use is never taken for damage.
func (s *source) read(use func(*wire.Batch) error) error {
	for part, err := range s.in.Parts(s.options()) {
		if err != nil {
			return s.stop(err)
		}
		if err := s.join(part); err != nil {
			return input.Wrap(s.in.Name, err)
		}
		for b, err := range part.Batches {
			if err != nil {
				return s.stop(err)
			}
			if err := use(b); err != nil {
				return err
			}
			s.result.Batches++
			s.result.Rows += int64(b.Len())
		}
		if err := part.CheckEndMarker(); err != nil {
			s.result.note(input.Wrap(s.in.Name, err).Error())
		}
	}
	return nil
}

// stop returns the error that ends the pass, or nil if a salvage can end there.
func (s *source) stop(err error) error {
	err = input.Wrap(s.in.Name, err)
	switch {
	case s.job.Salvage && input.IsDamage(err) && s.result.Batches == 0:
		return fmt.Errorf("%w; there is no whole batch to save", err)
	case s.job.Salvage && input.IsDamage(err):
		s.result.CutShort = true
		s.onDamage(err)
		return nil
	case errors.Is(err, wire.ErrTruncated) && s.current != nil:
		return fmt.Errorf("%w (--salvage keeps any whole batches)", err)
	}
	return err
}

func (s *source) noteDamage(part *input.Part, m wire.Salvaged) {
	verdict, cause := "skipped", m.Lost
	switch {
	case m.Lost == nil:
		verdict, cause = "kept in doubt", m.Doubt
		s.result.Doubted++
	case m.Message.Kind == wire.DictionaryMessage:
		s.result.lostDictionaries++
	default:
		s.result.Skipped++
	}
	if m.Message.Kind == wire.DictionaryMessage {
		verdict = "a dictionary is " + verdict
	}
	s.onDamage(input.Wrap(s.in.Name+": "+verdict, part.Wrap(cause)))
}

// join checks that a part can go under the first one's schema.
func (s *source) join(part *input.Part) error {
	s.current = part
	if s.first == nil {
		s.first = part
		return nil
	}
	want, got := s.first.Schema, part.Schema
	if !want.Matches(got) {
		return fmt.Errorf("stream %d, at byte %d, has another schema than the first, so they cannot be joined", part.Number, part.Offset)
	}
	sameFields := slices.EqualFunc(want.Fields(), got.Fields(), func(f, g wire.Field) bool { return f.Equal(&g) })
	if !sameFields || !slices.Equal(want.Metadata(), got.Metadata()) {
		s.result.note("the schemas of the joined streams differ in their metadata, and the first one's is kept")
	}
	return nil
}

// generation changes whenever the input replaces a dictionary.
type generation struct{ part, wholeDictionaries int }

func (s *source) generation() generation {
	return generation{part: s.current.Number, wholeDictionaries: s.current.WholeDictionaries}
}
