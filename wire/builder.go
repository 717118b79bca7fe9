// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/bitmap"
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
	versions versions
}

type builderTable struct {
	table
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
			b.tables[i] = &builderTable{table: table{built: true}}
		}
		p := &s.plan
		if i < n {
			p = &s.dictionaries[i].plan
		}
		t := b.tables[i]
		t.use(p)
		t.lineage = 0
		t.clones.forget()
		t.slots = slices.Grow(t.slots[:0], len(p.steps))[:len(p.steps)]
		for _, k := range p.encoded {
			t.arrays[k].dictionary = &b.tables[p.steps[k].dictionary].table
		}
	}
	b.Clear()
}

// Clear empties every column, dictionaries included, and lets go of the caller's slices.
// Unlike Reset, it keeps the promise of [Builder.PromiseGrowingDictionaries].
func (b *Builder) Clear() {
	b.batch.metadata = nil
	for _, t := range b.tables {
		t.empty()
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
	return ColumnBuilder{b: b, t: t, a: &t.arrays[:t.plan.columns][i], slot: &t.slots[i]}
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
	b.batch.set(b.schema, &last.table, rows)
	return &b.batch, nil
}

// complete makes the arrays what a batch shows, and verifies their lengths and sizes.
func (t *builderTable) complete(rows int) *Error {
	for i := range t.arrays {
		a, slot := &t.arrays[i], &t.slots[i]
		if slot.countsNulls {
			a.nulls = -1
		}
		if slot.source == misaligned {
			slot.realign(a)
		}
		s, end := a.step, uint64(a.offset)+uint64(a.length)
		masked := slot.validRows != 0
		switch {
		case slot.err != nil:
			return slot.err
		case a.length < 0 || a.offset < 0 || end > s.maxRows || a.nulls > a.length && !masked:
			return invalid("impossible length %d, offset %d or null count %d", a.length, a.offset, a.nulls).in(s)
		case masked && slot.validRows != a.length:
			return invalid("column has %d rows, and validity for %d", a.length, slot.validRows).in(s)
		case masked && a.offset != 0:
			return invalid("SetValid cannot follow SetBuffers with an offset; give that the bitmap").in(s)
		case masked && a.nulls > 0 && !s.hasValidity && s.layout != layoutNull:
			return invalid("%v column has no nulls of its own; set those of its children", s.kind).in(s)
		case s.layout == layoutNull:
			a.nulls = a.length
			continue
		case !s.hasValidity || a.length == 0 || a.nulls < 0 && len(a.validity) == 0:
			a.nulls = 0
		}
		if a.length > 0 && !a.fits(s, end) {
			return a.explainShort()
		}
		if a.nulls < 0 {
			a.nulls = a.length - bitmap.Count(a.validity, a.offset, a.length)
		}
	}
	if err := t.checkShape(int64(rows)); err != nil {
		return err
	}
	if t.masks && (t.touched || t.borrows()) {
		t.hideText()
	}
	return nil
}

// realign points a at aligned copies of the caller's buffers, as they are now.
func (s *builderSlot) realign(a *array) {
	s.own.values = resize(s.own.values, len(s.given[0]))
	mem.Copy(s.own.values, s.given[0])
	a.values = s.own.values
	if a.step.dataWidth != 0 {
		s.own.data = resize(s.own.data, len(s.given[1]))
		mem.Copy(s.own.data, s.given[1])
		a.data = s.own.data
	}
}

func (t *builderTable) checkNullable() *Error {
	for i := range t.plan.columns {
		if a := &t.arrays[i]; a.nulls > 0 && !a.step.field.Nullable && a.step.layout != layoutNull {
			return invalid("column is not nullable, and has %d nulls", a.nulls).in(a.step)
		}
	}
	return nil
}

// checkContents verifies what a level above CheckStructure adds.
func (t *builderTable) checkContents(level Check) *Error {
	for i := range t.plan.steps {
		if err := t.plan.steps[i].field.checkPortable(); err != nil {
			return err.in(&t.plan.steps[i])
		}
	}
	if _, err := t.checkValues(level); err != nil {
		return err
	}
	for _, i := range t.plan.encoded {
		if err := t.arrays[i].checkIndexes(); err != nil {
			return err
		}
	}
	return nil
}
