// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

// The literals section:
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
)

// histogram counts bytes.
type histogram struct {
	counts          [256]uint32
	symbols         [256]uint8
	total, distinct int
}

// used returns the bytes that occur, rising.
func (h *histogram) used() []uint8 { return h.symbols[:h.distinct] }

func (h *histogram) count(data []byte) {
	h.total = len(data)
	clear(h.counts[:])
	if len(data) >= 1<<10 {
		// With one table, each byte of a run would wait for the count before it.
		var more [3][256]uint32
		for ; len(data) >= 4; data = data[4:] {
			h.counts[data[0]]++
			more[0][data[1]]++
			more[1][data[2]]++
			more[2][data[3]]++
		}
		for b := range h.counts {
			h.counts[b] += more[0][b] + more[1][b] + more[2][b]
		}
	}
	for _, b := range data {
		h.counts[b]++
	}
	distinct := uint32(0)
	for b := range h.counts {
		h.symbols[uint8(distinct)] = uint8(b)
		distinct += -h.counts[b] >> 31 // one unless the count is zero, with no branch
	}
	h.distinct = int(distinct)
}

type literalCoder struct {
	histogram histogram
	codes     [2]huffmanCode
	sent      int // the index of the code that was sent last; the other is for trying
	builder   huffmanBuilder
}

// worthCoding returns the size under which n literals are worth a Huffman code, which
// takes both ends longer than a copy does.
func worthCoding(n int) int { return n - n/32 - 4 }

// putLiterals writes the section at e.out[at], and returns its end.
func (e *Encoder) putLiterals(at int, literals []byte) int {
	h := &e.literals.histogram
	if len(literals) >= minHuffman {
		h.count(literals)
		switch {
		case h.distinct == 1:
			return len(append(appendPlainHeader(e.out[:at], runLiterals, len(literals)), literals[0]))
		case e.hurried && h.distinct > maxHurriedSymbols:
		default:
			if end, ok := e.putHuffmanLiterals(at, literals); ok {
				return end
			}
		}
	}
	return len(append(appendPlainHeader(e.out[:at], rawLiterals, len(literals)), literals...))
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

// putHuffmanLiterals is putLiterals with a code, if one is worth it. They are counted.
func (e *Encoder) putHuffmanLiterals(at int, literals []byte) (end int, ok bool) {
	c, out := &e.literals, e.out[:]
	headerSize, format, sizeBits := huffmanHeader(len(literals))
	body := at + headerSize

	limit := worthCoding(len(literals))
	kind, best, streams := rawLiterals, limit, body
	if e.hasHuffman {
		if size, covers := c.codes[c.sent].size(&c.histogram); covers && size < best {
			kind, best = treelessLiterals, size
		}
	}
	if c.histogram.huffmanCost(whole) < cost(best)*oneByte {
		fresh := &c.codes[1-c.sent]
		c.builder.build(fresh, &c.histogram)
		codeEnd, described := c.builder.putCode(out, body, fresh, &c.histogram)
		if size, _ := fresh.size(&c.histogram); described && codeEnd-body+size < best {
			kind = huffmanLiterals
			streams = codeEnd
		}
	}
	if kind == rawLiterals {
		return 0, false
	}

	index := c.sent
	if kind == huffmanLiterals {
		index = 1 - c.sent
	}
	end = c.codes[index].putStreams(out, streams, literals)
	if end-body >= len(literals) { // the header may have no room for such a size
		return 0, false
	}
	c.sent = index
	e.hasHuffman = true

	var header [8]byte
	le.PutUint64(header[:], uint64(kind)|format<<2|uint64(len(literals))<<4|uint64(end-body)<<(4+sizeBits))
	copy(out[at:body], header[:])
	return end, true
}
