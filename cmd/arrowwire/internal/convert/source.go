// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package convert

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/arrowwire/arrowwire/cmd/arrowwire/internal/input"
	"github.com/arrowwire/arrowwire/wire"
)

// source reads the batches of every part of every input, in one pass.
type source struct {
	job    *Job
	window input.Window // what is left of the job's

	in             *input.Input
	first, current *input.Part
	firstName      string
	firstWithBatch *input.Part
	result         Result
}

// read hands each batch to use. An error of use is never taken for damage.
func (s *source) read(inputs iter.Seq2[*input.Input, error], use func(*wire.Batch) error) error {
	for in, err := range inputs {
		if err != nil {
			return err
		}
		s.in = in
		s.current = nil
		if s.isReplaced() {
			s.result.InPlace = true
			s.result.WasStream = !in.IsFile
		}
		if err := s.readInput(use); err != nil {
			return err
		}
	}
	return nil
}

// isReplaced reports whether the current input is the file that the output replaces.
func (s *source) isReplaced() bool { return s.job.Replaces != "" && s.in.Is(s.job.Replaces) }

// readInput still checks the schema of an input whose rows are not wanted.
func (s *source) readInput(use func(*wire.Batch) error) error {
	options := input.Options{Read: s.job.Read}
	if s.job.Salvage {
		options.Salvage = input.SalvageEverything
		options.OnDamage = s.noteDamage
	}
	for part, err := range s.in.Parts(options) {
		if err != nil {
			return s.stop(err)
		}
		if err := s.join(part); err != nil {
			return input.Wrap(s.in.Name, err)
		}
		for b, err := range s.window.Batches(part) {
			if err != nil {
				return s.stop(err)
			}
			if s.firstWithBatch == nil {
				s.firstWithBatch = part
			}
			if err := use(b); err != nil {
				return err
			}
			s.result.Batches++
			s.result.Rows += int64(b.Len())
		}
		if s.window.IsFull() {
			return nil
		}
		if err := s.checkEnd(part); err != nil {
			return err
		}
	}
	return nil
}

// codec returns that of the first part with a batch.
func (s *source) codec() wire.Codec { return cmp.Or(s.firstWithBatch, s.first).Codec }

// checkEnd keeps what a producer sent before it died from replacing a good file.
func (s *source) checkEnd(part *input.Part) error {
	err := input.Wrap(s.in.Name, part.CheckEndMarker())
	if err == nil {
		return nil
	}
	if s.job.Replaces != "" && !s.job.Salvage && !s.isReplaced() {
		return fmt.Errorf("%w; %s is left as it was (--salvage replaces it with the batches that came)", err, s.job.Replaces)
	}
	s.result.lacksEndMarker = true
	s.result.note(err.Error())
	return nil
}

// stop returns the error that ends the job, or nil if a salvage can go on to the next input.
func (s *source) stop(err error) error {
	err = input.Wrap(s.in.Name, err)
	hasSchema := s.current != nil
	switch {
	case s.job.Salvage && input.IsDamage(err) && !hasSchema:
		return fmt.Errorf("%w; there is no whole batch to save", err)
	case s.job.Salvage && input.IsDamage(err):
		s.result.Resumed = s.result.Resumed || s.current.Resumed
		endsWell := s.current.Resumed && s.current.EndMarker > 0 // so that err tells only of breaks before
		s.result.CutShort = s.result.CutShort || !endsWell
		s.job.OnDamage(err)
		return nil
	case errors.Is(err, wire.ErrTruncated) && hasSchema:
		return fmt.Errorf("%w (--salvage keeps any whole batches)", err)
	}
	return err
}

func (s *source) noteDamage(part *input.Part, m wire.Salvaged) {
	verdict := "skipped"
	switch {
	case m.Lost == nil:
		verdict = "kept in doubt"
		s.result.Doubted++
	case m.Message.Kind == wire.DictionaryMessage:
		s.result.lostDictionaries++
	default:
		s.result.Skipped++
	}
	if m.Message.Kind == wire.DictionaryMessage {
		verdict = "a dictionary is " + verdict
	}
	s.job.OnDamage(input.Wrap(s.in.Name+": "+verdict, part.Wrap(cmp.Or(m.Lost, m.Doubt))))
}

// join makes part the current one, if it can go under the first one's schema.
func (s *source) join(part *input.Part) error {
	if s.first == nil {
		s.first = part
		s.firstName = s.in.Name
	}
	if err := checkJoin(s.first.Schema, part.Schema); err != nil {
		if part.Number > 1 {
			return input.Wrap(fmt.Sprintf("stream %d, at byte %d, has another schema than the first, so they cannot be joined", part.Number, part.Offset), err)
		}
		return input.Wrap("it has another schema than "+s.firstName+", so they cannot be joined", err)
	}
	if _, differs := differingKey(s.first.Schema.Metadata(), part.Schema.Metadata()); differs {
		s.result.note("the joined schemas differ in their own metadata, and the first one's is kept")
	}
	if _, differs := differingKey(s.first.FooterMetadata, part.FooterMetadata); differs && len(part.FooterMetadata) > 0 {
		s.result.note("the metadata of a later input's footer is left out")
	}
	s.current = part
	return nil
}
