// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/columnar"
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
	s := c.a.Step
	var total int64
	suits := s.Layout.HoldsBytes()
	for _, v := range values {
		total += int64(len(v))
		suits = suits && (s.Layout != columnar.LayoutFixed || len(v) == s.Width)
	}
	c.begin(len(values))
	if !suits {
		c.refuse("strings or bytes that do not fit it")
		return
	}
	narrowOffsets := s.Width != 8 && s.Layout != columnar.LayoutFixed
	if total > maxSize || narrowOffsets && total > math.MaxInt32 {
		c.slot.err = invalid("%v column cannot address %d bytes", s.Kind, total).in(s)
		return
	}
	packText(&c.slot.own, s, values, int(total))
	c.slot.show(c.a, c.slot.own)
	c.slot.source = copiedText
}

// packText lays out values, of at most total bytes. An empty value of fixed width becomes zeros.
func packText[T string | []byte](to *ownBuffers, s *columnar.Step, values []T, total int) {
	data := resize(to.data, total)[:0]
	switch s.Layout {
	case columnar.LayoutBinary:
		to.values = resize(to.values, (len(values)+1)*s.Width)
		columnar.PutInteger(to.values, s.Width, 0, 0)
		for i, v := range values {
			data = append(data, v...)
			columnar.PutInteger(to.values, s.Width, i+1, int64(len(data)))
		}
	case columnar.LayoutView:
		to.values = resize(to.values, len(values)*columnar.ViewSize)
		for i, v := range values {
			columnar.PutView(columnar.ViewAt(to.values, i), v, len(data))
			if len(v) > columnar.InlineSize {
				data = append(data, v...)
			}
		}
	default:
		data = data[:total]
		mem.Clear(data)
		for i, v := range values {
			copy(data[i*s.Width:], v)
		}
	}
	to.data = data
}

// show points a at what packText laid out.
func (s *builderSlot) show(a *columnar.Array, text ownBuffers) {
	switch a.Step.Layout {
	case columnar.LayoutBinary:
		a.Values = text.values
		a.Data = text.data
	case columnar.LayoutView:
		s.variadic = append(s.variadic[:0], text.data)
		a.Values = text.values
		a.Variadic = s.variadic
	default:
		a.Values = text.data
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
		slot, a := &t.slots[i], &t.Arrays[i]
		if slot.source != copiedText {
			continue
		}
		slot.show(a, slot.own)
		for row := range slot.validRows {
			if a.Column().IsNull(row) {
				t.hideRows(a.Rows(row, 1))
			}
		}
	}
	t.EachHidden(t.hideRows)
	for i := range t.slots {
		slot, a := &t.slots[i], &t.Arrays[i]
		if m := slot.masked; m != nil && len(m.rows) > 0 {
			packText(&m.ownBuffers, a.Step, m.rows, len(slot.own.data))
			slot.show(a, m.ownBuffers)
			clear(m.rows)
			m.rows = m.rows[:0]
		}
	}
}

// hideRows marks the rows of c, if they are copied text.
func (t *builderTable) hideRows(c columnar.Column) {
	all := c.Array().Column()
	slot := &t.slots[c.Array().Step.Place]
	if slot.source != copiedText || c.ByteSize() == 0 {
		return
	}
	if slot.masked == nil {
		slot.masked = new(maskedText)
	}
	m := slot.masked
	for row := len(m.rows); row < all.Len(); row++ {
		m.rows = append(m.rows, all.Bytes(row))
	}
	clear(m.rows[c.Offset():][:c.Len()])
}
