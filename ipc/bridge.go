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

// SchemaFromWire returns s in arrow-go's form, with the extension types that are
// registered. The result is the caller's own.
func SchemaFromWire(s *wire.Schema) (*arrow.Schema, error) {
	if s == nil {
		return nil, invalidf("there is no schema")
	}
	m, err := cachedMapping(s, nil)
	if err != nil {
		return nil, err
	}
	schema, failure := m.copySchema()
	if failure != nil {
		return nil, failure
	}
	return schema, nil
}

// Bridge converts batches between arrow-go's form and package wire's, without
// encoding them. It takes any schemas, and is fastest while they stay the same.
// Its record batches share one schema, as a reader's do, until the schema changes or
// Release is called. So call that between one tenant's batches and another's.
//
// The zero value is ready. It must not be copied, and is not safe for concurrent use.
type Bridge struct {
	exporter exporter
	importer importer
}

// ToWire returns a view of rec. It copies nothing, and once warm allocates nothing.
// The view is valid until the next call of ToWire or Release, and while the caller
// holds rec unchanged.
//
// The arrays are trusted as arrow-go trusts them: their buffers must be long
// enough, but offsets and indexes are not checked.
func (b *Bridge) ToWire(rec arrow.RecordBatch) (*wire.Batch, error) {
	if rec == nil {
		return nil, errNoBatch()
	}
	// The same pointer may be to a schema that was edited since.
	if err := b.exporter.open(rec.Schema()); err != nil {
		return nil, err
	}
	return b.exporter.batch(rec)
}

// FromWire returns batch as a record batch, for the caller to release, that stays
// valid whatever becomes of batch and its source. It copies the rows, unless their
// bytes outlive batch already: those of a [wire.Batch.Clone] do, and those that a
// reader put in memory from its [wire.ReadConfig.Allocator]. The results of batches
// that share a dictionary share one copy of it.
func (b *Bridge) FromWire(batch *wire.Batch) (arrow.RecordBatch, error) {
	if err := b.openImporter(batch); err != nil {
		return nil, err
	}
	if !b.importer.mapping.isLastingBatch(batch) {
		batch = batch.Clone()
	}
	return b.fromWire(batch, false)
}

// BorrowFromWire is [Bridge.FromWire] without the copy. The result, its dictionaries
// and all that is taken from them are valid only for as long as batch is, even if they
// are retained, so do not give it to code that keeps batches. Once released, its arrays
// are recycled as under [WithReuse].
func (b *Bridge) BorrowFromWire(batch *wire.Batch) (arrow.RecordBatch, error) {
	if err := b.openImporter(batch); err != nil {
		return nil, err
	}
	return b.fromWire(batch, true)
}

func (b *Bridge) openImporter(batch *wire.Batch) error {
	if batch == nil || batch.Schema() == nil {
		return errNoBatch()
	}
	im := &b.importer
	if im.mapping != nil && im.mapping.source == batch.Schema() {
		return nil
	}
	im.close()
	if err := im.open(batch.Schema(), false); err != nil {
		return err
	}
	im.mapping.needTrees()
	return nil
}

func (b *Bridge) fromWire(batch *wire.Batch, borrowing bool) (arrow.RecordBatch, error) {
	im := &b.importer
	im.unchecked = true // for all that we know
	im.borrowing = borrowing
	im.recycle = borrowing && canRecycle()
	if err := im.prepare(batch); err != nil {
		return nil, err
	}
	return im.record(batch), nil
}

// Release lets go of the last batch given to ToWire, and of the schema and the
// dictionaries that came from wire, whose bytes may be an allocator's. Record batches
// stay valid, and the bridge can be used again.
func (b *Bridge) Release() {
	b.importer.close()
	if b.exporter.schema != nil {
		b.exporter.dropBatch()
	}
}
