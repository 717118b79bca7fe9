// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package input

import (
	"errors"
	"iter"

	"github.com/arrowwire/arrowwire/wire"
)

// Part is a file, or one of the streams that are joined end to end in an input.
// Range over one of Batches and Messages, once and to its end, before the next.
type Part struct {
	// Number counts the parts from 1, and Offset is where this one starts.
	Number int
	Offset int64
	IsFile bool
	Schema *wire.Schema
	// Codec is that of the first batch, once Batches has yielded it.
	Codec wire.Codec
	// Deltas says that Batches has met a dictionary delta in a stream.
	Deltas bool
	// Footer is nil but for a file whose footer is usable.
	Footer *Footer

	// Batches yields each batch for one turn of the loop, and stops at an error.
	// Under [Options.Salvage] it goes on after one wherever a footer shows how.
	Batches iter.Seq2[*wire.Batch, error]
	// Messages yields each message for one turn of the loop, the schema's included,
	// and stops at an error. With decode it then verifies the message's body too.
	Messages func(decode bool) iter.Seq2[*wire.Message, error]

	// EndMarker is where a stream's end marker lies, once that is read, or 0.
	EndMarker int64
}

// Footer describes the end of a file.
type Footer struct {
	Offset, Size int64
	Metadata     []wire.KeyValue
}

// Parts yields the input's parts in order, and stops at an error.
func (in *Input) Parts() iter.Seq2[*Part, error] {
	if in.file != nil {
		return in.fileParts
	}
	return in.streamParts
}

// IsDamage reports whether err blames the data, and not the device or a limit. One
// changed bit is enough to make a version or a codec that nobody supports.
func IsDamage(err error) bool {
	return errors.Is(err, wire.ErrInvalid) || errors.Is(err, wire.ErrTruncated) || errors.Is(err, wire.ErrUnsupported)
}
