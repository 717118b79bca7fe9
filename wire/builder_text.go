// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// Strings and byte slices are copied into the column's layout. A null may later be lifted, so
// that copy keeps every row. If nulls hide some text, a batch shows a second copy without it.

// SetStrings sets the rows to a copy of values. The column is a binary or string
// one of any layout, or holds fixed-width values of just their size.
func (c ColumnBuilder) SetStrings(values []string) { setText(c, values) }

// SetBytes is [ColumnBuilder.SetStrings] for byte slices.
func (c ColumnBuilder) SetBytes(values [][]byte) { setText(c, values) }

func setText[T string | []byte](c ColumnBuilder, values []T) {
	s := c.a.step
	var total int64
	suits := s.layout == layoutBinary || s.layout == layoutView || s.layout == layoutFixed
	for _, v := range values {
		total += int64(len(v))
		suits = suits && (s.layout != layoutFixed || len(v) == s.width)
	}
	c.begin(len(values))
	if !suits {
		c.refuse("strings or bytes that do not fit it")
		return
	}
	narrowOffsets := s.width != 8 && s.layout != layoutFixed
	if total > maxSize || narrowOffsets && total > math.MaxInt32 {
		c.slot.err = invalid("%v column cannot address %d bytes", s.kind, total).in(s)
		return
	}
	packText(&c.slot.own, s, values, int(total))
	c.slot.show(c.a, c.slot.own)
	c.slot.source = copiedText
}

// packText lays out values, of at most total bytes. An empty value of fixed width becomes zeros.
func packText[T string | []byte](to *ownBuffers, s *step, values []T, total int) {
	data := resize(to.data, total)[:0]
	switch s.layout {
	case layoutBinary:
		to.values = resize(to.values, (len(values)+1)*s.width)
		putInteger(to.values, s.width, 0, 0)
		for i, v := range values {
			data = append(data, v...)
			putInteger(to.values, s.width, i+1, int64(len(data)))
		}
	case layoutView:
		to.values = resize(to.values, len(values)*viewSize)
		for i, v := range values {
			putView((*viewEntry)(to.values[i*viewSize:]), v, len(data))
			if len(v) > inlineSize {
				data = append(data, v...)
			}
		}
	default:
		data = data[:total]
		mem.Clear(data)
		for i, v := range values {
			copy(data[i*s.width:], v)
		}
	}
	to.data = data
}

// show points a at what packText laid out.
func (s *builderSlot) show(a *array, text ownBuffers) {
	switch a.step.layout {
	case layoutBinary:
		a.values = text.values
		a.data = text.data
	case layoutView:
		s.variadic = append(s.variadic[:0], text.data)
		a.values = text.values
		a.variadic = s.variadic
	default:
		a.values = text.data
	}
}

// maskedText is an array's text without the rows that nulls hide.
type maskedText struct {
	rows [][]byte // empty, but while hideText has found some to hide
	ownBuffers
}

// hideText empties the copied text in and under the rows that SetValid made null. The table's
// shape has been verified.
func (t *builderTable) hideText() {
	for i := range t.slots {
		if slot := &t.slots[i]; slot.source == copiedText {
			slot.show(&t.arrays[i], slot.own)
		}
	}
	for i := range t.slots {
		c := t.arrays[i].column()
		mayHoldText := t.slots[i].source == copiedText || c.NumChildren() > 0
		for row := 0; mayHoldText && row < t.slots[i].validRows; row++ {
			if c.IsNull(row) {
				t.hideRows(c.Slice(row, row+1))
			}
		}
	}
	for i := range t.slots {
		slot, a := &t.slots[i], &t.arrays[i]
		if m := slot.masked; m != nil && len(m.rows) > 0 {
			packText(&m.ownBuffers, a.step, m.rows, len(slot.own.data))
			slot.show(a, m.ownBuffers)
			clear(m.rows)
			m.rows = m.rows[:0]
		}
	}
}

// hideRows hides the text of all rows of c. It does not follow layouts whose rows can share their
// values with other rows: dictionaries, list views, dense unions and runs.
func (t *builderTable) hideRows(c Column) {
	a := c.a
	switch slot := &t.slots[a.place]; {
	case slot.source == copiedText:
		for row := range c.n {
			if len(c.Bytes(row)) > 0 {
				slot.hide(a.column(), c.offset+row)
			}
		}
	case a.step.layout == layoutStruct || a.step.layout == layoutSparseUnion:
		for k := range a.children {
			t.hideRows(c.Child(k))
		}
	case a.step.layout == layoutFixedList:
		t.hideRows(c.fixedListExtent().of(&a.children[0]))
	case a.step.layout == layoutList:
		// Offsets that are out of range are for the checks and the writer to report.
		if items, err := c.offsetExtent(a.children[0].length); err == nil {
			t.hideRows(items.of(&a.children[0]))
		}
	}
}

// hide marks one row of all.
func (s *builderSlot) hide(all Column, row int) {
	if s.masked == nil {
		s.masked = new(maskedText)
	}
	m := s.masked
	if len(m.rows) == 0 {
		m.rows = slices.Grow(m.rows, all.n)
		for i := range all.n {
			m.rows = append(m.rows, all.Bytes(i))
		}
	}
	m.rows[row] = nil
}
