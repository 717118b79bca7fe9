// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

// A literals section starts with a header of 1 to 5 bytes. From its low bits:
//
//	raw or run   kind:2  0:1  count:5
//	             kind:2  form:2  count:12 or 20
//	Huffman      kind:2  form:2  count:10, 14 or 18  size:as many

// The kinds of section.
const (
	rawLiterals = iota
	runLiterals
	newCodeLiterals
	sameCodeLiterals // in the Huffman code of an earlier block
)

type literalsSection struct {
	kind      int
	count     int // of the literals
	oneStream bool
	body      []byte
}

// cutLiterals splits a block into its two sections. The second is not empty.
func cutLiterals(block []byte) (s literalsSection, sequences []byte, ok bool) {
	var header uint64
	if len(block) >= 8 {
		header = le.Uint64(block)
	} else {
		for i, b := range block {
			header |= uint64(b) << (8 * i)
		}
	}
	s.kind = int(header & 3)
	form := int(header >> 2 & 3)

	var headerSize, size int
	switch {
	case s.kind >= newCodeLiterals:
		width := max(10, 6+4*form)
		headerSize = (4 + 2*width) / 8
		s.count = int(header >> 4 & (1<<width - 1))
		size = int(header >> 4 >> width & (1<<width - 1))
		s.oneStream = form == 0
	case form&1 == 0:
		headerSize = 1
		s.count = int(uint8(header) >> 3)
	default:
		headerSize = 2 + form>>1
		s.count = int(header & (1<<(8*headerSize) - 1) >> 4)
	}
	switch s.kind {
	case rawLiterals:
		size = s.count
	case runLiterals:
		size = 1
	}

	end := headerSize + size
	if end >= len(block) {
		return s, nil, false
	}
	s.body = block[headerSize:end]
	return s, block[end:], true
}

// literalsWithSlack returns at most blockMax literals, after which literalSlack
// bytes can be read. Those may reach the output's slack, so they are the frame's or zeros.
func (d *Decoder) literalsWithSlack(s *literalsSection) (literals []byte, ok bool) {
	if s.kind == rawLiterals && cap(s.body)-len(s.body) >= literalSlack {
		return s.body, true
	}
	*(*[literalSlack]byte)(d.w.literals[s.count:]) = [literalSlack]byte{}
	literals = d.w.literals[:s.count]
	return literals, d.decodeLiterals(literals, s)
}

// decodeLiterals fills dst, which has the section's count as its length.
func (d *Decoder) decodeLiterals(dst []byte, s *literalsSection) bool {
	streams := s.body
	switch s.kind {
	case rawLiterals:
		copy(dst, s.body)
		return true
	case runLiterals:
		fill(dst, s.body[0])
		return true
	case newCodeLiterals:
		var ok bool
		if streams, ok = d.readCode(s.body); !ok {
			return false
		}
	}
	if d.huffmanLog == 0 || len(dst) == 0 {
		return false
	}
	if s.oneStream {
		return d.decodeOneStream(dst, streams)
	}
	return d.decodeFourStreams(dst, streams)
}
