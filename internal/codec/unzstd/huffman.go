// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

// A Huffman code is described by a weight for each symbol but the last:
//
//	below 128: their size   FSE table   stream
//	127 + their number      four bits for each
//
// Four streams each hold a quarter of the literals, rounded up, and the last the rest:
//
//	3 sizes of 16 bits   stream   stream   stream   stream

const (
	firstPlainHeader = 128
	streamSizesSize  = 2 * (laneCount - 1)
	minFourStreams   = 6 // literals. With fewer, three quarters can exceed them all
)

// readCode builds the table for the code that src starts with, and returns what follows.
func (d *Decoder) readCode(src []byte) (rest []byte, ok bool) {
	if len(src) == 0 {
		return nil, false
	}
	header, rest := int(src[0]), src[1:]
	size, count := header, 0
	if header >= firstPlainHeader {
		count = header - firstPlainHeader + 1
		size = (count + 1) / 2
	}
	if size > len(rest) {
		return nil, false
	}
	if count == 0 {
		count = d.readCompressedWeights(rest[:size])
	} else {
		for i, two := range rest[:size] {
			d.w.weights[2*i] = two >> 4
			d.w.weights[2*i+1] = two
		}
	}
	if count == 0 || count > maxWeights {
		return nil, false
	}

	d.calling("buildHuffman", count)
	d.huffmanLog = buildHuffman(d.w, count)
	d.hasPairs = false
	usesLongestCode := codeLength(d.w.singles[0]) == d.huffmanLog
	return rest[size:], d.huffmanLog != 0 && usesLongestCode
}

func codeLength(single uint16) int { return int(uint8(single)) }

// readCompressedWeights returns how many weights it read, or 0.
func (d *Decoder) readCompressedWeights(src []byte) int {
	t, stream, ok := d.readTable(&format().weights, src)
	if !ok {
		return 0
	}
	position, ok := streamBits(stream)
	if !ok {
		return 0
	}
	d.calling("decodeWeights", len(stream))
	return decodeWeights(d.w, stream, position, t.log)
}

func (d *Decoder) decodeOneStream(dst, stream []byte) bool {
	position, ok := streamBits(stream)
	d.calling("decodeStream", len(dst)+len(stream))
	return ok && decodeStream(d.w, dst, stream, position, d.huffmanLog)
}

func (d *Decoder) decodeFourStreams(dst, src []byte) bool {
	if len(dst) < minFourStreams || len(src) < streamSizesSize || !d.startLanes(len(dst), src) {
		return false
	}
	var ok bool
	if pairsPay(len(dst), len(src)) {
		ok = d.advanceByPairs(dst, src)
	} else {
		ok = d.advanceBySingles(dst, src)
	}
	if !ok {
		return false
	}
	for i := range d.w.lanes {
		if !d.finishLane(&d.w.lanes[i], dst, src) {
			return false
		}
	}
	return true
}

// startLanes shares the literals and the streams out among the lanes.
func (d *Decoder) startLanes(literals int, src []byte) bool {
	quarter := (literals + laneCount - 1) / laneCount
	start := streamSizesSize
	for i := range d.w.lanes {
		end := len(src)
		if i < laneCount-1 {
			end = start + int(le.Uint16(src[2*i:]))
		}
		if end > len(src) {
			return false
		}
		size, ok := streamBits(src[start:end])
		if !ok {
			return false
		}
		l := &d.w.lanes[i]
		l.start = 8 * start
		l.position = l.start + size
		l.out = i * quarter
		l.end = min(l.out+quarter, literals)
		start = end
	}
	return true
}

func (l *lane) left() int { return l.end - l.out }

// advanceBySingles brings every lane near its end. The last is the shortest.
func (d *Decoder) advanceBySingles(dst, src []byte) bool {
	rounds := (d.w.lanes[laneCount-1].left() - roundExcess) / roundLookups
	if rounds < 1 {
		return true
	}
	d.calling("decodeSingles", len(dst)+len(src))
	return decodeSingles(d.w, dst, src, rounds, d.huffmanLog)
}

// finishLane decodes what a lane has left, and reports whether that ends its stream.
func (d *Decoder) finishLane(l *lane, dst, src []byte) bool {
	if l.position < l.start {
		return false
	}
	d.calling("decodeStream", l.left())
	return decodeStream(d.w, dst[l.out:l.end], src[l.start/8:], l.position-l.start, d.huffmanLog)
}
