// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package lz4

import "github.com/arrowwire/arrowwire/internal/mem"

// This file reads the sequences of a compressed block without our kernels: to measure them,
// to decode those that a kernel leaves, and to decode on hosts that have none.

// readLength completes the length that a token gives as code, from the bytes at block[at].
// If the block ends too soon, next lies past its end.
func readLength(block []byte, at, code int) (length, next int) {
	for more := code == longLength; more; at++ {
		if at >= len(block) {
			return 0, len(block) + 1
		}
		code += int(block[at])
		more = block[at] == 255
	}
	return code, at
}

// span is some whole sequences at the start of a block. Its sizes fit in 32 bits, as a
// block has at most 4 MiB and no byte of it gives more than 255.
type span struct {
	read, written int
	lastMatch     int // its length, or zero if there is none
	closing       int // how many literals follow that match
}

// skim adds up the lengths of sequences, for as long as they are whole and give at most
// limit bytes. It does not look at offsets.
func skim(block []byte, limit int) span {
	var s span
	for s.read < len(block) {
		token := int(block[s.read])
		literals, next := readLength(block, s.read+1, token>>4)
		next += literals
		match := 0
		if next < len(block) {
			match, next = readLength(block, next+offsetSize, token&longLength)
			match += minMatch
		}
		if next > len(block) || literals+match > limit-s.written {
			break
		}
		s.read = next
		s.written += literals + match
		if match > 0 {
			s.lastMatch = match
		} else {
			s.closing = literals
		}
	}
	return s
}

// endsProperly reports whether a block keeps the format's rules for its end. They let
// liblz4 copy in wide words, and it may refuse a block that breaks them.
func (s span) endsProperly() bool {
	return s.lastMatch == 0 || s.closing >= closingLiterals && s.lastMatch+s.closing >= lastMatchDistance
}

// decodeSequence decodes the next sequence, and reports whether it is sound and fits.
func (c *cursor) decodeSequence() bool {
	token := int(c.src[c.read])
	literals, at := readLength(c.src, c.read+1, token>>4)
	if literals > len(c.src)-at || literals > len(c.dst)-c.written {
		return false
	}
	mem.Copy(c.dst[c.written:], c.src[at:at+literals])
	c.read = at + literals
	c.written += literals
	if c.atEnd() {
		return true
	}

	length, next := readLength(c.src, c.read+offsetSize, token&longLength)
	length += minMatch
	if next > len(c.src) || length > len(c.dst)-c.written {
		return false
	}
	offset := int(le.Uint16(c.src[c.read:]))
	if offset == 0 || offset > c.written {
		return false
	}
	repeat(c.dst[c.written-offset:c.written+length], offset)
	c.read = next
	c.written += length
	return true
}

// repeat fills b with copies of its first period bytes.
func repeat(b []byte, period int) {
	for filled := period; filled < len(b); {
		n := min(filled, len(b)-filled)
		mem.Copy(b[filled:], b[:n])
		filled += n
	}
}

// blockDecoder decodes a block into dst, after history, and returns the size of the result.
// It is pierrec/lz4's, which is assembly on most hosts.
type blockDecoder func(block, dst, history []byte) (int, error)

// decodeWith decodes a block a stride at a time, and reports whether it is sound and fits.
func (c *cursor) decodeWith(decode blockDecoder) bool {
	if len(c.src) <= stride && c.decodeUpTo(len(c.src), decode) {
		return true // the usual block needs no skimming
	}
	for !c.atEnd() {
		end := c.read + skim(c.src[c.read:], c.strideRoom()).read
		if end > c.read && c.decodeUpTo(end, decode) {
			continue
		}
		// A sequence is longer than a stride, or one of those before end is at fault.
		for end = max(end, c.read+1); c.read < end; {
			if !c.decodeSequence() {
				return false
			}
		}
	}
	return true
}

func (c *cursor) strideRoom() int { return min(len(c.dst)-c.written, stride) }

// decodeUpTo has decode take the sequences before end as a block. If it fails, the cursor stays.
func (c *cursor) decodeUpTo(end int, decode blockDecoder) bool {
	size, err := decode(c.src[c.read:end], c.dst[c.written:][:c.strideRoom()], c.dst[:c.written])
	if err != nil {
		return false
	}
	c.read = end
	c.written += size
	return true
}
