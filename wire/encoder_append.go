// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "sync"

// These encode one batch on its own, with a pooled encoder that is reset before it goes back.

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

// encodeStandalone passes use the payloads that carry b without any before them.
func encodeStandalone(b *Batch, cfg WriteConfig, use func([]Payload)) error {
	if b == nil {
		b = new(Batch)
	}
	e := encoders.Get().(*Encoder)
	e.Reset(b.schema, cfg)
	err := e.encode(b)
	if err == nil {
		use(e.payloads)
	}
	e.Reset(nil, cfg)
	encoders.Put(e)
	return err.orNil()
}

// AppendSchema appends the schema's message to dst. With batches appended after
// it, that makes a stream, whose end marker is optional.
func AppendSchema(dst []byte, s *Schema) []byte {
	p := s.Payload()
	return p.Append(dst)
}

// AppendBatch appends a message for each of b's dictionaries to dst, and then
// the batch's. On an error it returns dst as it was.
func AppendBatch(dst []byte, b *Batch, cfg WriteConfig) ([]byte, error) {
	err := encodeStandalone(b, cfg, func(payloads []Payload) {
		for i := range payloads {
			dst = payloads[i].Append(dst)
		}
	})
	return dst, err
}

// EncodedSize returns exactly how many bytes b's own message takes without
// compression, and how many the messages of its whole dictionaries do.
func EncodedSize(b *Batch) (batch, dictionaries int64, err error) {
	err = encodeStandalone(b, WriteConfig{}, func(payloads []Payload) {
		for i := range payloads {
			dictionaries += batch // the batch comes last
			batch = payloads[i].Size()
		}
	})
	return batch, dictionaries, err
}
