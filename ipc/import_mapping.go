// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package ipc

import (
	"errors"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/arrowwire/arrowwire/internal/cache"
	"github.com/arrowwire/arrowwire/wire"
)

// plan is what building arrow-go's arrays needs to know of one schema. Readers
// share it, and once it has its shapes only its pool changes.
type plan struct {
	source   *wire.Schema
	schema   *arrow.Schema
	importer schemaImporter

	shaping      sync.Once // sets the next three
	batch        shape
	dictionaries []*shape
	classes      []classColumns
	spare        sync.Pool // of *record, for readers that reuse
}

// shape describes the arrays of a batch or of a dictionary.
type shape struct {
	roots    []node
	cells    int // one for each node
	children int // nodes that are not roots
}

type node struct {
	dataType   arrow.DataType
	children   []node
	class      *class // of a column whose array comes from a slab
	cell       int    // its place in a slab
	dictionary int    // index into plan.dictionaries, or -1
	offsetSize int    // of a layout with n+1 offsets, or 0
}

// classColumns lists the columns whose arrays share one slab.
type classColumns struct {
	class   *class
	columns []int
}

var plans cache.Cache[*wire.Schema, *plan]

// planFor returns a shared plan, unless a private one is asked for. It tries last,
// which may be nil, and then the cache.
func planFor(s *wire.Schema, last *plan, private bool) (*plan, error) {
	p := last
	if p == nil || p.source != s {
		p, _ = plans.Get(s)
	}
	if p != nil && !private && p.importer.current() {
		return p, nil
	}
	p = &plan{source: s}
	var err *wire.Error
	// Only an extension type can make the shapes fail.
	if p.schema, err = p.importer.schema(s); err == nil && p.importer.extensions != nil {
		err = p.needShapes()
	}
	if err != nil {
		return nil, err
	}
	if !private {
		plans.Put(s, p, 2*s.Footprint())
	}
	return p, nil
}

// needShapes completes the plan, which is put off until a batch needs it.
func (p *plan) needShapes() (err *wire.Error) {
	p.shaping.Do(func() {
		c, fields := planner{plan: p}, p.source.Fields()
		p.batch.roots = make([]node, len(fields))
		for i := range fields {
			n := &p.batch.roots[i]
			if !c.node(n, &p.batch, p.schema.Field(i).Type, &fields[i], false) {
				err = invalid(fields[i].Name, errors.New("an extension type does not fit the column's storage"))
				return
			}
			if n.class = classes[n.dataType.ID()]; n.class != nil {
				p.addToClass(n.class, i)
			}
		}
	})
	return err
}

func (p *plan) addToClass(c *class, column int) {
	i := slices.IndexFunc(p.classes, func(g classColumns) bool { return g.class == c })
	if i < 0 {
		i, p.classes = len(p.classes), append(p.classes, classColumns{class: c})
	}
	p.classes[i].columns = append(p.classes[i].columns, column)
}

type planner struct {
	*plan
	byID map[int64]int
}

// node reports whether t has the layout of f. Only an extension type's own idea
// of its storage can differ, and arrow-go would then read out of bounds.
func (c *planner) node(n *node, in *shape, t arrow.DataType, f *wire.Field, values bool) bool {
	*n = node{dataType: t, cell: in.cells, dictionary: -1}
	in.cells++
	t = storageOf(t)
	if f.Dictionary.Index != 0 && !values {
		encoded, ok := t.(*arrow.DictionaryType)
		return ok && kindOfType(encoded.IndexType) == f.Dictionary.Index && c.dictionary(n, encoded.ValueType, f)
	}
	var described wire.Field
	if describeType(&described, t); described.Kind != f.Kind || described.Size != f.Size || !slices.Equal(described.TypeIDs, f.TypeIDs) {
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
	n.children = make([]node, len(children))
	in.children += len(children)
	for i := 0; ok && i < len(children) && i < len(f.Children); i++ {
		ok = c.node(&n.children[i], in, children[i].Type, &f.Children[i], false)
	}
	return ok && len(children) == len(f.Children)
}

func (c *planner) dictionary(n *node, values arrow.DataType, f *wire.Field) bool {
	var known bool
	if n.dictionary, known = c.byID[f.Dictionary.ID]; known {
		return true
	}
	if c.byID == nil {
		c.byID = make(map[int64]int)
	}
	s := &shape{roots: make([]node, 1)}
	n.dictionary, c.byID[f.Dictionary.ID] = len(c.dictionaries), len(c.dictionaries)
	c.dictionaries = append(c.dictionaries, s)
	return c.node(&s.roots[0], s, values, f, true)
}
