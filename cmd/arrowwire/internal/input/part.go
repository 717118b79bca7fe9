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
	// OnDamage hears of each message that a salvage loses or doubts. If it is nil, the
	// first such message ends the part with an error.
	OnDamage func(*Part, wire.Salvaged)
	// OnPause, unless nil, is called when a pipe has kept its reader waiting. That
	// reader is held meanwhile, so the call needs no lock.
	OnPause func()
}

// NoLimits is for data that is trusted.
var NoLimits = wire.Limits{MetadataSize: -1, BodySize: -1, DictionarySize: -1, Depth: -1, Fields: -1}

// Part is a file, or one of the streams that are joined end to end in an input. Its
// sequences yield each item for one turn of the loop, and stop at an error. Range over
// one of them, once and to its end, before the next part. Only a part with a footer can
// give its Headers besides.
type Part struct {
	// Number counts the parts from 1, and Offset is where this one starts.
	Number int
	Offset int64
	IsFile bool
	Schema *wire.Schema
	// Footer is nil but for a file that opened without a salvage.
	Footer         *Footer
	FooterMetadata []wire.KeyValue
	// Unopened says why a file needed [SalvageUnopenedFile], or is nil.
	Unopened error

	Batches iter.Seq2[*wire.Batch, error]
	// LastBatches, which only a part with a footer has, returns the fewest batches at its
	// end that hold the wanted rows, and how many they hold. It reads only their metadata.
	LastBatches func(wanted uint64) (batches iter.Seq2[*wire.Batch, error], rows uint64, err error)
	// Headers yields the messages in the order that they lie, the schema's included. It
	// avoids reading their bodies.
	Headers iter.Seq2[*wire.Message, error]
	// Check reads, decodes and yields each message once. A file's dictionaries come first.
	Check iter.Seq2[*wire.Message, error]

	// The rest is filled in as the part is read.

	// Codec is that of the first batch.
	Codec wire.Codec
	// Resumed says that a salvage has gone on into a later stream or file.
	Resumed bool
	// Deltas says that a stream has sent a dictionary delta.
	Deltas bool
	// EndMarker is where the end marker lies, or 0. A footer hides it.
	EndMarker int64

	sawBatch bool
	window   *Window // or nil; Batches may leave out those that it passes over
}

// Footer places a file's footer.
type Footer struct{ Offset, Size int64 }

// Parts yields the input's parts in order, and stops at an error. An input can be
// read only once.
func (in *Input) Parts(options Options) iter.Seq2[*Part, error] {
	return func(yield func(*Part, error) bool) {
		if in.whole != nil {
			in.bar.Restart(in.whole.Size())
		} else if options.OnPause != nil {
			in.pipe = &pauseReader{src: in.pipe, onPause: options.OnPause}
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
	case m.Kind == wire.DictionaryMessage && m.Delta && !p.IsFile:
		p.Deltas = true
	}
}

// decoded is a message, with its rows if it is a batch that was decoded.
type decoded struct {
	message *wire.Message
	batch   *wire.Batch
}

func messagesOf(all iter.Seq2[decoded, error]) iter.Seq2[*wire.Message, error] {
	return func(yield func(*wire.Message, error) bool) {
		all(func(d decoded, err error) bool { return yield(d.message, err) })
	}
}

func batchesOf(all iter.Seq2[decoded, error]) iter.Seq2[*wire.Batch, error] {
	return func(yield func(*wire.Batch, error) bool) {
		for d, err := range all {
			if d.batch == nil && err == nil {
				continue
			}
			if !yield(d.batch, err) {
				return
			}
		}
	}
}
