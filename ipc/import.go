// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/arrowwire/arrowwire/wire"
)

// importer turns wire's batches of one schema into arrow-go's, without a copy. Each
// batch goes through prepare, and then record. Only record is safe for concurrent use.
type importer struct {
	mapping *mapping
	last    *mapping         // outlasts close, as the next stream likely needs it
	schema  *arrow.Schema    // of the records
	types   []arrow.DataType // of the schema's editable columns, by slot

	recycle   bool // records go back to the mapping's pool
	unchecked bool // the batches' offsets may be wrong
	borrowing bool // their bytes may die with them

	dictionaries      []dictionary // in the mapping's order, from the first batch on
	ownedDictionaries bool         // one has had an owner
}

// dictionary is arrow-go's form of a dictionary, which batches share until it changes.
type dictionary struct {
	data       *array.Data
	generation uint64
	borrowed   bool // its bytes may have died with the last batch
}

// open readies a new or closed importer for batches of s.
func (im *importer) open(s *wire.Schema, shareSchema bool) error {
	m, err := cachedMapping(s, im.last)
	if err != nil {
		return err
	}
	var failure *wire.Error
	if shareSchema {
		im.schema, failure = m.sharedSchema()
	} else {
		im.schema, failure = m.copySchema()
	}
	if failure != nil {
		return failure
	}
	im.mapping = m
	im.last = m
	for _, i := range m.editable {
		im.types = appendTypes(im.types, im.schema.Field(i).Type)
	}
	return nil
}

// typeOf returns the type of n as the importer's schema has it.
func (im *importer) typeOf(n *typeNode) arrow.DataType {
	if n.slot == noSlot {
		return n.dataType
	}
	return im.types[n.slot]
}

// close lets go of the schema and the dictionaries. Records stay valid.
func (im *importer) close() {
	for i := range im.dictionaries {
		im.dictionaries[i].release()
	}
	im.dictionaries = im.dictionaries[:0]
	im.ownedDictionaries = false
	im.mapping = nil
	im.schema = nil
	clear(im.types)
	im.types = im.types[:0]
}

func (d *dictionary) release() {
	if d.data != nil {
		d.data.Release()
	}
	*d = dictionary{}
}

// prepare does all that can fail, and brings the dictionaries up to date.
func (im *importer) prepare(b *wire.Batch) *wire.Error {
	m := im.mapping
	m.needTrees()
	if len(m.dictionaries) == 0 && !im.unchecked {
		return nil
	}
	if len(im.dictionaries) < len(m.dictionaries) {
		im.dictionaries = resized(im.dictionaries, len(m.dictionaries))
	}
	for i := range m.batch.roots {
		n := &m.batch.roots[i]
		if !im.unchecked && n.dictionary == noDictionary && len(n.children) == 0 {
			continue
		}
		if err := im.prepareColumn(n, b.Column(i)); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) prepareColumn(n *typeNode, c wire.Column) *wire.Error {
	isBinary := n.offsetSize > 0 && len(n.children) == 0
	if im.unchecked && isBinary && lastOffset(c, n.offsetSize) > int64(len(c.Buffer(2))) {
		// arrow-go's constructors look at this one, and would panic.
		return invalid(c.Field().Name, errors.New("the last offset is beyond the data's length"))
	}
	for i := range n.children {
		if err := im.prepareColumn(&n.children[i], c.Child(i).Whole()); err != nil {
			return err
		}
	}
	if n.dictionary == noDictionary {
		return nil
	}
	return im.prepareDictionary(n.dictionary, c.Dictionary())
}

func lastOffset(c wire.Column, size int) int64 {
	switch {
	case c.Len() == 0:
		return 0
	case size == 4:
		return int64(wire.Offsets[int32](c)[c.Len()])
	}
	return wire.Offsets[int64](c)[c.Len()]
}

func (im *importer) prepareDictionary(i int, values wire.Column) *wire.Error {
	d := &im.dictionaries[i]
	if d.data != nil && !d.borrowed && d.generation == values.Generation() {
		return nil
	}
	tree := im.mapping.dictionaries[i]
	if err := im.prepareColumn(&tree.roots[0], values); err != nil {
		return err
	}
	d.release()
	d.data = im.dictionaryData(tree, values)
	d.generation = values.Generation()
	d.borrowed = im.borrowing && !im.mapping.isLasting(&tree.roots[0], values)
	if values.Owner() != nil {
		im.ownedDictionaries = true
	}
	return nil
}

// isLastingBatch reports whether all of b's bytes outlive it.
func (m *mapping) isLastingBatch(b *wire.Batch) bool {
	for i := range m.batch.roots {
		if !m.isLasting(&m.batch.roots[i], b.Column(i)) {
			return false
		}
	}
	return true
}

// isLasting reports whether c's bytes outlive its batch, and those of every dictionary in it.
func (m *mapping) isLasting(n *typeNode, c wire.Column) bool {
	if !c.Lasting() {
		return false
	}
	if n.dictionary != noDictionary {
		return m.isLasting(&m.dictionaries[n.dictionary].roots[0], c.Dictionary())
	}
	for i := range n.children {
		if !m.isLasting(&n.children[i], c.Child(i)) {
			return false
		}
	}
	return true
}

// dictionaryData returns the values with one reference.
func (im *importer) dictionaryData(tree *typeTree, values wire.Column) *array.Data {
	var s slab
	s.adopt(new(roomForOne))
	var needs slabNeeds
	needs.add(values)
	s.reserve(tree, needs)
	f := s.fill(values.Owner(), im, false)
	data := f.data(&tree.roots[0], values)
	data.Retain()
	f.finish(values.Owner())
	s.dropLease()
	return data
}

// record returns b as a record batch that has one reference, and keeps b's owner retained.
func (im *importer) record(b *wire.Batch) arrow.RecordBatch {
	m := im.mapping
	roots := m.batch.roots
	var needs slabNeeds
	for i := range roots {
		needs.add(b.Column(i))
	}
	var owner wire.Owner
	if len(roots) > 0 {
		owner = b.Column(0).Owner()
	}

	r := m.newRecord(im.recycle)
	r.reserve(&m.batch, needs)
	f := r.fill(owner, im, im.recycle)
	for i := range roots {
		n := &roots[i]
		data := f.data(n, b.Column(i))
		if n.arrayType != nil {
			n.arrayType.fill(r.arrays[i], data)
		} else {
			r.arrays[i] = array.MakeFromData(data)
		}
		if im.recycle && !n.staysWhole() {
			data.Retain() // to outlast the array, which recycling releases
		}
	}
	f.finish(owner)
	r.uncounted = r.lease == nil && !im.ownedDictionaries
	r.publish(im.schema, b)
	return r
}
