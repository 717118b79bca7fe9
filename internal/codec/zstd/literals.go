// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// Literals are the bytes that no match covers. They go under a Huffman code where that
// pays. Their section (RFC 8878, 3.1.1.3.1):
//
//	raw or run:  header (type, size)  the bytes, or the one byte
//	Huffman:     header (type, size, coded size)  [code]  [3 stream sizes]  1 or 4 streams

type literalsType uint64

const (
	rawLiterals literalsType = iota
	runLiterals
	huffmanLiterals
	treelessLiterals // under the code that was sent last
)

const (
	// minHuffman is the number of literals below which a code seldom pays for its table.
	minHuffman = 32
	// maxHurriedSymbols keeps a hurried frame to the codes that are quick to build and save most.
	maxHurriedSymbols = 16
	// minFourStreams is the number from which the decoder gets streams to run side by side.
	minFourStreams = 256

	// A code must save one part in leastHuffmanSaving, and its longer header. That is
	// met by the exponents of random doubles, which save a 24th.
	leastHuffmanSaving = 32
	huffmanOverhead    = 4
	// A new code must promise one part in leastNewCodeSaving over the last. The promise
	// is the entropy, of which a real code falls short by up to half that.
	leastNewCodeSaving = 64
)

type literalCoder struct {
	histogram histogram
	codes     [2]huffmanCode
	sent      int // the index of the code that was sent last; the other is for trying
	builder   huffmanBuilder
}

// worthCoding returns the size under which n literals are worth a Huffman code, which
// takes both ends longer than a copy does.
func worthCoding(n int) int { return n - n/leastHuffmanSaving - huffmanOverhead }

// putLiterals writes the section at e.out[at], and returns its end.
func (e *Encoder) putLiterals(at int, literals []byte) int {
	if end, ok := e.putShrunkLiterals(at, literals); ok {
		return end
	}
	return len(append(appendPlainHeader(e.out[:at], rawLiterals, len(literals)), literals...))
}

// putShrunkLiterals is putLiterals in any form but the raw one, if that is worth it.
func (e *Encoder) putShrunkLiterals(at int, literals []byte) (end int, ok bool) {
	if len(literals) < minHuffman {
		return 0, false
	}
	h := &e.literals.histogram
	if len(literals) >= minSampled {
		h.sample(literals, sampleShare)
		if h.isNoise(sampleShare) {
			return 0, false
		}
		if h.extrapolate() {
			if end, ok := e.putHuffmanLiterals(at, literals); ok {
				return end, true
			}
		}
	}
	h.count(literals)
	switch {
	case h.distinct == 1:
		return len(append(appendPlainHeader(e.out[:at], runLiterals, len(literals)), literals[0])), true
	case e.hurried && h.distinct > maxHurriedSymbols:
		return 0, false
	}
	return e.putHuffmanLiterals(at, literals)
}

func appendPlainHeader(dst []byte, kind literalsType, n int) []byte {
	switch {
	case n < 1<<5:
		return append(dst, byte(kind)|byte(n<<3))
	case n < 1<<12:
		return append(dst, byte(kind)|1<<2|byte(n<<4), byte(n>>4))
	}
	return append(dst, byte(kind)|3<<2|byte(n<<4), byte(n>>4), byte(n>>12))
}

// huffmanHeader returns the layout of the header for n literals: its size, its
// Size_Format, and the bits of each of its two sizes.
func huffmanHeader(n int) (size int, format, sizeBits uint64) {
	switch {
	case n < minFourStreams:
		return 3, 0, 10
	case n < 1<<10:
		return 3, 1, 10
	case n < 1<<14:
		return 4, 2, 14
	}
	return 5, 3, 18
}

// putHuffmanLiterals is putLiterals with a code for the histogram. It fails if no code
// is worth it, or if the histogram is an estimate that left out one of the literals.
func (e *Encoder) putHuffmanLiterals(at int, literals []byte) (end int, ok bool) {
	c, out := &e.literals, e.out[:]
	headerSize, format, sizeBits := huffmanHeader(len(literals))
	body := at + headerSize

	kind, streams := e.chooseCode(body)
	if kind == rawLiterals {
		return 0, false
	}
	index := c.sent
	if kind == huffmanLiterals {
		index = 1 - c.sent
	}
	if c.histogram.isEstimate {
		c.codes[index].markMissing()
	}
	end, ok = c.codes[index].putStreams(out, streams, literals)
	if !ok || end-body >= len(literals) { // the header may have no room for such a size
		return 0, false
	}
	c.sent = index
	e.hasHuffman = true

	var header [8]byte
	le.PutUint64(header[:], uint64(kind)|format<<2|uint64(len(literals))<<4|uint64(end-body)<<(4+sizeBits))
	copy(out[at:body], header[:])
	return end, true
}

// chooseCode picks the code that was sent last, a new one, or none. It describes a new
// one at e.out[at], and returns where the streams start.
func (e *Encoder) chooseCode(at int) (kind literalsType, streams int) {
	c, h := &e.literals, &e.literals.histogram
	kind, best := rawLiterals, worthCoding(h.total)
	promised := h.huffmanCost(whole)
	if e.hasHuffman {
		if size, covers := c.codes[c.sent].size(h); covers && size < best {
			kind = treelessLiterals
			best = size
			promised = promised.more(leastNewCodeSaving)
		}
	}
	if promised >= cost(best)*oneByte {
		return kind, at
	}
	fresh := &c.codes[1-c.sent]
	c.builder.build(fresh, h)
	codeEnd, described := c.builder.putCode(e.out[:], at, fresh, h)
	if size, _ := fresh.size(h); described && codeEnd-at+size < best {
		return huffmanLiterals, codeEnd
	}
	return kind, at
}
