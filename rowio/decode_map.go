// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"fmt"
	"reflect"

	"github.com/arrowwire/arrowwire/wire"
)

// This file reads Go maps, from a map column or from a list of keys and values.

// mapReader reads each row's keys and values into kept slices, a block at a time,
// and copies them into a new map.
type mapReader struct {
	spans        []span
	typ          reflect.Type
	memory       *memory
	slotSize     uintptr
	key, value   *columnReader
	keys, values reflect.Value
}

func (p *decodePlan) mapReader(s *shape, f *wire.Field, at position) (reader, *Error) {
	r := &mapReader{typ: s.typ, memory: p.memory.use(), slotSize: slotSize(s.typ)}
	r.keys = newSlice(s.key.typ)
	r.values = newSlice(s.item.typ)
	p.holders = append(p.holders, r)
	pair := f.Children[0].Children
	var err *Error
	r.key, err = p.columnReader(s.key, &pair[0], at)
	if err != nil {
		return nil, err
	}
	r.value, err = p.columnReader(s.item, &pair[1], at)
	return r, err
}

func (r *mapReader) clear() {
	r.keys.Clear()
	r.values.Clear()
}

// measure charges each map by its own size, so offsets that are out of order gain nothing.
func (r *mapReader) measure(c wire.Column, from, to int) *Error {
	if err := r.memory.charge(int64(to-from), mapHeaderSize); err != nil {
		return err
	}
	for row := from; row < to; row++ {
		for s := range itemsOf(c, row, row+1) {
			if err := r.memory.charge(slotsFor(s.Len()), r.slotSize); err != nil {
				return err
			}
		}
	}
	entries := c.Child(0)
	for s := range itemsOf(c, from, to) {
		if err := r.key.measure(entries.Child(0), s.From, s.To); err != nil {
			return err
		}
		if err := r.value.measure(entries.Child(1), s.From, s.To); err != nil {
			return err
		}
	}
	return nil
}

func (r *mapReader) read(c wire.Column, rows []int, dst strided) *Error {
	spans, err := spansOf(&r.spans, c, rows)
	if err != nil {
		return err
	}
	for i, s := range spans {
		if rows[i] == absent {
			continue
		}
		m := reflect.MakeMapWithSize(r.typ, s.Len())
		for from := s.From; from < s.To; from += min(blockRows, s.To-from) {
			if err := r.insert(m, c.Child(0), from, min(blockRows, s.To-from)); err != nil {
				return err.at(i)
			}
		}
		setMap(dst.address(i), m)
	}
	return nil
}

// insert adds n entries to m, from entry from on.
func (r *mapReader) insert(m reflect.Value, entries wire.Column, from, n int) *Error {
	zeroSlice(r.keys, n)
	zeroSlice(r.values, n)
	if entries.Slice(from, from+n).NullCount() > 0 {
		return invalid(0, "an entry is null, which %v cannot hold", r.typ)
	}
	if err := r.key.readRange(entries.Child(0), from, stridedOfSlice(r.keys)); err != nil {
		return err
	}
	if err := r.value.readRange(entries.Child(1), from, stridedOfSlice(r.values)); err != nil {
		return err
	}
	for i := range n {
		before := m.Len()
		m.SetMapIndex(r.keys.Index(i), r.values.Index(i))
		if m.Len() == before {
			return invalid(0, "the key %s comes twice, which %v cannot hold", quote(fmt.Sprint(r.keys.Index(i))), r.typ)
		}
	}
	return nil
}
