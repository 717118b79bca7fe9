// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import "github.com/arrowwire/arrowwire/internal/mem"

// largestLentDictionary keeps the cost of a batch within bounds. A larger dictionary is
// shown as it is, and overwritten only when the reader's own memory that holds it is freed.
const largestLentDictionary = 1 << 20

// batchLoan is the copy of a batch that a build with the arrowwire_scramble tag shows.
type batchLoan struct {
	loan *loan

	// Each dictionary keeps its table from batch to batch, and so the clone that they share.
	dictionaries map[*table]*lentDictionary
}

type lentDictionary struct {
	table
	loan *loan // that its bytes belong to
}

// end ends the batch's life. In other builds it compiles to nothing, as forget does.
func (bl *batchLoan) end() {
	if mem.Scrambling {
		bl.loan.end()
	}
}

// forget also lets go of the copies.
func (bl *batchLoan) forget() {
	if mem.Scrambling {
		bl.loan.end()
		*bl = batchLoan{}
	}
}

// lend swaps the bytes of b, its dictionaries and its metadata for a loan.
func (bl *batchLoan) lend(from *lender, b *Batch) {
	bl.loan = from.newLoan()
	t := new(table)
	bl.copyTable(t, b.table)
	b.set(b.schema, t, b.rows)
	b.metadata = bl.loan.copyMetadata(b.metadata)
}

func (bl *batchLoan) copyTable(dst, src *table) {
	dst.copyFrom(src, bl.loan.take)
	dst.version = src.version
	for _, i := range src.plan.encoded {
		dst.arrays[i].dictionary = bl.copyDictionary(src.arrays[i].dictionary)
	}
}

func (bl *batchLoan) copyDictionary(src *table) *table {
	if src.size() > largestLentDictionary {
		return src
	}
	if bl.dictionaries == nil {
		bl.dictionaries = make(map[*table]*lentDictionary)
	}
	lent := bl.dictionaries[src]
	if lent == nil {
		lent = new(lentDictionary)
		bl.dictionaries[src] = lent
	}
	if lent.loan != bl.loan { // or another column shares it
		lent.loan = bl.loan
		bl.copyTable(&lent.table, src)
	}
	return &lent.table
}
