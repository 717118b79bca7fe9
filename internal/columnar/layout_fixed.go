// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"github.com/arrowwire/arrowwire/internal/bitmap"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// Fixed-width values lie side by side, and booleans are a bitmap. Every layout but nulls, unions
// and runs also starts with a validity bitmap, which may be absent if no row is null. A column
// of nulls has no buffer at all.
//
//	rows       7     null  9
//	validity   1     0     1          a bit each, from the lowest
//	values     7     any   9          Width bytes each
//
// There is nothing to follow, so the only check is that the buffers are long enough, and
// values compare as their bytes.

// IsBoolOfOnlyNulls reports whether the array is an all-null Bool that has its bitmap,
// but no values buffer. arrow-js writes it so, and arrow-go reads it.
func (a *Array) IsBoolOfOnlyNulls() bool {
	return a.Step.Layout == LayoutBool && a.Nulls == a.Length && len(a.Values) == 0 &&
		len(a.Validity) >= bitmap.Size(a.Offset+a.Length)
}

// appendEntries adds some entries of src, which have the given width, to b.
func (g *growingMemory) appendEntries(b *growingBuffer, src []byte, width int, rows rowSet) *Error {
	dst, err := g.reserve(b, rows.rows, width)
	if err == nil {
		gather(dst, src, width, rows)
	}
	return err
}

// shortCopy is the bytes that one instruction moves, and more than many a string has.
const shortCopy = 16

// gather fills dst with some entries of src.
func gather(dst, src []byte, width int, rows rowSet) {
	scattered := rows.scattered()
	switch {
	case scattered && width == 8:
		gatherEach(mem.Cast[uint64](dst), mem.Cast[uint64](src), rows)
	case scattered && width == 4:
		gatherEach(mem.Cast[uint32](dst), mem.Cast[uint32](src), rows)
	case scattered && width == 2:
		gatherEach(mem.Cast[uint16](dst), mem.Cast[uint16](src), rows)
	case scattered && width == 1:
		gatherEach(dst, src, rows)
	default:
		for _, e := range rows.extents {
			entries := src[e.From*width : e.To*width]
			if len(entries) <= shortCopy && len(dst) >= shortCopy && len(src)-e.From*width >= shortCopy {
				// This spares a call. Later extents overwrite the surplus, as they fill dst.
				*(*[shortCopy]byte)(dst) = [shortCopy]byte(entries[:shortCopy])
			} else {
				mem.Copy(dst, entries)
			}
			dst = dst[len(entries):]
		}
	}
}

// gatherEach spares a call of copy for each of many short extents.
func gatherEach[T mem.Scalar](dst, src []T, rows rowSet) {
	if rows.listed != nil {
		dst = dst[:len(rows.listed)]
		for i, row := range rows.listed {
			dst[i] = src[row]
		}
		return
	}
	at := 0
	for _, e := range rows.extents {
		for _, value := range src[e.From:e.To] {
			dst[at] = value
			at++
		}
	}
}

func (g *concatenation) appendValidity(to *growingArray, s *Step, c Column, rows rowSet) *Error {
	var validity []byte
	switch {
	case s.Layout == LayoutNull:
		to.nulls += rows.rows
		return nil
	case !s.HasValidity:
		return nil
	case c.a.Nulls > 0:
		validity = c.a.Validity
		g.bitmapBytes += int64(bitmap.Size(rows.rows))
	case len(to.validity.bytes) == 0:
		return nil
	}
	if total := to.length + rows.rows; s.valueBits == 0 && !g.affordsBitmap(total) {
		return unsupported("joining adds nulls to %d rows that have no data", total).in(s)
	}
	nulls, err := g.appendBits(&to.validity, to.length, validity, c.offset, rows)
	to.nulls += nulls
	return err
}

// affordsBitmap reports whether the bytes that have come are enough to justify a bitmap
// of n bits. Rows without buffers cost nothing to declare.
func (g *concatenation) affordsBitmap(n int) bool {
	missing := int64(bitmap.Size(n)) - trustedSize - g.bitmapBytes
	for i := 0; missing > 0 && i < len(g.arrays); i++ {
		missing -= int64(len(g.arrays[i].values.bytes))
	}
	return missing <= 0
}

// appendBits adds some bits of src, counted from offset, or ones if src is nil, after
// the first have bits of b. It returns how many were zeros. Spare bits are ones, so a
// last byte that others have seen changes only to take a zero, and b then moves first.
func (g *growingMemory) appendBits(b *growingBuffer, have int, src []byte, offset int, rows rowSet) (zeros int, err *Error) {
	size := bitmap.Size(have + rows.rows)
	seen := g.Allocator != nil && len(b.bytes) > 0 && b.epoch != g.Epoch
	spareBits := -have & 7
	if seen && src != nil && startsWithZero(src, offset, rows, spareBits) {
		if err := g.move(b, mem.Pad64(size)); err != nil {
			return 0, err
		}
	}
	added, err := g.reserve(b, size-len(b.bytes), 1)
	if err != nil {
		return 0, err
	}
	bitmap.Fill(added)
	if src == nil {
		return 0, nil
	}
	if rows.listed != nil {
		return bitmap.GatherZeros(b.bytes, have, src, offset, rows.listed), nil
	}
	for _, e := range rows.extents {
		if e.Len() > 1 {
			zeros += bitmap.CopyZeros(b.bytes, have, src, offset+e.From, e.Len())
		} else if !bitmap.Get(src, offset+e.From) {
			bitmap.Set(b.bytes, have, false)
			zeros++
		}
		have += e.Len()
	}
	return zeros, nil
}

// startsWithZero reports whether any of the first n selected bits is a zero.
func startsWithZero(src []byte, offset int, rows rowSet, n int) bool {
	for i := 0; n > 0 && i < len(rows.extents); i++ {
		e := rows.extents[i]
		bits := min(n, e.Len())
		if bitmap.Count(src, offset+e.From, bits) < bits {
			return true
		}
		n -= bits
	}
	return false
}

// addSlots adds the rows' entries of a buffer.
func (f *Flattener) addSlots(c Column, buffer []byte, width int, pad func(int) int) {
	size := c.n * width
	switch {
	case size == 0:
		f.addEmpty()
	case size == len(buffer):
		f.add(buffer, c.a.Step.Hint)
	default:
		f.add(buffer[c.offset*width:][:size], c.a.Step.Hint)
		f.declare(c, len(buffer), min(pad(size), len(buffer)-c.offset*width))
	}
}

func (f *Flattener) addBits(c Column, bits []byte, have int) {
	size := bitmap.Size(c.n)
	if bitmap.Clean(bits, c.offset, c.n) {
		f.add(bits[c.offset/8:][:size], bitsHint)
	} else {
		bitmap.Extract(f.rewrite(size, bitsHint), bits, c.offset, c.n)
	}
	f.declare(c, have, mem.Pad64(size))
}
