// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package columnar

import (
	"cmp"
	"slices"

	"github.com/arrowwire/arrowwire/internal/mem"
)

// packer serves the layouts whose rows point anywhere: views, list views and dense
// unions. It finds the items that the rows use, and where each row starts once those
// lie side by side. Rows that overlap still do, so a copy is never the larger.
//
//	items   . a a a . . b b c c . .        row 0 has bbcc, row 1 aaa, row 2 cc
//	packed  a a a b b c c                  row 0 starts at 3, row 1 at 0, row 2 at 5
type packer struct {
	uses     []itemUse
	spare    []itemUse // for sorting
	shuffled bool      // uses is out of order
	used     []itemRange
}

// itemRange is some items of one data buffer or child, whose number is in the high
// 32 bits if there are several.
type itemRange struct{ from, to int64 }

func itemsIn(buffer, from, size int) itemRange {
	start := int64(buffer)<<32 | int64(from)
	return itemRange{from: start, to: start + int64(size)}
}

func (r itemRange) extent() Extent { return Extent{From: int(r.from), To: int(r.to)} }

// split undoes itemsIn.
func (r itemRange) split() (buffer int, items Extent) {
	from := int(uint32(r.from))
	return int(r.from >> 32), Extent{From: from, To: from + int(r.to-r.from)}
}

type itemUse struct {
	itemRange
	row int
}

// packers hold only numbers, and each is emptied before use.
var packers mem.Pool[packer]

// manyUses take about 100 KiB. A packer with room for more must not outlast a collection, as a
// reader's limit does not count it.
const manyUses = 4 << 10

func newPacker() *packer {
	p := packers.Get()
	if p == nil {
		return new(packer)
	}
	p.uses = p.uses[:0]
	p.shuffled = false
	return p
}

func (p *packer) free() { packers.Put(p, cap(p.uses) > manyUses) }

// add notes that a row uses some items, at least one.
func (p *packer) add(row int, items itemRange) {
	if n := len(p.uses); n > 0 && items.from < p.uses[n-1].from {
		p.shuffled = true
	}
	p.uses = append(p.uses, itemUse{itemRange: items, row: row})
}

// pack fills p.used, moves the start of each of p.uses to its packed place, and
// returns the number of items.
func (p *packer) pack() (total int64) {
	if p.shuffled {
		p.sort()
	}
	p.used = p.used[:0]
	for uses := p.uses; len(uses) > 0; {
		joined := uses[0].itemRange
		for len(uses) > 0 && uses[0].from <= joined.to {
			joined.to = max(joined.to, uses[0].to)
			uses[0].from += total - joined.from
			uses = uses[1:]
		}
		p.used = append(p.used, joined)
		total += joined.to - joined.from
	}
	return total
}

// sort orders the uses by their start. A radix sort keeps that linear in the rows.
func (p *packer) sort() {
	const few = 48 // below which clearing and summing 256 counts costs more than comparing
	if len(p.uses) < few {
		slices.SortFunc(p.uses, func(a, b itemUse) int { return cmp.Compare(a.from, b.from) })
		return
	}
	var differing int64
	for i := range p.uses {
		differing |= p.uses[i].from ^ p.uses[0].from
	}
	p.spare = slices.Grow(p.spare[:0], len(p.uses))[:len(p.uses)]
	for shift := uint(0); differing>>shift != 0; shift += 8 {
		if byte(differing>>shift) != 0 {
			sortByDigit(p.spare, p.uses, shift)
			p.uses, p.spare = p.spare, p.uses
		}
	}
}

func sortByDigit(dst, src []itemUse, shift uint) {
	var next [256]int
	for i := range src {
		next[byte(src[i].from>>shift)]++
	}
	before := 0
	for digit, n := range next {
		next[digit] = before
		before += n
	}
	for i := range src {
		digit := byte(src[i].from >> shift)
		dst[next[digit]] = src[i]
		next[digit]++
	}
}
