// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"cmp"

	"github.com/arrowwire/arrowwire/wire"
)

// salvagedPart reads a stream or a file that may be damaged. It decodes every message, as
// that is how damage is found.
type salvagedPart struct {
	Part
	salvager *wire.Salvager
	onDamage func(*Part, wire.Salvaged)
}

// newSalvagedPart completes a part that says only where and what it is.
func newSalvagedPart(part Part, salvager *wire.Salvager, options Options) *Part {
	p := &salvagedPart{Part: part, salvager: salvager, onDamage: options.OnDamage}
	p.Schema = salvager.Schema()
	p.FooterMetadata = salvager.FooterMetadata()
	p.Batches = batchesOf(p.all)
	p.Check = messagesOf(p.all)
	p.Headers = p.Check
	return &p.Part
}

func (p *salvagedPart) all(yield func(decoded, error) bool) {
	isFirst := true
	for s, err := range p.salvager.All() {
		switch damage := cmp.Or(s.Lost, s.Doubt); {
		case damage == nil:
		case p.onDamage != nil:
			p.onDamage(&p.Part, s)
		default:
			err = Wrap("the file has no usable footer", damage)
		}
		if err != nil {
			p.EndMarker = p.salvager.EndMarker()
			if p.Unopened != nil {
				err = suggestSalvage(err)
			}
			yield(decoded{}, p.Wrap(err))
			return
		}
		if s.Message.Kind == wire.SchemaMessage && !isFirst {
			p.Resumed = true
		}
		isFirst = false
		if s.Lost == nil {
			p.observe(s.Message)
		}
		wasRead := s.Message.Metadata != nil
		if wasRead && !yield(decoded{message: s.Message, batch: s.Batch}, nil) {
			return
		}
	}
	p.EndMarker = p.salvager.EndMarker()
}
