// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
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
}

type builderTable struct {
	table
	slots []builderSlot // one for each array
}

// builderSlot is what a builder keeps beside an array.
type builderSlot struct {
	err                    *Error // from the last setter of values
	validRows              int    // that SetValid was given, or 0
	validity, values, data []byte // for setters that must convert
	variadic               [][]byte
}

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
	b.schema, b.batch.metadata = s, nil
	b.tables = slices.Grow(b.tables[:0], n+1)[:n+1]
	for i := range b.tables {
		if b.tables[i] == nil {
			b.tables[i] = new(builderTable)
		}
		p := &s.plan
		if i < n {
			p = &s.dictionaries[i].plan
		}
		t := b.tables[i]
		t.use(p)
		t.empty()
		t.slots = slices.Grow(t.slots[:0], len(p.steps))[:len(p.steps)]
		for k := range t.slots {
			t.slots[k].err, t.slots[k].validRows = nil, 0
			clear(t.slots[k].variadic)
		}
		for _, k := range p.encoded {
			t.arrays[k].dictionary = &b.tables[p.steps[k].dictionary].table
		}
	}
}

// Schema returns the schema of the batches, or nil for a zero Builder.
func (b *Builder) Schema() *Schema { return b.schema }

// Column returns the setters of column i, which are valid until a Reset.
func (b *Builder) Column(i int) ColumnBuilder {
	t := b.tables[len(b.tables)-1]
	return ColumnBuilder{b, t, &t.arrays[:t.plan.columns][i], &t.slots[i]}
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
	for _, t := range b.tables {
		length := rows
		if t != last {
			length = t.arrays[0].length
		}
		if err := t.check(length, level); err != nil {
			return nil, err
		}
	}
	for i := 0; level != CheckStructure && i < last.plan.columns; i++ {
		if a := &last.arrays[i]; a.nulls > 0 && !a.step.field.Nullable && a.step.layout != layoutNull {
			return nil, invalid("column is not nullable, and has %d nulls", a.nulls).in(a.step)
		}
	}
	b.batch.set(b.schema, &last.table, rows)
	return &b.batch, nil
}

