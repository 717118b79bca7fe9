// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// AppendSchema appends the schema's message to dst: the blob that [NewDecoder] takes.
func AppendSchema(dst []byte, schema *arrow.Schema) ([]byte, error) {
	state, err := newWriterState(schema)
	if err != nil {
		return dst, err
	}
	defer state.free()
	return wire.AppendSchema(dst, state.schema), nil
}

// AppendBatch appends a message for each of the batch's dictionaries to dst, and
// then its own: the blob that [Decoder.Decode] takes. On an error it returns dst
// as it was.
func AppendBatch(dst []byte, batch arrow.RecordBatch, opts ...Option) ([]byte, error) {
	return configOf(opts).AppendBatch(dst, batch)
}

// AppendBatch is the function of that name, with c for its options.
func (c Config) AppendBatch(dst []byte, batch arrow.RecordBatch) ([]byte, error) {
	err := withExported(batch, func(b *wire.Batch) (err error) {
		dst, err = wire.AppendBatch(dst, b, c.writeConfig())
		return err
	})
	return dst, err
}

// EncodedSize returns exactly how many bytes the batch's own message takes without
// compression, and how many the messages of its whole dictionaries do.
func EncodedSize(batch arrow.RecordBatch) (size, dictionaries int64, err error) {
	err = withExported(batch, func(b *wire.Batch) (err error) {
		size, dictionaries, err = wire.EncodedSize(b)
		return err
	})
	return size, dictionaries, err
}

// withExported passes use a view of the batch, which is valid during the call.
func withExported(batch arrow.RecordBatch, use func(*wire.Batch) error) error {
	if batch == nil {
		return errNoBatch()
	}
	state, err := newWriterState(batch.Schema())
	if err != nil {
		return err
	}
	defer state.free()
	b, err := state.batch(batch)
	if err != nil {
		return err
	}
	return adapt(use(b))
}
