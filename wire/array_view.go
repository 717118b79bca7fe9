// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// A view of a string or binary value:
//
//	size ≤ 12:  size (int32)   the bytes, padded with zeros
//	size > 12:  size (int32)   first 4 bytes   buffer (int32)   offset (int32)

const inlineSize = 12

type viewEntry = [viewSize]byte

// viewAt returns the view in slot i of the values buffer.
func (a *array) viewAt(i int) *viewEntry { return (*viewEntry)(a.values[i*viewSize:]) }

func viewedSize(v *viewEntry) uint32 { return le.Uint32(v[:]) }

// viewedPlace returns where the value of a view lies, if that is not inline.
func viewedPlace(v *viewEntry) (buffer, start int) {
	return int(le.Uint32(v[8:])), int(le.Uint32(v[12:]))
}

// placeView is the reverse of viewedPlace.
func placeView(v *viewEntry, buffer, start int) {
	le.PutUint64(v[8:], uint64(buffer)|uint64(start)<<32)
}

// viewed returns the bytes that a view stands for, if it is in range.
func (a *array) viewed(v *viewEntry) ([]byte, bool) {
	size := viewedSize(v)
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

// putView makes v the view of a value that is inline, or else lies at start in
// the first variadic buffer.
func putView[T string | []byte](v *viewEntry, value T, start int) {
	*v = viewEntry{}
	le.PutUint32(v[:], uint32(len(value)))
	copy(v[4:], value)
	if len(value) > inlineSize {
		placeView(v, 0, start)
	}
}

// clearNullViews empties the views under nulls, which may hold anything, so
// that following one is safe. The table must own its bytes.
func (t *table) clearNullViews() {
	for _, i := range t.plan.bounded {
		if a := &t.arrays[i]; a.step.layout == layoutView {
			for row := range a.length {
				if a.column().IsNull(row) {
					*a.viewAt(row) = viewEntry{}
				}
			}
		}
	}
}
