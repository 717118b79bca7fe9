// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package wire

// A builder's dictionaries stay from batch to batch. It keeps track of how they change, so that
// neither its own checks nor a writer's comparisons cost what a dictionary holds each time.

// dictionaryHistory is what a builder knows of a dictionary from its earlier batches.
type dictionaryHistory struct {
	touched bool // by a setter, since the last batch
	rows    int  // in the last batch

	checkedRows int // the first so many have passed checkedAt
	checkedAt   Check
}

// PromiseGrowingDictionaries promises that from now on each dictionary changes only by
// gaining values at its end, wherever its bytes lie. Batch then checks only the new
// values, and writers compare none and copy only those. The promise lasts until a Reset.
// Make it again after starting a dictionary afresh, or rows will decode to the old values.
func (b *Builder) PromiseGrowingDictionaries() {
	b.growing = true
	for _, t := range b.tables {
		t.Lineage = 0
	}
}

// checkDictionary verifies what may have changed in t, and gives it its version.
func (b *Builder) checkDictionary(t *builderTable, level Check) *Error {
	rows := t.Arrays[0].Length
	if err := t.complete(rows); err != nil {
		return err
	}
	b.advance(t, rows)
	if level == CheckStructure || t.checkedAt == level && t.checkedRows == rows && rows > 0 {
		return nil
	}
	if t.checkedAt != level || !t.newValuesPass(level) {
		if err := t.checkContents(level); err != nil {
			return err
		}
	}
	t.checkedRows = rows
	t.checkedAt = level
	return nil
}

// advance gives t the version of its present values. Without the promise, only bytes that
// are the builder's own are known to stay as they are.
func (b *Builder) advance(t *builderTable, rows int) {
	lineage := t.Lineage
	switch {
	case !b.growing && t.borrows():
		b.versions.Grown(&t.Table)
		t.Lineage = 0
	case lineage == 0 || rows < t.rows || t.touched && !b.growing:
		b.versions.Replaced(&t.Table)
	case rows > t.rows:
		b.versions.Grown(&t.Table)
	}
	b.versions.FollowNested(&t.Table)
	if t.Lineage == 0 || t.Lineage != lineage {
		t.checkedRows = 0
	}
	t.rows = rows
	t.touched = false
}

func (t *builderTable) borrows() bool {
	for i := range t.slots {
		if source := t.slots[i].source; source == borrowed || source == misaligned {
			return true
		}
	}
	return false
}

// newValuesPass checks just the values of a flat dictionary that follow the checked ones.
func (t *builderTable) newValuesPass(level Check) bool {
	a := &t.Arrays[0]
	if t.checkedRows == 0 || len(t.Arrays) > 1 {
		return false
	}
	all, added := *a, a.Column().Slice(t.checkedRows, a.Length)
	a.Nulls = added.NullCount()
	a.Offset = added.Offset()
	a.Length = added.Len()
	err := t.checkContents(level)
	*a = all
	return err == nil
}
