// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// AppendSchema appends the schema's message to dst: the blob that [NewDecoder] takes.
func AppendSchema(dst []byte, schema *arrow.Schema) ([]byte, error) {
	ex, err := newExporter(schema)
	if err != nil {
		return dst, err
	}
	defer ex.free()
	return wire.AppendSchema(dst, ex.schema), nil
}

// AppendBatch appends a message for each of the batch's dictionaries to dst, and
// then its own: the blob that [Decoder.Decode] takes. On an error it returns dst
// as it was.
func AppendBatch(dst []byte, batch arrow.RecordBatch, opts ...Option) ([]byte, error) {
	if len(opts) == 0 {
		return Config{}.AppendBatch(dst, batch) // applying options allocates
	}
	return new(Config).apply(opts).AppendBatch(dst, batch)
}

// AppendBatch is the function of that name, with c for its options.
func (c Config) AppendBatch(dst []byte, batch arrow.RecordBatch) ([]byte, error) {
	err := viewing(batch, func(b *wire.Batch) (err error) {
		dst, err = wire.AppendBatch(dst, b, c.writing(false))
		return err
	})
	return dst, err
}

// EncodedSize returns exactly how many bytes the batch's own message takes without
// compression, and how many the messages of its whole dictionaries do.
func EncodedSize(batch arrow.RecordBatch) (size, dictionaries int64, err error) {
	err = viewing(batch, func(b *wire.Batch) (err error) {
		size, dictionaries, err = wire.EncodedSize(b)
		return err
	})
	return size, dictionaries, err
}

// viewing passes use a view of the batch, which is valid during the call.
func viewing(batch arrow.RecordBatch, use func(*wire.Batch) error) error {
	ex, err := newExporter(batch.Schema())
	if err != nil {
		return err
	}
	defer ex.free()
	b, err := ex.batch(batch)
	if err != nil {
		return err
	}
	return adapt(use(b))
}