func (t *builderTable) check(rows int, level Check) *Error {
	for i := range t.arrays {
		a, slot := &t.arrays[i], &t.slots[i]
		s, end := a.step, uint64(a.offset)+uint64(a.length)
		switch {
		case slot.err != nil:
			return slot.err
		case a.length < 0 || a.offset < 0 || end > s.maxRows || a.nulls > a.length && slot.validRows == 0:
			return invalid("impossible length %d, offset %d or null count %d", a.length, a.offset, a.nulls).in(s)
		case slot.validRows != 0 && slot.validRows != a.length:
			return invalid("column has %d rows, and validity for %d", a.length, slot.validRows).in(s)
		case slot.validRows != 0 && a.offset != 0:
			return invalid("SetValid cannot follow SetBuffers with an offset; give that the bitmap").in(s)
		case slot.validRows != 0 && a.nulls > 0 && !s.hasValidity && s.layout != layoutNull:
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
	if err := t.checkShape(int64(rows)); err != nil || level == CheckStructure {
		return err
	}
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

// ColumnBuilder sets the rows of one field. A setter that does not suit the
// field makes [Builder.Batch] fail, until another replaces what it set.
type ColumnBuilder struct {
	b    *Builder
	t    *builderTable
	a    *array
	slot *builderSlot
}

// Child returns the setters of child i.
func (c ColumnBuilder) Child(i int) ColumnBuilder {
	return ColumnBuilder{c.b, c.t, &c.a.children[i], &c.t.slots[c.a.step.firstChild+i]}
}

// Dictionary returns the setters of a dictionary-encoded column's values. It
// panics on any other column.
func (c ColumnBuilder) Dictionary() ColumnBuilder {
	if c.a.dictionary == nil {
		panic(c.a.column().misuse("Dictionary"))
	}
	t := c.b.tables[c.a.step.dictionary]
	return ColumnBuilder{c.b, t, &t.arrays[0], &t.slots[0]}
}

// begin starts a setter of n rows, and reports whether it suits the field.
func (c ColumnBuilder) begin(n int, suits bool, given string) bool {
	a := c.a
	a.length, a.offset, a.values, a.data, a.variadic, c.slot.err = n, 0, nil, nil, nil, nil
	if c.slot.validRows == 0 {
		a.validity, a.nulls = nil, 0
	}
	if !suits {
		c.slot.err = invalid("%v column was given %s", a.step.kind, given).in(a.step)
	}
	return suits
}

// SetValues sets the rows to values, without a copy. T is as for [Values], so
// this also sets dictionary indexes and the tags of a sparse union.
func SetValues[T Number](c ColumnBuilder, values []T) {
	if c.begin(len(values), holds[T](c.a.step), "numbers of another type") {
		c.a.values = mem.Bytes(values)
	}
}

// SetOffsets sets the rows of a list or map to the n+1 offsets into its child,
// without a copy. T is int64 for a large list.
func SetOffsets[T int32 | int64](c ColumnBuilder, offsets []T) {
	suits := c.a.step.layout == layoutList && c.a.step.width == mem.SizeOf[T]()
	if c.begin(max(len(offsets)-1, 0), suits, "list offsets of another type") {
		c.a.values = mem.Bytes(offsets)
	}
}

// SetLen sets the number of rows of a null, struct, fixed-size list or run-end
// encoded column, whose values are all in its children.
func (c ColumnBuilder) SetLen(n int) { c.begin(n, c.a.step.buffers == 0, "only a length") }

// SetBools sets the rows of a Bool column to a copy of values.
func (c ColumnBuilder) SetBools(values []bool) {
	if c.begin(len(values), c.a.step.layout == layoutBool, "booleans") {
		c.slot.values = packBits(c.slot.values, values)
		c.a.values = c.slot.values
	}
}

// SetValid marks as null the rows for which valid is false, in this batch and
// later ones. After SetValid(nil), none is null.
func (c ColumnBuilder) SetValid(valid []bool) {
	c.slot.validRows, c.slot.validity = len(valid), packBits(c.slot.validity, valid)
	c.a.validity, c.a.nulls = c.slot.validity, len(valid)-bitmap.Count(c.slot.validity, 0, len(valid))
}

func packBits(dst []byte, values []bool) []byte {
	dst = resize(dst, bitmap.Size(len(values)))
	clear(dst)
	for i, v := range values {
		if v {
			dst[i>>3] |= 1 << (i & 7)
		}
	}
	return dst
}

// SetStrings sets the rows to a copy of values. The column is a binary or string
// one of any layout, or holds fixed-width values of just their size.
func (c ColumnBuilder) SetStrings(values []string) { setText(c, values) }

// SetBytes is [ColumnBuilder.SetStrings] for byte slices.
func (c ColumnBuilder) SetBytes(values [][]byte) { setText(c, values) }

func setText[T string | []byte](c ColumnBuilder, values []T) {
	s, slot := c.a.step, c.slot
	var total int64
	suits := s.layout == layoutBinary || s.layout == layoutView || s.layout == layoutFixed
	for _, v := range values {
		total += int64(len(v))
		suits = suits && (s.layout != layoutFixed || len(v) == s.width)
	}
	if !c.begin(len(values), suits, "strings or bytes that do not fit it") {
		return
	}
	if total > maxSize || total > math.MaxInt32 && s.width != 8 && s.layout != layoutFixed {
		slot.err = invalid("%v column cannot address %d bytes", s.kind, total).in(s)
		return
	}
	data := resize(slot.data, int(total))[:0]
	switch s.layout {
	case layoutBinary:
		slot.values = resize(slot.values, (len(values)+1)*s.width)
		putInteger(slot.values, s.width, 0, 0)
		for i, v := range values {
			data = append(data, v...)
			putInteger(slot.values, s.width, i+1, int64(len(data)))
		}
		c.a.values, c.a.data = slot.values, data
	case layoutView:
		slot.values = resize(slot.values, len(values)*viewSize)
		for i, v := range values {
			if putView((*[viewSize]byte)(slot.values[i*viewSize:]), v, len(data)); len(v) > inlineSize {
				data = append(data, v...)
			}
		}
		slot.variadic = append(slot.variadic[:0], data)
		c.a.values, c.a.variadic = slot.values, slot.variadic
	default:
		for _, v := range values {
			data = append(data, v...)
		}
		c.a.values = data
	}
	slot.data = data
}

// SetBuffers sets n rows of any kind from buffers in Arrow's own layout, without
// a copy. They are as [Column.Buffer] numbers them, with any that are left out
// empty, and hold offset rows before the first. nulls may be -1 to have them
// counted.
func (c ColumnBuilder) SetBuffers(n, offset, nulls int, buffers ...[]byte) {
	a, s := c.a, c.a.step
	c.slot.validRows = 0
	c.begin(n, true, "")
	a.offset, a.nulls = offset, nulls
	if s.hasValidity && len(buffers) > 0 {
		a.validity = buffers[0]
	}
	if s.buffers > 0 && len(buffers) > 1 {
		a.values = buffers[1]
	}
	if s.buffers > 1 && len(buffers) > 2 {
		a.data = buffers[2]
	} else if s.layout == layoutView && len(buffers) > 2 {
		clear(c.slot.variadic)
		c.slot.variadic = append(c.slot.variadic[:0], buffers[2:]...)
		a.variadic = c.slot.variadic
	}
}
