// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package scan

import (
	"github.com/arrowwire/arrowwire/internal/mem"
)

// TextRun is the text of consecutive views that lies in one buffer, with each value starting
// where the one before it ends. Inline views and nulls may come between them.
type TextRun struct {
	Buffer uint64 // the number of the buffer, below 1<<32
	End    uint64 // of the text so far. It may be out of range, and then so is a view
	// Shift is added to the place of each view that has text, which is its second word: the
	// buffer, and above that the offset.
	Shift uint64
}

// Follow extends the run by the first views of src, and returns how many those are. It copies
// them to dst with their places shifted, and with zeros for nulls. validity is nil, or has the
// bit of the first view at firstBit.
func (r *TextRun) Follow(dst, src, validity []byte, firstBit int) int {
	n, done := len(src)/viewSize, 0
	for done < n {
		count, valid := min(n-done, validBits), ^uint64(0)
		if validity != nil {
			valid = wordAt(validity, firstBit+done)
		}
		followed := r.followGo(dst[done*viewSize:], src[done*viewSize:][:count*viewSize], valid)
		done += followed
		if followed < count {
			break
		}
	}
	return done
}

const validBits = 56

// followGo masks where it would otherwise branch, as nulls and inline values fall at random.
func (r *TextRun) followGo(dst, src []byte, valid uint64) int {
	in := mem.Cast[uint64](src)
	out := mem.Cast[uint64](dst)[:len(in)]
	buffer, end, shift := r.Buffer, r.End, r.Shift
	i := 0
	for ; i < len(in)-1; i += 2 {
		keep := -(valid & 1)
		valid >>= 1
		head, place := in[i]&keep, in[i+1]&keep
		size := uint64(uint32(head))
		hasText := uint64(int64(inlineSize-size) >> 63)
		if (place^(end<<32|buffer))&hasText != 0 {
			break
		}
		end += size & hasText
		out[i] = head
		out[i+1] = place + shift&hasText
	}
	r.End = end
	return i / 2
}

func wordAt(b []byte, i int) uint64 {
	b = b[i>>3:]
	if len(b) >= 8 {
		return le.Uint64(b) >> (i & 7)
	}
	var word [8]byte
	copy(word[:], b)
	return le.Uint64(word[:]) >> (i & 7)
}
