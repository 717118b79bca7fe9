// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

import (
	"github.com/arrowwire/arrowwire/internal/columnar"
	"github.com/arrowwire/arrowwire/internal/mem"
)

// This lends whole batches, with their dictionaries. message_loan.go says what a loan is for.

// largestLentDictionary keeps the cost of a batch within bounds. A larger dictionary is
// shown as it is, and overwritten only when the reader's own memory that holds it is freed.
const largestLentDictionary = 1 << 20

// batchLoan is the copy of a batch that a build with the arrowwire_scramble tag shows.
type batchLoan struct {
	loan *loan

	// Each dictionary keeps its table from batch to batch, and so the clone that they share.
	dictionaries map[*columnar.Table]*lentDictionary
}

type lentDictionary struct {
	columnar.Table
	loan *loan // that its bytes belong to
}

// end ends the batch's life. In other builds it compiles to nothing, as free does.
func (bl *batchLoan) end() {
	if mem.Scrambling {
		bl.loan.end()
	}
}

// free also lets go of the copies.
func (bl *batchLoan) free() {
	if mem.Scrambling {
		bl.loan.end()
		*bl = batchLoan{}
	}
}

// lend swaps the bytes of b, its dictionaries and its metadata for a loan.
func (bl *batchLoan) lend(from *lender, b *Batch) {
	bl.loan = from.newLoan()
	t := new(columnar.Table)
	bl.copyTable(t, b.table)
	b.set(b.schema, t, b.rows)
	b.metadata = bl.loan.copyMetadata(b.metadata)
}

func (bl *batchLoan) copyTable(dst, src *columnar.Table) {
	dst.CopyFrom(src, bl.loan.take)
	dst.Version = src.Version
	for _, i := range src.Plan.Encoded {
		dst.Arrays[i].Dictionary = bl.copyDictionary(src.Arrays[i].Dictionary)
	}
}

func (bl *batchLoan) copyDictionary(src *columnar.Table) *columnar.Table {
	if src.Size() > largestLentDictionary {
		return src
	}
	if bl.dictionaries == nil {
		bl.dictionaries = make(map[*columnar.Table]*lentDictionary)
	}
	lent := bl.dictionaries[src]
	if lent == nil {
		lent = new(lentDictionary)
		bl.dictionaries[src] = lent
	}
	if lent.loan != bl.loan { // or another column shares it
		lent.loan = bl.loan
		bl.copyTable(&lent.Table, src)
	}
	return &lent.Table
}
