// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// A stride is a pattern that needs no search. Of each element, the few bytes that vary
// are literals, and the rest are a match at one fixed offset: the width, to copy them
// from the element before, or 1, to spread the sign of a small number.
//
//	offset 8:           [17 04|9A 3C 01 00 00 00][52 04|9A 3C 01 00 00 00]
//	offset 1:           [17 00|00 00 00 00 00 00][F3 FF|FF FF FF FF FF FF]
//	offset 8, phase 5:   00 00 00 00 00[80 5A|40  00 00 00 00 00][C0 61|40
//	                                    keep  match
//
// An element that does not fit is all literals. So the sequences differ at most in
// their literal lengths, and where all are alike they take no bits at all.

// stride says which bytes of each element are kept, and where the rest come from.
type stride struct {
	width  int // 4, 8, 16 or 32
	phase  int // where in an element the bytes that vary start; the stride's own elements start there
	keep   int // how many vary: from 1 to maxKept, and at most width-minMatch
	offset int
}

// maxKept is a word, so that one mask tells the kept bytes from the matched ones.
const maxKept = 8

// first returns the first element at or after i that has offset bytes before it.
func (s stride) first(i int) int { return alignUp(max(i, s.offset)-s.phase, s.width) + s.phase }

// last returns the greatest position of an element that can be loaded within part.
func (s stride) last(part span) int { return part.to - max(s.width, 8) }

// matchMask selects those of an element's first 8 bytes that must match.
func (s stride) matchMask() uint64 { return lowBytesMask(min(s.width, 8)) &^ lowBytesMask(s.keep) }

// matchSymbol returns the symbol of every match's length, which needs no extra bits.
func (s stride) matchSymbol() byte { return byte(s.width - s.keep - minMatch) }

// addStrideMatches adds a match for each element that fits, until the list holds limit.
func (l *matchList) addStrideMatches(src []byte, gap span, s stride, limit int) {
	mask, last := s.matchMask(), s.last(gap)
	for i := s.first(gap.from); i <= last && l.count < limit; i += s.width {
		diff := (load64(src, i) ^ load64(src, i-s.offset)) & mask
		for j := i + 8; j < i+s.width; j += 8 {
			diff |= load64(src, j) ^ load64(src, j-s.offset)
		}
		if diff == 0 {
			l.add(i+s.keep, i+s.width, s.offset)
		}
	}
}

// packStride gathers the literals of a stride in part, without a list of its matches.
// It returns their number, and notes in literalEnds where the literals of each end.
func (s *sequenceSection) packStride(src []byte, part span, pattern stride) (count int) {
	next := min(pattern.first(part.from), part.to)
	s.addLiterals(src[part.from:next])
	if pattern.width <= 8 {
		count, next = s.packNarrow(src, next, pattern.last(part), pattern)
	} else {
		count, next = s.packWide(src, next, pattern.last(part), pattern)
	}
	s.addLiterals(src[next:part.to])
	return count
}

// packNarrow is packStride for the elements from i to last. It also returns the next.
func (s *sequenceSection) packNarrow(src []byte, i, last int, pattern stride) (count, next int) {
	width, keep, offset, mask := pattern.width, pattern.keep, pattern.offset, pattern.matchMask()
	end := s.literalCount
	for ; i <= last; i += width {
		word := load64(src, i)
		store64(s.literalBytes[:], end, word)
		s.literalEnds[uint(count)%maxSequences] = uint32(end + keep)
		// Whether an element fits is hard to predict, so this compiles to no branch.
		size, fits := width, 0
		if (word^load64(src, i-offset))&mask == 0 {
			size = keep
			fits = 1
		}
		end += size
		count += fits
	}
	s.literalCount = end
	return count, i
}

// packWide is packNarrow for elements of 16 or 32 bytes.
func (s *sequenceSection) packWide(src []byte, i, last int, pattern stride) (count, next int) {
	width, keep, offset, mask := pattern.width, pattern.keep, pattern.offset, pattern.matchMask()
	end := s.literalCount
	for ; i <= last; i += width {
		diff := (load64(src, i)^load64(src, i-offset))&mask | (load64(src, i+8) ^ load64(src, i+8-offset))
		*bytes16(s.literalBytes[:], end) = *bytes16(src, i)
		if width == 32 {
			diff |= (load64(src, i+16) ^ load64(src, i+16-offset)) | (load64(src, i+24) ^ load64(src, i+24-offset))
			*bytes16(s.literalBytes[:], end+16) = *bytes16(src, i+16)
		}
		if diff != 0 {
			end += width
			continue
		}
		end += keep
		s.literalEnds[uint(count)%maxSequences] = uint32(end)
		count++
	}
	s.literalCount = end
	return count, i
}

// compressStride is compress for a block that is all one stride, if it opens as one.
func (e *Encoder) compressStride(src []byte, block span, pattern stride) (size int, ok bool) {
	// Only the latest offset is free, and only after whole elements are all sequences alike.
	// A short block, up to the end of the first match, sees to both.
	if e.recent.first != uint32(pattern.offset) || pattern.first(block.from) != block.from {
		e.list.count = 0
		e.list.addStrideMatches(src, span{from: block.from, to: block.from + block.size()/2}, pattern, 1)
		if e.list.count == 0 {
			return 0, false
		}
		rest := e.list.matches[0].span(block).to
		size = e.putMatches(0, src, span{from: block.from, to: rest})
		block.from = rest
	}
	e.section.reset(e.recent)
	count := e.section.packStride(src, block, pattern)
	end := e.putLiterals(size+blockHeaderSize, e.section.literals())
	end = e.section.putStride(e.out[:], end, count, pattern)
	return e.closeBlock(size, end, block.to == len(src)), true
}
