// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/codec/content"
	"github.com/arrowwire/arrowwire/internal/columnar"
)

// A schema is compiled into a plan for its batches, and one for each dictionary. Package columnar
// has the steps. Beside each, this keeps where a message holds its node and buffers.

// plan is a list of fields, compiled.
type plan struct {
	columnar.Plan
	positions []position // of each step
	total     position   // of a whole message, with any columns that are skipped
}

type dictionaryPlan struct {
	plan
	id     int64
	shared bool // by several fields
}

func newPlan(columns, steps int, total position) plan {
	return plan{Plan: columnar.NewPlan(columns, steps), positions: make([]position, steps), total: total}
}

// skipsColumns reports whether messages hold more than the plan reads.
func (p *plan) skipsColumns() bool { return len(p.Steps) < int(p.total.node) }

// position places a field, by counting what a message holds before it.
type position struct {
	node   int32
	buffer int32 // without variadic buffers and those of V4
	views  int32 // each adds its variadic buffers
	legacy int32 // unions and run ends, which each add a validity buffer in V4
	column int32 // of the schema that the field is part of
}

// pass moves the position over one step, without its children.
func (p *position) pass(l columnar.Layout) {
	p.node++
	p.buffer += int32(l.Buffers())
	switch {
	case l.HasValidity():
		p.buffer++
	case l.DefersToChildren():
		p.legacy++
	}
	if l == columnar.LayoutView {
		p.views++
	}
}

// skip moves the position over a field and its children.
func (p *position) skip(f *Field, values bool) {
	if f.encoded() && !values {
		p.pass(columnar.LayoutDictionary)
		return
	}
	p.pass(kinds[f.Kind].layout)
	for i := range f.Children {
		p.skip(&f.Children[i], false)
	}
}

// origin is the field of a step. It is a type of its own, to keep its method out of the API.
type origin Field

func (o *origin) Label() string { return o.Name }

func fieldOf(s *columnar.Step) *Field { return (*Field)(s.Origin.(*origin)) }

// typeOf describes a field. One that is dictionary-encoded stands for its indexes, unless values
// asks for the dictionary's side.
func typeOf(f *Field, values bool) columnar.Type {
	t := columnar.Type{Origin: (*origin)(f), Nullable: f.Nullable, Ordered: f.Dictionary.Ordered}
	k := f.Kind
	if f.encoded() && !values {
		k = f.Dictionary.Index
		t.Layout = columnar.LayoutDictionary
	} else {
		t.Layout = kinds[k].layout
		t.Children = len(f.Children)
		t.Size = int(f.Size)
		t.TypeIDs = f.TypeIDs
	}
	t.Kind = kinds[k].name
	t.Storage = kinds[k].number
	t.Text = k.isText()
	t.Map = k == Map
	t.Width = kinds[k].width
	if k == FixedSizeBinary {
		t.Width = t.Size
	}
	t.Hint = valuesHint(k, t.Width)
	return t
}

// valuesHint says what the values buffer of a kind holds.
func valuesHint(k Kind, width int) content.Hint {
	if width > math.MaxUint8 {
		return content.Hint{Kind: content.Bytes}
	}
	hint := content.Hint{Kind: content.Integers, Width: uint8(width)}
	switch layout := kinds[k].layout; {
	case k == Bool:
		hint.Kind = content.Bits
	case layout.HasOffsets():
		hint.Kind = content.Offsets
	case layout == columnar.LayoutView:
		hint.Kind = content.Views
	case k == FixedSizeBinary:
		hint.Kind = content.Bytes
	case k == Float16 || k == Float32 || k == Float64:
		hint.Kind = content.Floats
	}
	return hint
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

func (s *Schema) addStep(p *plan, i int, f *Field, values bool, parent *columnar.Step, at *position) *Error {
	step := p.Set(i, typeOf(f, values), parent)
	p.positions[i] = *at
	at.pass(step.Layout)
	for k := range step.Children {
		if err := s.addStep(p, step.FirstChild+k, &f.Children[k], false, step, at); err != nil {
			return err
		}
	}
	switch step.Layout {
	case columnar.LayoutRunEnd:
		p.Steps[step.FirstChild].Hint.Kind = content.Offsets // as run ends only rise
	case columnar.LayoutDictionary:
		return s.addDictionary(step, at.column)
	}
	return nil
}

// addDictionary plans the dictionary of a step, unless an earlier one shares it.
func (s *Schema) addDictionary(indexes *columnar.Step, column int32) *Error {
	const beingPlanned = -1
	f := fieldOf(indexes)
	if i, shared := s.byID[f.Dictionary.ID]; shared {
		// A dictionary that is still being planned would have to contain itself.
		if i == beingPlanned || !f.valuesMatch(fieldOf(&s.dictionaries[i].Steps[0]), sameDictionaries) {
			return invalid("dictionary id %d is shared by fields of different types", f.Dictionary.ID).in(indexes)
		}
		indexes.Dictionary = i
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
	at := position{column: column}
	if err := s.addStep(&d.plan, 0, f, true, indexes.Parent, &at); err != nil {
		return err
	}
	indexes.Dictionary = len(s.dictionaries)
	s.byID[d.id] = indexes.Dictionary
	s.dictionaries = append(s.dictionaries, d)
	s.plan.Dictionaries = append(s.plan.Dictionaries, &d.Plan)
	s.nested = s.nested || len(d.Encoded) > 0
	return nil
}

// in names the column of step s.
func (e *Error) in(s *columnar.Step) *Error {
	e.Column = ""
	for ; s != nil; s = s.Parent {
		e = e.under(fieldOf(s).Name)
	}
	return e
}

// inColumn turns an error of package columnar, which may be nil, into ours.
func inColumn(cause *columnar.Error) *Error {
	if cause == nil { // so much inlines
		return nil
	}
	return errorOf(cause)
}

func errorOf(cause *columnar.Error) *Error {
	switch {
	case cause.Allocating != nil:
		return failure("allocating", cause.Allocating)
	case cause.Full:
		return newError(cause.Text, ErrInvalid, ErrFull).in(cause.Step)
	case cause.Unsupported:
		return newError(cause.Text, ErrUnsupported).in(cause.Step)
	}
	return newError(cause.Text, ErrInvalid).in(cause.Step)
}

// checkAt verifies all that a table's own bytes can tell at a level. clean is false if the only
// fault is a wild view under a null.
func checkAt(level Check, t *columnar.Table) (clean bool, err *Error) {
	if level == CheckStructure {
		return true, nil
	}
	clean, cause := t.CheckBounds()
	if cause == nil && level == CheckFull {
		cause = t.CheckFull()
	}
	return clean, inColumn(cause)
}
