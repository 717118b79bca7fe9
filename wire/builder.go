// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Builder makes batches from Go slices. A column keeps what it was last given,
// so a dictionary is set once, and a batch that is built again costs no
// allocation. A Builder is not safe for concurrent use.
type Builder struct {
	schema *Schema
	tables []*builderTable // one for each dictionary, then the batch's
	batch  Batch

	growing  bool // the caller has promised that dictionaries only grow
	versions columnar.Versions
}

type builderTable struct {
	columnar.Table
	dictionaryHistory
	slots []builderSlot // one for each array
	masks bool          // SetValid has been called since the last Clear
}

// builderSlot is what a builder keeps beside an array.
type builderSlot struct {
	err         *Error // from the last setter of values
	validRows   int    // that SetValid was given, or 0
	countsNulls bool   // for each batch, as SetBuffers was given -1
	source      slotSource

	validity []byte
	own      ownBuffers // for setters that must convert, and for misaligned buffers
	variadic [][]byte
	given    *[2][]byte  // the caller's values and data, if those are misaligned
	masked   *maskedText // once a null has hidden text
}

// slotSource says where an array's values come from.
type slotSource uint8

const (
	converted  slotSource = iota // or there are none
	copiedText                   // in own, or in masked if nulls hide some
	borrowed                     // the array points into the caller's slices
	misaligned                   // the caller's slices, which each batch copies to own
)

// ownBuffers is memory of the builder's for an array's values and data.
type ownBuffers struct{ values, data []byte }

// NewBuilder returns a builder whose columns have no rows.
func NewBuilder(s *Schema) *Builder {
	b := new(Builder)
	b.Reset(s)
	return b
}

// Reset empties every column, and lets go of the caller's slices. It keeps the
// builder's own memory, unless s is nil, and also readies a zero Builder.
func (b *Builder) Reset(s *Schema) {
	if s == nil {
		*b = Builder{}
		return
	}
	s.needPlan()
	n := len(s.dictionaries)
	b.schema = s
	b.growing = false
	b.tables = slices.Grow(b.tables[:0], n+1)[:n+1]
	for i := range b.tables {
		if b.tables[i] == nil {
			b.tables[i] = &builderTable{Table: columnar.Table{Built: true}}
		}
		p := &s.plan.Plan
		if i < n {
			p = &s.dictionaries[i].Plan
		}
		t := b.tables[i]
		t.Use(p)
		t.ClearVersion()
		t.slots = slices.Grow(t.slots[:0], len(p.Steps))[:len(p.Steps)]
		for _, k := range p.Encoded {
			t.Arrays[k].Dictionary = &b.tables[p.Steps[k].Dictionary].Table
		}
	}
	b.Clear()
}

// Clear empties every column, dictionaries included, and lets go of the caller's slices.
// Unlike Reset, it keeps the promise of [Builder.PromiseGrowingDictionaries].
func (b *Builder) Clear() {
	b.batch.metadata = nil
	for _, t := range b.tables {
		t.Clear()
		t.touched = true
		t.masks = false
		for k := range t.slots {
			slot := &t.slots[k]
			slot.err = nil
			slot.validRows = 0
			slot.countsNulls = false
			if slot.source == misaligned {
				slot.own = ownBuffers{} // or an idle adapter would hold a copy of its last batch
			}
			slot.setSource(converted)
			clear(slot.variadic)
		}
	}
}

func (s *builderSlot) setSource(source slotSource) {
	if s.source == misaligned {
		*s.given = [2][]byte{}
	}
	s.source = source
}

// Schema returns the schema of the batches, or nil for a zero Builder.
func (b *Builder) Schema() *Schema { return b.schema }

// Column returns the setters of column i, which are valid until a Reset.
func (b *Builder) Column(i int) ColumnBuilder {
	t := b.tables[len(b.tables)-1]
	return ColumnBuilder{b: b, t: t, a: &t.Arrays[:t.Plan.Columns][i], slot: &t.slots[i]}
}

// SetMetadata sets the metadata of the batches to come, without a copy.
func (b *Builder) SetMetadata(metadata []KeyValue) { b.batch.metadata = metadata }

