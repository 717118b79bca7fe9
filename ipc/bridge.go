// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/wire"
)

// SchemaToWire returns s in package wire's form, which shares no bytes with it. An
// extension type becomes its storage type, with the keys that name it.
func SchemaToWire(s *arrow.Schema) (*wire.Schema, error) {
	state, err := newWriterState(s)
	if err != nil {
		return nil, err
	}
	defer state.free()
	return state.schema, nil
}

// Bridge converts batches between arrow-go's form and package wire's, without
// encoding them. It takes any schemas, and is fastest while they stay the same.
// The zero value is ready. It must not be copied, and is not safe for concurrent use.
type Bridge struct {
	exporter exporter
	exported *arrow.Schema // that the exporter is open for
}

// ToWire returns a view of rec. It copies nothing, and once warm allocates nothing.
// The view is valid until the next call of ToWire or Release, and while the caller
// holds rec unchanged.
//
// The arrays are trusted as arrow-go trusts them: their buffers must be long
// enough, but offsets and indexes are not checked. A schema is taken to be as it was
// when the last call had the same pointer.
func (b *Bridge) ToWire(rec arrow.RecordBatch) (*wire.Batch, error) {
	if rec == nil {
		return nil, errNoBatch()
	}
	if s := rec.Schema(); s == nil || s != b.exported {
		if err := b.exporter.open(s); err != nil {
			return nil, err
		}
		b.exported = s
	}
	return b.exporter.batch(rec)
}

// Release lets go of the last batch. The bridge can be used again.
func (b *Bridge) Release() {
	if b.exported != nil {
		b.exporter.dropBatch()
		b.exported = nil
	}
}
