// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package zstd

import "slices"

// The sequences section (RFC 8878, 3.1.1.3.2) has three FSE states take turns in one stream:
//
//	count  modes  literal length table  offset table  match length table  bit stream
//
// The stream runs from the last sequence to the first, as the decoder reads backwards.

// roomAfterStates is how many extra bits fit in a bitWriter after the 7 that may have
// been pending and the 26 of three states.
const roomAfterStates = 63 - 7 - 26

// sequenceStream is a bit stream and its three states.
type sequenceStream struct {
	writer                             bitWriter
	literalLength, offset, matchLength fseState
}

func appendSequenceCount(dst []byte, n int) []byte {
	switch {
	case n < 128:
		return append(dst, byte(n))
	case n < 0x7F00:
		return append(dst, byte(128+n>>8), byte(n))
	}
	return le.AppendUint16(append(dst, 255), uint16(n-0x7F00))
}

func modesByte(literalLength, offset, matchLength tableMode) byte {
	return byte(literalLength<<6 | offset<<4 | matchLength<<2)
}

// put writes the collected sequences at out[at], and returns their end.
func (s *sequenceSection) put(out []byte, at int) int {
	at = len(appendSequenceCount(out[:at], s.count))
	if s.count == 0 {
		return at
	}
	modesAt := at
	at = s.literalLength.putTable(out, at+1, &literalLengthAlphabet, s.count)
	at = s.offset.putTable(out, at, &offsetAlphabet, s.count)
	at = s.matchLength.putTable(out, at, &matchLengthAlphabet, s.count)
	out[modesAt] = modesByte(s.literalLength.mode, s.offset.mode, s.matchLength.mode)

	last, others := &s.sequences[s.count-1], s.sequences[:s.count-1]
	stream := sequenceStream{
		writer:        bitWriter{at: at}.add(last.extra, uint64(last.extraBits)).flush(out),
		literalLength: s.literalLength.table.start(last.literalLength),
		offset:        s.offset.table.start(last.offset),
		matchLength:   s.matchLength.table.start(last.matchLength),
	}
	if useKernels && len(others) > 0 {
		watch.assembly(len(others) * minMatch) // they are those of one block
		encodeBMI2(s, &out[0], others, &stream)
	} else {
		s.encode(out, others, &stream)
	}
	w := s.matchLength.table.end(stream.matchLength, stream.writer)
	w = s.offset.table.end(stream.offset, w)
	w = s.literalLength.table.end(stream.literalLength, w)
	return w.finish(out)
}

func (s *sequenceSection) encode(out []byte, sequences []sequence, stream *sequenceStream) {
	w := stream.writer
	literalLength, offset, matchLength := stream.literalLength, stream.offset, stream.matchLength
	for i := range slices.Backward(sequences) {
		q := &sequences[i]
		offset, w = s.offset.table.encode(offset, q.offset, w)
		matchLength, w = s.matchLength.table.encode(matchLength, q.matchLength, w)
		literalLength, w = s.literalLength.table.encode(literalLength, q.literalLength, w)
		if q.extraBits > roomAfterStates {
			w = w.flush(out)
		}
		w = w.add(q.extra, uint64(q.extraBits)).flush(out)
	}
	*stream = sequenceStream{writer: w, literalLength: literalLength, offset: offset, matchLength: matchLength}
}

// countStride counts the symbols of the sequences that packStride has just noted. Their
// literals began at start.
func (s *sequenceSection) countStride(start, count int, pattern stride) {
	s.count += count
	s.offset.counts[0] += uint32(count)
	s.matchLength.counts[pattern.matchSymbol()] += uint32(count)
	previous := uint32(start)
	for _, end := range s.literalEnds[:count] {
		symbol := end - previous
		if symbol >= plainLiteralLengths {
			symbol = uint32(literalLengths.symbol(symbol))
		}
		s.literalLength.counts[symbol%maxSymbols]++
		previous = end
	}
}

// putStride is put for the sequences that packStride has noted, at the latest offset.
// That and their match length are single symbols, and take no bits.
func (s *sequenceSection) putStride(out []byte, at, count int, pattern stride) int {
	at = len(appendSequenceCount(out[:at], count))
	if count == 0 {
		return at
	}
	ends := s.literalEnds[:count]
	if allFit := int(ends[count-1]) == count*pattern.keep; allFit {
		const emptyStream = 1
		modes := modesByte(singleSymbol, singleSymbol, singleSymbol)
		return len(append(out[:at], modes, byte(pattern.keep), 0, pattern.matchSymbol(), emptyStream))
	}
	s.countStride(0, count, pattern)
	modesAt := at
	at = s.literalLength.putTable(out, at+1, &literalLengthAlphabet, count)
	at = len(append(out[:at], 0, pattern.matchSymbol()))
	out[modesAt] = modesByte(s.literalLength.mode, singleSymbol, singleSymbol)
	return s.literalLength.table.putLiteralLengths(out, at, ends)
}

// putLiteralLengths writes a stream of only the literal lengths, given by their ends.
func (t *fseTable) putLiteralLengths(out []byte, at int, ends []uint32) int {
	lengthAt := func(i int) uint32 {
		if i == 0 {
			return ends[0]
		}
		return ends[i] - ends[i-1]
	}
	var q sequence
	i := len(ends) - 1
	state := t.start(uint8(q.split(&literalLengths, lengthAt(i))))
	w := bitWriter{at: at}.add(q.extra, uint64(q.extraBits))
	for i--; i >= 0; i-- {
		// Four states and the extra bits of one length fit between flushes.
		w = w.flush(out)
		for stop := max(i-3, 0); i > stop && ends[i]-ends[i-1] < plainLiteralLengths; i-- {
			state, w = t.encode(state, uint8(ends[i]-ends[i-1]), w)
		}
		length := lengthAt(i)
		if length < plainLiteralLengths {
			state, w = t.encode(state, uint8(length), w)
			continue
		}
		q = sequence{}
		state, w = t.encode(state, uint8(q.split(&literalLengths, length)), w)
		w = w.add(q.extra, uint64(q.extraBits))
	}
	return t.end(state, w.flush(out)).finish(out)
}
