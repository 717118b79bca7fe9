// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package unzstd

// Where codes are short, as those of text and digits are, the bits of one look-up
// often hold two. A table of pairs then nearly halves the look-ups, as in libzstd.

const (
	// hasSecond marks a pair whose second symbol counts.
	hasSecond = 1 << 7

	// Building the table costs about as much as it saves on this many literals.
	minPairLiterals = 4 << 10
	// With longer codes than this on average, too few look-ups give two symbols.
	maxPairBits = 6

	// pairRound is the most that a round of look-ups stores.
	pairRound = 2 * roundLookups
	// A lane with fewer literals left than this is not worth another call.
	minPairLane = 4 * pairRound
)

// pairsPay reports whether pairs are the faster way to decode that many literals from size bytes.
func pairsPay(literals, size int) bool {
	return literals >= minPairLiterals && 8*size <= maxPairBits*literals
}

// buildPairs fills w.pairs from w.singles. Each first symbol has a row of cells, one
// for each value of the bits after its code. Symbols of one length lie side by
// side, and their rows differ only in that symbol.
func (d *Decoder) buildPairs() {
	singles, widen := d.w.singles[:1<<d.huffmanLog], maxCodeLength-d.huffmanLog
	var model []uint32 // the last row
	for at := 0; at < len(d.w.pairs); at += len(model) {
		first := singles[at>>widen]
		length := codeLength(first)
		row := d.w.pairs[at:][:1<<(maxCodeLength-length)]
		if len(row) == len(model) {
			change := uint32(first^uint16(model[0])) & 0xFF00
			for i, cell := range model {
				row[i] = cell ^ change
			}
		} else {
			for i := range row {
				row[i] = pairOf(first, singles[i<<length>>widen])
			}
		}
		model = row
	}
	d.hasPairs = true
}

func pairOf(first, second uint16) uint32 {
	if codeLength(first)+codeLength(second) > maxCodeLength {
		return uint32(first)
	}
	return uint32(second>>8)<<16 | hasSecond | uint32(first+second&0xFF)
}

// advanceByPairs brings every lane near its end. Lanes move at their own pace, and
// the kernel needs four. So a lane that gets there is finished, and then becomes a
// twin of the slowest, which stores the same bytes in the same places.
func (d *Decoder) advanceByPairs(dst, src []byte) bool {
	if !d.hasPairs {
		d.buildPairs()
	}
	lanes := &d.w.lanes
	for {
		slowest := &lanes[0]
		for i := range lanes {
			if lanes[i].position < lanes[i].start {
				return false
			}
			if lanes[i].left() > slowest.left() {
				slowest = &lanes[i]
			}
		}
		if slowest.left() < minPairLane {
			return true
		}

		room := slowest.left()
		for i := range lanes {
			l := &lanes[i]
			if l.left() < minPairLane {
				if !d.finishLane(l, dst, src) {
					return false
				}
				*l = *slowest
			}
			room = min(room, l.left())
		}
		d.calling("decodePairs", len(dst)+len(src))
		if !decodePairs(d.w, dst, src, room/pairRound, maxCodeLength) {
			return false
		}
	}
}
