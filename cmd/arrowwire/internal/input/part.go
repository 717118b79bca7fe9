// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"errors"
	"fmt"
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// Salvage says which input is read by a [wire.Salvager].
type Salvage uint8

// The choices.
const (
	SalvageNothing Salvage = iota
	SalvageUnopenedFile
	SalvageEverything
)

// Options say how to read an input.
type Options struct {
	Read    wire.ReadConfig
	Salvage Salvage
	// OnDamage, unless nil, hears of each message that a salvage loses or doubts.
	OnDamage func(*Part, wire.Salvaged)
}

// Part is a file, or one of the streams that are joined end to end in an input.
// Range over one of Batches and Messages, once and to its end, before the next.
type Part struct {
	// Number counts the parts from 1, and Offset is where this one starts.
	Number int
	Offset int64
	IsFile bool
	Schema *wire.Schema
	// Footer is nil but for a file that opened without a salvage.
	Footer         *Footer
	FooterMetadata []wire.KeyValue

	// Batches yields each batch for one turn of the loop, and stops at an error.
	Batches iter.Seq2[*wire.Batch, error]
	// Messages yields each message for one turn of the loop, the schema's included,
	// and stops at an error. With decode it verifies the bodies too, and yields a
	// message that fails before its error.
	Messages func(decode bool) iter.Seq2[Message, error]

	// The rest is filled in as the part is read.

	// Codec is that of the first batch.
	Codec wire.Codec
	// Deltas says that a stream has sent a dictionary delta.
	Deltas bool
	// WholeDictionaries counts the other dictionary messages of a stream.
	WholeDictionaries int
	// EndMarker is where the end marker lies, or 0. A footer hides it.
	EndMarker int64

	sawBatch bool
}

// Message is a message, with its rows if it is a batch that was decoded.
type Message struct {
	*wire.Message
	Batch *wire.Batch
}

// Footer places a file's footer.
type Footer struct{ Offset, Size int64 }

// Parts yields the input's parts in order, and stops at an error. Unless the input
// is a pipe that is not spooled, each call starts over.
func (in *Input) Parts(options Options) iter.Seq2[*Part, error] {
	return func(yield func(*Part, error) bool) {
		if in.whole != nil {
			in.bar.Restart(in.whole.Size())
		}
		if in.IsFile {
			yield(in.filePart(options))
		} else {
			in.streamParts(options, yield)
		}
	}
}

// Wrap names the stream in err, if it is not the first.
func (p *Part) Wrap(err error) error {
	if p.Number == 1 {
		return err
	}
	return Wrap(fmt.Sprintf("stream %d", p.Number), err)
}

// CheckEndMarker fails for a stream that was read to its end, and had no marker there.
func (p *Part) CheckEndMarker() error {
	if p.IsFile || p.EndMarker > 0 {
		return nil
	}
	return p.Wrap(errors.New("the stream has no end marker, so it may have been cut between batches"))
}

// observe notes what a batch does not tell of the messages.
func (p *Part) observe(m *wire.Message) {
	switch {
	case m.Kind == wire.BatchMessage && !p.sawBatch:
		p.sawBatch = true
		p.Codec = m.Codec
	case m.Kind != wire.DictionaryMessage || p.IsFile:
	case m.Delta:
		p.Deltas = true
	default:
		p.WholeDictionaries++
	}
}

// batchesOfMessages is Batches for a part that has no quicker way.
func (p *Part) batchesOfMessages(yield func(*wire.Batch, error) bool) {
	for m, err := range p.Messages(true) {
		if m.Batch == nil && err == nil {
			continue
		}
		if !yield(m.Batch, err) {
			return
		}
	}
}
