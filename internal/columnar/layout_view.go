// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

// The sizes of a [View], and of the longest value that lies within one.
const (
	ViewSize   = 16
	InlineSize = 12
)

// View stands for one string or binary value:
//
//	size ≤ 12:  size (int32)   the bytes, padded with zeros
//	size > 12:  size (int32)   first 4 bytes   buffer (int32)   offset (int32)
type View [ViewSize]byte

// ViewAt returns view i of a buffer of views.
func ViewAt(views []byte, i int) *View { return (*View)(views[i*ViewSize:]) }

// Size returns the length of the value.
func (v *View) Size() uint32 { return le.Uint32(v[:]) }

// Place returns where the value lies, if it is longer than [InlineSize].
func (v *View) Place() (buffer, start int) {
	return int(le.Uint32(v[8:])), int(le.Uint32(v[12:]))
}

func (v *View) setPlace(buffer, start int) {
	le.PutUint64(v[8:], uint64(buffer)|uint64(start)<<32)
}

// PutView makes v the view of a value. If that is longer than [InlineSize], the caller
// puts it at start in the first data buffer.
func PutView[T string | []byte](v *View, value T, start int) {
	*v = View{}
	le.PutUint32(v[:], uint32(len(value)))
	copy(v[4:], value)
	if len(value) > InlineSize {
		v.setPlace(0, start)
	}
}

// In returns the value of a view that [PutView] made, given the first data buffer.
func (v *View) In(data []byte) []byte {
	size := v.Size()
	if size <= InlineSize {
		return v[4 : 4+size]
	}
	_, start := v.Place()
	return data[start:][:size]
}
