// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

// A sequences section:
//
//	count (1 to 3 bytes)   modes (literal:2 offset:2 match:2 zero:2)   [table]...   stream

// The modes of a table.
const (
	predefinedMode = iota
	oneSymbolMode
	describedMode
	sameTableMode // as in an earlier block
)

const minMatch = 3

// decodeSequences appends a block's bytes to dst[:start], within dst's length, and
// returns the new length. The literals have their slack.
func (d *Decoder) decodeSequences(dst []byte, start int, literals, section []byte) (end int, ok bool) {
	count, section := cutCount(section)
	if count == 0 {
		return 0, false
	}
	stream, ok := d.readTables(section)
	if !ok {
		return 0, false
	}
	position, ok := streamBits(stream)
	if !ok {
		return 0, false
	}

	repeated := 0
	if position == 0 && count >= minAlike && d.sequencesAreAlike() {
		repeated = count - alikeLeadIn
	}
	d.calling("runSequences", len(dst)-start+len(stream))
	end, used, ok := runSequences(d.w, dst, start, literals, stream, position, count-repeated)
	if !ok {
		return 0, false
	}
	literals = literals[used:]

	if repeated > 0 {
		a := d.newAlike()
		size, used := repeated*a.length, repeated*a.literalLength
		if size > len(dst)-end || used > len(literals) {
			return 0, false
		}
		d.calling("runAlike", size+used)
		runAlike(dst[end-vector:], literals, &a, repeated)
		end += size
		literals = literals[used:]
	}

	if len(literals) > len(dst)-end {
		return 0, false
	}
	return end + copy(dst[end:], literals), true
}

// cutCount returns the number of sequences, or 0 if the section is too short to have any.
func cutCount(section []byte) (count int, rest []byte) {
	const twoBytes, threeBytes, threeBytesBase = 128, 255, 0x7F00
	if len(section) < 3 {
		return 0, nil
	}
	switch first := int(section[0]); {
	case first < twoBytes:
		return first, section[1:]
	case first < threeBytes:
		return (first-twoBytes)<<8 | int(section[1]), section[2:]
	}
	return threeBytesBase + int(le.Uint16(section[1:])), section[3:]
}

// readTables sets w.tables from the modes that src starts with, and returns the stream.
func (d *Decoder) readTables(src []byte) (stream []byte, ok bool) {
	if len(src) == 0 {
		return nil, false
	}
	modes, rest := src[0], src[1:]
	f := format()
	for i := range d.w.tables {
		t, a := &d.w.tables[i], &f.sequences[i]
		switch modes >> 6 {
		case predefinedMode:
			*t, ok = f.predefined[i], true
		case oneSymbolMode:
			*t, rest, ok = d.readOneSymbol(a, rest)
		case describedMode:
			*t, rest, ok = d.readTable(a, rest)
		case sameTableMode:
			ok = d.hasTables
		}
		if !ok {
			return nil, false
		}
		modes <<= 2
	}
	d.hasTables = true
	return rest, modes == 0
}

// readOneSymbol builds a table of one cell, which is its own next state.
func (d *Decoder) readOneSymbol(a *alphabet, src []byte) (t table, rest []byte, ok bool) {
	if len(src) == 0 {
		return t, nil, false
	}
	symbol := int(src[0])
	if symbol >= a.size {
		return t, nil, false
	}
	d.w.cells[a.first] = a.cells[symbol] | uint32(a.first)<<cellNext
	return table{first: a.first}, src[1:], true
}
