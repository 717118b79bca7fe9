// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// mapWriter copies each map's entries into kept slices, and writes them in the
// order of their keys, so that equal maps give equal bytes.
type mapWriter struct {
	typ          reflect.Type
	key, value   writer
	compare      func(a, b reflect.Value) int // nil if keys have no order
	keys, values reflect.Value
	iterator     reflect.MapIter
	order        []int
	items        []address
}

func (p *encodePlan) mapWriter(s *shape, c *column) (writer, *Error) {
	if c.field.Kind == wire.FixedSizeList {
		return nil, unsupported("%v does not convert to %s", s.typ, describe(c.field))
	}
	w := &mapWriter{typ: s.typ, compare: keyOrder(s.key), keys: newSlice(s.key.typ), values: newSlice(s.item.typ)}
	pair := c.children[0].children
	var err *Error
	if w.key, err = p.writer(s.key, pair[0]); err != nil {
		return nil, err
	}
	w.value, err = p.writer(s.item, pair[1])
	return w, err
}

// keyOrder returns how keys compare, if they do so just as their column's values.
func keyOrder(key *shape) func(a, b reflect.Value) int {
	switch {
	case key.form == stringForm && key.options.precision == 0:
		return func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) }
	case key.form == byteArrayForm:
		return func(a, b reflect.Value) int { return slices.Compare(a.Bytes(), b.Bytes()) }
	case key.form == boolForm:
		return func(a, b reflect.Value) int { return oneIf(a.Bool()) - oneIf(b.Bool()) }
	case key.form != numberForm && key.form != durationForm:
		return nil
	case familyOf(key.stored) == floatFamily:
		return func(a, b reflect.Value) int { return cmp.Compare(a.Float(), b.Float()) }
	case isUnsigned(key.stored):
		return func(a, b reflect.Value) int { return cmp.Compare(a.Uint(), b.Uint()) }
	}
	return func(a, b reflect.Value) int { return cmp.Compare(a.Int(), b.Int()) }
}

func (w *mapWriter) write(c *column, rows []address, offset uintptr) *Error {
	defer w.release()
	entries := c.children[0]
	for i, row := range rows {
		w.order = w.order[:0]
		if row != nil {
			w.load(pointerTo(w.typ, advance(row, offset)).Elem())
		}
		if err := c.appendLists([]int{len(w.order)}); err != nil {
			return err.at(i)
		}
		for block := range slices.Chunk(w.order, blockRows) {
			if err := w.key.write(entries.children[0], w.pick(w.keys, block), 0); err != nil {
				return err.at(i)
			}
			if err := w.value.write(entries.children[1], w.pick(w.values, block), 0); err != nil {
				return err.at(i)
			}
		}
		entries.addValid(len(w.order))
	}
	return nil
}

// load fills the keys, the values and their order.
func (w *mapWriter) load(m reflect.Value) {
	zeroSlice(w.keys, m.Len())
	zeroSlice(w.values, m.Len())
	w.iterator.Reset(m)
	for i := 0; w.iterator.Next(); i++ {
		w.keys.Index(i).SetIterKey(&w.iterator)
		w.values.Index(i).SetIterValue(&w.iterator)
		w.order = append(w.order, i)
	}
	if w.compare != nil {
		slices.SortFunc(w.order, func(a, b int) int { return w.compare(w.keys.Index(a), w.keys.Index(b)) })
	}
}

// pick returns the addresses of some of a slice's items.
func (w *mapWriter) pick(slice reflect.Value, positions []int) []address {
	all, items := stridedOfSlice(slice), resize(&w.items, len(positions))
	for i, position := range positions {
		items[i] = all.address(position)
	}
	return items
}

// release lets go of the caller's memory.
func (w *mapWriter) release() {
	w.iterator.Reset(reflect.Value{})
	w.keys.Clear()
	w.values.Clear()
	clear(w.items[:cap(w.items)])
}
