// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"slices"
	"strings"

	"github.com/arrowwire/arrowwire/internal/codec/content"
)

// plan is a list of fields compiled into one flat list of steps: the columns
// first, and each step's children side by side. Step i describes array i of a
// table.
type plan struct {
	steps   []step
	columns int
	total   position // of a whole message, with any columns that are skipped

	// The steps that need more than their buffers bound, depth first.
	parents []int32 // whose children's lengths or nulls have rules
	bounded []int32 // whose offsets, views, tags or run ends must be in range
	encoded []int32 // whose values are indexes into a dictionary
}

// skipsColumns reports whether messages hold more than the plan reads.
func (p *plan) skipsColumns() bool { return len(p.steps) < int(p.total.node) }

// position places a field, by counting what a message holds before it.
type position struct {
	node   int32
	buffer int32 // without variadic buffers and those of V4
	views  int32 // each adds its variadic buffers
	legacy int32 // unions and run ends, which each add a validity buffer in V4
	column int32 // of the schema that the field is part of
}

// step is what decoding needs to know of one field.
type step struct {
	position
	layout      layout
	kind        Kind // that of the indexes, for a dictionary
	number      number
	hasValidity bool
	buffers     uint8        // after validity: values, then data
	hint        content.Hint // of the values buffer, for a compressor

	// n rows need (n*valueBits + extraBits) / 8 bytes of values and n*dataWidth
	// bytes of data, which cannot overflow for n up to maxRows.
	valueBits, extraBits, dataWidth, maxRows uint64

	width      int
	place      int // among the plan's steps
	firstChild int
	children   int
	dictionary int        // index into Schema.dictionaries
	childOfTag *[256]int8 // of a union; noChild for a tag that it lacks
	field      *Field
	parent     *step
}

type dictionaryPlan struct {
	id     int64
	shared bool // by several fields
	plan
}

// describe fills in what follows from the field alone. A dictionary-encoded
// field stands for its indexes, unless values asks for the dictionary's side.
func (s *step) describe(f *Field, values bool) {
	s.field = f
	if f.encoded() && !values {
		s.kind = f.Dictionary.Index
		s.layout = layoutDictionary
	} else {
		s.kind = f.Kind
		s.layout = kinds[f.Kind].layout
		s.children = len(f.Children)
	}
	s.number = kinds[s.kind].number
	s.width = kinds[s.kind].width
	if s.kind == FixedSizeBinary {
		s.width = int(f.Size)
	}
	s.hasValidity = s.layout != layoutNull && !s.layout.defersToChildren()
	s.buffers = 1
	s.valueBits = 8 * uint64(s.width)
	switch s.layout {
	case layoutNull, layoutRunEnd, layoutFixedList, layoutStruct:
		s.buffers = 0
	case layoutBool:
		s.valueBits = 1
		s.extraBits = 7
	case layoutList:
		s.extraBits = s.valueBits
	case layoutBinary:
		s.buffers = 2
		s.extraBits = s.valueBits
	case layoutListView:
		s.buffers = 2
		s.dataWidth = uint64(s.width)
	case layoutDenseUnion:
		s.buffers = 2
		s.dataWidth = 4
	}
	s.maxRows = min(math.MaxInt-8, 1<<62/max(1, s.valueBits))
}

// valuesHint says what the step's values buffer holds.
func (s *step) valuesHint() content.Hint {
	if s.width > math.MaxUint8 {
		return content.Hint{Kind: content.Bytes}
	}
	hint := content.Hint{Kind: content.Integers, Width: uint8(s.width)}
	switch {
	case s.layout == layoutBool:
		hint.Kind = content.Bits
	case s.layout.hasOffsets() || s.holdsRunEnds():
		hint.Kind = content.Offsets
	case s.layout == layoutView:
		hint.Kind = content.Views
	case s.kind == FixedSizeBinary:
		hint.Kind = content.Bytes
	case s.number == floatNumber || s.kind == Float16:
		hint.Kind = content.Floats
	}
	return hint
}

func (s *step) holdsRunEnds() bool {
	return s.parent != nil && s.parent.layout == layoutRunEnd && s.field == &s.parent.field.Children[0]
}

// hasLegacyValidity reports whether V4 has a validity buffer where V5 has none.
func (s *step) hasLegacyValidity() bool { return s.layout.defersToChildren() }

// constrainsChildren reports whether the step has children that checkChildren
// has a rule for. Those of a list are bounded by its offsets instead.
func (s *step) constrainsChildren() bool {
	return s.children > 0 && (s.kind == Struct || s.kind == FixedSizeList || s.kind == Map || s.layout.defersToChildren())
}

// pass moves the position over one step, without its children.
func (p *position) pass(s *step) {
	p.node++
	p.buffer += int32(s.buffers)
	switch {
	case s.hasValidity:
		p.buffer++
	case s.hasLegacyValidity():
		p.legacy++
	}
	if s.layout == layoutView {
		p.views++
	}
}

