// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
)

// Decoder reads a stream that comes as separate blobs, one for the schema and one
// for each batch, as cloud warehouses send it. A blob holds messages with their
// length prefixes. It is copied, so the caller may reuse it at once. A Decoder is
// not safe for concurrent use.
type Decoder struct {
	reader Reader
	blob   bytes.Reader
}

// DecodeSchema returns the schema that blob starts with.
func DecodeSchema(blob []byte, opts ...Option) (*arrow.Schema, error) {
	d, err := configOf(opts).openDecoder(blob)
	if err != nil {
		return nil, err
	}
	defer d.Release()
	return d.Schema(), nil
}

// NewDecoder returns a decoder of the schema that blob starts with. What follows
// the schema there may be dictionaries, but no batch.
func NewDecoder(blob []byte, opts ...Option) (*Decoder, error) {
	return configOf(opts).NewDecoder(blob)
}

// NewDecoder is the function of that name, with c for its options.
func (c Config) NewDecoder(blob []byte) (*Decoder, error) {
	d, err := c.openDecoder(blob)
	if err != nil {
		return nil, err
	}
	if err := d.finishBlob("the blob holds more than a schema and dictionaries; read it with a Reader"); err != nil {
		d.Release()
		return nil, err
	}
	return d, nil
}

func (c Config) openDecoder(blob []byte) (*Decoder, error) {
	c.DelayReadSchema = false
	c.RequireEnd = false
	d := &Decoder{reader: Reader{cfg: c.owned()}}
	d.blob.Reset(blob)
	if err := d.reader.Reset(&d.blob); err != nil {
		d.Release()
		return nil, err
	}
	return d, nil
}

// finishBlob takes in any dictionaries that are left, and lets no batch be lost.
func (d *Decoder) finishBlob(complaint string) error {
	defer d.blob.Reset(nil)
	another := d.reader.Next()
	if another || d.reader.err == nil && d.blob.Len() > 0 {
		d.reader.dropBatch()
		d.reader.err = invalidf("%s", complaint)
	}
	return d.reader.err
}

// Schema returns the schema of the batches.
func (d *Decoder) Schema() *arrow.Schema { return d.reader.schema }

// Decode returns the one batch in blob, for the caller to release. Dictionaries
// in the blob apply to later batches too, and if it holds only those the batch is
// nil. After an error the decoder stays failed.
func (d *Decoder) Decode(blob []byte) (arrow.RecordBatch, error) {
	d.blob.Reset(blob)
	if err := d.reader.ContinueFrom(&d.blob); err != nil {
		return nil, err
	}
	d.reader.Next()
	batch := d.reader.takeBatch()
	if err := d.finishBlob("the blob holds more than one batch; read it with Reader.ContinueFrom"); err != nil {
		if batch != nil {
			batch.Release()
		}
		return nil, err
	}
	return batch, nil
}

// Release lets go of the dictionaries. Batches stay valid.
func (d *Decoder) Release() { d.reader.Release() }
