// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// Coding a byte takes one load, of an entry that holds both its code and its length,
// as in libzstd:
//
//	bit 63                                  8        0
//	   [code|0 0 0 0 ...          ... 0 0 0 |missing|length]
//
// To shift by an entry and then OR it in puts its code above the earlier ones. Five
// codes never reach down to the lengths, which the same entries sum up.

// codeEntry is a byte's code and its length, or missingCode.
type codeEntry uint64

const (
	// missingCode takes no bits, and shows in any sum of lengths.
	missingCode codeEntry = 1 << 8

	// groupSize is how many codes fit in a word with the 7 bits that a flush may leave.
	groupSize = 5
)

func newCodeEntry(value uint64, length uint8) codeEntry {
	return codeEntry(value<<(-length&63) | uint64(length))
}

// huffmanCode is the code of each byte. One that has none has a length of zero, and an
// entry that means nothing until markMissing.
type huffmanCode struct {
	entries [256]codeEntry
	lengths [256]uint8
	longest uint8
}

// size returns the bytes that the counted ones take, if the code covers them all.
func (c *huffmanCode) size(h *histogram) (size int, covers bool) {
	total := 0
	for _, symbol := range h.used() {
		if c.lengths[symbol] == 0 {
			return 0, false
		}
		total += int(h.counts[symbol]) * int(c.lengths[symbol])
	}
	return total/8 + 1, true
}

// markMissing readies the code for literals that it may not cover.
func (c *huffmanCode) markMissing() {
	for b, length := range c.lengths {
		if length == 0 {
			c.entries[b] = missingCode
		}
	}
}

// putStreams writes the coded literals at out[at], and returns their end. It fails on
// one that is marked as missing.
func (c *huffmanCode) putStreams(out []byte, at int, literals []byte) (end int, ok bool) {
	if len(literals) < minFourStreams {
		return c.putStream(out, at, literals)
	}
	// A quarter of a block, at 11 bits a byte, has a size that fits in 16 bits.
	quarter := (len(literals) + 3) / 4
	sizes := out[at : at+6]
	at += len(sizes)
	for i := range 3 {
		end, ok := c.putStream(out, at, literals[i*quarter:][:quarter])
		if !ok {
			return 0, false
		}
		le.PutUint16(sizes[2*i:], uint16(end-at))
		at = end
	}
	return c.putStream(out, at, literals[3*quarter:])
}

// putStream writes from the last literal to the first, as the decoder reads backwards.
func (c *huffmanCode) putStream(out []byte, at int, literals []byte) (end int, ok bool) {
	_ = out[at+len(literals)*maxCodeLength/8+7] // the last byte that a flush may store
	w := bitWriter{at: at}
	odd := len(literals) % groupSize
	if groups := literals[odd:]; useKernels && len(groups) > 0 {
		watch.assembly(len(groups))
		ok = putGroupsBMI2(c, &out[0], groups, &w)
	} else {
		ok = c.putGroups(out, groups, &w)
	}
	for i := odd - 1; i >= 0; i-- {
		entry := c.entries[literals[i]]
		ok = ok && entry != missingCode
		w = w.add(uint64(entry>>(-entry&63)), uint64(entry&63))
	}
	return w.finish(out), ok
}

// putGroups is putStream for whole groups, without the stream's end.
func (c *huffmanCode) putGroups(out, literals []byte, stream *bitWriter) (ok bool) {
	w, allLengths := *stream, uint32(0)
	for i := len(literals); i >= groupSize; i -= groupSize {
		group := (*[groupSize]byte)(literals[i-groupSize : i])
		codes, length := c.join(0, 0, group[4])
		codes, length = c.join(codes, length, group[3])
		codes, length = c.join(codes, length, group[2])
		codes, length = c.join(codes, length, group[1])
		codes, length = c.join(codes, length, group[0])
		allLengths |= length
		w = w.add(codes>>(-length&63), uint64(length&63)).flush(out)
	}
	*stream = w
	return allLengths < uint32(missingCode)
}

// join puts the code of b above earlier codes, which lie at the top of their word.
func (c *huffmanCode) join(codes uint64, length uint32, b uint8) (uint64, uint32) {
	entry := uint64(c.entries[b])
	return codes>>(entry&63) | entry, length + uint32(entry)
}
