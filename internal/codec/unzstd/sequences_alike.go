// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

// In a column of numbers of which only some bytes vary, a block's sequences can
// all be the same, and then take no bits. If they are short and their offset is
// near, each is two shuffles: of the last 16 bytes, and of the literals.

const (
	// alikeLeadIn sequences still go the usual way, which checks their offset. Each has a
	// literal and a match, so after them a vector lies in the output.
	alikeLeadIn = vector / (1 + minMatch)

	// Fewer sequences than this do not pay for making the shuffles.
	minAlike = 16
)

// onlyValue returns what a table always gives, if it takes no bits at all.
func (d *Decoder) onlyValue(which int) (value int, ok bool) {
	t := d.w.tables[which]
	cell := d.w.cells[t.first]
	return int(cell % (1 << cellNext) >> cellValue), t.log == 0 && uint8(cell) == 0
}

func (d *Decoder) sequencesAreAlike() bool {
	literalLength, sameLiterals := d.onlyValue(literalTable)
	matchValue, sameMatches := d.onlyValue(matchTable)
	_, sameOffsets := d.onlyValue(offsetTable)

	// An offset without bits repeats the last, but only after a literal.
	return sameLiterals && sameMatches && sameOffsets && literalLength > 0 &&
		literalLength+matchValue+minMatch <= vector && d.w.recent[0] <= vector
}

// newAlike follows one sequence byte by byte, and notes where each comes from.
func (d *Decoder) newAlike() alike {
	literalLength, _ := d.onlyValue(literalTable)
	matchValue, _ := d.onlyValue(matchTable)
	length, offset := literalLength+matchValue+minMatch, int(d.w.recent[0])

	var fromHistory, fromLiterals [2 * vector]byte // the history, and then the sequence
	for i := range vector + length {
		switch {
		case i < vector:
			fromHistory[i] = byte(i)
			fromLiterals[i] = toZero
		case i < vector+literalLength:
			fromHistory[i] = toZero
			fromLiterals[i] = byte(i - vector)
		default:
			fromHistory[i] = fromHistory[i-offset]
			fromLiterals[i] = fromLiterals[i-offset]
		}
	}
	return alike{
		fromHistory:   [vector]byte(fromHistory[length:]),
		fromLiterals:  [vector]byte(fromLiterals[length:]),
		literalLength: literalLength,
		length:        length,
	}
}
