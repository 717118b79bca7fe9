// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"slices"

	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/wire"
)

// This file writes slices and arrays as any kind of list.

// appendLists adds the offsets of lists, whose items are to follow. Only their lengths count.
func (c *column) appendLists(lists []strided) *Error {
	if c.field.Kind == wire.FixedSizeList {
		return nil
	}
	end, limit := c.children[0].rows, columnar.LargestIndex(c.width, false)
	offsets := c.values.extend(len(lists) * c.width)
	var viewSizes []byte
	if isListView(c.field.Kind) {
		viewSizes = c.data.extend(len(lists) * c.width)
	}
	for i, list := range lists {
		size := list.length
		if size > limit-end {
			return errTooLarge(i, c.field, limit, "items")
		}
		end += size
		if viewSizes == nil {
			columnar.PutInteger(offsets, c.width, i, int64(end))
		} else {
			columnar.PutInteger(offsets, c.width, i, int64(end-size))
			columnar.PutInteger(viewSizes, c.width, i, int64(size))
		}
	}
	return nil
}

// listWriter writes slices and arrays as any kind of list.
type listWriter struct {
	shape    *shape
	item     writer
	verbatim bool // the items can be copied as they are

	lists   []strided // of the rows at hand
	items   []address // that wait for a whole block
	origins []int     // the row of each
}

func (p *encodePlan) listWriter(s *shape, c *column) (writer, *Error) {
	child := c.children[0]
	item, err := p.writer(s.item, child)
	return &listWriter{shape: s, item: item, verbatim: s.item.isVerbatim(child.field)}, err
}

// findLists sets each of lists to the items that a row adds to the child. Those of a null
// are nowhere, and only a fixed-size list has any.
func (w *listWriter) findLists(lists []strided, f *wire.Field, rows []address, offset uintptr) *Error {
	itemSize := w.shape.item.typ.Size()
	isArray, arraySize := w.shape.isArray(), 0
	if isArray {
		arraySize = w.shape.typ.Len()
	}
	for i, row := range rows {
		switch {
		case row.isNil():
			lists[i] = strided{length: int(f.Size)}
		case isArray:
			lists[i] = arrayAt(advance(row, offset), arraySize, itemSize)
		default:
			lists[i] = sliceAt(row, offset, itemSize)
		}
		if f.Kind == wire.FixedSizeList && lists[i].length != int(f.Size) {
			return invalid(i, "a slice of %d does not fit %s", lists[i].length, describe(f))
		}
	}
	return nil
}

func (w *listWriter) write(c *column, rows []address, offset uintptr) *Error {
	lists := resize(&w.lists, len(rows))
	defer clear(lists)
	if err := w.findLists(lists, c.field, rows, offset); err != nil {
		return err
	}
	if err := c.appendLists(lists); err != nil {
		return err
	}
	child := c.children[0]
	hasItemsOfNulls := c.field.Kind == wire.FixedSizeList && slices.ContainsFunc(rows, address.isNil)
	if w.verbatim && !hasItemsOfNulls {
		copyItems(child, lists)
		return nil
	}
	for i, list := range lists {
		for k := range list.length {
			w.items = append(w.items, list.address(k))
			w.origins = append(w.origins, i)
			if len(w.items) < blockRows {
				continue
			}
			if err := w.flush(child); err != nil {
				return err
			}
		}
	}
	return w.flush(child)
}

func copyItems(child *column, lists []strided) {
	total := 0
	for _, list := range lists {
		total += list.length
	}
	free := child.values.extend(total * child.width)
	for _, list := range lists {
		free = free[copy(free, list.bytes()):]
	}
	child.addValid(total)
}

// flush writes the items that wait.
func (w *listWriter) flush(child *column) *Error {
	items, origins := w.items, w.origins
	if len(items) == 0 {
		return nil
	}
	defer clear(items)
	w.items = items[:0]
	w.origins = origins[:0]
	if err := w.item.write(child, items, 0); err != nil {
		return err.at(origins[err.Row])
	}
	return nil
}