// skip moves the position over a field and its children.
func (p *position) skip(f *Field, values bool) {
	var s step
	s.describe(f, values)
	p.pass(&s)
	for i := range s.children {
		p.skip(&f.Children[i], false)
	}
}

// compile plans s.fields, which are the chosen ones of the fields in a message,
// or all of them if chosen is nil.
func (s *Schema) compile(inMessage []Field, chosen []int) *Error {
	if err := checkHost(); err != nil {
		return err
	}
	starts := make([]position, len(inMessage)+1)
	for i := range inMessage {
		starts[i+1] = starts[i]
		starts[i+1].skip(&inMessage[i], false)
	}
	source := func(column int) int {
		if chosen == nil {
			return column
		}
		return chosen[column]
	}
	steps := 0
	for i := range s.fields {
		steps += int(starts[source(i)+1].node - starts[source(i)].node)
	}
	s.plan = newPlan(len(s.fields), steps, starts[len(inMessage)])
	for i := range s.fields {
		at := starts[source(i)]
		at.column = int32(i)
		if err := s.addStep(&s.plan, i, &s.fields[i], false, nil, &at); err != nil {
			return err
		}
	}
	return nil
}

// newPlan reserves every step, so that pointers to them stay good.
func newPlan(columns, steps int, total position) plan {
	return plan{steps: make([]step, columns, steps), columns: columns, total: total}
}

func (s *Schema) addStep(p *plan, i int, f *Field, values bool, parent *step, at *position) *Error {
	st := &p.steps[i]
	st.describe(f, values)
	st.position = *at
	st.place = i
	st.parent = parent
	st.hint = st.valuesHint()
	at.pass(st)

	switch st.layout {
	case layoutDictionary:
		p.encoded = append(p.encoded, int32(i))
		return s.addDictionary(st)
	case layoutBinary, layoutView, layoutList, layoutListView, layoutRunEnd:
		p.bounded = append(p.bounded, int32(i))
	case layoutSparseUnion, layoutDenseUnion:
		p.bounded = append(p.bounded, int32(i))
		st.childOfTag = childrenByTag(f.TypeIDs)
	}
	if st.constrainsChildren() {
		p.parents = append(p.parents, int32(i))
	}
	st.firstChild = len(p.steps)
	p.steps = p.steps[:len(p.steps)+st.children]
	for k := range st.children {
		if err := s.addStep(p, st.firstChild+k, &f.Children[k], false, st, at); err != nil {
			return err
		}
	}
	return nil
}

const noChild = -1

func childrenByTag(ids []int8) *[256]int8 {
	children := new([256]int8)
	for tag := range children {
		children[tag] = noChild
	}
	for child, tag := range ids {
		children[tag] = int8(child)
	}
	return children
}

// addDictionary plans the dictionary of a step, unless an earlier one shares it.
func (s *Schema) addDictionary(indexes *step) *Error {
	const beingPlanned = -1
	f := indexes.field
	if i, shared := s.byID[f.Dictionary.ID]; shared {
		// A dictionary that is still being planned would have to contain itself.
		if i == beingPlanned || !f.valuesMatch(s.dictionaries[i].steps[0].field, sameDictionaries) {
			return invalid("dictionary id %d is shared by fields of different types", f.Dictionary.ID).in(indexes)
		}
		indexes.dictionary = i
		s.dictionaries[i].shared = true
		return nil
	}
	if s.byID == nil {
		s.byID = make(map[int64]int)
	}
	s.byID[f.Dictionary.ID] = beingPlanned

	var total position
	total.skip(f, true)
	d := &dictionaryPlan{id: f.Dictionary.ID, plan: newPlan(1, int(total.node), total)}
	at := position{column: indexes.column}
	if err := s.addStep(&d.plan, 0, f, true, indexes.parent, &at); err != nil {
		return err
	}
	indexes.dictionary = len(s.dictionaries)
	s.byID[d.id] = indexes.dictionary
	s.dictionaries = append(s.dictionaries, d)
	s.nested = s.nested || len(d.encoded) > 0
	return nil
}

// in names the column of step s.
func (e *Error) in(s *step) *Error {
	var names []string
	for ; s != nil; s = s.parent {
		names = append(names, s.field.Name)
	}
	slices.Reverse(names)
	e.Column = strings.Clone(strings.Join(names, ".")) // one name alone would keep its schema alive
	return e
}

// indexCount returns how many values the step's dictionary indexes can tell apart.
func (s *step) indexCount() uint64 {
	if s.number == unsignedNumber && s.width < 8 {
		return 1 << (8 * s.width)
	}
	return min(uint64(largest(s.width))+1, math.MaxInt64)
}
