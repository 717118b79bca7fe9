// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package rowio

import (
	"slices"

	"github.com/arrowwire/arrowwire/wire"
)

// appendLists adds the offsets of lists of the given sizes, whose items are to follow.
func (c *column) appendLists(sizes []int) *Error {
	if c.field.Kind == wire.FixedSizeList {
		return nil
	}
	end, limit := c.children[0].rows, maxInteger(c.width, false)
	offsets := c.values.extend(len(sizes) * c.width)
	var viewSizes []byte
	if isListView(c.field.Kind) {
		viewSizes = c.data.extend(len(sizes) * c.width)
	}
	for i, size := range sizes {
		if size > limit-end {
			return errTooLarge(i, c.field, limit, "items")
		}
		end += size
		if viewSizes == nil {
			putInteger(offsets, c.width, i, end)
		} else {
			putInteger(offsets, c.width, i, end-size)
			putInteger(viewSizes, c.width, i, size)
		}
	}
	return nil
}

// listWriter writes slices and arrays as any kind of list.
type listWriter struct {
	shape    *shape
	item     writer
	verbatim bool // the items can be copied as they are

	sizes   []int
	items   []address // that wait for a whole block
	origins []int     // the row of each
}

func (p *encodePlan) listWriter(s *shape, c *column) (writer, *Error) {
	child := c.children[0]
	item, err := p.writer(s.item, child)
	return &listWriter{shape: s, item: item, verbatim: s.item.isVerbatim(child.field)}, err
}

// itemsOf returns where the items of a row start, which is not nil.
func (w *listWriter) itemsOf(row address, offset uintptr) address {
	if w.shape.isArray() {
		return advance(row, offset)
	}
	return fieldAt[sliceHeader](row, offset).items
}

// sizesOf returns how many items each row adds to the child.
func (w *listWriter) sizesOf(f *wire.Field, rows []address, offset uintptr) ([]int, *Error) {
	sizes := resize(&w.sizes, len(rows))
	isArray, arraySize := w.shape.isArray(), 0
	if isArray {
		arraySize = w.shape.typ.Len()
	}
	for i, row := range rows {
		switch {
		case row == nil:
			sizes[i] = int(f.Size)
		case isArray:
			sizes[i] = arraySize
		default:
			sizes[i] = fieldAt[sliceHeader](row, offset).length
		}
		if f.Kind == wire.FixedSizeList && sizes[i] != int(f.Size) {
			return nil, invalid(i, "a slice of %d does not fit %s", sizes[i], describe(f))
		}
	}
	return sizes, nil
}

func (w *listWriter) write(c *column, rows []address, offset uintptr) *Error {
	sizes, err := w.sizesOf(c.field, rows, offset)
	if err != nil {
		return err
	}
	if err := c.appendLists(sizes); err != nil {
		return err
	}
	child, itemSize := c.children[0], w.shape.item.typ.Size()
	// The null of a fixed-size list has items too, which are in no slice.
	if w.verbatim && (c.field.Kind != wire.FixedSizeList || !slices.Contains(rows, nil)) {
		w.copyItems(child, rows, offset, sizes)
		return nil
	}
	for i, row := range rows {
		var items strided // under a null, each is nil
		if row != nil {
			items = strided{first: w.itemsOf(row, offset), stride: itemSize}
		}
		for k := range sizes[i] {
			w.items = append(w.items, items.address(k))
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

func (w *listWriter) copyItems(child *column, rows []address, offset uintptr, sizes []int) {
	total := 0
	for _, size := range sizes {
		total += size
	}
	free := child.values.extend(total * child.width)
	for i, row := range rows {
		if row != nil {
			free = free[copy(free, bytesAt(w.itemsOf(row, offset), sizes[i]*child.width)):]
		}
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
