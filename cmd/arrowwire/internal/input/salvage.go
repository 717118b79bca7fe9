// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// salvagedPart reads a stream or a file past its damage.
type salvagedPart struct {
	Part
	salvager *wire.Salvager
	onDamage func(*Part, wire.Salvaged)
}

// newSalvagedPart completes a part that has only its number, offset and format.
func newSalvagedPart(part Part, salvager *wire.Salvager, options Options) *Part {
	p := &salvagedPart{Part: part, salvager: salvager, onDamage: options.OnDamage}
	p.Schema = salvager.Schema()
	p.FooterMetadata = salvager.FooterMetadata()
	p.Batches = p.batchesOfMessages
	p.Messages = p.messages
	return &p.Part
}

// messages always decodes, as that is how damage is found.
func (p *salvagedPart) messages(bool) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		defer func() { p.EndMarker = p.salvager.EndMarker() }()
		for s, err := range p.salvager.All() {
			if err != nil {
				yield(Message{}, p.Wrap(err))
				return
			}
			if p.onDamage != nil && (s.Lost != nil || s.Doubt != nil) {
				p.onDamage(&p.Part, s)
			}
			if s.Lost == nil {
				p.observe(s.Message)
			}
			wasRead := s.Message.Metadata != nil
			if wasRead && !yield(Message{Message: s.Message, Batch: s.Batch}, nil) {
				return
			}
		}
	}
}