// Batch verifies the columns against the schema and the number of rows, and
// returns them as a batch. That is valid until the builder's next call, and
// while the slices that it was given stay as they are. Above [CheckStructure], a
// column that is not nullable must have no nulls, a decimal needs a precision, and
// a map's entries and keys must not be nullable.
func (b *Builder) Batch(rows int, level Check) (*Batch, error) {
	last := b.tables[len(b.tables)-1]
	if rows < 0 {
		return nil, invalid("batch has %d rows", rows)
	}
	for _, t := range b.tables[:len(b.tables)-1] {
		if err := b.checkDictionary(t, level); err != nil {
			return nil, err
		}
	}
	if err := last.complete(rows); err != nil {
		return nil, err
	}
	if level != CheckStructure {
		if err := last.checkContents(level); err != nil {
			return nil, err
		}
		if err := last.checkNullable(); err != nil {
			return nil, err
		}
	}
	b.batch.set(b.schema, &last.Table, rows)
	return &b.batch, nil
}

// complete makes the arrays what a batch shows, and verifies their lengths and sizes.
func (t *builderTable) complete(rows int) *Error {
	for i := range t.Arrays {
		a, slot := &t.Arrays[i], &t.slots[i]
		if slot.countsNulls {
			a.Nulls = -1
		}
		if slot.source == misaligned {
			slot.realign(a)
		}
		s, end := a.Step, uint64(a.Offset)+uint64(a.Length)
		masked := slot.validRows != 0
		switch {
		case slot.err != nil:
			return slot.err
		case a.Length < 0 || a.Offset < 0 || end > s.MaxRows || a.Nulls > a.Length && !masked:
			return invalid("impossible length %d, offset %d or null count %d", a.Length, a.Offset, a.Nulls).in(s)
		case masked && slot.validRows != a.Length:
			return invalid("column has %d rows, and validity for %d", a.Length, slot.validRows).in(s)
		case masked && a.Offset != 0:
			return invalid("SetValid cannot follow SetBuffers with an offset; give that the bitmap").in(s)
		case masked && a.Nulls > 0 && !s.HasValidity && s.Layout != columnar.LayoutNull:
			return invalid("%v column has no nulls of its own; set those of its children", s.Kind).in(s)
		case s.Layout == columnar.LayoutNull:
			a.Nulls = a.Length
			continue
		case !s.HasValidity || a.Length == 0 || a.Nulls < 0 && len(a.Validity) == 0:
			a.Nulls = 0
		}
		if a.Length > 0 && !a.Fits(s, end) {
			return inColumn(a.ExplainShort())
		}
		if a.Nulls < 0 {
			a.Nulls = a.Length - bitmap.Count(a.Validity, a.Offset, a.Length)
		}
	}
	if err := t.CheckShape(int64(rows)); err != nil {
		return inColumn(err)
	}
	if t.masks && (t.touched || t.borrows()) {
		t.hideText()
	}
	return nil
}

// realign points a at aligned copies of the caller's buffers, as they are now.
func (s *builderSlot) realign(a *columnar.Array) {
	s.own.values = resize(s.own.values, len(s.given[0]))
	mem.Copy(s.own.values, s.given[0])
	a.Values = s.own.values
	if a.Step.DataWidth != 0 {
		s.own.data = resize(s.own.data, len(s.given[1]))
		mem.Copy(s.own.data, s.given[1])
		a.Data = s.own.data
	}
}

func (t *builderTable) checkNullable() *Error {
	for i := range t.Plan.Columns {
		if a := &t.Arrays[i]; a.Nulls > 0 && !a.Step.Nullable && a.Step.Layout != columnar.LayoutNull {
			return invalid("column is not nullable, and has %d nulls", a.Nulls).in(a.Step)
		}
	}
	return nil
}

// checkContents verifies what a level above CheckStructure adds.
func (t *builderTable) checkContents(level Check) *Error {
	for i := range t.Plan.Steps {
		if err := fieldOf(&t.Plan.Steps[i]).checkPortable(); err != nil {
			return err.in(&t.Plan.Steps[i])
		}
	}
	if _, err := checkAt(level, &t.Table); err != nil {
		return err
	}
	for _, i := range t.Plan.Encoded {
		if err := t.Arrays[i].CheckIndexes(); err != nil {
			return inColumn(err)
		}
	}
	return nil
}
