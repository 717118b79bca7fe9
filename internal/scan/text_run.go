// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"math"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// TextRun is the text of consecutive views that lies in one buffer, with each value starting
// where the one before it ends. Inline views and nulls may come between them. A slice of views
// is mostly a few such runs, and can then be written without the text of other rows and without
// a copy of its own.
type TextRun struct {
	Buffer uint64 // the number of the buffer, below 1<<32
	End    uint64 // of the text so far. It may be out of range, and then so is a view
	// Shift is added to the place of each view that has text, which is its second word: the
	// buffer, and above that the offset.
	Shift uint64
}

// viewsInGroup is as many as a byte of a bitmap covers.
const viewsInGroup = viewGroup / viewSize

// Follow extends the run by the first views of src, and returns how many those are. It copies
// them to dst with their places shifted, and with zeros for nulls. Both are aligned to 8. validity
// is nil, or has the bit of the first view at firstBit.
func (r *TextRun) Follow(dst, src, validity []byte, firstBit int) int {
	n, row := len(src)/viewSize, 0
	for row < n {
		bit := firstBit + row
		valid, stride := allValid[:], 0
		if validity != nil {
			valid, stride = validity[bit>>3:], 1
		}
		to, from := dst[row*viewSize:], src[row*viewSize:]
		if useAVX2 && bit&7 == 0 {
			if followed := r.followGroups(to, from, valid, stride); followed > 0 {
				row += followed
				continue
			}
		}
		count := min(n-row, viewsInGroup-bit&7)
		followed := r.followGo(to, from[:count*viewSize], valid[0]>>(bit&7))
		row += followed
		if followed < count {
			break
		}
	}
	return row
}

var allValid = [1]byte{0xFF}

// followGroups takes whole groups, and at most a piece. Group i has its bits in valid[i*stride].
// It is not inlined, so that the runtime can interrupt Follow at its start.
//
//go:noinline
func (r *TextRun) followGroups(dst, src, valid []byte, stride int) int {
	groups := min(len(src), mem.Piece/2) / viewGroup
	size := groups * viewGroup
	if !suitsKernel(2*size, 2*viewGroup) || r.End > math.MaxInt32 {
		return 0
	}
	valid = valid[:(groups-1)*stride+1]
	groups, r.End = followAVX2(dst[:size], src[:size], valid, stride, r.Buffer, r.End, r.Shift)
	return groups * viewsInGroup
}

// followGo takes a group at most. It masks where it would otherwise branch, as nulls and inline
// values fall at random.
func (r *TextRun) followGo(dst, src []byte, valid byte) int {
	in := mem.Cast[uint64](src)
	out := mem.Cast[uint64](dst)[:len(in)]
	buffer, end, shift := r.Buffer, r.End, r.Shift
	i := 0
	for ; i < len(in)-1; i += 2 {
		keep := -uint64(valid & 1)
		valid >>= 1
		head, place := in[i]&keep, in[i+1]&keep
		size := uint64(uint32(head))
		long := longMask(size)
		if (place^(end<<32|buffer))&long != 0 {
			break
		}
		end += size & long
		out[i] = head
		out[i+1] = place + shift&long
	}
	r.End = end
	return i / 2
}
