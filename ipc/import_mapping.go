// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/wire"
)

// mapping is one of wire's schemas in arrow-go's terms. Readers share it, and once
// it has its trees only its pool and its shared schema change.
type mapping struct {
	source     *wire.Schema
	model      *arrow.Schema // that no caller sees: readers get copies
	editable   []int         // the columns that each copy has its own types for
	extensions extensionLookups
	shared     atomic.Pointer[arrow.Schema] // the one copy for all readers that ask to share

	treesMade    sync.Once // sets the next three
	batch        typeTree
	dictionaries []*typeTree
	groups       []columnGroup

	spare sync.Pool // of blank *record, for importers that recycle
}

// typeTree describes the arrays of a batch or of a dictionary.
type typeTree struct {
	roots []typeNode
	nodes int // roots included
}

// typeNode describes one array.
type typeNode struct {
	dataType   arrow.DataType // the model's
	slot       int            // in the importer's types, or noSlot if dataType cannot be edited
	children   []typeNode
	arrayType  *arrayType // of a column whose array is made in place, or nil
	index      int        // in its tree, depth first
	dictionary int        // index into mapping.dictionaries, or noDictionary
	offsetSize int        // of a layout with n+1 offsets, or 0
}

const (
	noDictionary = -1
	noSlot       = -1
)

// staysWhole reports whether the column's array holds nothing but its Data, and so
// can be recycled without being released.
func (n *typeNode) staysWhole() bool { return n.arrayType != nil && !n.arrayType.nested }

// columnGroup lists the columns whose arrays share one allocation.
type columnGroup struct {
	arrayType *arrayType
	columns   []int
}

// mappings is sound to share: a mapping is made from its key alone, whose strings
// are its own, and from the registry, which is asked again on every use. No caller can
// reach its model.
var mappings cache.Cache[*wire.Schema, *mapping]

// cachedMapping tries last, which may be nil, and then the cache.
func cachedMapping(s *wire.Schema, last *mapping) (*mapping, error) {
	m := last
	if m == nil || m.source != s {
		m, _ = mappings.Get(s)
	}
	if m != nil && m.extensions.current() {
		return m, nil
	}
	m, err := newMapping(s)
	if err != nil {
		return nil, err
	}
	mappings.Put(s, m, s.Footprint()+mappingFootprint(s.Fields(), s.Metadata()))
	return m, nil
}

// mappingFootprint bounds what a mapping adds to its source: arrow-go's fields, types,
// name indexes and metadata, in the model and the shared copy, and the trees. An extension type is taken to keep its
// parameters twice.
func mappingFootprint(fields []wire.Field, metadata []wire.KeyValue) int {
	const perField, perEntry = 960, 96
	size := 0
	for _, kv := range metadata {
		size += perEntry + 3*(len(kv.Key)+len(kv.Value))
	}
	for i := range fields {
		size += perField + mappingFootprint(fields[i].Children, fields[i].Metadata)
	}
	return size
}

func newMapping(s *wire.Schema) (*mapping, error) {
	m := &mapping{source: s}
	var err *wire.Error
	m.model, err = importSchema(s, &m.extensions)
	if err != nil {
		return nil, err
	}
	for i := range m.model.NumFields() {
		if isEditable(m.model.Field(i)) {
			m.editable = append(m.editable, i)
		}
	}
	if m.extensions.asked() {
		m.treesMade.Do(func() { err = m.makeTrees() })
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// needTrees completes the mapping, which is put off until a batch needs it. Only an
// extension type can make that fail, and newMapping does not wait if there is one.
func (m *mapping) needTrees() {
	m.treesMade.Do(func() { _ = m.makeTrees() })
}

func (m *mapping) makeTrees() *wire.Error {
	maker := treeMaker{mapping: m}
	fields := m.source.Fields()
	m.batch.roots = make([]typeNode, len(fields))
	for i := range fields {
		n := &m.batch.roots[i]
		field := m.model.Field(i)
		maker.editable = isEditable(field)
		if !maker.column(n, &m.batch, field.Type, &fields[i]) {
			return invalid(fields[i].Name, errors.New("an extension type does not fit the column's storage"))
		}
		n.arrayType = arrayTypes[n.dataType.ID()]
		if n.arrayType != nil {
			m.addToGroup(n.arrayType, i)
		}
	}
	return nil
}

func (m *mapping) addToGroup(t *arrayType, column int) {
	i := slices.IndexFunc(m.groups, func(g columnGroup) bool { return g.arrayType == t })
	if i < 0 {
		i = len(m.groups)
		m.groups = append(m.groups, columnGroup{arrayType: t})
	}
	m.groups[i].columns = append(m.groups[i].columns, column)
}

// treeMaker fills nodes. Its methods report whether the type t has the layout of f.
// Only an extension type's own idea of its storage can differ, and arrow-go would
// then read out of bounds.
type treeMaker struct {
	mapping *mapping
	byID    map[int64]int // index into mapping.dictionaries

	editable bool // is the present column
	slots    int  // given out so far
}

func (tm *treeMaker) newNode(tree *typeTree, t arrow.DataType) typeNode {
	n := typeNode{dataType: t, slot: noSlot, index: tree.nodes, dictionary: noDictionary}
	tree.nodes++
	if tm.editable {
		n.slot = tm.slots
		tm.slots++
	}
	return n
}

func (tm *treeMaker) column(n *typeNode, tree *typeTree, t arrow.DataType, f *wire.Field) bool {
	if !isEncoded(f) {
		return tm.values(n, tree, t, f)
	}
	*n = tm.newNode(tree, t)
	encoded, ok := storageOf(t).(*arrow.DictionaryType)
	if !ok || kindOfType(encoded.IndexType) != f.Dictionary.Index {
		return false
	}
	if known, ok := tm.byID[f.Dictionary.ID]; ok {
		n.dictionary = known
		tm.slots += len(appendTypes(nil, encoded.ValueType)) // which get no nodes
		return true
	}
	if tm.byID == nil {
		tm.byID = make(map[int64]int)
	}
	n.dictionary = len(tm.mapping.dictionaries)
	tm.byID[f.Dictionary.ID] = n.dictionary
	values := &typeTree{roots: make([]typeNode, 1)}
	tm.mapping.dictionaries = append(tm.mapping.dictionaries, values)
	return tm.values(&values.roots[0], values, encoded.ValueType, f)
}

// values is column for f's values, which lie in the dictionary if it has one.
func (tm *treeMaker) values(n *typeNode, tree *typeTree, t arrow.DataType, f *wire.Field) bool {
	*n = tm.newNode(tree, t)
	t = storageOf(t)
	var described wire.Field
	describeType(&described, t)
	if described.Kind != f.Kind || described.Size != f.Size || !slices.Equal(described.TypeIDs, f.TypeIDs) {
		return false
	}
	switch f.Kind {
	case wire.Binary, wire.String, wire.List, wire.Map:
		n.offsetSize = 4
	case wire.LargeBinary, wire.LargeString, wire.LargeList:
		n.offsetSize = 8
	}
	nested, ok := t.(arrow.NestedType)
	if !ok {
		return true
	}
	children := nested.Fields()
	if len(children) != len(f.Children) {
		return false
	}
	n.children = make([]typeNode, len(children))
	for i := range children {
		if !tm.column(&n.children[i], tree, children[i].Type, &f.Children[i]) {
			return false
		}
	}
	return true
}
