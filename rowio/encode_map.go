// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// This file writes maps in the order of their keys, so that equal maps give equal bytes.

// mapWriter copies each map's entries into kept slices, and writes them from there.
type mapWriter struct {
	typ          reflect.Type
	key, value   writer
	sorter       keySorter
	keys, values reflect.Value
	iterator     reflect.MapIter
	items        []address
}

func (p *encodePlan) mapWriter(s *shape, c *column) (writer, *Error) {
	if c.field.Kind == wire.FixedSizeList {
		return nil, unsupported("%v does not convert to %s", s.typ, describe(c.field))
	}
	w := &mapWriter{typ: s.typ, keys: newSlice(s.key.typ), values: newSlice(s.item.typ)}
	pair := c.children[0].children
	var keyErr, valueErr, sorterErr *Error
	w.key, keyErr = p.writer(s.key, pair[0])
	w.value, valueErr = p.writer(s.item, pair[1])
	w.sorter, sorterErr = p.keySorter(s.key, pair[0].field)
	return w, cmp.Or(keyErr, valueErr, sorterErr)
}

func (w *mapWriter) write(c *column, rows []address, offset uintptr) *Error {
	defer w.clear()
	for i, row := range rows {
		var m reflect.Value
		if !row.isNil() {
			m = pointerTo(w.typ, advance(row, offset)).Elem()
		}
		w.load(m)
		if err := w.writeLoaded(c); err != nil {
			return err.at(i)
		}
	}
	return nil
}

// load fills the keys and the values. m is the zero Value for a null.
func (w *mapWriter) load(m reflect.Value) {
	n := 0
	if m.IsValid() {
		n = m.Len()
	}
	zeroSlice(w.keys, n)
	zeroSlice(w.values, n)
	w.iterator.Reset(m)
	for i := 0; i < n && w.iterator.Next(); i++ {
		w.keys.Index(i).SetIterKey(&w.iterator)
		w.values.Index(i).SetIterValue(&w.iterator)
	}
}

func (w *mapWriter) writeLoaded(c *column) *Error {
	keys, values := stridedOfSlice(w.keys), stridedOfSlice(w.values)
	order, err := w.sorter.sort(keys)
	if err != nil {
		return err
	}
	if twin, found := w.sorter.findTwin(order); found {
		return invalid(noRow, "the key %s is stored just as another is", quote(fmt.Sprint(w.keys.Index(twin))))
	}
	if err := c.appendLists([]strided{keys}); err != nil {
		return err
	}
	entries := c.children[0]
	for block := range slices.Chunk(order, blockRows) {
		if err := w.key.write(entries.children[0], pick(&w.items, keys, block), 0); err != nil {
			return err
		}
		if err := w.value.write(entries.children[1], pick(&w.items, values, block), 0); err != nil {
			return err
		}
	}
	entries.addValid(len(order))
	return nil
}

// pick returns the addresses of some values, in a kept slice.
func pick(kept *[]address, values strided, positions []int) []address {
	items := resize(kept, len(positions))
	for i, position := range positions {
		items[i] = values.address(position)
	}
	return items
}

// clear lets go of the caller's memory.
func (w *mapWriter) clear() {
	w.load(reflect.Value{})
	clear(w.items[:cap(w.items)])
}

// sortedPairsWriter writes a []any of pairs to a map whose keys must be sorted. It refuses
// pairs that are out of order.
type sortedPairsWriter struct {
	pairs  writer
	sorter keySorter
	keys   []any
}

func (p *encodePlan) sortedPairsWriter(s *shape, c *column) (writer, *Error) {
	pairs, pairsErr := p.listWriter(s, c)
	sorter, sorterErr := p.keySorter(s.item, c.children[0].children[0].field)
	return &sortedPairsWriter{pairs: pairs, sorter: sorter}, cmp.Or(pairsErr, sorterErr)
}

func (w *sortedPairsWriter) write(c *column, rows []address, offset uintptr) *Error {
	for i, row := range rows {
		if row.isNil() {
			continue
		}
		if err := w.checkOrder(*fieldAt[[]any](row, offset)); err != nil {
			return err.at(i)
		}
	}
	return w.pairs.write(c, rows, offset)
}

func (w *sortedPairsWriter) checkOrder(pairs []any) *Error {
	keys := resize(&w.keys, len(pairs))
	defer clear(keys)
	for i := range pairs {
		pair, _ := pairs[i].([]any)
		if len(pair) != 2 {
			return invalid(noRow, "an entry of a sorted map must be a []any of its key and value")
		}
		keys[i] = pair[0]
	}
	order, err := w.sorter.sort(stridedOf(keys))
	if err == nil && !slices.IsSorted(order) {
		return invalid(noRow, "the column's keys must be sorted, and are not")
	}
	return err
}
