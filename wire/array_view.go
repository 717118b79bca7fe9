// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// A view of a string or binary value:
//
//	size ≤ 12:  size (int32)   the bytes, padded with zeros
//	size > 12:  size (int32)   first 4 bytes   buffer (int32)   offset (int32)

const inlineSize = 12

// viewAt returns the view in slot i of the values buffer.
func (a *array) viewAt(i int) *[viewSize]byte { return (*[viewSize]byte)(a.values[i*viewSize:]) }

// viewed returns the bytes that a view stands for, if it is in range.
func (a *array) viewed(v *[viewSize]byte) ([]byte, bool) {
	size := le.Uint32(v[:])
	if size <= inlineSize {
		return v[4 : 4+size : 4+size], true
	}
	buffer, start := le.Uint32(v[8:]), uint64(le.Uint32(v[12:]))
	end := start + uint64(size)
	if uint(buffer) >= uint(len(a.variadic)) || end > uint64(len(a.variadic[buffer])) || end >= 1<<31 {
		return nil, false
	}
	return a.variadic[buffer][start:end:end], true
}

// putView makes v the view of a value that is inline, or else lies at offset in
// the first variadic buffer.
func putView[T string | []byte](v *[viewSize]byte, value T, offset int) {
	*v = [viewSize]byte{}
	le.PutUint32(v[:], uint32(len(value)))
	if copy(v[4:], value); len(value) > inlineSize {
		le.PutUint32(v[8:], 0)
		le.PutUint32(v[12:], uint32(offset))
	}
}

// clearNullViews empties the views under nulls, which may hold anything, so
// that following one is safe. The table must own its bytes.
func (t *table) clearNullViews() {
	for _, i := range t.plan.bounded {
		if a := &t.arrays[i]; a.step.layout == layoutView {
			for row := range a.length {
				if a.column().IsNull(row) {
					*a.viewAt(row) = [viewSize]byte{}
				}
			}
		}
	}
}
